package plan

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// A queue wins or loses if its waits change by this share, and by this many seconds.
const clearShare, clearSeconds = 0.1, 5

// Partition is the use of one partition in the replays. A utilization is the share of each resource that was allocated.
type Partition struct {
	Name       string             `json:"partition"`
	Replayed   map[string]float64 `json:"replayed_utilization"`
	Changed    map[string]float64 `json:"changed_utilization,omitzero"`
	AddedNodes int                `json:"added_nodes,omitzero"`
	// AddedCost is for the period. It is nil without prices.
	AddedCost *report.Cents `json:"added_cost,omitzero"`
}

// findPartitions checks those that get nodes. "default" is taken for the default one, unless a label has that name.
func (r *replayer) findPartitions() error {
	added := replay.Added{}
	for name, count := range r.Added {
		if _, _, err := r.workload.UsualNode(name); err != nil && (name == "default" || name == "") {
			name = cluster.DefaultPartition
		}
		if _, _, err := r.workload.UsualNode(name); err != nil {
			return fmt.Errorf("cannot add nodes: %w", err)
		}
		added[name] += count
	}
	r.Added = added
	return nil
}

func (r *replayer) notePartitions(today, changed *replay.Result) {
	for _, name := range slices.Sorted(maps.Keys(today.Use)) {
		own := Partition{Name: name, Replayed: today.Utilization(name), AddedNodes: r.Added[name]}
		if changed != nil {
			own.Changed = changed.Utilization(name)
		}
		if own.AddedNodes > 0 {
			var cost string
			own.AddedCost, cost = r.costOfNodes(name, own.AddedNodes)
			r.find("Added to %s: %s.%s", name, r.nodesInWords(name, own.AddedNodes), cost)
		}
		if len(own.Replayed) > 0 {
			r.Partitions = append(r.Partitions, own)
		}
	}
}

func (r *replayer) nodesInWords(partition string, count int) string {
	size, _, _ := r.workload.UsualNode(partition)
	var amounts []string
	for i, kind := range r.History.Types {
		if size.At(i) > 0 {
			amounts = append(amounts, demand.Amount(kind, size[i])+" "+kind.Name)
		}
	}
	return fmt.Sprintf("%s of the usual size (%s)", wording.Plural(count, "node"), strings.Join(amounts, ", "))
}

// costOfNodes prices them day by day, as if they were wholly in use. It also returns that as a sentence.
func (r *replayer) costOfNodes(partition string, count int) (*report.Cents, string) {
	size, _, _ := r.workload.UsualNode(partition)
	var cost float64
	for _, day := range r.Period.Days() {
		from := slices.MaxFunc([]time.Time{day, r.History.From}, time.Time.Compare)
		to := slices.MinFunc([]time.Time{day.AddDate(0, 0, 1), r.History.To}, time.Time.Compare)
		seconds := max(to.Sub(from).Seconds(), 0) * float64(count)
		cost += report.Cost(r.Policy, r.History.Types, partition, day, ledger.Amounts{}.PlusScaled(size, seconds))
	}
	if cost == 0 {
		return nil, " The cost needs prices in the policy file."
	}
	cents := report.Cents(math.Round(cost * 100))
	return &cents, fmt.Sprintf(" That costs %s for these %s.", strings.TrimSpace(cents.String()+" "+r.Policy.Currency()),
		wording.Duration(r.History.To.Sub(r.History.From)))
}

// shift is the change of a queue's waits in seconds: of the 95th percentile, or else of the mean. It is 0 unless clear.
func shift(before, after report.WaitSummary) float64 {
	for _, pair := range [][2]*float64{{before.P95, after.P95}, {before.Mean, after.Mean}} {
		if by := *pair[1] - *pair[0]; math.Abs(by) > max(clearShare**pair[0], clearSeconds) {
			return by
		}
	}
	return 0
}

// effect is "wins", "loses" or empty. A queue whose jobs would be rejected loses, however short the other waits are.
func (q *Queue) effect() string {
	switch {
	case q.Replayed == nil:
		return ""
	case q.Changed == nil || q.Changed.Rejected > q.Replayed.Rejected || shift(q.Replayed.WaitSummary, q.Changed.WaitSummary) > 0:
		return "loses"
	case shift(q.Replayed.WaitSummary, q.Changed.WaitSummary) < 0:
		return "wins"
	}
	return ""
}

func (r *replayer) findWinnersAndLosers() {
	if r.History.Short || !slices.ContainsFunc(r.Queues, func(q *Queue) bool { return q.Replayed != nil }) {
		return
	}
	size := func(q *Queue) float64 {
		if q.Changed == nil {
			return math.Inf(1)
		}
		return math.Abs(shift(q.Replayed.WaitSummary, q.Changed.WaitSummary))
	}
	names := map[string][]string{}
	for _, q := range r.Queues {
		q.Effect = q.effect()
	}
	affected := slices.DeleteFunc(slices.Clone(r.Queues), func(q *Queue) bool { return q.Effect == "" })
	slices.SortStableFunc(affected, func(a, b *Queue) int { return cmp.Compare(size(b), size(a)) })
	for _, q := range affected {
		names[q.Effect] = append(names[q.Effect], r.name(q))
	}
	if len(affected) == 0 {
		r.find("The change makes no clear difference to any queue's waits.")
		return
	}
	r.find("Winners: %s. Losers: %s.", cmp.Or(wording.Abridge(names["wins"]), "none"), cmp.Or(wording.Abridge(names["loses"]), "none"))
}
