package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// countFromRequests fills in the pending containers that a stale MBean left unknown, where a queue's requests add up
// to its pending amount.
func countFromRequests(snapshot *cluster.Snapshot) {
	requests := map[string][]cluster.Request{}
	for i := range snapshot.Applications.Value {
		application := &snapshot.Applications.Value[i]
		requests[application.Queue] = append(requests[application.Queue], application.Requests.Value...)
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
		total := resource.Zero()
		for _, usage := range amounts {
			total = total.Add(usage.Pending)
		}
		own, _ := sumPartitions(queue)
		if agree(total, own.Pending) && !slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool {
			return differ(part.Pending, cluster.UsageOn(amounts, part.Partition).Pending)
		}) {
			queue.Containers.Pending = queue.Containers.Pending.Or(count)
		}
	}
	if snapshot.Root != nil {
		visit(snapshot.Root)
	}
}
