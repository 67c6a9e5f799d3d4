package suggest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
)

// mostSingles is for how many of the worst queues a change is tried that helps that one alone.
const mostSingles = 3

// improvements lists changes to a candidate, the most promising first.
func (s *search) improvements(ctx context.Context, from *candidate) (changes []map[string]string) {
	try := func(seats []seat, change func(*draft, seat)) {
		d := s.newDraft(from)
		for _, q := range seats {
			if ctx.Err() != nil {
				return
			}
			change(d, q)
		}
		if !maps.Equal(d.values, from.values) {
			changes = append(changes, d.values)
		}
	}
	// Where many queues wait, one change for each would take too many replays.
	tryAll := func(seats []seat) {
		try(seats, (*draft).lift)
		for _, way := range []float64{1, 0.5} {
			given := map[seat]float64{}
			try(seats, func(d *draft, q seat) { d.rebalance(q, way, given) })
		}
		try(seats, func(d *draft, q seat) { d.scaleMaximum(q, 1.5) })
	}
	waiting := from.waiting()
	changes = s.templateChanges(from, waiting)
	tryAll(s.seatsOf(waiting))
	tryAll(s.seatsOf(waiting[:len(waiting)/4]))
	for i := range min(len(waiting), mostSingles) {
		seats := s.seatsOf(waiting[i : i+1])
		tryAll(seats)
		for _, q := range seats {
			one, donors := []seat{q}, s.newDraft(from).donors(q)
			for _, donor := range donors[:min(len(donors), 3)] {
				for _, part := range []float64{0.25, 0.5} {
					try(one, func(d *draft, q seat) { d.transfer(donor, q, part*d.share(donor)) })
				}
			}
			// The siblings that borrow most can keep the queue from its guarantee.
			for _, borrower := range slices.Backward(donors[max(len(donors)-2, 0):]) {
				for _, factor := range []float64{0.9, 0.7} {
					try(one, func(d *draft, _ seat) { d.scaleMaximum(borrower, factor) })
				}
			}
		}
	}
	return changes
}

// waiting lists the places that miss their objective, or wait a good part of the longest wait.
func (s *standing) waiting() (places []demand.Place) {
	var worst float64
	for _, own := range s.places {
		worst = max(worst, own.pain())
	}
	for _, own := range s.places {
		if own.miss > 0 || own.pain() > max(worst/5, negligible) {
			places = append(places, own.Place)
		}
	}
	return places
}

// seatsOf lists once each queue of the files that some places are, or are under.
func (s *search) seatsOf(places []demand.Place) (seats []seat) {
	listed := map[seat]bool{}
	for _, place := range places {
		for path := place.Queue; strings.Contains(path, "."); path = path[:strings.LastIndexByte(path, '.')] {
			if own := (seat{s.Config.Queue(path), place.Partition}); own.Queue != nil && !listed[own] {
				listed[own], seats = true, append(seats, own)
			}
		}
	}
	return seats
}

// simplifications lists the candidate without some of its changes: all maximums that no job needed,
// then each maximum, each family's guarantees, and each value of a template.
func (s *search) simplifications(_ context.Context, from *candidate) []map[string]string {
	unneeded, groups := maps.Clone(from.values), map[string][]string{}
	needed, ofTemplates := s.passedMaximums(from), maps.Clone(from.values)
	for q := range s.Config.Root.All() {
		for _, partition := range q.Partitions() {
			own := seat{q, partition}
			delete(ofTemplates, own.key(maximumSetting))
			delete(ofTemplates, own.key(capacitySetting))
			if key := own.key(maximumSetting); from.values[key] != "" {
				groups[key] = []string{key}
				raised := from.entitled[q.Path].Partitions[partition].Max.Exceeds(s.today.entitled[q.Path].Partitions[partition].Max)
				if raised && !needed[own] && from.values[own.key(capacitySetting)] == "" {
					delete(unneeded, key)
				}
			}
			if key := own.key(capacitySetting); from.values[key] != "" {
				family := seat{q.Parent, partition}.key("queues")
				groups[family] = append(groups[family], key)
			}
		}
	}
	for key := range ofTemplates {
		groups[key] = []string{key}
	}
	changes := []map[string]string{unneeded}
	for _, name := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(groups[b]), len(groups[a])), cmp.Compare(a, b))
	}) {
		without := maps.Clone(from.values)
		maps.DeleteFunc(without, func(key, _ string) bool { return slices.Contains(groups[name], key) })
		changes = append(changes, without)
	}
	return changes
}

// passedMaximums has the queues that, under a candidate, held more than they may today.
func (s *search) passedMaximums(c *candidate) map[seat]bool {
	passed := map[seat]bool{}
	for _, row := range c.queues {
		if q := s.Config.Queue(row.Queue); q != nil {
			position, _ := s.Config.Types.Index(row.Resource.Name)
			if most, _ := s.today.entitled[q.Path].Partitions[row.Partition].Max.At(position); row.Peak > most {
				passed[seat{q, row.Partition}] = true
			}
		}
	}
	return passed
}
