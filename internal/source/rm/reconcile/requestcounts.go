package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// countFromRequests counts the pending containers afresh, since even an MBean that seems new can have been made for
// another client. A leaf's requests count if they add up to its pending amount, or are those of all its applications.
func countFromRequests(snapshot *cluster.Snapshot, finishing *reply.Applications) {
	if snapshot.Root == nil {
		return
	}
	requests, read, lacking, seen := map[string][]cluster.Request{}, map[string]int64{}, map[string]bool{}, map[string]bool{}
	for i := range snapshot.Applications.Value {
		application := &snapshot.Applications.Value[i]
		requests[application.Queue] = append(requests[application.Queue], application.Requests.Value...)
		read[application.Queue]++
		seen[application.ID], lacking[application.Queue] = true, lacking[application.Queue] || !application.Requests.Known
	}
	if finishing != nil { // The scheduler still counts what these ask for.
		leaves := indexLeaves(snapshot.Root, snapshot.Scheduler)
		for i := range finishing.Applications {
			if entry := &finishing.Applications[i]; !seen[entry.ID] && !hidden(entry) {
				path := leaves.resolve(entry.Queue)
				requests[path] = append(requests[path], Requests(entry.Requests, finishing.Types, snapshot)...)
				read[path]++
			}
		}
	}
	var visit func(queue *cluster.Queue)
	visit = func(queue *cluster.Queue) {
		count, amounts := cluster.Some[int64](0), cluster.SumUsage(queue.Children)
		for _, child := range queue.Children {
			visit(child)
			count = cluster.Sum(count, child.Containers.Pending)
		}
		for _, request := range requests[queue.Path] {
			usage := cluster.NoUsage(request.Partition)
			usage.Pending = request.Size.Map(func(_ int, amount int64) int64 { return amount * request.Containers })
			amounts, count.Value = cluster.AddUsage(amounts, usage), count.Value+request.Containers
		}
		// Old releases list no requests at all.
		whole := queue.Leaf && count.Value > 0 && !lacking[queue.Path] && countedApplications(queue) == cluster.Some(read[queue.Path])
		if whole || isPending(amounts, queue) {
			queue.Containers.Pending = count.Or(queue.Containers.Pending)
		}
	}
	visit(snapshot.Root)
}

// isPending reports whether some amounts are what a queue has pending, on each partition.
func isPending(amounts []cluster.Usage, queue *cluster.Queue) bool {
	total := resource.Zero()
	for _, usage := range amounts {
		total = total.Add(usage.Pending)
	}
	own, _ := sumPartitions(queue)
	return agree(total, own.Pending) && !slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool {
		return differ(part.Pending, cluster.UsageOn(amounts, part.Partition).Pending)
	})
}
