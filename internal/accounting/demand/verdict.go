package demand

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// Verdict says how a queue's guarantee fits its demand. It is empty where the history does not tell.
type Verdict string

// The verdicts.
const (
	TooSmall Verdict = "too_small"
	// HeldBack is a queue that waits for something else than a larger guarantee.
	HeldBack Verdict = "held_back"
	TooLarge Verdict = "too_large"
	Fits     Verdict = "fits"
)

const (
	// leastHistory is needed for any verdict. It takes a fullHistory to see the peaks of a week.
	leastHistory, fullHistory = time.Hour, 7 * 24 * time.Hour
	// A queue suffers if it misses its wait objective. With none, it does if it waits often or for long.
	often, long = 0.05, 5 * time.Minute
	// A queue is too large if its demand nearly always stays below this share of its guarantee.
	spare = 0.5
	// spelledOut is how many queues of one verdict get a sentence of their own.
	spelledOut = 3
)

// WaitingShare is the share of the time in which the queue had demand pending.
func (q *Queue) WaitingShare() (share float64) {
	for _, reason := range slices.Sorted(maps.Keys(q.Waiting)) {
		share += q.Waiting[reason]
	}
	return min(share, 1)
}

// MainReason is that of most of the waiting. It is the zero value if the queue never waited.
func (q *Queue) MainReason() (main wait.ReasonInfo) {
	for _, reason := range wait.Reasons() {
		if q.Waiting[reason.Name] > q.Waiting[main.Name] {
			main = reason
		}
	}
	return main
}

func (q *Queue) waitP95() time.Duration {
	if q.Waits.P95 == nil {
		return 0
	}
	return time.Duration(*q.Waits.P95 * float64(time.Second))
}

// needed is the demand that a verdict goes by: for a queue that seldom waits, its peak.
func (q *Queue) needed(position int) float64 {
	if q.WaitingShare() < often {
		return q.DemandPeak.At(position)
	}
	return q.DemandP95.At(position)
}

func (h *History) judge(q *Queue, objective time.Duration) Verdict {
	if q.Gone || q.Observed < leastHistory {
		return ""
	}
	// Demand that is pending for no proved reason is mostly about to start.
	suffers := q.WaitingShare()-q.Waiting[wait.ReasonUnknown] >= often || q.waitP95() > long
	if objective > 0 && q.Waits.Jobs > 0 {
		suffers = q.waitP95() > objective
	}
	switch {
	case suffers && q.MainReason().Permanent:
		return HeldBack
	case suffers:
		if q.WaitingShare() < often {
			q.Resource = h.mainResource(q, q.DemandPeak)
		}
		// A guarantee that has been raised since may be enough.
		if q.needed(q.Resource) > max(q.Guarantee.At(q.Resource), q.LastGuarantee.At(q.Resource)) {
			return TooSmall
		} else if q.needed(q.Resource) > q.Guarantee.At(q.Resource) {
			return ""
		}
		return HeldBack
	case q.MainReason().Class&wait.ClassLimit != 0:
		// The limits on users and ApplicationMasters would shrink with the guarantee.
	case q.LastGuarantee.At(q.Resource) > 0 && q.DemandP95.At(q.Resource) < spare*q.LastGuarantee.At(q.Resource):
		return TooLarge
	}
	return Fits
}

// find leads with the longest waits, and with the largest shares of a partition that lay unused.
func (h *History) find() {
	if h.Short {
		return
	}
	longestWait := func(a, b *Queue) int {
		return cmp.Or(cmp.Compare(b.waitP95(), a.waitP95()), cmp.Compare(b.WaitingShare(), a.WaitingShare()))
	}
	unused := func(q *Queue) float64 {
		return q.Unused.At(q.Resource) / cmp.Or(h.Sizes[q.Partition].At(q.Resource), 1)
	}
	h.describe(TooSmall, "too small", longestWait, h.tooSmall)
	h.describe(HeldBack, "held back", longestWait, h.heldBack)
	h.describe(TooLarge, "too large", func(a, b *Queue) int { return cmp.Compare(unused(b), unused(a)) }, h.tooLarge)
	if len(h.Findings) == 0 {
		h.Findings = []string{"No queue stands out as too small or too large."}
	}
}

func (h *History) describe(verdict Verdict, words string, order func(a, b *Queue) int, sentences func(*Queue) string) {
	queues := slices.DeleteFunc(slices.Clone(h.Queues), func(q *Queue) bool { return q.Verdict != verdict })
	slices.SortStableFunc(queues, order)
	var others []string
	for i, q := range queues {
		if i < spelledOut {
			h.Findings = append(h.Findings, fmt.Sprintf("%s is %s. %s", h.name(q), words, sentences(q)))
		} else {
			others = append(others, h.name(q))
		}
	}
	if len(others) > 0 {
		h.Findings = append(h.Findings, fmt.Sprintf("Also %s: %s.", words, wording.Abridge(others)))
	}
}

func (h *History) name(q *Queue) string {
	if len(h.Sizes) > 1 {
		return q.Queue + " on " + q.Partition
	}
	return q.Queue
}

func (h *History) tooSmall(q *Queue) string {
	kind := h.Types[q.Resource]
	text := fmt.Sprintf("It needs %s %s at busy times, and is guaranteed %s. %s",
		Amount(kind, q.needed(q.Resource)), kind.Name, Amount(kind, q.LastGuarantee.At(q.Resource)), waited(q))
	if q.MainReason().Class&wait.ClassLimit != 0 {
		text += " Raising that limit may be enough."
	}
	return text
}

func (h *History) heldBack(q *Queue) string {
	if q.MainReason().Permanent {
		return waited(q) + " Such demand cannot start, whatever the guarantee is."
	}
	return waited(q) + " Its demand is within its guarantee, so a larger one is not the cure."
}

func (h *History) tooLarge(q *Queue) string {
	kind := h.Types[q.Resource]
	text := fmt.Sprintf("It is guaranteed %s %s, and ", Amount(kind, q.LastGuarantee.At(q.Resource)), kind.Name)
	switch p95, peak := q.DemandP95.At(q.Resource), q.DemandPeak.At(q.Resource); {
	case peak == 0:
		return text + "asked for none."
	case p95 == 0:
		return text + fmt.Sprintf("needs none for 95%% of the time. Its peak was %s.", Amount(kind, peak))
	default:
		return text + fmt.Sprintf("needs at most %s for 95%% of the time. Its peak was %s.", Amount(kind, p95), Amount(kind, peak))
	}
}

func waited(q *Queue) string {
	var sentences []string
	if reason := q.MainReason(); reason.Name != "" {
		sentences = append(sentences, fmt.Sprintf("It waited for %s of the time, mostly with the reason %s.", Percent(q.WaitingShare()), reason.Name))
	}
	if q.waitP95() >= time.Second {
		sentences = append(sentences, fmt.Sprintf("The 95th percentile of its waits is %s.", wording.Duration(q.waitP95())))
	}
	return strings.Join(sentences, " ")
}

// Amount writes an amount in base units for people, with a size in GiB.
func Amount(kind resource.Type, amount float64) string {
	if kind.Unit.IsBytes() && amount != 0 {
		return report.Roughly(amount/(1<<30)) + " GiB"
	}
	return report.Roughly(amount)
}

// Percent writes a share in whole percent, but never a share above 0 as 0.
func Percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
