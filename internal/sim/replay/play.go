package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
)

// player is one replay under way.
type player struct {
	*Workload
	*Result
	scheduler *scheduler.Scheduler
	waits     []time.Duration
	// quitters are the jobs that give up, in the order in which they do.
	quitters []int
	next     int
	progress func(share float64)
}

// A prediction takes up to mostDraws replays, as long as they have no more than drawEffort containers together.
const mostDraws, drawEffort = 9, 250_000

// Predict replays the jobs several times where that is quick, with the heartbeats at other moments.
// They decide which job of a burst starts first and on which node, and much can follow from that.
func (w *Workload) Predict(ctx context.Context, config *capacityconf.Config, added Added, progress func(share float64)) (result *Result, _ error) {
	draws := 1
	if w.pace(config) > 0 {
		draws = min(max(drawEffort/max(w.Containers(), 1), 1), mostDraws)
	}
	for i := range draws {
		next, err := w.draw(ctx, config, added, i, draws, func(share float64) {
			progress((float64(i) + share) / float64(draws))
		})
		switch {
		case err != nil:
			return nil, err
		case result == nil:
			result = next
		default:
			result.draws = append(result.draws, next.draws...)
		}
	}
	return result, nil
}

// Play replays the jobs once under a configuration, with further nodes.
func (w *Workload) Play(ctx context.Context, config *capacityconf.Config, added Added) (*Result, error) {
	return w.draw(ctx, config, added, 0, 1, func(float64) {})
}

func (w *Workload) draw(ctx context.Context, config *capacityconf.Config, added Added, draw, draws int, progress func(share float64)) (*Result, error) {
	waits := make([]time.Duration, len(w.Jobs))
	result := &Result{jobs: w.Jobs, types: config.Types, draws: [][]time.Duration{waits}, Heartbeat: w.pace(config),
		Refused: map[string]*Refusal{}, Stuck: map[string]int{}}
	p := &player{Workload: w, Result: result, waits: waits, progress: progress}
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
		Phase:      time.Duration(w.phases.share(draw, draws) * float64(w.pace(config))),
		Stagger:    w.phases.stagger(draw),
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
		p.progress(float64(p.next) / float64(len(p.Jobs)))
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
	p.waits[i] = waited
	return &p.Jobs[i]
}
