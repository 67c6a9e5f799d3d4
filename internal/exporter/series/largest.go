package series

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// DefaultLargest is the default limit on the users, and on the applications, that get series of their own.
const DefaultLargest = 100

// largest is the users' usages or the applications that are exported, and how many users or applications are not.
type largest[T any] struct {
	kept    []T
	omitted value
}

func largestApplications(s *cluster.Snapshot, limit int) largest[cluster.Application] {
	if !s.Applications.Known || s.Root == nil {
		return largest[cluster.Application]{}
	}
	kept := keepLargest(s, s.Applications.Value, limit, func(a *cluster.Application) (string, []cluster.Usage) { return a.ID, a.Usage })
	return largest[cluster.Application]{kept: kept, omitted: number(len(s.Applications.Value) - len(kept))}
}

// largestUsers ranks users by their usage in all leaves together, and keeps each one's usage in every leaf.
func largestUsers(s *cluster.Snapshot, limit int) largest[cluster.UserUsage] {
	var result largest[cluster.UserUsage]
	if !s.Applications.Known || s.Root == nil {
		return result
	}
	all := map[string]bool{}
	known := map[string][]cluster.UserUsage{}
	for _, user := range s.Users() {
		all[user.User] = true
		if user.Usage != nil {
			known[user.User] = append(known[user.User], user)
		}
	}
	kept := keepLargest(s, slices.Collect(maps.Keys(known)), limit, func(name *string) (string, []cluster.Usage) {
		var total []cluster.Usage
		for _, inLeaf := range known[*name] {
			total = append(total, inLeaf.Usage...)
		}
		return *name, total
	})
	for _, name := range kept {
		result.kept = append(result.kept, known[name]...)
	}
	result.omitted = number(len(all) - len(kept))
	return result
}

// keepLargest ranks by the greatest share of the cluster that is held of any one resource, then by the greatest asked for.
func keepLargest[T any](s *cluster.Snapshot, items []T, limit int, describe func(*T) (name string, usage []cluster.Usage)) []T {
	type ranked struct {
		item         *T
		name         string
		held, wanted float64
	}
	size := resource.Zero()
	for _, partition := range s.Partitions {
		size = size.Add(partition.Capacity).Or(size)
	}
	ranking := make([]ranked, len(items))
	for i := range items {
		name, usages := describe(&items[i])
		held, wanted := resource.Zero(), resource.Zero()
		for _, usage := range usages {
			held = held.Add(usage.Allocated).Or(held)
			wanted = wanted.Add(usage.Pending).Or(wanted)
		}
		ranking[i] = ranked{item: &items[i], name: name, held: greatestShare(held, size), wanted: greatestShare(wanted, size)}
	}
	slices.SortFunc(ranking, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.held, a.held), cmp.Compare(b.wanted, a.wanted), cmp.Compare(a.name, b.name))
	})
	kept := make([]T, min(cmp.Or(limit, DefaultLargest), len(items)))
	for i := range kept {
		kept[i] = *ranking[i].item
	}
	return kept
}

func greatestShare(amounts, size resource.Vector) float64 {
	greatest := 0.0
	for position := range amounts {
		amount, _ := amounts.At(position)
		total, _ := size.At(position)
		greatest = max(greatest, float64(amount)/float64(max(total, 1)))
	}
	return greatest
}
