package ledger

import (
	"testing"
	"time"
)

func TestOfTwoLedgersTheOneThatHasPlacedMoreCounts(t *testing.T) {
	run := func(partition string, from, to int) Usage {
		return Usage{Owner: Owner{Queue: "root.a"}, Partition: partition, From: march(2, from), To: march(2, to), Consumed: Amounts{float64(to - from)}}
	}
	// The first was reading sooner, but in format 1.
	upgraded := version{&Application{Usage: []Usage{run("", 0, 9), run("a100", 9, 10)}}, []Span{{First: march(1, 0), Last: march(3, 0)}}}
	other := version{&Application{Usage: []Usage{run("a100", 0, 10)}}, []Span{{First: march(2, 0).Add(time.Minute), Last: march(3, 0)}}}
	if got := mergeUsage([]version{upgraded, other}, other.Application); len(got) != 1 || got[0].Partition != "a100" || got[0].Consumed[0] != 10 {
		t.Errorf("got %+v", got)
	}
}
