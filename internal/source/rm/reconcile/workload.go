package reconcile

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Attempt is what the scheduler holds for one live application, in a snapshot's types.
type Attempt struct {
	ID, User, Type string
	// Queue is the full path of its leaf, or empty if that could not be told.
	Queue    string
	Priority int64
	// Masked is true if the caller may not view it. It then has no Requests and no ReadAt.
	Masked bool
	// ReadAt is the ResourceManager's clock when it described the application, in milliseconds.
	ReadAt int64
	// AMSize is that of a managed ApplicationMaster, whether or not it runs, and otherwise nil.
	AMSize        resource.Vector
	AMPartition   string
	HeldByAMLimit bool
	Usage         []cluster.Usage
	Requests      []cluster.Request
}

// Workload returns the applications in the order of their submission.
func Workload(listed *reply.Applications, snapshot *cluster.Snapshot) []Attempt {
	translate, leaves := translateREST(listed.Types, snapshot.Types), indexLeaves(snapshot.Root, snapshot.Scheduler)
	attempts := make([]Attempt, 0, len(listed.Applications))
	for i := range listed.Applications {
		entry := &listed.Applications[i]
		attempt := Attempt{
			ID: entry.ID, User: entry.User, Type: entry.Type, Queue: leaves.resolve(entry.Queue),
			Priority: entry.Priority, Masked: hidden(entry),
			ReadAt:        readAt(entry),
			HeldByAMLimit: entry.Diagnostics.AMLimitExceeded,
			Usage:         resourceInfo(entry, translate),
			Requests:      Requests(entry.Requests, listed.Types, snapshot),
		}
		for _, usage := range entry.Usages {
			if !entry.Account.Unmanaged && usage.AMUsed.Exceeds(resource.Zero()) {
				attempt.AMSize, attempt.AMPartition = translate(usage.AMUsed), usage.Partition
			}
		}
		attempts = append(attempts, attempt)
	}
	slices.SortFunc(attempts, func(a, b Attempt) int { return cluster.CompareApplicationIDs(a.ID, b.ID) })
	return slices.CompactFunc(attempts, func(a, b Attempt) bool { return a.ID == b.ID })
}

// Containers returns an attempt's containers in a snapshot's types, oldest first.
func Containers(listed *reply.Containers, snapshot *cluster.Snapshot) []reply.Container {
	translate := reorder(listed.Types, snapshot.Types, func(amounts resource.Vector, source, _ int) int64 {
		amount, _ := amounts.At(source)
		return amount
	})
	containers := slices.Clone(listed.Containers)
	for i := range containers {
		containers[i].Resources = translate(containers[i].Resources)
	}
	slices.SortFunc(containers, func(a, b reply.Container) int {
		return cmp.Or(cmp.Compare(a.StartedTime, b.StartedTime), cmp.Compare(a.ID, b.ID))
	})
	return containers
}
