package explain

import (
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// describe puts an obstacle and its numbers into words.
func (v *leafView) describe(d wait.Demand, o wait.Obstacle) string {
	where := v.partitionName(d.Partition)
	if o.Borrowed {
		where = "the non-exclusive partitions"
	}
	used, limit, need := v.amount(o.Resource, o.Used.Value), v.amount(o.Resource, o.Limit.Value), Amount{}
	if o.Resource != wait.NoResource {
		need = v.amount(o.Resource, at(d.Need, o.Resource))
	}
	switch o.Reason {
	case wait.ReasonReserved:
		return fmt.Sprintf("A node of %s is reserved for a container, which starts once enough other work has ended there.", where)
	case wait.ReasonNodesReserved:
		return fmt.Sprintf("Each node of %s that has room for a container is reserved for another. A reserved node takes no other container.", where)
	case wait.ReasonBehind:
		return v.describeAhead(d, o.Ahead)
	case wait.ReasonMayBorrow:
		return fmt.Sprintf("It cannot start on %s. It may borrow a non-exclusive partition, where requests with that label go first.", where)
	case wait.ReasonPhantomUsage:
		return fmt.Sprintf("The scheduler counts %s as used by %s on %s, of a maximum of %s. Its containers really use %s.",
			used, o.Queue.Path, where, limit, v.amount(o.Resource, at(on(o.Queue, d.Partition).Books().Used, o.Resource)))
	case wait.ReasonResourceAbsent:
		if at(v.size(d.Partition), resource.Memory) == 0 {
			return fmt.Sprintf("There is no healthy node in %s.", where)
		}
		return fmt.Sprintf("No healthy node in %s has any %s.", where, need.Resource)
	case wait.ReasonZeroMax:
		return v.describeZeroMax(d, o)
	case wait.ReasonQueueMax, wait.ReasonAncestorMax:
		if o.Permanent {
			return fmt.Sprintf("One container needs %s, and the maximum of %s on %s is only %s.", need, o.Queue.Path, where, limit)
		}
		return fmt.Sprintf("%s holds %s on %s, and its maximum is %s. A container needs %s more.", o.Queue.Path, used, where, limit, need)
	case wait.ReasonAppLimit:
		return v.describeAppLimit(o)
	case wait.ReasonAMLimit:
		return v.describeAMLimit(d, o)
	case wait.ReasonUserLimit:
		if used.Value <= limit.Value {
			return fmt.Sprintf("%s is over the limit for one user in %s on %s. That limit is low because the guarantee has %s.",
				v.userPhrase(o.User), v.leaf.Path, where, v.amount(o.Resource, at(on(v.leaf, d.Partition).Guaranteed, o.Resource)))
		}
		return fmt.Sprintf("%s holds %s in %s on %s, and the limit for one user is %s.", v.userPhrase(o.User), used, v.leaf.Path, where, limit)
	case wait.ReasonPartitionFull:
		if !o.Limit.Known {
			return fmt.Sprintf("A container needs %s, and less is free on %s.", need, where)
		}
		return fmt.Sprintf("Other containers take %s of the %s on %s, and one more needs %s.", used, limit, where, need)
	}
	return v.describeNodes(d, o, where, need)
}

// describeNodes is for the obstacles that are about single nodes.
func (v *leafView) describeNodes(d wait.Demand, o wait.Obstacle, where string, need Amount) string {
	most := v.amount(o.Resource, o.Limit.Value)
	nodes := "The nodes of " + where
	if o.Reason == wait.ReasonLocality {
		nodes = "The nodes that the request names"
	}
	if o.Resource != wait.NoResource && o.Limit.Known && v.someNodeHas(d, o) {
		nodes += " that have enough of the rest"
	}
	switch {
	case o.Resource == wait.NoResource:
		return fmt.Sprintf("The request does not relax locality, and names no healthy node of %s.", where)
	case !o.Limit.Known:
		return fmt.Sprintf("One container needs %s, which is more than all of %s.", need, where)
	case o.Permanent:
		return fmt.Sprintf("One container needs %s. %s have at most %s each, even when empty.", need, nodes, most)
	}
	return fmt.Sprintf("A container needs %s. %s have at most %s free each.", need, nodes, most)
}

// someNodeHas reports whether the limiting resource is there on some node, which then lacks another.
func (v *leafView) someNodeHas(d wait.Demand, o wait.Obstacle) bool {
	for _, node := range v.healthyNodes(d.Partition) {
		amounts := node.Free
		if o.Permanent {
			amounts = node.Capacity
		}
		if o.Reason != wait.ReasonLocality && at(amounts, o.Resource) >= at(d.Need, o.Resource) {
			return true
		}
	}
	return false
}

func (v *leafView) healthyNodes(partition string) (nodes []*cluster.Node) {
	for i := range v.Nodes.Value {
		if node := &v.Nodes.Value[i]; node.State == cluster.NodeRunning && node.Partition == partition {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (v *leafView) describeZeroMax(d wait.Demand, o wait.Obstacle) string {
	where, size := v.partitionName(d.Partition), v.amount(o.Resource, at(v.size(d.Partition), o.Resource))
	text := fmt.Sprintf("%s may hold none of the %s on %s", o.Queue.Path, size, where)
	part := on(o.Queue, d.Partition)
	switch {
	case o.Queue == v.Root && v.isCapacity():
		return fmt.Sprintf("No queue has any capacity on %s, which has %s.", where, size)
	case part.Settings.MaxAmounts != nil:
		return text + ": its maximum leaves that resource out."
	case at(part.Max, resource.Memory) > 0 && v.isCapacity():
		return text + fmt.Sprintf(": its maximum of %.4g%% rounds down to 0.", 100*part.AbsoluteMaxRatio.Value)
	case d.Partition != cluster.DefaultPartition && !part.Settings.Capacity.Known:
		return text + ": it has no settings for that label."
	}
	return text + ": its maximum is 0."
}

func (v *leafView) describeAppLimit(o wait.Obstacle) string {
	element := limits.MaxParallelApps
	if !v.isCapacity() {
		element = limits.MaxRunningApps
	}
	switch {
	case o.Queue != nil:
		return fmt.Sprintf("%s runs %s, and its %s is %d.", o.Queue.Path, plural(o.Used.Value, "application"), element, o.Limit.Value)
	case !v.publishesAppLimits():
		return "A max-parallel-apps is reached. This release of Hadoop does not say whether it is a queue's or the user's."
	}
	return fmt.Sprintf("%s runs as many applications as the %s for that user allows. Hadoop does not publish the number.",
		v.userPhrase(o.User), element)
}

// publishesAppLimits is false before Hadoop 3.4, which added maxParallelApps along with the capacity vectors.
func (v *leafView) publishesAppLimits() bool {
	for queue := range v.Root.All() {
		if queue.Settings.MaxRunningApplications.Known {
			return true
		}
	}
	return v.Simulated || v.Scheduler != cluster.Capacity || on(v.Root, cluster.DefaultPartition).Settings.Vector != ""
}

func (v *leafView) describeAMLimit(d wait.Demand, o wait.Obstacle) string {
	switch {
	case o.Limit.Known:
		return fmt.Sprintf("The ApplicationMasters of %s hold %s on %s. One more would pass their limit of %s.", v.leaf.Path,
			v.amount(o.Resource, o.Used.Value), v.partitionName(d.Partition), v.amount(o.Resource, o.Limit.Value))
	case o.User != "":
		return fmt.Sprintf("%s is at the limit that %s sets for one user's ApplicationMasters.", v.userPhrase(o.User), v.leaf.Path)
	}
	return fmt.Sprintf("The limit on ApplicationMasters in %s keeps an application from starting.", v.leaf.Path)
}

func (v *leafView) userPhrase(name string) string {
	if shown := v.userName(name); shown != "" {
		return "User " + shown
	}
	return "The user"
}

func (v *leafView) describeUnknown(d wait.Demand) string {
	text := "No obstacle is proved."
	if len(d.RuledOut) > 0 {
		names := make([]string, len(d.RuledOut))
		for i, reason := range d.RuledOut {
			names[i] = string(reason)
		}
		text += " These are ruled out: " + strings.Join(names, ", ") + "."
	}
	if d.Request != nil && d.Request.Constraint != "" {
		text += " The request has a placement constraint, which was not checked."
	}
	if v.nodesReservedByOthers(d) > 0 {
		text += " Other work has reserved nodes here, and a reserved node takes no other container."
	}
	return text
}
