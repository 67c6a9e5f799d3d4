package ledger

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// version is what one ledger has of one application, and when that ledger was reading.
type version struct {
	*Application
	spans []Span
}

// mergeInput is one ledger's page. Unless it is spent, head is the first application that has not been merged.
type mergeInput struct {
	next  cursor
	spans []Span
	head  *Application
	spent bool
}

// mergeCursors makes one page of those of several ledgers.
func mergeCursors(inputs []mergeInput) cursor {
	var versions []version
	return func() (_ *Application, err error) {
		var least *Application
		for i := range inputs {
			in := &inputs[i]
			if in.head == nil && !in.spent {
				if in.head, err = in.next(); err != nil {
					return nil, err
				}
				in.spent = in.head == nil
			}
			if !in.spent && (least == nil || in.head.key.compare(least.key) < 0) {
				least = in.head
			}
		}
		if least == nil {
			return nil, nil
		}
		versions = versions[:0]
		for i := range inputs {
			if in := &inputs[i]; !in.spent && in.head.key == least.key {
				versions, in.head = append(versions, version{in.head, in.spans}), nil
			}
		}
		return merge(versions), nil
	}
}

// merge makes one application of the versions that several ledgers have.
func merge(versions []version) *Application {
	if len(versions) == 1 {
		return versions[0].Application
	}
	merged := *slices.MinFunc(versions, compareDescriptions).Application
	merged.Waits, merged.Containers, merged.Wait.Value = mergeWaits(versions), nil, 0
	for _, own := range merged.Waits {
		merged.Wait.Value += own.Duration
	}
	launchSeen := slices.MinFunc(versions, func(a, b version) int { return cmp.Compare(a.firstEpoch(), b.firstEpoch()) })
	if launchSeen.firstEpoch() < (version{Application: &merged}).firstEpoch() && launchSeen.Wait.Known {
		merged.LaunchedIn = launchSeen.LaunchedIn
	}
	for _, own := range versions {
		merged.Wait.Known, merged.WaitPartial = merged.Wait.Known || own.Wait.Known, merged.WaitPartial && own.WaitPartial
		for _, seen := range own.Containers {
			merged.addContainers(seen)
		}
	}
	merged.Usage = mergeUsage(versions, &merged)
	return &merged
}

// compareDescriptions puts first the version that saw the end, and otherwise the latest.
// What a later epoch has of an application that has ended is the state store's rough copy.
func compareDescriptions(a, b version) int {
	if a.FinalStatus != "" && b.FinalStatus != "" {
		return cmp.Or(cmp.Compare(a.epoch, b.epoch), cmp.Compare(flags(a.DaysOnly, a.Hidden), flags(b.DaysOnly, b.Hidden)))
	}
	_, lastA := a.life()
	_, lastB := b.life()
	return cmp.Or(cmp.Compare(b.FinalStatus, a.FinalStatus), cmp.Compare(b.epoch, a.epoch), cmp.Compare(lastB, lastA))
}

func (v version) firstEpoch() int64 {
	if len(v.Usage) > 0 {
		return v.Usage[0].Epoch
	}
	return v.epoch
}

// mergeWaits takes the wait for the master, and each epoch's other waits, from the version that has most of them.
func mergeWaits(versions []version) (merged []Wait) {
	type tally struct {
		waits            []Wait
		total, explained time.Duration
	}
	const forMaster = -1
	best := map[int64]tally{}
	for _, v := range versions {
		own := map[int64]tally{}
		for _, waited := range v.Waits {
			part := waited.Epoch
			if waited.ForMaster {
				part = forMaster
			}
			sum := own[part]
			sum.waits, sum.total = append(sum.waits, waited), sum.total+waited.Duration
			if waited.Reason != "" {
				sum.explained += waited.Duration
			}
			own[part] = sum
		}
		for part, sum := range own {
			if cmp.Or(cmp.Compare(sum.total, best[part].total), cmp.Compare(sum.explained, best[part].explained)) > 0 {
				best[part] = sum
			}
		}
	}
	for _, sum := range best {
		merged = append(merged, sum.waits...)
	}
	slices.SortFunc(merged, func(a, b Wait) int { return cmp.Or(a.From.Compare(b.From), cmp.Compare(a.Epoch, b.Epoch)) })
	return merged
}

// mergeUsage goes through the epochs in order. In each, a ledger proves two things: that at least so much was used
// before the epoch (its earlier and its recovered runs), and that its other runs were used within it.
// The usage is topped up to what each ledger proves, from that ledger's latest runs.
func mergeUsage(versions []version, described *Application) []Usage {
	var epochs []int64
	for _, own := range versions {
		for i := range own.Usage {
			epochs = append(epochs, own.Usage[i].Epoch)
		}
	}
	slices.Sort(epochs)
	var sum usageSum
	for _, epoch := range slices.Compact(epochs) {
		if described.FinalStatus != "" && epoch > described.epoch {
			break
		}
		sum.before, sum.preempted = slices.Clone(sum.total), nil
		slices.SortStableFunc(versions, func(a, b version) int { return compareVersions(a, b, epoch) })
		for _, own := range versions {
			sum.topUp(own.Usage, epoch)
		}
	}
	slices.SortStableFunc(sum.runs, func(a, b Usage) int { return cmp.Or(cmp.Compare(a.Epoch, b.Epoch), a.From.Compare(b.From)) })
	return sum.runs
}

