//go:build integration

package churn

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// counter names one series. Outcomes are added up.
type counter struct{ name, queue, resource string }

func (c counter) selector() string {
	return strings.TrimSuffix(fmt.Sprintf("%s queue=%s resource=%s", c.name, c.queue, c.resource), " resource=")
}

const (
	allocations      = "yarn_queue_container_allocations_total"
	releases         = "yarn_queue_container_releases_total"
	preemptions      = "yarn_queue_preempted_containers_total"
	submissions      = "yarn_queue_applications_submitted_total"
	finishes         = "yarn_queue_applications_finished_total"
	endings          = "yarn_queue_applications_ended_total"
	preemptedAmounts = "yarn_queue_preempted_resources_total"
	preemptedSeconds = "yarn_queue_preempted_resource_seconds_total"
	consumedSeconds  = "yarn_queue_consumed_resource_seconds_total"
)

// totals counts all that has happened, from one state after another.
type totals struct {
	counts map[counter]float64
	// rounding is how far Hadoop may be off, since it counts some containers in whole seconds.
	rounding map[counter]float64
	last     state
	// scrape is the number of the present one, by which losses and moves are timed.
	scrape int
	losses []loss
	moves  []move
	// preemptedOnShared counts the containers lost on the non-exclusive partition.
	preemptedOnShared int
}

// loss is a preempted container, and what it adds to each counter of its queue.
type loss struct {
	lab.Claim
	scrape int
	adds   map[counter]float64
}

type move struct {
	application, from, to string
	scrape                int
}

func newTotals() *totals {
	return &totals{counts: map[counter]float64{}, rounding: map[counter]float64{}}
}

// count adds to a leaf and its ancestors.
func (t *totals) count(name, queue, resource string, amount, rounding float64) {
	t.counts[counter{name, queue, resource}] += amount
	t.rounding[counter{name, queue, resource}] += rounding
	if queue != "root" {
		t.count(name, parentOf(queue), resource, amount, rounding)
	}
}

// note counts a moved container as Hadoop does: as released by one queue, and allocated to the other.
func (t *totals) note(now state) {
	for _, claim := range now {
		before := window{t.last}.named(claim.Kind, claim.ID)
		switch {
		case claim.Kind == anyApplication && before.ID == "":
			t.count(submissions, claim.Queue, "", 1, 0)
		case claim.Kind == anyApplication && before.Queue != claim.Queue:
			t.moves = append(t.moves, move{claim.Application, before.Queue, claim.Queue, t.scrape})
		case claim.Kind == lab.Allocated && before.Queue != claim.Queue:
			t.count(allocations, claim.Queue, "", 1, 0)
			if before.ID != "" {
				t.count(releases, before.Queue, "", 1, 0)
			}
		case claim.Kind == lab.Released || claim.Kind == lab.Preempted:
			t.noteEnd(claim)
		}
	}
	for _, claim := range t.last {
		if claim.Kind == anyApplication && (window{now}).named(claim.Kind, claim.ID).ID == "" {
			t.count(finishes, claim.Queue, "", 1, 0)
			t.count(endings, claim.Queue, "", 1, 0)
		}
	}
	t.last = now
}

func (t *totals) noteEnd(claim lab.Claim) {
	if (window{t.last}).named(lab.Allocated, claim.ID).ID == "" {
		t.count(allocations, claim.Queue, "", 1, 0)
	}
	t.count(releases, claim.Queue, "", 1, 0)
	lost := loss{claim, t.scrape, map[counter]float64{{name: preemptions}: 1}}
	if claim.Kind == lab.Preempted {
		t.losses = append(t.losses, lost)
		t.count(preemptions, claim.Queue, "", 1, 0)
		if claim.Partition == sharedLabel {
			t.preemptedOnShared++
		}
	}
	ran := claim.Finished.Sub(claim.Created).Seconds()
	for position, name := range resources {
		size := float64(claim.Amounts[position])
		t.count(consumedSeconds, "root", name, size*ran, min(size, 1+size/10))
		if claim.Kind == lab.Preempted {
			t.count(preemptedAmounts, claim.Queue, name, size, 0)
			t.count(preemptedSeconds, claim.Queue, name, size*ran, size)
			lost.adds[counter{name: preemptedAmounts, resource: name}] = size
			lost.adds[counter{name: preemptedSeconds, resource: name}] = size * (ran + 1)
		}
	}
}

