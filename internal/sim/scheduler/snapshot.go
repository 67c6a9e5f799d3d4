package scheduler

import (
	"context"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// address stands where a ResourceManager has its address and its version.
const address = "embedded"

// Snapshot returns the cluster as it is at the virtual clock's time.
func (s *Scheduler) Snapshot(_ context.Context, want cluster.Want) *cluster.Snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.entitleAll()
	snapshot := &cluster.Snapshot{
		Time:             s.options.Start.Add(s.now),
		ResourceManagers: resourceManagers(s.options.Start),
		Simulated:        true,
		Scheduler:        cluster.Capacity,
		Calculator:       cluster.DefaultCalculator,
		Types:            s.config.Types,
		Root:             s.exportQueue(s.root),
		Health: cluster.Health{
			ResourceManagerEvents: cluster.Some[int64](0), SchedulerEvents: cluster.Some[int64](0),
			Allocations: cluster.Some(s.allocations),
			Commits:     cluster.Some(s.commits), FailedCommits: cluster.Some(s.failedCommits),
			NodeUpdates: cluster.Some(s.nodeUpdates),
		},
	}
	if s.config.Dominant {
		snapshot.Calculator = cluster.DominantCalculator
	}
	for _, p := range s.partitions {
		snapshot.Partitions = append(snapshot.Partitions,
			cluster.Partition{Name: p.name, Exclusive: cluster.Some(p.exclusive), Capacity: p.size.Export()})
	}
	if want&cluster.SourceNodes != 0 {
		snapshot.Nodes = cluster.Some(s.exportNodes())
	}
	if want.Contains(cluster.SourceNodes | cluster.GPUReadings) {
		snapshot.GPUNodes = cluster.Some(s.exportGPUNodes(snapshot))
	}
	if want&cluster.SourceApps != 0 {
		snapshot.Applications = cluster.Some(s.exportApplications())
	}
	if want&cluster.SourceEnded != 0 {
		snapshot.Accounts = cluster.Some(s.exportAccounts())
	}
	return snapshot
}

func (a *usage) Export(p *partition) cluster.Usage {
	return cluster.Usage{Partition: p.name, Allocated: a.amounts[allocated].Export(),
		Reserved: a.amounts[reserved].Export(), Pending: a.amounts[pending].Export()}
}

func (s *Scheduler) exportQueue(q *queue) *cluster.Queue {
	settings := q.settings
	out := &cluster.Queue{
		Path: settings.Path, Leaf: settings.Leaf, AutoCreated: settings.AutoCreated, State: "running",
		ActiveApplications:  cluster.Some(int64(len(q.active))),
		PendingApplications: cluster.Some(q.applications - int64(len(q.active))),
	}
	if settings.Stopped {
		out.State = "stopped"
	}
	out.Containers, out.Totals = q.exportCounts()
	for _, p := range s.partitions {
		if q.isListedOn(p) {
			out.Partitions = append(out.Partitions, s.exportShare(q, p))
		}
	}
	if q.maxParallel != noParallelLimit {
		out.Settings.MaxRunningApplications = cluster.Some(q.maxParallel)
	}
	if settings.Leaf {
		out.NonRunnableApplications = cluster.Some(q.applications - q.runnable)
		out.Preemptable = cluster.Some(settings.Preemptable)
		out.MaxApplications, out.MaxApplicationsPerUser = cluster.Some(q.maxApplications),
			cluster.Some(q.maxApplicationsPerUser)
	}
	q.exportSettings(out)
	for _, u := range q.users {
		out.Users = append(out.Users, s.exportUser(q, u))
	}
	for _, child := range q.children {
		exported := s.exportQueue(child)
		out.Children = append(out.Children, exported)
		out.ActiveApplications.Value += exported.ActiveApplications.Value
		out.PendingApplications.Value += exported.PendingApplications.Value
	}
	return out
}

// isListedOn reports whether the queue's settings name a partition, or it has asked for it or used it. Root is on all.
func (q *queue) isListedOn(p *partition) bool {
	own := q.states[p.index]
	named := q.settings.Capacities[p.name] != nil || slices.Contains(q.settings.Labels, p.name)
	return q.parent == nil || named || own.asked > 0 || !own.isEmpty() || !own.peak.IsZero()
}

