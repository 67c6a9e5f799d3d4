package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Line is the usage that has the same labels.
type Line struct {
	// Labels has a value for each of the report's Columns.
	Labels []string
	// Consumed is in resource-seconds, and Preempted is the part of it that was lost.
	Consumed, Preempted ledger.Amounts
	Cost, PreemptedCost Cents
	// Jobs counts the applications that ended in the period, and Failed and Killed are among them.
	Jobs, Failed, Killed int64
	// Waits are those of the applications that were launched in the period.
	Waits Waits

	// cost and preemptedCost are not yet rounded.
	cost, preemptedCost float64
	// lastOwner spares most runs a look-up among the owners that have been seen.
	lastOwner ledger.Owner
}

// usage is a share of a run, with its cost.
type usage struct {
	consumed, preempted        ledger.Amounts
	share, cost, preemptedCost float64
}

func (l *Line) add(u *usage, factor float64) {
	l.Consumed = l.Consumed.PlusScaled(u.consumed, u.share*factor)
	if len(u.preempted) > 0 {
		l.Preempted = l.Preempted.PlusScaled(u.preempted, u.share*factor)
	}
	l.cost += u.cost * factor
	l.preemptedCost += u.preemptedCost * factor
}

func (l *Line) countEnd(finalStatus string) {
	l.Jobs++
	switch finalStatus {
	case "failed":
		l.Failed++
	case "killed":
		l.Killed++
	}
}

// Waits are in seconds, one for each application.
type Waits []float64

// WaitSummary has nil for each figure if there was no wait to count.
type WaitSummary struct {
	Jobs   int      `json:"jobs"`
	Mean   *float64 `json:"wait_mean_seconds"`
	Median *float64 `json:"wait_median_seconds"`
	P95    *float64 `json:"wait_p95_seconds"`
}

// Summary reorders the waits. Between two of them a percentile is interpolated, as a spreadsheet does.
func (w Waits) Summary() WaitSummary {
	if len(w) == 0 {
		return WaitSummary{}
	}
	rounded := func(seconds float64) *float64 { return new(math.Round(seconds*1000) / 1000) }
	quantile := func(q float64) *float64 {
		rank := q * float64(len(w)-1)
		below := w.nth(int(rank))
		above := slices.Min(w[int(math.Ceil(rank)):])
		return rounded(below + (above-below)*(rank-math.Floor(rank)))
	}
	var milliseconds float64 // Whole numbers add up to the same in any order.
	for _, seconds := range w {
		milliseconds += math.Round(seconds * 1000)
	}
	return WaitSummary{Jobs: len(w), Mean: rounded(milliseconds / 1000 / float64(len(w))), Median: quantile(0.5), P95: quantile(0.95)}
}

// nth moves a wait to the position that it would have in order, with no shorter one after it.
// For a million, that is several times quicker than sorting.
func (w Waits) nth(n int) float64 {
	for low, high := 0, len(w)-1; low < high; {
		pivot, i, j := w[low+rand.IntN(high-low+1)], low, high
		for i <= j {
			for w[i] < pivot {
				i++
			}
			for w[j] > pivot {
				j--
			}
			if i <= j {
				w[i], w[j], i, j = w[j], w[i], i+1, j-1
			}
		}
		if n >= i {
			low = i
		} else if high = j; n > j {
			break
		}
	}
	return w[n]
}

// Hours turns resource-seconds in base units into hours, of GiB for a size.
func Hours(kind resource.Type, seconds float64) float64 {
	if kind.Unit.IsBytes() {
		seconds /= 1 << 30
	}
	return seconds / time.Hour.Seconds()
}

func hoursUnit(kind resource.Type) string {
	if kind.Unit.IsBytes() {
		return "gib_hours"
	}
	return "hours"
}

// HoursInWords lists the resource-seconds that are not 0, as in "12 GiB-hours of memory, 1.5 hours of yarn.io/gpu".
func HoursInWords(types resource.Types, seconds ledger.Amounts) string {
	var parts []string
	for i, kind := range types {
		if hours := Hours(kind, seconds.At(i)); hours > 0 {
			unit := strings.Replace(hoursUnit(kind), "gib_", "GiB-", 1)
			if Roughly(hours) == "1" {
				unit = strings.TrimSuffix(unit, "s")
			}
			parts = append(parts, fmt.Sprintf("%s %s of %s", Roughly(hours), unit, kind.Name))
		}
	}
	return strings.Join(parts, ", ")
}

// Roughly writes a number to three digits, or as a whole number if it has more.
func Roughly(value float64) string {
	if math.Abs(value) >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	return strconv.FormatFloat(short, 'f', -1, 64)
}
