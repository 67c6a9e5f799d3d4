package explain

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// rank orders candidates, the least invasive first.
type rank int

const (
	startsAtOnce rank = iota
	needsLimitRaised
	needsChangeAndLimit
	needsZeroLimitRaised
	needsAccess
	needsRoom
	// mayNotSuit is a change that the job's owner may have reasons against.
	mayNotSuit
	takesScarceNodes
	needsNodes
	// whileNodesAreDown is takesScarceNodes, where mending the partition's own nodes would do.
	whileNodesAreDown
)

// candidates lists the ways in which a demand could start: as it is, and with each change to its request that helps.
func (v *leafView) candidates(d wait.Demand) []candidate {
	original := candidate{Demand: d}
	original.contested = len(d.Obstacles) > 0 && !original.lacksRoom() && v.contested(original)
	switch {
	case d.LacksNodes():
		original.rank = needsNodes
	case original.lacksRoom():
		original.rank = needsRoom
	case original.permanent():
		original.rank = needsZeroLimitRaised
	default:
		original.rank = needsLimitRaised
	}
	candidates := []candidate{original}
	if len(d.Obstacles) == 0 || heldByScheduler(d) || d.Need == nil || !v.Nodes.Known {
		return candidates
	}
	for _, request := range v.otherRequests(d) {
		tried := candidate{Demand: d, change: v.difference(d, request)}
		tried.Partition, tried.Need, tried.Request = request.Partition, request.Size, &request
		tried.Obstacles = v.inspector.Try(v.leaf, d.Application, request)
		if v.losesItsPlace(tried) {
			tried.Obstacles = append(tried.Obstacles, wait.Obstacle{Reason: wait.ReasonAMLimit, Class: wait.ClassAdmission, Queue: v.leaf})
		}
		tried.contested = !tried.lacksRoom() && v.contested(tried)
		if rank, helps := v.rankChange(original, tried); helps {
			tried.rank = rank
			candidates = append(candidates, tried)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	return candidates
}

// losesItsPlace reports whether an application that is submitted again would meet an AM limit that has shrunk since.
func (v *leafView) losesItsPlace(a candidate) bool {
	if a.Application == nil || !v.isCapacity() || a.Meets(wait.ClassAdmission) || v.leaf.ActiveApplications.Value < 2 {
		return false
	}
	part := on(v.leaf, wait.AMPartition(a.Application))
	return !v.covers(part.AMLimit, part.AMUsed)
}

// rankChange prefers a change to a request that could start some day only if the change starts it sooner.
func (v *leafView) rankChange(original, tried candidate) (_ rank, helps bool) {
	limited := tried.Meets(wait.ClassLimit)
	sooner := !tried.lacksRoom() && (!limited || original.Meets(wait.ClassRoom) || original.Has(wait.ReasonZeroMax))
	moves := tried.Partition != original.Partition
	switch {
	case tried.LacksNodes():
		return 0, false
	case moves && v.leavesIdle(tried.Demand) && v.missesNodes(original.Demand):
		return whileNodesAreDown, true
	case moves && v.leavesIdle(tried.Demand):
		return takesScarceNodes, true
	case original.LacksNodes():
	case moves && (!sooner || v.runsThere(original.Demand)):
		return mayNotSuit, true
	case !sooner:
		return 0, false
	}
	switch {
	case tried.lacksRoom():
		return needsRoom, true
	case !v.canAccess(v.leaf, tried.Partition):
		return needsAccess, true
	case limited:
		return needsChangeAndLimit, true
	}
	return startsAtOnce, true
}

// missesNodes reports whether a demand may be impossible only because nodes of its partition have gone.
// Older releases give no size for those.
func (v *leafView) missesNodes(d wait.Demand) bool {
	return d.Meets(wait.ClassNodes) && (v.NodesRejoining || slices.ContainsFunc(v.Nodes.Value, func(node cluster.Node) bool {
		return node.State != cluster.NodeRunning && node.Partition == d.Partition && (node.Capacity.IsZero() || !d.Need.Exceeds(node.Capacity))
	}))
}

// leavesIdle reports whether a demand is for a label with GPUs or another custom resource, and asks for none.
func (v *leafView) leavesIdle(d wait.Demand) bool {
	hasCustom := func(amounts resource.Vector) bool { return !v.known(amounts)[resource.FirstCustom:].IsZero() }
	return d.Partition != cluster.DefaultPartition && hasCustom(v.size(d.Partition)) && !hasCustom(d.Need)
}

// runsThere reports whether the application has containers on the demand's partition, and so may need to stay with them.
func (v *leafView) runsThere(d wait.Demand) bool {
	if d.Application == nil || d.Application.Usage == nil {
		return at(on(v.leaf, d.Partition).Allocated, resource.Memory) > 0
	}
	return slices.ContainsFunc(d.Application.Usage, func(usage cluster.Usage) bool {
		return usage.Partition == d.Partition && at(usage.Allocated, resource.Memory) > 0
	})
}