func (q *queue) exportCounts() (cluster.Containers, cluster.Totals) {
	var containers [usageKinds]int64
	totals := cluster.Totals{
		AllocatedContainers: cluster.Some(q.totals.allocated), ReleasedContainers: cluster.Some(q.totals.released),
		PreemptedContainers: cluster.Some[int64](0), Preempted: resource.Zero(), PreemptedSeconds: resource.Zero(),
		Submitted: cluster.Some(q.totals.submitted), Completed: cluster.Some(q.totals.ended[completed]),
		Killed: cluster.Some(q.totals.ended[killed]), Failed: cluster.Some[int64](0),
	}
	for _, own := range q.states {
		for kind, count := range own.containers {
			containers[kind] += count
		}
		totals.PreemptedContainers.Value += own.preemptedContainers
		totals.Preempted, totals.PreemptedSeconds = totals.Preempted.Add(own.preempted),
			totals.PreemptedSeconds.Add(own.preemptedSeconds)
	}
	return cluster.Containers{Allocated: cluster.Some(containers[allocated]),
		Pending: cluster.Some(containers[pending]), Reserved: cluster.Some(containers[reserved])}, totals
}

func (s *Scheduler) exportShare(q *queue, p *partition) cluster.QueuePartition {
	own := q.states[p.index]
	out := cluster.QueuePartition{
		Usage: own.Export(p), Guaranteed: own.guaranteed.Export(), Max: own.max.Export(),
		PendingContainers: cluster.Some(own.containers[pending]),
		UsedRatio:         cluster.Some(float64(own.usedRatio)),
		AbsoluteUsedRatio: cluster.Some(s.calc.DominantShare(p.size, own.used)),
		AbsoluteRatio:     cluster.Some(float64(own.capacity)),
		AbsoluteMaxRatio:  cluster.Some(float64(own.maxCapacity)),
	}
	if q.settings.Leaf {
		out.AMUsed, out.AMLimit = own.amUsed.Export(), own.amLimit.Export()
		if q.admitted != q.entitled {
			out.AMLimit = s.amLimit(q, p, s.limitWithin(q, s.reachable(q))).Export()
		}
	}
	return out
}

// exportUser gives the limit on a partition where the user waits, which is the one that Hadoop would have worked out
// last.
func (s *Scheduler) exportUser(leaf *queue, u *user) cluster.User {
	out, limited := cluster.User{Name: u.name, Asking: cluster.Some(u.competing > 0),
		Used: map[string]resource.Vector{}, AMUsed: map[string]resource.Vector{}}, s.defaultPartition()
	for _, p := range s.partitions {
		own := u.usages.on(p)
		if !own.isEmpty() {
			out.Used[p.name] = own.used.Export()
		}
		out.AMUsed[p.name] = u.amUsed.on(p).used.Export()
		if own.containers[pending] > 0 {
			limited = p
		}
	}
	out.RunnableApplications, out.ActiveApplications = cluster.Some(u.runnable), cluster.Some(u.active)
	out.Limit = s.userLimit(leaf, limited, false).Export()
	return out
}

func (s *Scheduler) exportNodes() []cluster.Node {
	nodes := make([]cluster.Node, len(s.nodes))
	for i, n := range s.nodes {
		nodes[i] = cluster.Node{
			ID: n.name, Rack: "/default-rack", Partition: n.partition.name, State: cluster.NodeState(n.state),
			Containers: cluster.Some(int64(len(n.containers))),
			Capacity:   n.size.Export(), Allocated: s.calc.Sub(n.size, n.free).Export(), Free: n.free.Export(),
			ContainerUse: n.containerUse(),
			// The embedded scheduler has no opportunistic containers.
			Opportunistic: cluster.Opportunistic{Running: cluster.Some[int64](0), Queued: cluster.Some[int64](0), Held: resource.Zero()},
		}
	}
	return nodes
}

func (app *application) id() string { return cluster.ApplicationID{app.epoch, app.number}.String() }

// epoch is the first number in an application's id.
func (s *Scheduler) epoch() int64 {
	if s.options.Dated {
		return s.options.Start.UnixMilli()
	}
	return 0
}

func (s *Scheduler) exportApplications() []cluster.Application {
	applications := make([]cluster.Application, 0, len(s.applications))
	for _, app := range slices.SortedFunc(maps.Values(s.applications), bySubmission) {
		out := cluster.Application{
			ID: app.id(), Name: app.name, User: app.user.name, Type: app.kind,
			Queue: app.leaf.settings.Path, State: cluster.ApplicationAccepted, Age: cluster.Some(s.now - app.submitted),
			Waiting: !app.hasAM, AMPartition: app.amPartition.name,
			HeldByAMLimit: app.runnable && !app.active && !s.size.IsZero(),
			Containers:    cluster.Some[int64](0), Usage: []cluster.Usage{}, Requests: app.exportRequests(),
		}
		if app.registered {
			out.State = cluster.ApplicationRunning
		}
		for _, own := range app.usages {
			if !own.isEmpty() {
				out.Containers.Value += own.containers[allocated]
				out.Usage = append(out.Usage, own.Export(own.partition))
			}
		}
		applications = append(applications, out)
	}
	return applications
}
