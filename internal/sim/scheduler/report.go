package scheduler

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/summary"
)

// Report returns what each queue is entitled to, and how it has fared so far.
func (s *Scheduler) Report() *summary.Simulation {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.entitleAll()
	for _, app := range s.applications {
		for _, a := range app.asks {
			if a.outstanding > 0 {
				s.noteWait(a)
			}
		}
	}
	result := &summary.Simulation{Elapsed: s.now, RefusedSteps: len(s.refused)}
	result.Waiting, result.Unfinished = s.countOutstanding()
	for q := range s.root.all() {
		for _, p := range s.partitions {
			if q.isListedOn(p) {
				result.Rows = append(result.Rows, s.reportRows(q, p)...)
			}
		}
	}
	return result
}

// countOutstanding counts the containers that still wait, and those with a run time that have not finished.
func (s *Scheduler) countOutstanding() (waiting, unfinished int64) {
	for _, app := range s.applications {
		for _, a := range app.asks {
			waiting += a.outstanding
			if a.runs > 0 {
				unfinished += a.outstanding + int64(len(a.containers))
			}
		}
		for _, held := range app.heldBack {
			waiting += int64(held.Count)
			if held.Runs > 0 {
				unfinished += int64(held.Count)
			}
		}
	}
	return waiting, unfinished
}

// reportRows leaves out a custom resource that the partition lacks and the queue has no use for.
func (s *Scheduler) reportRows(q *queue, p *partition) []summary.Row {
	own := q.states[p.index]
	own.accrueWait(s.now)
	var waits *summary.Waits
	if own.asked > 0 {
		mean := time.Duration(own.waitedSeconds / float64(own.asked) * float64(time.Second))
		waits = &summary.Waits{Mean: mean, Longest: own.longestWait}
	}
	var rows []summary.Row
	for i, kind := range s.config.Types {
		if i >= resource.FirstCustom && p.size[i] == 0 && own.peak[i] == 0 && own.amounts[pending][i] == 0 {
			continue
		}
		preempted, known := own.preemptedSeconds.At(i)
		if !known {
			preempted = resource.Unknown
		}
		rows = append(rows, summary.Row{
			Queue: q.settings.Path, Partition: p.name, Resource: kind,
			Guaranteed: own.guaranteed[i], Max: own.max[i], Peak: own.peak[i],
			PreemptedSeconds: preempted, Waits: waits,
		})
	}
	return rows
}
