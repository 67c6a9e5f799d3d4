package cluster

import (
	"maps"
	"math"
	"slices"
)

// GPUUse sums up the readings of some held GPUs.
type GPUUse struct {
	// Measured counts the GPUs that have a reading, and PossibleMIG those that have none because they may be in MIG mode.
	Measured, PossibleMIG int
	// Utilized is the sum of their utilisations.
	Utilized float64
}

// Add returns both uses together.
func (u GPUUse) Add(other GPUUse) GPUUse {
	return GPUUse{
		Measured:    u.Measured + other.Measured,
		PossibleMIG: u.PossibleMIG + other.PossibleMIG,
		// Readings are whole percentages, whose sum should not show the error of binary fractions.
		Utilized: math.Round((u.Utilized+other.Utilized)*1e6) / 1e6,
	}
}

// Idle is how many of the measured GPUs are known not to be at work.
func (u GPUUse) Idle() float64 { return float64(u.Measured) - u.Utilized }

func (d *GPUDevice) use() GPUUse {
	switch {
	case d.PossibleMIG:
		return GPUUse{PossibleMIG: 1}
	case !d.Utilization.Known:
		return GPUUse{}
	}
	return GPUUse{Measured: 1, Utilized: d.Utilization.Value}
}

// GPUHolder is something that holds GPUs on one partition, such as a queue or a user.
type GPUHolder[K comparable] struct {
	Key       K
	Partition string
}

// ApplicationsByID indexes the live applications.
func (s *Snapshot) ApplicationsByID() map[string]*Application {
	byID := make(map[string]*Application, len(s.Applications.Value))
	for i := range s.Applications.Value {
		byID[s.Applications.Value[i].ID] = &s.Applications.Value[i]
	}
	return byID
}

// SumGPUUse adds up the readings for each key that keysOf gives an application. A holder of which nothing is known has no entry.
// An application that is no longer live counts for nothing, although a reading may still name it.
func SumGPUUse[K comparable](s *Snapshot, keysOf func(*Application) []K) map[GPUHolder[K]]GPUUse {
	if len(s.GPUNodes.Value) == 0 {
		return nil
	}
	keys := make(map[string][]K, len(s.Applications.Value))
	for i := range s.Applications.Value {
		keys[s.Applications.Value[i].ID] = keysOf(&s.Applications.Value[i])
	}
	sums := map[GPUHolder[K]]GPUUse{}
	for _, node := range s.GPUNodes.Value {
		add := func(key K, use GPUUse) {
			if use != (GPUUse{}) {
				holder := GPUHolder[K]{Key: key, Partition: node.Partition}
				sums[holder] = sums[holder].Add(use)
			}
		}
		for i := range node.Devices {
			for _, key := range keys[node.Devices[i].Application] {
				add(key, node.Devices[i].use())
			}
		}
		unplaced := map[K]int{}
		for _, application := range node.Unplaced {
			for _, key := range keys[application] {
				unplaced[key]++
			}
		}
		for key, held := range unplaced {
			add(key, node.useOfAny(held))
		}
	}
	return sums
}

// HeldGPUs is what one application holds: a device, or without a UUID all of its GPUs on a node that are not placed.
type HeldGPUs struct {
	Application, UUID string
	Use               GPUUse
}

// Held yields what each application holds on the node.
func (r *GPUReading) Held(yield func(HeldGPUs) bool) {
	for i := range r.Devices {
		if device := &r.Devices[i]; device.Application != "" && !yield(HeldGPUs{device.Application, device.UUID, device.use()}) {
			return
		}
	}
	unplaced := map[string]int{}
	for _, application := range r.Unplaced {
		unplaced[application]++
	}
	for _, application := range slices.Sorted(maps.Keys(unplaced)) {
		if !yield(HeldGPUs{Application: application, Use: r.useOfAny(unplaced[application])}) {
			return
		}
	}
}

// useOfAny is the use of some of the devices without an application, if it is the same whichever they are:
// they are all of those devices, or all those read alike. A free GPU need not be idle, since YARN may not be its only user.
func (r *GPUReading) useOfAny(held int) GPUUse {
	var all, each GPUUse
	var candidates int
	alike := true
	for i := range r.Devices {
		if device := &r.Devices[i]; device.Application == "" {
			alike = alike && (candidates == 0 || device.use() == each)
			each = device.use()
			all = all.Add(each)
			candidates++
		}
	}
	switch {
	case held == candidates:
		return all
	case held < candidates && alike:
		return GPUUse{Measured: each.Measured * held, PossibleMIG: each.PossibleMIG * held, Utilized: each.Utilized * float64(held)}
	}
	return GPUUse{}
}
