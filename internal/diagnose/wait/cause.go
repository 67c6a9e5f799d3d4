package wait

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Unsatisfiable is one way in which some of a leaf's demand can never start as things are.
type Unsatisfiable struct {
	Reason           Reason
	LimitingResource string
	Cause            Cause
}

// Cause says who has to act on demand that can never start. It is the value of the cause label.
type Cause string

// The causes.
const (
	// CauseRequest is one application's request, which the cluster was never set up to meet.
	CauseRequest Cause = "request"
	// CauseConfiguration is a limit of 0, which stops every request that it applies to.
	CauseConfiguration Cause = "configuration"
	// CauseNodes is the lack of nodes that are down, or of any node on the partition.
	CauseNodes Cause = "nodes"
)

func (a *analyzer) cause(d *demand, found Obstacle) Cause {
	switch {
	case found.Reason == ReasonZeroMax, found.Class == ClassAdmission:
		return CauseConfiguration
	case found.Class == ClassMaximum:
		return CauseRequest
	}
	// A cluster whose nodes all have labels has an empty default partition by design.
	emptyByDesign := d.Partition == cluster.DefaultPartition && !a.spaces.clusterSize.IsZero()
	if a.spaces.of(d.Partition).size.IsZero() && !emptyByDesign {
		return CauseNodes
	}
	for _, node := range a.spaces.down {
		if a.partitionOfNode(node) == d.Partition && a.mayHold(node.Capacity, d.need) && allows(d.request, node) {
			return CauseNodes
		}
	}
	return CauseRequest
}

// mayHold is false only if some enforced amount is known to be too small.
func (a *analyzer) mayHold(space, need resource.Vector) bool {
	for _, position := range a.enforced {
		wanted, _ := need.At(position)
		if amount, known := space.At(position); known && wanted > amount {
			return false
		}
	}
	return true
}
