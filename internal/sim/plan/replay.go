package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/preview"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// ErrNeedsCapacity is for files that choose another scheduler.
var ErrNeedsCapacity = errors.New("only the Capacity Scheduler can be replayed")

// Two waits differ much if they are apart by this share of the longer, and by this many seconds.
const muchShare, muchSeconds = 0.25, 60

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
	report.WaitSummary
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
	r.enter(today, "today's files", func(q *Queue) **Outcome { return &q.Replayed })
	r.judgeReplay(today)
	changed, err := r.change(ctx, today)
	if err != nil {
		return err
	}
	if changed != nil {
		r.enter(changed, "the change", func(q *Queue) **Outcome { return &q.Changed })
		r.findWinnersAndLosers()
	}
	r.notePartitions(today, changed)
	r.judgeSuggestion()
	p.Warnings = append(r.doubts, p.Warnings...)
	return nil
}

func (r *replayer) play(ctx context.Context, under string, config *capacityconf.Config, added replay.Added) (*replay.Result, error) {
	return r.workload.Play(ctx, config, added, func(share float64) { r.Progress("Replaying under "+under, share) })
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
func (r *replayer) enter(result *replay.Result, under string, side func(*Queue) **Outcome) {
	for place, waits := range result.Waits(0) {
		outcome := &Outcome{WaitSummary: waits.Summary(), Preempted: cluster.Amounts{}}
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
	if queues := slices.Sorted(maps.Keys(result.Refused)); len(queues) > 0 {
		jobs := 0
		for _, refusal := range result.Refused {
			jobs += refusal.Jobs
		}
		r.doubt("Under %s, Hadoop would reject %s of %s. The replay leaves them out, so the other waits may be too short. The first cause: %v.",
			under, wording.Plural(jobs, "job"), wording.Abridge(queues), result.Refused[queues[0]].First)
	}
	if len(result.Stuck) > 0 {
		r.doubt("Under %s, some jobs of %s had not started long after the period. Their waits are longer than shown.",
			under, wording.Abridge(slices.Sorted(maps.Keys(result.Stuck))))
	}
}

func differMuch(a, b float64) bool { return math.Abs(a-b) > max(muchShare*max(a, b), muchSeconds) }

// judgeReplay says how far the replay can be trusted.
func (r *replayer) judgeReplay(today *replay.Result) {
	var off []string
	compared := 0
	for _, q := range r.Queues {
		if was := q.recorded().Waits; q.Replayed != nil && was.Jobs > 0 {
			if compared++; differMuch(*was.Mean, *q.Replayed.Mean) || differMuch(*was.P95, *q.Replayed.P95) {
				off = append(off, r.name(q))
			}
		}
	}
	switch {
	case compared == 0:
		r.doubt("The period has no jobs that can be replayed.")
	case len(off) > 0:
		r.doubts = slices.Insert(r.doubts, 0, fmt.Sprintf("The replayed waits differ much from the recorded ones in %s. "+
			"Trust what follows less there. The files may not be those of the period.", wording.Abridge(off)))
	case !r.History.Short && len(today.Refused) == 0:
		r.find("The replay under today's files comes close to the recorded waits.")
	}
	for _, sentence := range preview.NotModelled(slices.DeleteFunc(slices.Clone(today.Unmodelled), actsBeforeTheQueue)) {
		r.doubt("%s", sentence)
	}
	if r.Today.Lookup(capacityconf.StoreKey).IsSet() && cluster.Store(r.Today.Lookup(capacityconf.StoreKey).Value).Mutable() {
		r.doubt("The ResourceManager keeps its queues in a mutable store. Make sure that %s was saved from there.", hadoopconf.CapacityFile)
	}
	if jobs := len(r.workload.Jobs); r.workload.Unseen*10 > jobs {
		r.doubt("%d of %d jobs were never seen running, and are replayed at their mean size.", r.workload.Unseen, jobs)
	}
	if jobs := len(r.workload.Jobs); r.workload.NeverRan*10 > jobs {
		r.doubt("%d of %d jobs never got to run. Where the replay starts one, it runs as long as its queue's median.", r.workload.NeverRan, jobs)
	}
}

// actsBeforeTheQueue is true of the settings whose effect the ledger has: each job is replayed in the queue that took it.
func actsBeforeTheQueue(key hadoopconf.Property) bool {
	return key.Key == hadoopconf.ACLsKey || key.Key == capacityconf.StoreKey ||
		strings.HasSuffix(key.Key, ".queue-mappings") || strings.Contains(key.Key, ".mapping-rule-")
}

func (r *replayer) name(q *Queue) string {
	if len(r.History.Sizes) > 1 {
		return q.Queue + " on " + q.Partition
	}
	return q.Queue
}
