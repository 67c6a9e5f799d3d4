package check

import (
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// checkUse warns where the change lowers a maximum or a guarantee below what a queue holds now.
func (r *review) checkUse(rows []Amount) {
	for _, row := range rows {
		if row.Max == nil || row.TodayAllocated == nil ||
			(!r.config.Dominant && row.Resource != r.config.Types[resource.Memory].Name) {
			continue
		}
		q := r.config.Queue(row.Queue)
		preemptable := q.Preemptable && r.config.Preemption.Enabled
		if row.fallsBelowUse(row.Max, row.TodayMax) {
			effect := "Its containers stay, but it starts no more until it is under the maximum."
			switch {
			case preemptable:
				effect = "The rest can be preempted, and nothing starts there until it is under the maximum."
			case !q.Leaf:
				effect = "Its containers stay, but no queue under it starts one until it is under the maximum."
			}
			r.warnOfUse(row, "maximum", row.Max, limits.MaximumCapacity, effect)
		}
		if row.fallsBelowUse(row.Guaranteed, row.TodayGuaranteed) {
			effect := "The rest is borrowed, and is not preempted: other queues get it only as containers end."
			if preemptable {
				effect = "The rest is borrowed, and can be preempted."
			}
			r.warnOfUse(row, "guarantee", row.Guaranteed, limits.Capacity, effect)
		}
	}
}

func (a Amount) fallsBelowUse(planned, today *int64) bool {
	return today != nil && *planned < *today && *planned < *a.TodayAllocated
}

// warnOfUse takes all the resources of a queue on a partition for one cause.
func (r *review) warnOfUse(row Amount, limit string, planned *int64, key, effect string) {
	held, amount := formatAmount(row.TodayAllocated, row.Unit), formatAmount(planned, row.Unit)
	c := cause{limit + "-below-use", row.Queue + " " + row.Partition}
	if r.warnings.count(c, func() string { return fmt.Sprintf("%s %s against %s", held, row.Resource, amount) }) {
		return
	}
	r.warnings.add(c, r.setting(r.config.Queue(row.Queue), row.Partition, key),
		fmt.Sprintf("%s holds %s %s on %s, and its %s falls to %s. %s", row.Queue, held, row.Resource,
			capacity.PartitionName(row.Partition), limit, amount, effect),
		"Refresh once its use has dropped, or lower the "+limit+" by less.")
}
