package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// mostEmptyShares is the number of queues times partitions up to which rows of zeros are listed.
const mostEmptyShares = 2000

// Amount is what a queue gets of one resource on one partition, in the resource's declared unit.
// A value is nil where the queue does not exist, or the live cluster does not give it.
type Amount struct {
	Queue           string        `json:"queue"`
	Partition       string        `json:"partition"`
	Resource        string        `json:"resource"`
	Unit            resource.Unit `json:"unit"`
	Guaranteed      *int64        `json:"guaranteed,omitempty"`
	Max             *int64        `json:"max,omitempty"`
	TodayGuaranteed *int64        `json:"today_guaranteed,omitempty"`
	TodayMax        *int64        `json:"today_max,omitempty"`
	TodayAllocated  *int64        `json:"today_allocated,omitempty"`
}

// amounts lists the queues of the configuration and of the live cluster, each parent before its children.
// On the way it warns of guarantees that round to nothing.
func (r *review) amounts(nodes *Nodes, onUnlimitedNodes *entitlement.Division) []Amount {
	live, rows := nodes.liveQueues(), map[string][]Amount{}
	paths := slices.Collect(maps.Keys(live))
	for q := range r.config.Root.All() {
		paths = append(paths, q.Path)
	}
	slices.SortFunc(paths,
		func(a, b string) int { return slices.Compare(strings.Split(a, "."), strings.Split(b, ".")) })
	paths = slices.Compact(paths)
	listsZeros := len(paths)*len(nodes.sizes) <= mostEmptyShares
	actual := entitlement.NewDivision(&r.config.Settings, nodes.sizes)
	for _, partition := range slices.Sorted(maps.Keys(nodes.sizes)) {
		planned, meant, size := r.planned(actual, partition), onUnlimitedNodes.On(partition), nodes.sizes[partition]
		for _, path := range paths {
			q := r.config.Queue(path)
			if q == nil && r.isReservation(path) {
				continue
			}
			accessible := q != nil && q.CanAccess(partition) && (listsZeros || q.Capacities[partition] != nil)
			if accessible && q.Leaf && !q.AutoCreated && !q.Stopped {
				r.warnOfRounding(share{meant[q], q, partition}, size, planned[q].Guaranteed)
			}
			for i, declared := range r.config.Types {
				row := Amount{Queue: path, Partition: partition, Resource: declared.Name, Unit: declared.Unit}
				if q != nil {
					row.Guaranteed, row.Max = &planned[q].Guaranteed[i], &planned[q].Max[i]
				}
				if today := live[path]; today != nil {
					nodes.addToday(&row, today.Partition(partition), declared)
				}
				if row.hasAny() || accessible && (i < resource.FirstCustom || size[i] > 0) {
					rows[path] = append(rows[path], row)
				}
			}
		}
	}
	var all []Amount
	for _, path := range paths {
		all = append(all, rows[path]...)
	}
	return all
}

// planned gives root no share of a label that no key names, as Hadoop does not work one out.
func (r *review) planned(division *entitlement.Division, partition string) map[*capacity.Queue]entitlement.Limits {
	limits := division.On(partition)
	if r.config.Root.Capacities[partition] == nil {
		zero := make(resource.Vector, len(r.config.Types))
		limits[r.config.Root] = entitlement.Limits{Guaranteed: zero, Max: zero}
	}
	return limits
}

func (n *Nodes) liveQueues() map[string]*cluster.Queue {
	live := map[string]*cluster.Queue{}
	if n.today != nil {
		for q := range n.today.Root.All() {
			live[q.Path] = q
		}
	}
	return live
}

func (n *Nodes) addToday(row *Amount, today *cluster.QueuePartition, declared resource.Type) {
	if today == nil {
		// The scheduler does not list a partition on which a queue gets nothing.
		row.TodayGuaranteed, row.TodayMax, row.TodayAllocated = new(int64), new(int64), new(int64)
		return
	}
	row.TodayGuaranteed, row.TodayMax = n.liveAmount(today.Guaranteed, declared), n.liveAmount(today.Max, declared)
	row.TodayAllocated = n.liveAmount(today.Allocated, declared)
}

func (a Amount) hasAny() bool {
	return slices.ContainsFunc([]*int64{a.Guaranteed, a.Max, a.TodayGuaranteed, a.TodayMax, a.TodayAllocated},
		func(amount *int64) bool { return amount != nil && *amount != 0 })
}
