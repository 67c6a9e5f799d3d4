package tracker

import (
	"maps"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// The names of the resources that every cluster has.
const (
	memoryName = "memory"
	vcoresName = "vcores"
)

// Standing is what a live application holds and asks for at one reading. Its JSON is part of the ledger's format.
type Standing struct {
	// Held and Pending are by partition, and empty where they are not known.
	Held    map[string]cluster.Amounts `json:"held,omitempty"`
	Pending map[string]cluster.Amounts `json:"pending,omitempty"`
	// Workers counts its containers beside the master.
	Workers   int64 `json:"workers,omitzero"`
	HasMaster bool  `json:"has_master,omitzero"`
	// Waits is true if it asks for something and has no worker. It is not known if its requests are not.
	Waits    cluster.Optional[bool] `json:"waits,omitzero"`
	Obstacle Obstacle               `json:"obstacle,omitzero"`

	// Requests are what it asks for, where that was read. MasterPartition is empty if it is not known.
	Requests        []Containers `json:"-"`
	MasterPartition string       `json:"-"`
	// MasterAsks is what the list of applications has pending, by partition, while it shows that no master runs yet.
	// Requests cannot tell that: they are read later, and can be those of a master that has started since.
	MasterAsks map[string]cluster.Amounts `json:"-"`
}

// Obstacle says why an application waits, and behind which queue. What was not seen is empty.
type Obstacle struct {
	Partition string `json:"partition,omitzero"`
	Reason    string `json:"reason,omitzero"`
	Behind    string `json:"behind,omitzero"`
}

// Containers are a number of containers of one size.
type Containers struct {
	Partition string          `json:"partition"`
	Size      cluster.Amounts `json:"size"`
	Count     int64           `json:"count"`
	Master    bool            `json:"master,omitzero"`
	// Mean is true if they may differ, and Size is their mean.
	Mean bool `json:"-"`
}

func (s *Standing) waits() bool { return s != nil && s.Waits.Value }

func (s *Standing) hasWorkers() bool { return s != nil && s.Workers > 0 }

func (s *Standing) held() map[string]cluster.Amounts {
	if s == nil {
		return nil
	}
	return s.Held
}

func (s *Standing) pending() map[string]cluster.Amounts {
	if s == nil {
		return nil
	}
	return s.Pending
}

// noteStanding gives an entry all that follows from what its application held and asked for.
func (t *Tracker) noteStanding(known *application, entry *Entry, reading *Reading) {
	if entry.Launched {
		entry.From = later(entry.From, earlier(entry.Account.Launched, entry.To))
	}
	entry.before, entry.now = known.Standing, t.standingOf(entry.Account, known.Standing, reading)
	if reading.ForLedger {
		entry.Containers = known.noteContainers(entry.now, entry.Account.Unmanaged)
		entry.master, entry.workersOn, entry.workersHad = known.Master, known.WorkersOn, known.WorkersHad
	}
	t.noteWaits(known, entry)
	known.Standing = entry.now
}

// noteContainers returns the containers that a standing shows, and remembers the master and where the workers run.
// Hadoop lists only sums, so the sizes come from the requests, or from what is left of a sum without the master.
func (known *application) noteContainers(now *Standing, unmanaged bool) (seen []Containers) {
	if now == nil {
		return nil
	}
	alone := now.MasterAsks
	if now.HasMaster && now.Workers == 0 {
		alone = now.Held
	}
	if len(alone) == 1 {
		for partition, size := range alone {
			known.Master = Containers{Partition: partition, Size: size, Count: 1, Master: true}
		}
	}
	if known.Master.Count > 0 {
		seen = append(seen, known.Master)
	}
	if !unmanaged && !now.HasMaster {
		return seen
	}
	workers := known.workers(now, unmanaged)
	for _, own := range workers {
		if !slices.Contains(known.WorkersOn, own.Partition) {
			known.WorkersOn = append(known.WorkersOn, own.Partition)
		}
		known.WorkersHad = addKeys(known.WorkersHad, own.Size)
	}
	for _, request := range now.Requests {
		for _, own := range workers {
			if own.Partition == request.Partition && (own.Mean && len(now.Requests) == 1 || maps.Equal(own.Size, request.Size)) {
				request.Count += own.Count
			}
		}
		seen = append(seen, request)
	}
	return append(seen, workers...)
}

// workers divides an application's workers among the partitions by their memory.
func (known *application) workers(now *Standing, unmanaged bool) (workers []Containers) {
	if now.Workers == 0 || len(now.Held) == 0 {
		return nil
	}
	master, rest := known.Master, maps.Clone(now.Held)
	if master.Count == 0 && !unmanaged {
		master = guessMaster(now)
	}
	rest[master.Partition] = Above(rest[master.Partition], master.Size)
	maps.DeleteFunc(rest, func(_ string, amounts cluster.Amounts) bool { return amounts[memoryName] == 0 })
	total := sumOf(rest, memoryName)
	for _, partition := range slices.Sorted(maps.Keys(rest)) {
		count := max(math.Round(float64(now.Workers)*rest[partition][memoryName]/total), 1)
		own := Containers{Partition: partition, Count: int64(count), Mean: master.Mean || len(rest) > 1}
		for name, amount := range rest[partition] {
			own.Size = with(own.Size, name, meanOf(name, amount, count))
			own.Mean = own.Mean || math.Mod(amount, count) != 0
		}
		workers = append(workers, own)
	}
	return workers
}

// meanOf keeps memory to whole MiB, since more digits would only fill the ledger.
func meanOf(name string, amount, count float64) float64 {
	if name == memoryName {
		return Round(name, amount/count)
	}
	return amount / count
}

// guessMaster takes a master that was never seen alone to be alone on its partition, or else of the mean size.
func guessMaster(now *Standing) Containers {
	master := Containers{Partition: now.MasterPartition, Size: now.Held[now.MasterPartition], Mean: true}
	if len(now.Held) == 1 {
		for partition, held := range now.Held {
			count := float64(now.Workers + 1)
			master.Partition = partition
			master.Size = cluster.Amounts{memoryName: held[memoryName] / count, vcoresName: math.Floor(held[vcoresName] / count)}
		}
	}
	return master
}

func sumOf(byPartition map[string]cluster.Amounts, name string) (sum float64) {
	for _, amounts := range byPartition {
		sum += amounts[name]
	}
	return sum
}
