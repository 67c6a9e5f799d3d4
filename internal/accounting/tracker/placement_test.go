package tracker

import (
	"fmt"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

type fixedLayout struct{ only, asked string }

func (l fixedLayout) Only(*cluster.Account, string, time.Time) string  { return l.only }
func (l fixedLayout) Asked(*cluster.Account, string, time.Time) string { return l.asked }

func TestUsageIsPlacedByWhatWasHeld(t *testing.T) {
	type byPartition = map[string]cluster.Amounts
	vcores := func(cpu, gpu float64) byPartition { return byPartition{"cpu": {"vcores": cpu}, "gpu": {"vcores": gpu}} }
	for name, c := range map[string]struct {
		entry  Entry
		used   float64
		onlyOn string
		asked  string
		want   string
	}{
		"steady": {
			entry: Entry{before: &Standing{Held: vcores(1, 9)}, now: &Standing{Held: vcores(1, 9)}},
			used:  1000, want: "cpu:100 gpu:900",
		},
		"workers start halfway, and the master's slack takes a little": {
			entry: Entry{before: &Standing{Held: vcores(1, 0)}, now: &Standing{Held: vcores(1, 9)}},
			used:  100 + 470, want: "cpu:102 gpu:468",
		},
		"workers end early": {
			entry: Entry{before: &Standing{Held: vcores(1, 9)}, master: Containers{Partition: "cpu", Size: cluster.Amounts{"vcores": 1}}},
			used:  100 + 235, want: "cpu:101 gpu:234",
		},
		"a request that still waits gets nothing": {
			entry: Entry{before: &Standing{Held: vcores(1, 0), Pending: vcores(0, 9)}, now: &Standing{Held: vcores(1, 0), Pending: vcores(0, 9)}},
			used:  103, want: "cpu:103",
		},
		"workers come and go between two readings": {
			entry: Entry{before: &Standing{Held: vcores(1, 0), Pending: vcores(0, 9)}, now: &Standing{Held: vcores(1, 0)}},
			used:  104 + 300, want: "cpu:104 gpu:300",
		},
		"the master's partition does not get what nothing explains": {
			entry: Entry{before: &Standing{Held: vcores(1, 0)}},
			used:  104 + 300, want: ":300 cpu:104",
		},
		"workers that no reading saw go where the others were": {
			entry: Entry{before: &Standing{Held: vcores(1, 0)}, workersOn: []string{"gpu"}, workersHad: []string{"vcores"}},
			used:  104 + 300, want: "cpu:104 gpu:300",
		},
		"but not with a resource that those lacked": {
			entry: Entry{workersOn: []string{"cpu"}, workersHad: []string{"memory"}}, used: 300, want: ":300",
		},
		"a master that runs on after the end": {
			entry: Entry{master: Containers{Partition: "cpu", Size: cluster.Amounts{"vcores": 1}}, workersOn: []string{"gpu"}, workersHad: []string{"vcores"}},
			used:  30, want: "cpu:30",
		},
		"what was seen outweighs a label": {entry: Entry{workersOn: []string{"gpu"}, workersHad: []string{"vcores"}}, used: 50, asked: "cpu", want: "gpu:50"},
		"never seen, but with a label":    {used: 50, asked: "gpu", want: "gpu:50"},
		"never seen":                      {used: 50, want: ":50"},
		"never seen, but only one way":    {used: 50, onlyOn: "gpu", want: "gpu:50"},
	} {
		c.entry.From, c.entry.To, c.entry.Consumed = at(0), at(100), cluster.Amounts{"vcores": c.used}
		got := map[string]float64{}
		for partition, amounts := range c.entry.Placed(&Reading{Layout: fixedLayout{c.onlyOn, c.asked}}) {
			got[partition] = amounts["vcores"]
		}
		if fmt.Sprint(got) != "map["+c.want+"]" {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestAHiddenApplicationIsPlacedFromItsFirstReading(t *testing.T) {
	var f feed
	f.read(100, running(1, 100, 90))
	hidden := cluster.Account{ID: running(2, 0, 0).ID, Hidden: true, Consumed: resource.Vector{0, 15 * 4}}
	reading := f.reading(120, running(1, 120, 110), hidden)
	reading.ForLedger, reading.Standings = true, map[string]*Standing{hidden.ID: {Held: map[string]cluster.Amounts{"gpu": {"vcores": 4}}}}
	entries, _ := f.Observe(reading)
	if got := fmt.Sprint(entries[1].Placed(reading)); got != "map[gpu:map[vcores:60]]" {
		t.Errorf("got %s", got)
	}
}
