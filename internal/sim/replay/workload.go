// Package replay plays the jobs of a ledger again on the embedded scheduler. See docs/reference/plan.md.
package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// Workload is the jobs and the nodes of a period. Nothing changes it once it has been read.
type Workload struct {
	// Start is the time of the virtual clock's 0. It is before the period if jobs were under way at its beginning.
	Start time.Time
	// From and To are the period on that clock.
	From, To time.Duration
	// Jobs are in order of time.
	Jobs []Job
	// Unseen counts the jobs that are replayed at their mean size, and NeverRan those whose run time is a guess.
	Unseen, NeverRan int

	// simulated is true for a simulation's ledger, whose heartbeats took no time and whose queues were never refreshed.
	simulated bool
	phases    phases
	hardware
}

// Job is one application.
type Job struct {
	// Place is where its wait counts, if Counts is true.
	Place  demand.Place
	Counts bool
	At     time.Duration
	// Recorded is its wait by the ledger, of which it had WaitedBefore behind it at At.
	Recorded, WaitedBefore time.Duration

	user     string
	master   scenario.Containers
	requests []scenario.Containers
	// doesWithout has the partitions of which it asked in vain, while it ran on another.
	doesWithout []string
	// lasts is for how long it ran. givesUp, unless 0, is when the ledger last saw it, still without a worker.
	lasts, givesUp time.Duration
}

// Read takes the jobs that were alive in a history's period. The configuration bounds the sizes that it has to guess.
func Read(ctx context.Context, reader *ledger.Reader, history *demand.History, config *capacityconf.Config) (*Workload, error) {
	w := &Workload{Start: history.From.Truncate(time.Second), simulated: reader.Simulated()}
	if err := w.readNodes(ctx, reader, history.From, history.To); err != nil {
		return nil, err
	}
	shapes := newShaper(history, config, w.largest(), cmp.Or(w.pace(config), time.Second))
	limits, err := reader.Limits(ctx, history.From, history.To)
	if err != nil {
		return nil, err
	}
	shapes.noteLimits(limits, w.exclusive)
	var launches []time.Time
	for app, err := range reader.Applications(ctx, ledger.Selection{From: history.From, To: history.To, Details: true}) {
		if err != nil {
			return nil, err
		}
		if !app.DaysOnly && !app.Submitted.IsZero() && !report.WasRejected(app) {
			w.add(app, history, shapes)
			if !app.Launched.IsZero() && !app.Unmanaged {
				launches = append(launches, app.Launched)
			}
		}
	}
	slices.SortStableFunc(w.Jobs, func(a, b Job) int { return cmp.Compare(a.At, b.At) })
	w.guessRunTimes()
	w.From, w.To = history.From.Sub(w.Start), history.To.Sub(w.Start)
	if len(w.Jobs) > 0 && w.Jobs[0].At < 0 {
		w.startEarlier((time.Second - w.Jobs[0].At).Truncate(time.Second))
	}
	w.phases = phasesOf(launches, w.Start, shapes.heartbeat)
	return w, ctx.Err()
}

func (w *Workload) pace(config *capacityconf.Config) time.Duration {
	if w.simulated {
		return 0
	}
	return config.Heartbeat
}

func (w *Workload) add(app *ledger.Application, history *demand.History, shapes *shaper) {
	job := Job{Recorded: app.Wait.Value, At: app.Submitted.Sub(w.Start), user: app.User}
	job.Place, job.Counts = history.PlaceOf(app)
	job.Place.Queue = cmp.Or(job.Place.Queue, app.Queue)
	if job.At < 0 {
		// The jobs that it waited for have ended before the period, so it comes when that wait was over.
		job.WaitedBefore = min(job.Recorded, -job.At)
		job.At += job.WaitedBefore
	}
	last := lastSeen(app)
	job.lasts = max(last.Sub(app.Submitted)-job.Recorded, time.Second)
	switch shapes.shape(&job, app, last) {
	case unseen:
		w.Unseen++
	case neverRan:
		w.NeverRan++
		job.givesUp = max(last.Sub(w.Start), time.Millisecond)
	}
	w.Jobs = append(w.Jobs, job)
}

func lastSeen(app *ledger.Application) time.Time {
	if !app.Ended.IsZero() {
		return app.Ended
	}
	last := app.Submitted.Add(app.Wait.Value)
	for i := range app.Usage {
		if app.Usage[i].To.After(last) {
			last = app.Usage[i].To
		}
	}
	return last
}

// guessRunTimes lets a job that never ran take as long as its queue's median.
func (w *Workload) guessRunTimes() {
	ran := map[string][]time.Duration{}
	for i := range w.Jobs {
		if job := &w.Jobs[i]; job.givesUp == 0 {
			ran[job.Place.Queue] = append(ran[job.Place.Queue], job.lasts)
		}
	}
	for _, times := range ran {
		slices.Sort(times)
	}
	for i := range w.Jobs {
		job := &w.Jobs[i]
		if job.givesUp == 0 {
			continue
		}
		job.lasts = max(job.Recorded, time.Second)
		if times := ran[job.Place.Queue]; len(times) > 0 {
			job.lasts = times[len(times)/2]
		}
		for j := range job.requests {
			job.requests[j].Runs = job.lasts
		}
	}
}

func (w *Workload) startEarlier(by time.Duration) {
	w.Start, w.From, w.To = w.Start.Add(-by), w.From+by, w.To+by
	for i := range w.Jobs {
		job := &w.Jobs[i]
		if job.At += by; job.givesUp > 0 {
			job.givesUp += by
		}
	}
}

// Until is the same workload, ending earlier. Its Jobs are the first of the whole one's.
func (w *Workload) Until(end time.Duration) *Workload {
	head := *w
	count, _ := slices.BinarySearchFunc(w.Jobs, end, func(job Job, at time.Duration) int { return cmp.Compare(job.At, at) })
	head.To, head.Jobs = end, w.Jobs[:count]
	return &head
}

// Containers counts those of all jobs, with their masters. The time that a replay takes follows it.
func (w *Workload) Containers() (count int) {
	for i := range w.Jobs {
		count++
		for _, request := range w.Jobs[i].requests {
			count += request.Count
		}
	}
	return count
}

// Load returns the share of a partition that each leaf's workers need on average, in the resource that they need most.
func (w *Workload) Load(types resource.Types, added Added) map[demand.Place]float64 {
	sizes, work := w.Sizes(types, added), map[demand.Place]ledger.Amounts{}
	for i := range w.Jobs {
		job := &w.Jobs[i]
		for _, request := range job.requests {
			place, runs := demand.Place{Queue: job.Place.Queue, Partition: request.Label}, min(request.Runs, w.To-job.At)
			if work[place] == nil {
				work[place] = make(ledger.Amounts, len(types))
			}
			size, _ := request.Resources.Vector(types) // Play refuses such a job.
			for position, amount := range size {
				work[place][position] += float64(amount) * float64(request.Count) * runs.Seconds()
			}
		}
	}
	load := map[demand.Place]float64{}
	for place, amounts := range work {
		for position, size := range sizes[place.Partition] {
			if size > 0 {
				load[place] = max(load[place], amounts[position]/float64(size)/w.To.Seconds())
			}
		}
	}
	return load
}
