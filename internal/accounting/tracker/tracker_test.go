package tracker

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// at is so many seconds after the first ResourceManager became active.
func at(seconds int) time.Time {
	return time.Date(2026, 3, 1, 12, 0, seconds, 0, time.UTC)
}

// running is the account of an application that was launched at second 10, and holds 1 GiB.
func running(number, now int, vcoreSeconds int64) cluster.Account {
	return cluster.Account{
		ID: fmt.Sprintf("application_%d_%04d", at(0).UnixMilli(), number), Queue: "root.a",
		Submitted: at(4), Launched: at(10), Time: at(now),
		HeldMemory: 1024, Consumed: resource.Vector{1024 * vcoreSeconds, vcoreSeconds},
	}
}

func finished(number, end int, vcoreSeconds int64) cluster.Account {
	account := running(number, end, vcoreSeconds)
	account.FinalStatus, account.HeldMemory = "succeeded", 0
	return account
}

// feed gives a Tracker readings as a ResourceManager would, and adds up the entries.
type feed struct {
	Tracker
	epoch, nodes            int
	vcoreSeconds            float64
	launches, ends, evicted int64
}

func (f *feed) reading(now int, accounts ...cluster.Account) *Reading {
	reading := &Reading{
		Time: at(now), Epoch: at(f.epoch), Types: resource.NewTypes(), Since: f.Since(), ClusterMemory: int64(f.nodes),
	}
	for _, account := range accounts {
		if !account.Ended() {
			reading.Live = append(reading.Live, account)
		} else if !account.Time.Before(reading.Since) {
			reading.Ended = append(reading.Ended, account)
		}
	}
	return reading
}

func (f *feed) read(now int, accounts ...cluster.Account) []Entry {
	entries, evicted := f.Observe(f.reading(now, accounts...))
	f.evicted += evicted
	for _, entry := range entries {
		f.vcoreSeconds += entry.Consumed["vcores"]
		if entry.Launched {
			f.launches++
		}
		if entry.Ended {
			f.ends++
		}
	}
	return entries
}

func TestEntriesAddUpToTheHighestAccount(t *testing.T) {
	var f feed
	for i, vcoreSeconds := range []int64{10, 30, 25, 30, 50} {
		f.read(20+10*i, running(1, 20+10*i, vcoreSeconds))
	}
	f.read(70, finished(1, 65, 55))
	if entries := f.read(80, finished(1, 65, 55)); len(entries) > 0 {
		t.Errorf("the same account gives %+v", entries)
	}
	if f.vcoreSeconds != 55 || f.launches != 1 || f.ends != 1 {
		t.Errorf("got %v vcore-seconds, %d launches and %d ends, want 55, 1 and 1", f.vcoreSeconds, f.launches, f.ends)
	}
}

// The application has used 1,000 vcore-seconds, in a container whose node is late.
func TestANodeThatRejoinsWithinFifteenMinutesAddsNothingTwice(t *testing.T) {
	for _, minutes := range []int{1, 5, 14} {
		f := feed{nodes: 2}
		f.read(1010, running(1, 1010, 1000))
		f.epoch, f.nodes = 1020, 1
		back := 1020 + 60*minutes
		f.read(1030, running(1, 1030, 0))
		f.read(back-10, running(1, back-10, 0))
		f.nodes = 2
		f.read(back, running(1, back, int64(back-10)))
		if want := float64(back - 10); f.vcoreSeconds != want {
			t.Errorf("after %d minutes: got %v vcore-seconds, want %v", minutes, f.vcoreSeconds, want)
		}
	}
}

func TestANewNodeLongAfterAFailoverHoldsNothingBack(t *testing.T) {
	f := feed{nodes: 1}
	f.read(1010, running(1, 1010, 5000))
	f.epoch = 1020
	f.read(1030, running(1, 1030, 1020))
	f.read(1980, running(1, 1980, 1970))
	before := f.vcoreSeconds
	f.nodes = 2
	f.read(2000, running(1, 2000, 1990))
	if added := f.vcoreSeconds - before; added != 20 {
		t.Errorf("20 s add %v vcore-seconds", added)
	}
}

func TestAnApplicationIsLostAfterTwoReadingsWithoutIt(t *testing.T) {
	var f feed
	f.read(2000, running(1, 2000, 1990))
	f.read(2020)
	if since := f.Since(); f.evicted != 0 || !since.Before(at(2020-15*60)) {
		t.Errorf("after one reading: %d lost, and the next lists from %v", f.evicted, since)
	}
	f.read(2040)
	f.read(2060)
	if f.evicted != 1 {
		t.Errorf("%d lost, want 1", f.evicted)
	}
}

func TestMissingNumbersCostOneSweepInFifteenMinutes(t *testing.T) {
	var f feed
	sweeps := 0
	for minute := range 30 {
		now := 100 + 60*minute
		account := finished(1+2*minute, now-1, 1)
		if f.Reconsider(f.reading(now, account)) {
			sweeps++
		}
		f.read(now, account)
	}
	if sweeps != 2 || f.ends != 30 {
		t.Errorf("%d sweeps and %d ends, want 2 and 30", sweeps, f.ends)
	}
}

func TestASetOfIDsHasWhatWasAddedAndStaysSmall(t *testing.T) {
	var set idSet
	added := map[id]bool{}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		own := id{random.Int64N(2), 1 + random.Int64N(200)}
		set, added[own] = set.with(own, own), true
	}
	for number := range int64(404) {
		if own := (id{number / 202, number % 202}); set.contains(own) != added[own] {
			t.Errorf("%v: got %t", own, !added[own])
		}
	}
	for number := int64(0); number < 3*maxRanges; number += 2 {
		set = set.with(id{2, number}, id{2, number})
	}
	if len(set) != maxRanges || !set.contains(id{2, 2}) || set.contains(id{2, 3*maxRanges - 3}) {
		t.Errorf("%d ranges, from %v to %v", len(set), set[0], set[len(set)-1])
	}
}
