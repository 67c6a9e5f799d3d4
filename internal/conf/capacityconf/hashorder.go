package capacityconf

import (
	"cmp"
	"slices"
	"unicode/utf16"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
)

// OrderAsRefreshed puts every queue's children in the order that they have once this configuration has been refreshed.
// The order decides which sibling gets the last unit when weights round up.
func (c *Config) OrderAsRefreshed() {
	for q := range c.Root.All() {
		q.Children = inHashOrder(q.Children, len(q.Children))
	}
}

// reorder does the same for a refresh from an older queue. Hadoop puts its old children in a hash table, adds
// the new ones, and drops those that are gone.
// It follows AbstractParentQueue.reinitialize.
func reorder(old, q *capacity.Queue) {
	added := map[string]*capacity.Queue{}
	for _, child := range q.Children {
		added[child.Path] = child
	}
	var kept []*capacity.Queue
	for _, child := range old.Children {
		if same := added[child.Path]; same != nil {
			kept = append(kept, same)
			delete(added, child.Path)
		}
	}
	fresh := slices.DeleteFunc(inHashOrder(q.Children, len(q.Children)),
		func(child *capacity.Queue) bool { return added[child.Path] == nil })
	q.Children = inHashOrder(append(kept, fresh...), len(old.Children)+len(fresh))
}

// inHashOrder returns queues as a Java HashMap by path yields them, once it has held a number of entries.
func inHashOrder(queues []*capacity.Queue, entries int) []*capacity.Queue {
	buckets := 16
	for entries > buckets*3/4 {
		buckets *= 2
	}
	bucket := func(q *capacity.Queue) uint32 {
		var hash uint32
		for _, unit := range utf16.Encode([]rune(q.Path)) {
			hash = 31*hash + uint32(unit)
		}
		return (hash ^ hash>>16) % uint32(buckets)
	}
	return slices.SortedStableFunc(slices.Values(queues),
		func(a, b *capacity.Queue) int { return cmp.Compare(bucket(a), bucket(b)) })
}
