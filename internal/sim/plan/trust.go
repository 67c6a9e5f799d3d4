package plan

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/preview"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// Two waits differ much if they are apart by this share of the longer, and by this many seconds.
const muchShare, muchSeconds = 0.25, 60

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

// judgeLeftOut names the jobs whose waits a result lacks. It does not repeat the rejections of one that was told of.
func (r *replayer) judgeLeftOut(result, told *replay.Result, under string) {
	if len(result.Refused) > 0 && !maps.EqualFunc(result.Refused, told.Refused, func(a, b *replay.Refusal) bool { return a.Jobs == b.Jobs }) {
		queues, jobs := slices.Sorted(maps.Keys(result.Refused)), 0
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

// judgeEarlierWaits names the queues that a change seems to help less than it would, since it comes only with the period.
func (r *replayer) judgeEarlierWaits() {
	before := map[demand.Place]float64{}
	for i := range r.workload.Jobs {
		if job := &r.workload.Jobs[i]; job.Counts {
			before[job.Place] += job.WaitedBefore.Seconds()
		}
	}
	var names []string
	for _, q := range r.Queues {
		if q.Changed != nil && before[q.Place]/float64(q.Changed.Jobs) > max(muchShare**q.Changed.Mean, muchSeconds) {
			names = append(names, r.name(q))
		}
	}
	if len(names) > 0 {
		r.doubt("Much of the waiting in %s was before the period, and stays in the figures after the change. Begin earlier with --from.", wording.Abridge(names))
	}
}

// judgeSteadiness names the queues whose replays disagree, and gives the widest range.
func (r *replayer) judgeSteadiness() {
	var names []string
	var example string
	var widest float64
	for _, q := range r.Queues {
		unsteady := false
		note := func(figure, under string, span *[2]float64) {
			if span == nil || !differMuch(span[0], span[1]) {
				return
			}
			if unsteady = true; span[1]-span[0] > widest {
				widest = span[1] - span[0]
				example = fmt.Sprintf("Under %s, the %s of %s came out between %s and %s.", under, figure, r.name(q), waitInWords(&span[0]), waitInWords(&span[1]))
			}
		}
		for i, side := range []*Outcome{q.Replayed, q.Changed} {
			if under := []string{"today's files", "the change"}[i]; side != nil {
				note("mean wait", under, side.MeanRange)
				note("95th-percentile wait", under, side.P95Range)
			}
		}
		if unsteady {
			names = append(names, r.name(q))
		}
	}
	if len(names) > 0 {
		r.doubt("The waits of %s are unsteady: they depend on which job happens to start first, and on which node. %s The tables have the middle of several replays.",
			wording.Abridge(names), example)
	}
}
