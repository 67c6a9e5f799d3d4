package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/preview"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
)

// ErrNeedsCapacity is for files that choose another scheduler.
var ErrNeedsCapacity = errors.New("only the Capacity Scheduler can be replayed")

// Question is what to replay. All but Today and Progress are optional.
type Question struct {
	Today, Other *capacityconf.Config
	Added        replay.Added
	// SuggestInto is the folder for the files that a search finds. It takes the place of Other.
	SuggestInto string
	// Deadline is when that search has to end.
	Deadline time.Time
	// Progress is told what is being done, and how much of it is.
	Progress func(doing string, share float64)
}

// Outcome is what a queue got in a replay.
type Outcome struct {
	replay.Waits
	// Rejected counts the jobs that the waits leave out, on any partition.
	Rejected int `json:"rejected_jobs,omitzero"`
	// Preempted is the lost work, in resource-seconds.
	Preempted cluster.Amounts `json:"preempted_seconds,omitzero"`
}

// replayer answers one Question.
type replayer struct {
	*Plan
	Question
	workload *replay.Workload
	// doubts come before all other warnings.
	doubts []string
	// unwritten is why a suggestion could not be written. It is told all the same.
	unwritten error
}

// Replay adds the waits under today's files, and under the change that a question has.
func (p *Plan) Replay(ctx context.Context, question Question) (err error) {
	for _, config := range []*capacityconf.Config{question.Today, question.Other} {
		if config != nil && config.Root == nil {
			return fmt.Errorf("%w, and %s chooses another", ErrNeedsCapacity, config.Site().Path(hadoopconf.YarnSiteFile))
		}
	}
	r := &replayer{Plan: p, Question: question}
	if r.workload, err = replay.Read(ctx, p.Reader, p.History, question.Today); err != nil {
		return err
	}
	if err := r.findPartitions(); err != nil {
		return err
	}
	today, err := r.play(ctx, "today's files", r.Today, nil)
	if err != nil {
		return err
	}
	r.enter(today, func(q *Queue) **Outcome { return &q.Replayed })
	r.judgeLeftOut(today, &replay.Result{}, "today's files")
	r.judgeReplay(today)
	changed, err := r.change(ctx, today)
	if err != nil {
		return err
	}
	if changed != nil {
		r.enter(changed, func(q *Queue) **Outcome { return &q.Changed })
		r.judgeLeftOut(changed, today, "the change")
		r.judgeEarlierWaits()
		r.findWinnersAndLosers()
	}
	r.judgeSteadiness()
	r.notePartitions(today, changed)
	r.judgeSuggestion()
	p.Warnings = append(r.doubts, p.Warnings...)
	return r.unwritten
}

func (r *replayer) play(ctx context.Context, under string, config *capacityconf.Config, added replay.Added) (*replay.Result, error) {
	return r.workload.Predict(ctx, config, added, func(share float64) { r.Progress("Replaying under "+under, share) })
}

// change returns nil if the question has none.
func (r *replayer) change(ctx context.Context, today *replay.Result) (changed *replay.Result, err error) {
	if r.Other != nil || len(r.Added) > 0 {
		if changed, err = r.play(ctx, "the change", cmp.Or(r.Other, r.Today), r.Added); err != nil {
			return nil, err
		}
		// A change of a setting that is not modelled does nothing here, be it set or taken away.
		for _, sentence := range preview.NotModelled(slices.DeleteFunc(slices.Concat(changed.Unmodelled, today.Unmodelled), r.isUnchanged)) {
			r.doubt("The change has a setting that the replay ignores. %s", sentence)
		}
	}
	if r.SuggestInto == "" {
		return changed, nil
	}
	suggested, err := r.suggest(ctx, cmp.Or(changed, today))
	return cmp.Or(suggested, changed), err
}

func (r *replayer) isUnchanged(key hadoopconf.Property) bool {
	return r.Today.Lookup(key.Key).Value == cmp.Or(r.Other, r.Today).Lookup(key.Key).Value
}

func (r *replayer) doubt(format string, arguments ...any) {
	r.doubts = append(r.doubts, fmt.Sprintf(format, arguments...))
}

func (r *replayer) find(format string, arguments ...any) {
	r.Findings = append(r.Findings, fmt.Sprintf(format, arguments...))
}

// enter puts a result into one side of the rows.
func (r *replayer) enter(result *replay.Result, side func(*Queue) **Outcome) {
	for place, waits := range result.Waits() {
		outcome := &Outcome{Waits: waits, Preempted: cluster.Amounts{}}
		if refusal := result.Refused[place.Queue]; refusal != nil {
			outcome.Rejected = refusal.Jobs
		}
		*side(r.Queue(place)) = outcome
	}
	for _, row := range result.Queues {
		at, found := slices.BinarySearchFunc(r.Queues, demand.Place{Queue: row.Queue, Partition: row.Partition},
			func(q *Queue, place demand.Place) int { return q.Compare(place) })
		if found && *side(r.Queues[at]) != nil && row.PreemptedSeconds > 0 {
			(*side(r.Queues[at])).Preempted[row.Resource.Name], _ = row.Resource.Unit.Base(row.PreemptedSeconds)
		}
	}
}

func (r *replayer) name(q *Queue) string {
	if len(r.History.Sizes) > 1 {
		return q.Queue + " on " + q.Partition
	}
	return q.Queue
}
