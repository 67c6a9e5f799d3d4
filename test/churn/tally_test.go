//go:build integration

package churn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// fraction is a part of some values.
type fraction struct{ part, whole int }

func (f fraction) add(other fraction) fraction {
	return fraction{f.part + other.part, f.whole + other.whole}
}

func (f fraction) percent() float64 { return 100 * float64(f.part) / float64(max(f.whole, 1)) }

func (f fraction) String() string { return fmt.Sprintf("%.2f%% of %d", f.percent(), f.whole) }

// The groups of values whose absence is counted, besides each kind of amount and of count.
const (
	reservedGPUs = "reserved GPUs"
	// twinGPUs are Fair's reserved GPUs while no reply says which of two sizes is reserved.
	twinGPUs = "reserved GPUs of twins"
	counters = "counters"
)

// tally counts scrapes, unless a field says otherwise.
type tally struct {
	scrapes, wrong, overlapped, withReservation, withHidden, withLingering int
	// absent counts the queues' values, by group.
	absent map[string]fraction
	// reasons counts series, and reasonsAtRest those of a settled cluster.
	reasons, reasonsAtRest map[string]int
}

func (c *tally) add(j *judge) {
	count := func(total *int, condition bool) {
		if condition {
			*total++
		}
	}
	c.scrapes++
	count(&c.wrong, len(j.faults) > 0)
	count(&c.withReservation, j.bounds(lab.Reserved, on("")).mostContainers > 0)
	count(&c.withHidden, j.series.Select("yarn_applications_hidden").Sum() > 0)
	count(&c.withLingering, j.bounds(lingeringApplication, on("")).mostContainers > 0)
	c.countAbsent(j)
	for _, sample := range j.series.Select("yarn_queue_wait_reason_info") {
		c.reasons[sample.Labels["reason"]]++
		if j.settled {
			c.reasonsAtRest[sample.Labels["reason"]]++
		}
	}
}

func (c *tally) countAbsent(j *judge) {
	expect := func(group, selector string, series int) {
		c.absent[group] = c.absent[group].add(fraction{max(series-len(j.series.Select(selector)), 0), series})
	}
	for _, kind := range kinds {
		expect(string(kind)+" containers", fmt.Sprintf("yarn_queue_%s_containers", kind), len(queues))
		for _, partition := range j.schedulerPartitions() {
			for position, name := range resources {
				group := string(kind)
				if kind == lab.Reserved && name == gpu {
					group = map[bool]string{false: reservedGPUs, true: twinGPUs}[j.reservesOneOfTwins()]
				}
				if j.size(partition).least[position] > 0 {
					expect(group, fmt.Sprintf("yarn_queue_%s_resources partition=%s resource=%s", kind, partition, name), len(queues))
				}
			}
		}
	}
	for _, counter := range j.counters() {
		if !j.acls || !j.fromApplications(counter) {
			expect(counters, counter.selector(), 1)
		}
	}
}

func (c *tally) unknownAtRest() fraction {
	unknown := fraction{part: c.reasonsAtRest["unknown"]}
	for _, series := range c.reasonsAtRest {
		unknown.whole += series
	}
	return unknown
}

// absentBut adds up all groups but some.
func (c *tally) absentBut(groups ...string) (sum fraction) {
	for group, absent := range c.absent {
		if !slices.Contains(groups, group) {
			sum = sum.add(absent)
		}
	}
	return sum
}

func (c *tally) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d scrapes: %d wrong, %d across a step, %d with a reservation, %d with a lingering master\nreasons: %v\nat rest: %v, unknown in %v\nabsent: %v",
		c.scrapes, c.wrong, c.overlapped, c.withReservation, c.withLingering, c.reasons, c.reasonsAtRest, c.unknownAtRest(), c.absentBut())
	for _, group := range slices.Sorted(maps.Keys(c.absent)) {
		fmt.Fprintf(&text, "\n  %s: %v", group, c.absent[group])
	}
	return text.String()
}

// reservesOneOfTwins reports whether Fair holds a reservation for an application that has also asked for the same
// memory and vcores with other GPUs. No reply says which of the two is reserved.
func (j *judge) reservesOneOfTwins() bool {
	return j.fair && slices.ContainsFunc(slices.Concat(j.window...), func(claim lab.Claim) bool {
		return claim.Kind == lab.Reserved && slices.ContainsFunc(j.asked[claim.Application], func(shape resource.Vector) bool {
			return slices.Equal(shape[:resource.FirstCustom], claim.Amounts[:resource.FirstCustom]) && !slices.Equal(shape, claim.Amounts)
		})
	})
}
