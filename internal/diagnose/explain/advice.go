package explain

import "github.com/yarnexporter/yarn_exporter/internal/cluster"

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
	text := "Make these settings together in capacity-scheduler.xml, and run yarn rmadmin -refreshQueues. " +
		"If the file has one of the keys already, replace it. If EMR, Ambari or Cloudera writes the file, make them there."
	switch {
	case !v.isCapacity():
		text = "Make these settings in the allocation file, which the ResourceManager reloads by itself. " +
			"If the file has one of the elements already, replace it."
	case v.Store.Mutable():
		text = "Make these settings together in the ResourceManager's configuration store. It does not read capacity-scheduler.xml."
	}
	if a.change == nil && !a.permanent() {
		text += " Without them, the wait lasts until other work ends."
	}
	return text
}

func (v *leafView) describeTime(a candidate, later, preempts bool) string {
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
	withinGuarantee := a.Need != nil && part.Guaranteed.Complete() && !part.Allocated.Add(a.Need).Exceeds(part.Guaranteed)
	switch {
	case !withinGuarantee || !v.isCapacity():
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
