//go:build integration

package monitoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/condition"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// sketch is the facts that some of the exporter's ordinary series show at one moment. It lets a test state in a few
// series what the embedded scheduler cannot play, such as Fair or a stall, and still go through the real judgement.
type sketch struct {
	condition.Facts
	queues map[string]*cluster.Queue
	waits  map[[2]string]*wait.Wait
	// accepted and oldest are by queue.
	accepted map[string]int
	oldest   map[string]time.Duration
}

func newSketch(scraped harness.Series) condition.Facts {
	root := &cluster.Queue{Path: "root"}
	s := &sketch{
		Facts: condition.Facts{
			Snapshot: &cluster.Snapshot{
				ResourceManagers: []cluster.ResourceManager{{Active: true}}, Root: root, Applications: cluster.Some([]cluster.Application{}),
				Types: resource.NewTypes(resource.Type{Name: gpu}, resource.Type{Name: "scratch"}),
			},
			Refusals: map[string]int64{}, LongestWaits: map[string]time.Duration{},
		},
		queues: map[string]*cluster.Queue{"root": root}, waits: map[[2]string]*wait.Wait{},
		accepted: map[string]int{}, oldest: map[string]time.Duration{},
	}
	for _, sample := range scraped {
		s.readCluster(sample)
		if name, ofQueue := strings.CutPrefix(sample.Name, "yarn_queue_"); ofQueue {
			s.readQueue(name, s.queue(sample.Labels["queue"]), sample)
		}
	}
	s.addNodes(scraped)
	for _, path := range slices.Sorted(maps.Keys(s.queues)) {
		s.finish(s.queues[path])
	}
	return s.Facts
}

func (s *sketch) queue(path string) *cluster.Queue {
	if s.queues[path] == nil {
		s.queues[path] = &cluster.Queue{Path: path, Leaf: true, Totals: cluster.Totals{Submitted: cluster.Some[int64](1)}}
		s.Root.Children = append(s.Root.Children, s.queues[path])
	}
	return s.queues[path]
}

func (s *sketch) partition(name string) *cluster.Partition {
	if s.Partition(name) == nil {
		s.Partitions = append(s.Partitions, cluster.Partition{Name: name})
	}
	return s.Partition(name)
}

func (s *sketch) placed(queue *cluster.Queue, partition string) *cluster.QueuePartition {
	if s.partition(partition); queue.Partition(partition) == nil {
		queue.Partitions = append(queue.Partitions, cluster.QueuePartition{Usage: cluster.Usage{Partition: partition}})
	}
	return queue.Partition(partition)
}

func (s *sketch) wait(queue, partition string) *wait.Wait {
	key := [2]string{queue, partition}
	if s.partition(partition); s.waits[key] == nil {
		s.waits[key] = &wait.Wait{Queue: queue, Partition: partition, Reason: wait.ReasonUnknown}
	}
	return s.waits[key]
}

// set leaves the vector's other amounts unknown.
func (s *sketch) set(amounts *resource.Vector, sample harness.Sample) {
	if *amounts == nil {
		*amounts = slices.Repeat(resource.Vector{resource.Unknown}, len(s.Types))
	}
	position, _ := s.Types.Index(sample.Labels["resource"])
	unit, _ := s.Types[position].Unit.Base(1)
	(*amounts)[position] = int64(sample.Value / unit)
}

func (s *sketch) readCluster(sample harness.Sample) {
	switch sample.Name {
	case "yarn_partition_capacity_resources":
		s.set(&s.partition(sample.Labels["partition"]).Capacity, sample)
	case "yarn_partition_info":
		s.partition(sample.Labels["partition"]).Exclusive = cluster.Some(sample.Labels["exclusive"] == "true")
	case "yarn_scheduler_info":
		s.Scheduler = cluster.Scheduler(sample.Labels["scheduler"])
	case "yarn_resourcemanager_start_time_seconds":
		s.ResourceManagers[0].Started = cluster.Some(time.Unix(int64(sample.Value), 0))
	case "yarn_oldest_new_saving_application_age_seconds":
		s.Saving = []cluster.Application{{Age: cluster.Some(time.Duration(sample.Value) * time.Second)}}
	case "yarn_scrape_nonfinite_values":
		source := map[string]cluster.SourceSet{"apps": cluster.SourceApps}[sample.Labels["source"]]
		s.Sources = append(s.Sources, cluster.SourceStatus{Source: source, NonFinite: map[string]int{sample.Labels["field"]: int(sample.Value)}})
	}
}

