package replay

import (
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/sim/summary"
)

// Result is how the jobs fared in one or more replays. Its exported fields are of the first.
type Result struct {
	jobs  []Job
	types resource.Types
	// draws has each job's wait in each replay, which is negative if it was refused.
	draws [][]time.Duration
	// Heartbeat is the least by which two waits can be told apart. It is 0 where heartbeats take no time.
	Heartbeat time.Duration
	// Refused has the jobs that Hadoop would reject, by queue.
	Refused map[string]*Refusal
	// Stuck counts by queue the jobs that still waited long after the period.
	Stuck map[string]int
	// Queues is each queue's limits and preempted work at the end of the period.
	Queues []summary.Row
	// Use is by partition, within the period.
	Use        map[string]scheduler.Use
	Unmodelled []hadoopconf.Property
}

// Refusal is a number of jobs, and why the first was refused.
type Refusal struct {
	Jobs  int
	First error
}

// Waits has the middle of each figure over the replays.
type Waits struct {
	report.WaitSummary
	// The ranges have the lowest and the highest figure. They are nil after a single replay.
	MeanRange *[2]float64 `json:"wait_mean_range_seconds,omitzero"`
	P95Range  *[2]float64 `json:"wait_p95_range_seconds,omitzero"`
}

// Waits returns the whole waits of all jobs, by where they count. Refused jobs are left out.
func (r *Result) Waits() map[demand.Place]Waits {
	return r.waitsOf(func(*Job) bool { return true })
}

// WaitsFrom is for the jobs that came from a time on. It leaves out those that waited before the period, which no change can undo.
func (r *Result) WaitsFrom(from time.Duration) map[demand.Place]Waits {
	return r.waitsOf(func(job *Job) bool { return job.At >= from && job.WaitedBefore == 0 })
}

func (r *Result) waitsOf(wanted func(*Job) bool) map[demand.Place]Waits {
	summaries := map[demand.Place][]report.WaitSummary{}
	for _, draw := range r.draws {
		byPlace := map[demand.Place]report.Waits{}
		for i := range r.jobs {
			if job := &r.jobs[i]; job.Counts && draw[i] >= 0 && wanted(job) {
				byPlace[job.Place] = append(byPlace[job.Place], (job.WaitedBefore + draw[i]).Seconds())
			}
		}
		for place, waits := range byPlace {
			summaries[place] = append(summaries[place], waits.Summary())
		}
	}
	all := map[demand.Place]Waits{}
	for place, own := range summaries {
		all[place] = middleOf(own)
	}
	return all
}

func middleOf(summaries []report.WaitSummary) Waits {
	var means, medians, p95s report.Waits
	for _, own := range summaries {
		means, medians, p95s = append(means, *own.Mean), append(medians, *own.Median), append(p95s, *own.P95)
	}
	middle := Waits{WaitSummary: report.WaitSummary{
		Jobs: summaries[0].Jobs, Mean: means.Summary().Median, Median: medians.Summary().Median, P95: p95s.Summary().Median,
	}}
	if len(summaries) > 1 {
		middle.MeanRange, middle.P95Range = &[2]float64{slices.Min(means), slices.Max(means)}, &[2]float64{slices.Min(p95s), slices.Max(p95s)}
	}
	return middle
}

// Utilization is the share of each of a partition's resources that was allocated.
func (r *Result) Utilization(partition string) map[string]float64 {
	shares := map[string]float64{}
	for i, offered := range r.Use[partition].Offered {
		if offered > 0 {
			shares[r.types[i].Name] = math.Round(r.Use[partition].Allocated[i]/offered*1e4) / 1e4
		}
	}
	return shares
}
