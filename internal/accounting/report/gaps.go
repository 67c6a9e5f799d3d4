package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const (
	// freshness is how old the last reading may be before the time since counts as a gap.
	freshness = 2 * time.Minute
	// clockDifference is the most by which Kerberos lets two hosts' clocks differ.
	clockDifference = 5 * time.Minute
)

// The reasons of gaps.
const (
	retainedOnly    = "retained_only"
	notPolled       = "not_polled"
	failover        = "failover"
	severalClusters = "several_clusters"
	notReadYet      = "not_read_yet"
	evicted         = "evicted"
	unlisted        = "unlisted"
	hidden          = "hidden"
)

// Gap is a time for which the report may be too low.
type Gap struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Reason is one word for programs, and Effect a sentence for people.
	Reason       string `json:"reason"`
	Applications int64  `json:"applications,omitzero"`
	Effect       string `json:"effect"`
	// Short has the largest first, and is empty where nothing allows an estimate.
	Short []Shortfall `json:"short,omitempty"`
}

// In describes the gap with the times of a zone.
func (g Gap) In(zone *time.Location) string {
	return fmt.Sprintf("%s to %s: %s", g.From.In(zone).Format(time.DateTime), g.To.In(zone).Format(time.DateTime), g.Effect)
}

func (g Gap) length() time.Duration { return g.To.Sub(g.From) }

// Covered returns the times of the first and the last reading of any ledger.
func Covered(contents []ledger.Contents) (first, last time.Time) {
	for _, own := range contents {
		for _, span := range own.Spans {
			first, last = earliest(cmp.Or(first, span.First), span.First), latest(last, span.Last)
		}
	}
	return first, last
}

func newGap(from, to time.Time, reason string, applications int64) Gap {
	count := wording.Plural(int(applications), "application")
	effect := map[string]string{
		retainedOnly: "No ledger covers this time. Only applications that the ResourceManager still remembered later can be counted. " +
			"Each goes to its last queue, and is spread evenly over its days.",
		notPolled: "The cluster was not read. Its usage was caught up afterwards, " +
			"in each application's next queue, and spread evenly over the days.",
		failover: "The ResourceManager restarted or failed over. " +
			"Running applications may lack their usage from about this time, and their preemption.",
		severalClusters: "Two ResourceManagers were active, so the ledgers are of different clusters. " +
			"One can hide the other's gaps: report on each cluster apart.",
		notReadYet: "The cluster has not been read since. Nothing from this time is counted.",
		evicted:    "The ResourceManager forgot up to " + count + " before the end was read.",
		unlisted:   "ACLs kept up to " + count + " at a time out of the list. They are not counted.",
		hidden:     "ACLs hid " + count + ". Waits are missing, days are estimated, and usage may be missing.",
	}[reason]
	return Gap{From: from.UTC(), To: to.UTC(), Reason: reason, Applications: applications, Effect: effect}
}

// FindGaps returns the parts of a time that no ledger covers, and the losses in it, in order.
func FindGaps(contents []ledger.Contents, from, to, now time.Time) []Gap {
	var spans []ledger.Span
	for _, own := range contents {
		spans = append(spans, own.Spans...)
	}
	gaps := slices.Concat(uncovered(spans, now), evictions(contents))
	gaps = slices.DeleteFunc(gaps, func(gap Gap) bool { return !gap.To.After(from) || !gap.From.Before(to) })
	for i := range gaps {
		if gaps[i].From.Before(from) {
			gaps[i].From = from.UTC()
		}
		if gaps[i].To.After(to) {
			gaps[i].To = to.UTC()
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return a.From.Compare(b.From) })
	// A ledger and its copy have the same losses.
	stated := map[string]bool{}
	return slices.DeleteFunc(gaps, func(gap Gap) bool {
		text := fmt.Sprint(gap.From.UnixMilli(), gap.To.UnixMilli(), gap.Effect)
		again := stated[text]
		stated[text] = true
		return again
	})
}

func uncovered(spans []ledger.Span, now time.Time) (gaps []Gap) {
	slices.SortFunc(spans, func(a, b ledger.Span) int { return a.First.Compare(b.First) })
	var covered ledger.Span
	for i, span := range spans {
		switch {
		case i == 0:
			gaps = append(gaps, newGap(time.Time{}, span.First, retainedOnly, 0))
		case !span.Epoch.Equal(covered.Epoch):
			gaps = append(gaps, changeOfEpoch(covered, span))
		case span.First.After(covered.Last):
			gaps = append(gaps, newGap(covered.Last, span.First, notPolled, 0))
		}
		if span.Unlisted > 0 {
			gaps = append(gaps, newGap(span.First, span.Last, unlisted, span.Unlisted))
		}
		if span.Last.After(covered.Last) {
			covered = span
		}
	}
	if now.Sub(covered.Last) > freshness {
		gaps = append(gaps, newGap(covered.Last, now, notReadYet, 0))
	}
	return gaps
}

// changeOfEpoch is the gap between spans of two active ResourceManagers. The clocks of two sidecars can differ a little.
func changeOfEpoch(before, after ledger.Span) Gap {
	end := slices.MinFunc([]time.Time{before.Last, after.Last}, time.Time.Compare)
	switch {
	case end.Sub(after.First) > clockDifference:
		return newGap(after.First, end, severalClusters, 0)
	case end.After(after.First):
		return newGap(after.First, end, failover, 0)
	}
	return newGap(end, after.First, failover, 0)
}

// evictions leaves out what one ledger lost while another was reading, which then has the applications or its own loss.
func evictions(contents []ledger.Contents) (gaps []Gap) {
	for i, own := range contents {
		others := slices.Delete(slices.Clone(contents), i, i+1)
		for _, lost := range own.Evictions {
			if !slices.ContainsFunc(others, func(other ledger.Contents) bool { return sawAll(other, lost) }) {
				gaps = append(gaps, newGap(lost.From, lost.To, evicted, lost.Applications))
			}
		}
	}
	return gaps
}

func sawAll(contents ledger.Contents, lost ledger.Eviction) bool {
	covers := func(span ledger.Span) bool { return !span.First.After(lost.From) && !span.Last.Before(lost.To) }
	overlaps := func(own ledger.Eviction) bool { return own.From.Before(lost.To) && own.To.After(lost.From) }
	return slices.ContainsFunc(contents.Spans, covers) && !slices.ContainsFunc(contents.Evictions, overlaps)
}

// OfSeveralClusters reports whether the gap is that of ledgers which do not belong together.
func (g Gap) OfSeveralClusters() bool { return g.Reason == severalClusters }
