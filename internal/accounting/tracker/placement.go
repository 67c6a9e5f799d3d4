package tracker

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// Unplaced stands for the partition of usage that nothing places.
	Unplaced = ""
	// accountLag is by how much an account can be behind what is held: Hadoop's cache, and its rounding.
	accountLag = accountCache + time.Second
)

// Placed divides the entry's consumption among partitions. The parts add up exactly.
//
// Hadoop gives one total. It goes first to what was held at both readings, then to what was held at one of them,
// and then to requests that were met in between. What these cannot explain goes to the only place that is left, or to none.
func (e *Entry) Placed(reading *Reading) map[string]cluster.Amounts {
	placed, span := map[string]cluster.Amounts{}, max(e.To.Sub(e.From), 0)
	longest := (span + accountLag).Seconds()
	partitions := e.partitions()
	for name, total := range e.Consumed {
		last := e.lastPlace(name, reading)
		if len(partitions) == 0 || len(partitions) == 1 && partitions[0] == last {
			placed[last] = with(placed[last], name, total)
			continue
		}
		steady, changing, granted := map[string]float64{}, map[string]float64{}, map[string]float64{}
		for _, partition := range partitions {
			before, now := e.before.held()[partition][name], e.now.held()[partition][name]
			steady[partition] = min(before, now) * span.Seconds()
			changing[partition] = max(before, now)*longest - steady[partition]
			granted[partition] = max(e.before.pending()[partition][name]-e.now.pending()[partition][name], 0) * longest
		}
		if e.now == nil || e.before == nil {
			e.favourMaster(name, span, steady, changing)
		}
		rest := total
		for _, room := range [...]map[string]float64{steady, changing, granted} {
			rest -= fill(placed, name, rest, room)
		}
		if rest > 0 {
			placed[last] = with(placed[last], name, placed[last][name]+rest)
		}
	}
	return placed
}

// favourMaster notes that the master ran throughout an application's first and last interval, which its workers need not.
func (e *Entry) favourMaster(name string, span time.Duration, steady, changing map[string]float64) {
	own := min(e.master.Size[name]*span.Seconds(), changing[e.master.Partition])
	if own > 0 {
		steady[e.master.Partition], changing[e.master.Partition] = own, changing[e.master.Partition]-own
	}
}

// PlacedPreempted divides the seconds that were lost to preemption by where the application has shrunk, or else ran.
func (e *Entry) PlacedPreempted(reading *Reading) map[string]cluster.Amounts {
	placed := map[string]cluster.Amounts{}
	for name, total := range e.PreemptedSeconds {
		shrunk := map[string]float64{}
		for partition, before := range e.before.held() {
			// Any amount may have been held for any time.
			shrunk[partition] = max(before[name]-e.now.held()[partition][name], 0) * total
		}
		if rest := total - fill(placed, name, total, shrunk); rest > 0 {
			last := e.lastPlace(name, reading)
			placed[last] = with(placed[last], name, placed[last][name]+rest)
		}
	}
	return placed
}

// partitions are those on which the application held something, or had asked for it.
func (e *Entry) partitions() (partitions []string) {
	for _, byPartition := range [...]map[string]cluster.Amounts{e.before.held(), e.now.held(), e.before.pending()} {
		partitions = addKeys(partitions, byPartition)
	}
	return partitions
}

func addKeys[V any](keys []string, from map[string]V) []string {
	for key := range from {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// lastPlace is the only partition that is possible, or else the only one on which the application's workers have held
// a resource. If no worker was seen, it is the one that the application named.
func (e *Entry) lastPlace(name string, reading *Reading) string {
	// After an application's end, only its master runs on.
	if e.before == nil && e.now == nil && e.master.Size[name] > 0 {
		return e.master.Partition
	}
	if reading.Layout != nil {
		if only := reading.Layout.Only(e.Account, name, e.From); only != Unplaced {
			return only
		}
		if len(e.workersOn) == 0 {
			return reading.Layout.Asked(e.Account, name, e.From)
		}
	}
	if len(e.workersOn) == 1 && slices.Contains(e.workersHad, name) {
		return e.workersOn[0]
	}
	return Unplaced
}

// fill places as much of an amount as there is room for, in proportion to the room, and returns how much.
func fill(placed map[string]cluster.Amounts, name string, amount float64, room map[string]float64) float64 {
	partitions := slices.DeleteFunc(slices.Sorted(maps.Keys(room)), func(partition string) bool { return room[partition] <= 0 })
	var all, seen, given float64
	for _, partition := range partitions {
		all += room[partition]
	}
	amount = min(amount, Round(name, all))
	for i, partition := range partitions {
		seen += room[partition]
		until := min(Round(name, amount*seen/all), amount)
		if i == len(partitions)-1 {
			until = amount
		}
		if until > given {
			placed[partition] = with(placed[partition], name, placed[partition][name]+until-given)
		}
		given = until
	}
	return given
}

// Round rounds resource-seconds as Hadoop does, to whole MiB of memory, so that sums of them stay exact.
func Round(name string, amount float64) float64 {
	if name == memoryName {
		return math.Round(amount/resource.Mebibyte) * resource.Mebibyte
	}
	return math.Round(amount)
}
