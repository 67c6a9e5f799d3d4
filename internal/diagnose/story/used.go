package story

import (
	"fmt"
	"math"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Used is what an application has used, and what that costs.
type Used struct {
	Text string `json:"text"`
	// Seconds are resource-seconds by resource, in base units.
	Seconds  map[string]float64 `json:"resource_seconds"`
	Cost     *float64           `json:"cost,omitempty"`
	Currency string             `json:"currency,omitempty"`
}

// Used is nil if the application has used nothing, or ACLs hide it. A ledger's figures come first once it has the end,
// since it knows the partitions and a bill is made from it.
func (j *Job) Used() *Used {
	types, runs := j.runs()
	var total, preempted ledger.Amounts
	cost, placed := 0.0, true
	for _, run := range runs {
		total, preempted = total.Plus(run.Consumed), preempted.Plus(run.Preempted)
		cost += report.Cost(j.Policy, types, run.Partition, run.From.UTC(), run.Consumed)
		placed = placed && run.Partition != ""
	}
	used := &Used{Text: report.HoursInWords(types, total), Seconds: map[string]float64{}}
	if used.Text == "" {
		return nil
	}
	for i, kind := range types {
		if total.At(i) > 0 {
			used.Seconds[kind.Name] = total.At(i)
		}
	}
	if used.Text += "."; preempted.At(resource.Memory) > 0 {
		used.Text += fmt.Sprintf(" Of that, preempted containers had %s.", report.HoursInWords(types, preempted))
	}
	switch {
	case len(j.Policy.Prices()) == 0:
	case !placed && pricesDependOnPartition(j.Policy, used.Seconds):
		used.Text += " Its cost depends on the partitions, which only a ledger records."
	default:
		used.Cost, used.Currency = new(math.Round(cost*100)/100), j.Policy.Currency()
		used.Text = sentences(used.Text, "That costs", sentences(fmt.Sprintf("%.2f", *used.Cost), used.Currency)+".")
	}
	return used
}

func (j *Job) runs() (resource.Types, []ledger.Usage) {
	if j.Recorded != nil && len(j.Recorded.Usage) > 0 && (j.Recorded.FinalStatus != "" || j.Account.Consumed == nil) {
		return j.RecordedTypes, j.Recorded.Usage
	}
	types := j.Snapshot.Types
	run := ledger.Usage{From: j.Account.Time, Partition: j.onlyPartition()}
	consumed, preempted := tracker.InBaseUnits(j.Account.Consumed, types), tracker.InBaseUnits(j.Account.PreemptedSeconds, types)
	for _, kind := range types {
		run.Consumed = append(run.Consumed, consumed[kind.Name])
		// After a restart, Hadoop gives an application's consumed seconds as preempted too.
		if j.Account.PreemptedContainers > 0 {
			run.Preempted = append(run.Preempted, preempted[kind.Name])
		}
	}
	return types, []ledger.Usage{run}
}

// onlyPartition is the one on which all the usage is known to be, or empty.
func (j *Job) onlyPartition() string {
	if len(j.Snapshot.Partitions) == 1 {
		return cluster.DefaultPartition
	}
	if j.Recorded == nil || len(j.Recorded.Usage) == 0 {
		return ""
	}
	for _, run := range j.Recorded.Usage {
		if run.Partition != j.Recorded.Usage[0].Partition {
			return ""
		}
	}
	return j.Recorded.Usage[0].Partition
}

func pricesDependOnPartition(prices *policy.Policy, used map[string]float64) bool {
	for _, price := range prices.Prices() {
		if price.Partition != "" && used[price.Resource] > 0 {
			return true
		}
	}
	return false
}
