package status

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// gpuPartition is the standing of one partition's GPUs.
type gpuPartition struct {
	Name, Link string
	Bar        bar
}

func isGPU(resourceName string) bool { return strings.Contains(strings.ToLower(resourceName), "gpu") }

// gpuPositions lists the kinds of GPU that a partition has.
func gpuPositions(s *cluster.Snapshot, name string) []int {
	partition := s.Partition(name)
	if partition == nil {
		return nil
	}
	var positions []int
	for position, kind := range s.Types {
		if size, _ := partition.Capacity.At(position); size > 0 && isGPU(kind.Name) {
			positions = append(positions, position)
		}
	}
	return positions
}

func gpuPartitions(s *cluster.Snapshot, names []string, f filter) []gpuPartition {
	var found []gpuPartition
	for _, name := range names {
		for _, position := range gpuPositions(s, name) {
			whole := cluster.QueuePartition{Max: s.Partition(name).Capacity}
			if root := s.Root.Partition(name); root != nil {
				whole.Usage = root.Usage
			}
			f.Partition = name
			found = append(found, gpuPartition{name, f.link(), newBar(&whole, position, s.Types[position])})
		}
	}
	return found
}

// partitionNames also covers a partition that only a waiting application names.
// Those with GPUs come first, and within each kind the default one.
func partitionNames(s *cluster.Snapshot, waits []wait.Wait) []string {
	names := []string{cluster.DefaultPartition}
	for _, partition := range s.Partitions {
		names = append(names, partition.Name)
	}
	for _, w := range waits {
		names = append(names, w.Partition)
	}
	slices.SortFunc(names, compareNames)
	names = slices.Compact(names)
	rank := func(name string) (rank int) {
		if len(gpuPositions(s, name)) == 0 {
			rank += 2
		}
		if name != cluster.DefaultPartition {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return names
}
