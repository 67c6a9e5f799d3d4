package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/sim/summary"
)

// Result is how the jobs fared in one replay.
type Result struct {
	jobs  []Job
	types resource.Types
	// waits has an entry for each job, which is negative if it was refused.
	waits []time.Duration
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

// player is one replay under way.
type player struct {
	*Workload
	*Result
	scheduler *scheduler.Scheduler
	// quitters are the jobs that give up, in the order in which they do.
	quitters []int
	next     int
	progress func(share float64)
}

// Play replays the jobs under a configuration, with further nodes. progress may be nil.
func (w *Workload) Play(ctx context.Context, config *capacityconf.Config, added Added, progress func(share float64)) (*Result, error) {
	result := &Result{jobs: w.Jobs, types: config.Types, waits: make([]time.Duration, len(w.Jobs)), Refused: map[string]*Refusal{}, Stuck: map[string]int{}}
	p := &player{Workload: w, Result: result, progress: progress}
	for _, kind := range w.kinds {
		if _, err := named(kind.size, w.types).Vector(config.Types); err != nil {
			return nil, fmt.Errorf("these are not the files of the ledger's cluster: %w", err)
		}
	}
	own := config.Clone()
	if !w.simulated {
		// A change comes by a refresh, and so did today's files on most clusters. Its order breaks ties between siblings.
		own.OrderAsRefreshed()
	}
	var err, refusal error
	p.scheduler, err = scheduler.New(own, &scenario.Scenario{Steps: w.nodeSteps(added)}, scheduler.Options{
		Unmodelled: func(key hadoopconf.Property) { result.Unmodelled = append(result.Unmodelled, key) },
		Refused:    func(err error) { refusal = cmp.Or(refusal, errors.Unwrap(err), err) },
		Ended:      func(name string, waited time.Duration) { p.noteWait(name, waited) },
		Pace:       w.pace(config),
	})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, p.scheduler.Stop)()
	if p.scheduler.RunUntil(0); refusal != nil {
		return nil, fmt.Errorf("the recorded nodes do not fit these files: %w", refusal)
	}
	p.play(ctx)
	return result, cmp.Or(ctx.Err(), p.scheduler.Err())
}

func (p *player) play(ctx context.Context) {
	for i := range p.Jobs {
		if p.Jobs[i].givesUp > 0 {
			p.quitters = append(p.quitters, i)
		}
	}
	slices.SortStableFunc(p.quitters, func(a, b int) int { return cmp.Compare(p.Jobs[a].givesUp, p.Jobs[b].givesUp) })
	p.playUntil(ctx, p.From-1)
	p.scheduler.RunUntil(p.From)
	p.scheduler.TakeUse()
	p.playUntil(ctx, p.To)
	p.Use, p.Queues = p.scheduler.TakeUse(), p.scheduler.Report().Rows
	// A wait that is cut off at the period's end would flatter the worse of two configurations.
	const parts = 16
	step := max((p.To-p.From)/parts, time.Hour)
	for end := p.To + step; end <= p.To+parts*step && p.scheduler.Unfinished(func(string, time.Duration, bool) {}) > 0; end += step {
		p.playUntil(ctx, end)
	}
	p.scheduler.Unfinished(func(name string, waited time.Duration, waits bool) {
		if job := p.noteWait(name, waited); waits {
			p.Stuck[job.Place.Queue]++
		}
	})
}

func (p *player) playUntil(ctx context.Context, end time.Duration) {
	for ctx.Err() == nil {
		at := end
		if p.next < len(p.Jobs) {
			at = min(at, p.Jobs[p.next].At)
		}
		if len(p.quitters) > 0 {
			at = min(at, p.Jobs[p.quitters[0]].givesUp)
		}
		p.scheduler.RunUntil(at)
		for ; p.next < len(p.Jobs) && p.Jobs[p.next].At <= at; p.next++ {
			p.submit(p.next)
		}
		for ; len(p.quitters) > 0 && p.Jobs[p.quitters[0]].givesUp <= at; p.quitters = p.quitters[1:] {
			p.scheduler.GiveUp(strconv.Itoa(p.quitters[0]))
		}
		if p.scheduler.Heartbeat(); at == end {
			return
		}
		if p.progress != nil {
			p.progress(float64(p.next) / float64(len(p.Jobs)))
		}
	}
}

func (p *player) submit(i int) {
	job := &p.Jobs[i]
	if job.master.Count == 0 && len(job.requests) == 0 {
		return
	}
	err := p.scheduler.Submit(scenario.Submit{Application: strconv.Itoa(i), Queue: job.Place.Queue, User: job.user,
		AM: job.master.Resources, AMLabel: job.master.Label, Requests: job.requests}, job.lasts, job.doesWithout)
	if err == nil {
		return
	}
	p.waits[i] = -1
	if p.Refused[job.Place.Queue] == nil {
		p.Refused[job.Place.Queue] = &Refusal{First: err}
	}
	p.Refused[job.Place.Queue].Jobs++
}

func (p *player) noteWait(name string, waited time.Duration) *Job {
	i, _ := strconv.Atoi(name)
	p.waits[i] = p.Jobs[i].waitedBefore + waited
	return &p.Jobs[i]
}

// Waits returns those of the jobs that came from a time on, by where they count. Refused jobs are left out.
func (r *Result) Waits(from time.Duration) map[demand.Place]report.Waits {
	waits := map[demand.Place]report.Waits{}
	for i := range r.jobs {
		if job := &r.jobs[i]; job.Counts && job.At >= from && r.waits[i] >= 0 {
			waits[job.Place] = append(waits[job.Place], r.waits[i].Seconds())
		}
	}
	return waits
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