func (s *sketch) readQueue(name string, queue *cluster.Queue, sample harness.Sample) {
	count, labels := cluster.Some(int64(sample.Value)), sample.Labels
	part := func() *cluster.QueuePartition { return s.placed(queue, labels["partition"]) }
	switch name {
	case "allocated_resources":
		s.set(&part().Allocated, sample)
	case "reserved_resources":
		s.set(&part().Reserved, sample)
	case "pending_resources":
		s.set(&part().Pending, sample)
	case "guaranteed_resources":
		s.set(&part().Guaranteed, sample)
	case "max_resources":
		s.set(&part().Max, sample)
	case "booked_resources":
		books := cmp.Or(part().Booked, &cluster.Books{})
		s.set(map[string]*resource.Vector{"used": &books.Used, "reserved": &books.Reserved, "pending": &books.Pending}[labels["figure"]], sample)
		part().Booked = books
	case "info":
		queue.State = labels["state"]
	case "applications":
		*map[string]*cluster.Optional[int64]{"active": &queue.ActiveApplications, "pending": &queue.PendingApplications}[labels["state"]] = count
	case "applications_submitted_total":
		queue.Totals.Submitted = count
	case "max_applications":
		queue.MaxApplications = count
	case "pending_containers":
		queue.Containers.Pending = count
	case "application_failures_total":
		if labels["cause"] == "queue_stopped" {
			s.Refusals[queue.Path] = count.Value
		}
	case "longest_wait_seconds":
		s.LongestWaits[queue.Path] = time.Duration(count.Value) * time.Second
	case "oldest_waiting_application_age_seconds":
		s.oldest[queue.Path] = time.Duration(count.Value) * time.Second
	case "live_applications":
		if labels["state"] == cluster.ApplicationAccepted {
			s.accepted[queue.Path] += int(count.Value)
		}
	case "nonfinite_usage_applications":
		s.addApplications(int(count.Value), cluster.Application{Queue: queue.Path, NonFiniteUsage: true})
	case "wait_reason_info":
		w := s.wait(queue.Path, labels["partition"])
		w.Reason, w.LimitingResource = wait.Reason(labels["reason"]), labels["limiting_resource"]
	case "unsatisfiable_demand_info":
		w := s.wait(queue.Path, labels["partition"])
		w.Unsatisfiable = append(w.Unsatisfiable,
			wait.Unsatisfiable{Reason: wait.Reason(labels["reason"]), LimitingResource: labels["limiting_resource"], Cause: wait.Cause(labels["cause"])})
	}
}

func (s *sketch) addApplications(count int, application cluster.Application) {
	if application.Queue != "root" {
		s.Applications.Value = append(s.Applications.Value, slices.Repeat([]cluster.Application{application}, count)...)
	}
}

// addNodes puts all that a partition has free on its first running node.
func (s *sketch) addNodes(scraped harness.Series) {
	free := map[string]resource.Vector{}
	for _, sample := range scraped.Select("yarn_partition_free_resources") {
		amounts := free[sample.Labels["partition"]]
		s.set(&amounts, sample)
		free[sample.Labels["partition"]] = amounts
	}
	counts := scraped.Select("yarn_nodes")
	for partition := range free {
		if len(counts.Select("* state=running partition="+partition)) == 0 {
			counts = append(counts, harness.Sample{Labels: labels{"partition": partition, "state": "running"}, Value: 1})
		}
	}
	for _, sample := range counts {
		partition, state := s.partition(sample.Labels["partition"]).Name, sample.Labels["state"]
		for i := range int(sample.Value) {
			node := cluster.Node{ID: fmt.Sprint(partition, state, i), Partition: partition, State: cluster.NodeState(state), Free: free[partition]}
			if i > 0 && node.Free != nil {
				node.Free = resource.Zero()
			}
			s.Nodes.Value = append(s.Nodes.Value, node)
		}
		s.Nodes.Known = true
	}
}

// finish gives a leaf its applications, and a wait wherever it has demand.
func (s *sketch) finish(queue *cluster.Queue) {
	if !queue.Leaf {
		return
	}
	age, waits := s.oldest[queue.Path]
	if waits {
		s.addApplications(cmp.Or(s.accepted[queue.Path], max(2, int(queue.PendingApplications.Value))),
			cluster.Application{Queue: queue.Path, State: cluster.ApplicationAccepted, Waiting: true, Age: cluster.Some(age)})
	}
	s.addApplications(int(queue.ActiveApplications.Value), cluster.Application{Queue: queue.Path, State: cluster.ApplicationRunning})
	for i := range queue.Partitions {
		part := &queue.Partitions[i]
		if part.Pending.Any(func(amount int64) bool { return amount > 0 }) {
			s.wait(queue.Path, part.Partition)
		}
		part.Reserved = part.Reserved.Or(resource.Zero())
	}
	before := len(s.Waits)
	for _, partition := range s.Partitions {
		if w := s.waits[[2]string{queue.Path, partition.Name}]; w != nil {
			s.Waits = append(s.Waits, *w)
		}
	}
	if waits && len(s.Waits) == before {
		s.Waits = append(s.Waits, *s.wait(queue.Path, cluster.DefaultPartition))
	}
}
