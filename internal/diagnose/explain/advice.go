package explain

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

const startsByBorrowing = "It starts when its turn to borrow comes, or when other work ends."

func stillWaits(a candidate, preempts bool) string {
	switch {
	case preempts:
		return "The nodes lack room for all that waits, so YARN can then preempt other queues' containers."
	case a.contested:
		return "Other waiting work can then still take the room first."
	}
	return "The work will then still wait for room on the nodes."
}

func (v *leafView) describeSettings(a candidate) string {
	const platforms = " If EMR, Ambari or Cloudera writes the file, make them there."
	text := "Make these settings together in capacity-scheduler.xml, and run yarn rmadmin -refreshQueues. " +
		"If the file has one of the keys already, replace it." + platforms
	switch {
	case !v.isCapacity():
		text = "Make these settings in the allocation file, which the ResourceManager reloads by itself. " +
			"If the file has one of the elements already, replace it." + platforms
	case v.Store.Mutable():
		text = "Make these settings together in the ResourceManager's configuration store. It does not read capacity-scheduler.xml."
	}
	nothingToEnd := func(o wait.Obstacle) bool { return o.Used == cluster.Some[int64](0) }
	switch {
	case a.change != nil || a.permanent():
	case a.Has(wait.ReasonMayBorrow):
		text += " Without them, it waits for its turn to borrow."
	case !slices.ContainsFunc(a.Obstacles, nothingToEnd):
		text += " Without them, the wait lasts until other work ends."
	}
	return text
}

func (v *leafView) describeTime(a candidate, later, preempts bool) string {
	if a.Has(wait.ReasonMayBorrow) {
		return startsByBorrowing
	}
	if !a.lacksRoom() {
		return "It starts when other work ends. No setting could be worked out from what the ResourceManager shows now."
	}
	if preempts {
		return "It starts when other work ends, or when a node joins. Raising its limits before then can make YARN preempt other queues' containers."
	}
	if a.contested {
		return "It is sure to start only when other work ends or a node joins. " +
			"Raising its limits also frees other waiting work, and the nodes have no room for all of it."
	}
	text := "Only time will help: it starts when other work ends, or when a node joins."
	if later {
		text += " Raising its limits starts nothing before then."
	}
	part := on(v.leaf, a.Partition)
	withinGuarantee := a.Need != nil && !part.Allocated.Add(a.Need).Exceeds(part.Guaranteed)
	switch {
	case !v.isCapacity() || a.Need == nil || !part.Guaranteed.Complete():
	case !withinGuarantee && v.anyPreemptable():
		text += " It asks for more than the queue's guarantee, so do not count on preemption."
	case !withinGuarantee:
	case v.anyPreemptable():
		text += " The queue is below its guarantee, so preemption can end that work early."
	default:
		text += " The queue is below its guarantee, but preemption is off, so nothing is taken back for it."
	}
	return text
}

func (v *leafView) anyPreemptable() bool {
	for leaf := range v.Root.Leaves() {
		if leaf.Preemptable != cluster.Some(false) {
			return true
		}
	}
	return false
}
