package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// anyLocation is ResourceRequest.ANY.
const anyLocation = "*"

// Requests returns what one application waits for, in order of priority and in the snapshot's types.
// The types are those of the reply that lists the requests.
func Requests(listed []reply.ResourceRequest, types resource.Types, snapshot *cluster.Snapshot) []cluster.Request {
	translate := translateREST(types, snapshot.Types)
	var requests []cluster.Request
	for i := range listed {
		entry := &listed[i]
		// The entries for hosts and racks repeat containers that the one for any location counts.
		if entry.Containers <= 0 || entry.ResourceName != anyLocation && entry.ResourceName != "" {
			continue
		}
		request := cluster.Request{
			Partition: entry.Partition, Size: translate(entry.Capability), Containers: entry.Containers,
			Priority: entry.Priority, Constraint: entry.PlacementConstraint,
			Strict: entry.ResourceName == anyLocation && !entry.RelaxLocality,
		}
		if ignoresLabels(snapshot) {
			request.Partition = cluster.DefaultPartition
		}
		if request.Strict {
			request.Hosts, request.Racks = strictLocations(listed, entry)
		}
		requests = append(requests, request)
	}
	slices.SortStableFunc(requests, func(a, b cluster.Request) int { return cmp.Compare(a.Priority, b.Priority) })
	return requests
}

// strictLocations follows RegularContainerAllocator.assignContainersOnNode:
// a rack that does not relax locality only stands for the hosts named in it.
func strictLocations(listed []reply.ResourceRequest, request *reply.ResourceRequest) (hosts, racks []string) {
	for i := range listed {
		entry := &listed[i]
		sameKey := entry.Priority == request.Priority && entry.AllocationRequestID == request.AllocationRequestID
		switch {
		case !sameKey || entry.Containers <= 0 || entry.ResourceName == anyLocation || entry.ResourceName == "":
		case !strings.HasPrefix(entry.ResourceName, "/"):
			hosts = append(hosts, entry.ResourceName)
		case entry.RelaxLocality:
			racks = append(racks, entry.ResourceName)
		}
	}
	slices.Sort(hosts)
	slices.Sort(racks)
	return hosts, racks
}

// AddRequests gives the snapshot's applications their requests, where a list has them. finishing can be nil.
func AddRequests(lists []*reply.Applications, finishing *reply.Applications, snapshot *cluster.Snapshot) {
	if len(lists) == 0 {
		return
	}
	byID := make(map[string]*cluster.Application, len(snapshot.Applications.Value))
	for i := range snapshot.Applications.Value {
		byID[snapshot.Applications.Value[i].ID] = &snapshot.Applications.Value[i]
	}
	leaves := indexLeaves(snapshot.Root, snapshot.Scheduler)
	for _, list := range lists {
		for i := range list.Applications {
			entry := &list.Applications[i]
			application := byID[entry.ID]
			// One that has been moved since belongs to neither queue's values.
			if application != nil && !application.Masked && leaves.resolve(entry.Queue) == application.Queue {
				application.Requests = cluster.Some(Requests(entry.Requests, list.Types, snapshot))
			}
		}
	}
	if snapshot.Scheduler == cluster.Capacity {
		countFromRequests(snapshot, finishing)
	}
}

// WaitingQueues names the leaves that wait and have an application that the caller may view, in order.
// The names are as the applications give them, which is how the ResourceManager filters its list.
func WaitingQueues(listed *reply.Applications, snapshot *cluster.Snapshot) []string {
	if listed == nil {
		return nil
	}
	waiting := map[string]bool{}
	for queue := range snapshot.Root.All() {
		waiting[queue.Path] = queue.Leaf && mayWait(queue)
	}
	var names []string
	leaves := indexLeaves(snapshot.Root, snapshot.Scheduler)
	for i := range listed.Applications {
		if entry := &listed.Applications[i]; !hidden(entry) && waiting[leaves.resolve(entry.Queue)] {
			names = append(names, entry.Queue)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func mayWait(leaf *cluster.Queue) bool {
	for i := range leaf.Partitions {
		if leaf.Partitions[i].Pending.Any(positive) {
			return true
		}
	}
	return leaf.PendingApplications.Value > 0 || leaf.Containers.Pending.Value > 0
}
