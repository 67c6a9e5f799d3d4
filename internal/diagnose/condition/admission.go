package condition

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

func (l *leaf) stopped() bool { return l.State == "stopped" || l.State == "draining" }

func (j *judge) judgeAdmission(l *leaf) {
	if !l.alerts.Refusing {
		return
	}
	if l.stopped() {
		j.add(Stopped, l.owner, "", float64(j.Refusals[l.Path]))
	}
	// Fair's maximum only makes applications wait.
	if j.Scheduler != cluster.Fair && l.used() && l.MaxApplications.Known && l.applications() >= l.MaxApplications.Value {
		j.add(Full, l.owner, "", float64(l.applications()))
	}
}

// judgeStopped leaves the only queue in use to its own ticket, unless no queue at all runs.
func (j *judge) judgeStopped() {
	var inUse, running int
	for _, l := range j.leaves {
		switch {
		case l.used() && !l.stopped():
			return
		case l.used():
			inUse++
		case !l.stopped():
			running++
		}
	}
	if inUse > 1 || running == 0 && len(j.leaves) > 0 {
		j.add(AllStopped, Owner{}, "", float64(len(j.leaves)-running))
	}
}