// usageSum is the merged runs so far.
type usageSum struct {
	runs []Usage
	// total is their consumption, and before that of the earlier epochs. preempted is about the present epoch.
	total, before, preempted Amounts
}

func (s *usageSum) topUp(runs []Usage, epoch int64) {
	var earlier, within, preempted Amounts
	for i := range runs {
		run := &runs[i]
		if run.Epoch < epoch || run.Epoch == epoch && run.Recovered {
			earlier = earlier.Plus(run.Consumed)
		} else if run.Epoch == epoch {
			within = within.Plus(run.Consumed)
		}
		if run.Epoch == epoch {
			preempted = preempted.Plus(run.Preempted)
		}
	}
	proven := within.Plus(s.before).Plus(earlier.above(s.before))
	lacking, lackingPreempted := proven.above(s.total), preempted.above(s.preempted)
	if lacking.isZero() && lackingPreempted.isZero() {
		return
	}
	s.runs = slices.Grow(s.runs, len(runs))
	for _, recovered := range [...]bool{false, true} {
		for _, run := range slices.Backward(runs) {
			if run.Epoch != epoch || run.Recovered != recovered {
				continue
			}
			run.takeLatest(lacking, lackingPreempted)
			if !run.isEmpty() {
				s.total, s.preempted, s.runs = s.total.Plus(run.Consumed), s.preempted.Plus(run.Preempted), append(s.runs, run)
			}
		}
	}
}

// takeLatest cuts a run down to its end, to as much as is lacking, and takes that off what is lacking.
func (u *Usage) takeLatest(lacking, lackingPreempted Amounts) {
	take := func(lacking, available Amounts) (taken Amounts, share float64) {
		taken = make(Amounts, len(available))
		for i := range min(len(available), len(lacking)) {
			if taken[i] = min(available[i], lacking[i]); taken[i] > 0 {
				lacking[i], share = lacking[i]-taken[i], max(share, taken[i]/available[i])
			}
		}
		return taken, share
	}
	var share float64
	u.Consumed, share = take(lacking, u.Consumed)
	u.Preempted, _ = take(lackingPreempted, u.Preempted)
	if share > 0 && share < 1 {
		u.From = u.To.Add(-time.Duration(share * float64(u.To.Sub(u.From))))
	}
}

// compareVersions puts first the version whose usage in an epoch is more likely seen than estimated:
// the one with more moves, then the one that has placed more, then the one that was reading sooner, and for longer.
func compareVersions(a, b version, epoch int64) int {
	viewA, viewB := a.view(epoch), b.view(epoch)
	order := cmp.Or(cmp.Compare(len(viewB.queues), len(viewA.queues)), cmp.Compare(viewB.placed, viewA.placed))
	if order != 0 || len(viewA.queues) == 0 {
		return order
	}
	from, to := min(viewA.from, viewB.from), max(viewA.to, viewB.to)
	firstA, lastA := a.firstSpan(from, to)
	firstB, lastB := b.firstSpan(from, to)
	return cmp.Or(cmp.Compare(firstA, firstB), cmp.Compare(lastB, lastA))
}

// epochView sums up a version's runs in one epoch. placed is the share of their memory that has a partition, in twentieths.
type epochView struct {
	queues           []string
	from, to, placed int64
}

func (v version) view(epoch int64) (view epochView) {
	var all, placed float64
	for i := range v.Usage {
		if run := &v.Usage[i]; run.Epoch == epoch {
			if !slices.Contains(view.queues, run.Queue) {
				view.queues = append(view.queues, run.Queue)
			}
			view.from, view.to = cmp.Or(view.from, run.From.UnixMilli()), max(view.to, run.To.UnixMilli())
			if all += run.Consumed.At(resource.Memory); run.Partition != "" {
				placed += run.Consumed.At(resource.Memory)
			}
		}
	}
	view.placed = int64(math.Round(20 * placed / max(all, 1)))
	return view
}

// firstSpan returns the bounds of the first span that reaches a time, cut off at that and another, in milliseconds.
func (v version) firstSpan(from, to int64) (first, last int64) {
	i, _ := slices.BinarySearchFunc(v.spans, from, func(span Span, t int64) int { return cmp.Compare(span.Last.UnixMilli(), t) })
	if i == len(v.spans) {
		return to, to
	}
	return max(v.spans[i].First.UnixMilli(), from), min(v.spans[i].Last.UnixMilli(), to)
}