// span returns the least and the most that a counter can be, once it has caught up.
func (t *totals) span(c counter) (least, most float64) {
	least, most = t.counts[c]-t.rounding[c], t.counts[c]+t.rounding[c]
	for _, claim := range t.last {
		switch {
		case c.name == consumedSeconds && claim.Kind == lab.Allocated:
			most += float64(claim.Amounts[slices.Index(resources, c.resource)]) * (time.Since(claim.Created).Seconds() + 1)
		case c.name == endings && claim.Kind == anyApplication && under(c.queue, "")(claim):
			most++ // One that lingers is listed as ended.
		}
	}
	for _, lost := range t.losses {
		adds, below := lost.adds[counter{name: c.name, resource: c.resource}], under(c.queue, "")
		if adds > 0 && slices.ContainsFunc(t.queuesAround(lost), func(queue string) bool { return below(lab.Claim{Queue: queue}) != below(lost.Claim) }) {
			if below(lost.Claim) {
				least -= adds
			} else {
				most += adds
			}
		}
	}
	return least, most
}

// queuesAround lists the queues between which an application moved in the same gap between two scrapes of one
// exporter as it lost a container. No reply says which came first. Up to two exporters take turns.
func (t *totals) queuesAround(lost loss) (queues []string) {
	for _, m := range t.moves {
		if m.application == lost.Application && max(m.scrape-lost.scrape, lost.scrape-m.scrape) <= 2 {
			queues = append(queues, m.from, m.to)
		}
	}
	return queues
}

func (t *totals) String() string {
	nearMove := 0
	for _, lost := range t.losses {
		nearMove += min(len(t.queuesAround(lost)), 1)
	}
	return fmt.Sprintf("%d containers preempted, %d of them on the shared partition and %d near a move", len(t.losses), t.preemptedOnShared, nearMove)
}

// counters lists those that are checked. What comes from the applications' totals is checked on root alone, since a
// poll cannot tell when within its interval an application moved.
func (s setup) counters() (all []counter) {
	for _, queue := range queues {
		for _, name := range []string{allocations, releases, preemptions, submissions, finishes} {
			all = append(all, counter{name: name, queue: queue})
		}
		for _, resource := range resources {
			if queue == "root" || !s.fair && resource != gpu {
				all = append(all, counter{preemptedAmounts, queue, resource}, counter{preemptedSeconds, queue, resource})
			}
		}
	}
	for _, resource := range resources {
		all = append(all, counter{consumedSeconds, "root", resource})
	}
	return append(all, counter{name: endings, queue: "root"})
}

// fromApplications reports whether a counter lacks what hidden applications did.
func (s setup) fromApplications(c counter) bool {
	return c.name == consumedSeconds || c.name == endings || c.name == preemptedAmounts && c.resource == gpu || s.fair && c.resource != ""
}

// checkCounters allows a counter to lag, as the cached MBeans do, unless caughtUp is true.
func (j *judge) checkCounters(t *totals, caughtUp bool) {
	for _, c := range j.counters() {
		samples := j.series.Select(c.selector())
		value := inLabUnits(harness.Sample{Labels: map[string]string{"resource": c.resource}, Value: samples.Sum()})
		least, most := t.span(c)
		if !caughtUp || j.acls && j.fromApplications(c) {
			least = 0
		}
		if len(samples) > 0 && (value < least || value > most) {
			j.faultf("%s is %.0f, not %.0f to %.0f", c.selector(), value, least, most)
		}
	}
}

// checkNoneFell compares each counter and histogram with its last value, which it then replaces.
func (j *judge) checkNoneFell(last map[string]float64) {
	for _, sample := range j.series {
		if !slices.Contains([]string{"total", "bucket", "sum", "count"}, sample.Name[strings.LastIndexByte(sample.Name, '_')+1:]) {
			continue
		}
		series := sample.String()
		if sample.Value < last[series] {
			j.faultf("%s fell from %v to %v", series, last[series], sample.Value)
		}
		last[series] = sample.Value
	}
}
