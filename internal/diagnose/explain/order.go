package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// heldByScheduler reports whether a demand has room and is within its limits, and waits only because of the
// scheduler's order or its books.
func heldByScheduler(d wait.Demand) bool {
	return len(d.Obstacles) > 0 && !d.Meets(wait.ClassLimit|wait.ClassRoom|wait.ClassNodes)
}

// awaitScheduler completes the cure of such a demand, which no change to its own request or limits is sure to help.
func (v *leafView) awaitScheduler(d wait.Demand, cure Cure) Cure {
	cure.Remedy, cure.NeedsRoom, cure.Contested = RemedyTime, true, false
	switch ahead := d.Obstacles[len(d.Obstacles)-1].Ahead; {
	case d.Has(wait.ReasonPhantomUsage):
		cure.Advice = "It starts when other work ends. Only a restart or a failover of the ResourceManager corrects the count."
	case ahead == nil:
		cure.Advice = startsByBorrowing
	case ahead == d.Application:
		cure.Advice = "It starts once the earlier request has started or is withdrawn. Cure the wait of that one."
	default:
		cure.Advice = v.adviseOnAhead(ahead, d.Partition)
		cure.Blockers = []Holder{{Queue: ahead.Queue, User: v.userName(ahead.User), Application: v.applicationID(ahead)}}
	}
	return cure
}

// adviseOnAhead says what the application ahead waits for, since that decides whether waiting helps.
func (v *leafView) adviseOnAhead(ahead *cluster.Application, partition string) string {
	const passes = "It starts once the application ahead of it gets its container or ends. "
	cure := " The answer for " + cmp.Or(v.applicationID(ahead), ahead.Queue) + " has its cure."
	i := slices.IndexFunc(v.others, func(r *rival) bool { return r.Application == ahead && r.Partition == partition })
	if i < 0 || len(v.others[i].Obstacles) == 0 {
		return passes + "Ask about that one to see what it waits for."
	}
	foremost := v.others[i].Obstacles[0]
	if foremost.Permanent {
		return fmt.Sprintf("Waiting does not help: the container ahead can never start (%s). End that application, or cure its wait.%s", foremost.Reason, cure)
	}
	return fmt.Sprintf("%sThat one waits too (%s).%s", passes, foremost.Reason, cure)
}

func (v *leafView) describeAhead(d wait.Demand, ahead *cluster.Application) string {
	name := cmp.Or(v.applicationID(ahead), "an application")
	switch {
	case ahead == d.Application:
		return "An earlier request of the same application does not fit, and the scheduler tries no later one."
	case ahead.Queue == v.leaf.Path:
		return fmt.Sprintf("The scheduler first tries %s, whose next container does not fit. It then tries no later application of %s.", name, v.leaf.Path)
	}
	return fmt.Sprintf("The scheduler first tries %s in %s, whose next container does not fit. It keeps the free room for that one.", name, ahead.Queue)
}
