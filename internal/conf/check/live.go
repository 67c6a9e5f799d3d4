package check

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// followLiveCluster goes on with a copy of the configuration as it would be after a refresh,
// and finds what the refresh would not do.
func (r *review) followLiveCluster(nodes *Nodes) {
	today := nodes.today
	for _, declared := range r.config.Types {
		if position, exists := today.Types.Index(declared.Name); !exists || today.Types[position] != declared {
			r.warn(r.config.Lookup(capacityconf.TypesKey), "needs-restart",
				fmt.Sprintf("The ResourceManager does not have %s as it is declared here.", declared.Name),
				"Restart it and the NodeManagers: a refresh does not read resource types.")
		}
	}
	if today.Scheduler != cluster.Capacity {
		return
	}
	r.checkRefresh(nodes)
	r.config = r.config.Clone()
	for live := range today.Root.All() {
		if live.Leaf && live.AutoCreated && !r.isReservation(live.Path) {
			// It takes its share from its siblings. One that the new tree has no place for is shown as gone.
			_, _ = r.config.AddQueue(live.Path)
			r.keepInactive(live)
		}
	}
	// The order of siblings can move one unit between them. On unchanged files that is no change to report.
	if r.config.LegacyMode || !r.givesToday(nodes) {
		r.config.OrderAsRefreshed()
	}
}

// isReservation reports whether a path is under a reservable queue, where the reservation system makes the queues.
func (r *review) isReservation(path string) bool {
	parent := r.config.Queue(path[:max(0, strings.LastIndex(path, "."))])
	return parent != nil && parent.Reservable
}

// keepInactive leaves a queue from leaf-queue-template without a guarantee where it has none today.
// GuaranteedOrZeroCapacityOverTimePolicy gives one only while the queue has applications.
func (r *review) keepInactive(live *cluster.Queue) {
	q := r.config.Queue(live.Path)
	if q == nil || !q.FromLegacyTemplate() {
		return
	}
	for partition, settings := range q.Capacities {
		if today := live.Partition(partition); today == nil || today.Guaranteed.IsZero() {
			settings.Fraction, settings.Amounts = 0, nil
			settings.Vector = make(capacity.Vector, len(r.config.Types))
		}
	}
}

// givesToday reports whether the configuration gives each queue the guarantee that it has on the live cluster.
func (r *review) givesToday(nodes *Nodes) bool {
	live, division := nodes.liveQueues(), entitlement.NewDivision(&r.config.Settings, nodes.sizes)
	for _, partition := range r.config.Root.Partitions() {
		for q, limits := range division.On(partition) {
			if live[q.Path] == nil {
				return false
			}
			for i, declared := range r.config.Types {
				var row Amount
				nodes.addToday(&row, live[q.Path].Partition(partition), declared)
				if row.TodayGuaranteed != nil && *row.TodayGuaranteed != limits.Guaranteed[i] {
					return false
				}
			}
		}
	}
	return true
}

// checkRefresh finds what the live ResourceManager would refuse, though the same files would do for a restart.
func (r *review) checkRefresh(nodes *Nodes) {
	today, command := nodes.today, "refreshQueues"
	if nodes.store != nil {
		command = "yarn schedulerconf"
	}
	next, err := r.config.AsRefreshOf(today)
	refusals, _ := errors.AsType[capacityconf.RefusedError](err)
	for _, p := range refusals {
		p.Rule, p.Message = "refresh", command+" will fail: "+p.Message
		r.errors.addProblems([]hadoopconf.Problem{p})
	}
	if err != nil {
		return
	}
	r.changes = changedSettings(next, today)
	for live := range today.Root.All() {
		applications := live.ActiveApplications.Value + live.PendingApplications.Value
		if q := r.config.Queue(live.Path); live.Leaf && !live.AutoCreated && !r.isReservation(live.Path) &&
			applications > 0 && (q == nil || !q.Leaf) {
			r.warn(r.config.Lookup(capacity.Prefix+live.Path+".state"), "refresh",
				fmt.Sprintf("%s would no longer be a leaf, and still has %s.", live.Path,
					wording.Plural(int(applications), "application")),
				"Keep it as a stopped leaf until they have ended.")
		}
	}
}
