package reconcile

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func applications(listed *reply.Applications, snapshot *cluster.Snapshot) []cluster.Application {
	translate, leaves := translateREST(listed.Types, snapshot.Types), indexLeaves(snapshot.Root, snapshot.Scheduler)
	result := make([]cluster.Application, 0, len(listed.Applications))
	for entry := range liveEntries(listed) {
		application := reconcileApplication(entry)
		application.Queue = leaves.resolve(entry.Queue)
		if application.HeldByAMLimit {
			application.HeldByAMLimit = !blockedByFullCluster(entry.Diagnostics.AMSize, application.Queue, snapshot)
		}
		application.Usage = applicationUsage(entry, translate, snapshot)
		if len(snapshot.Partitions) == 1 && snapshot.Root != nil {
			application.AMPartition = cluster.DefaultPartition
		}
		result = append(result, application)
	}
	return result
}

// liveEntries yields each accepted or running application once.
func liveEntries(listed *reply.Applications) iter.Seq[*reply.Application] {
	return func(yield func(*reply.Application) bool) {
		seen := make(map[string]bool, len(listed.Applications))
		for i := range listed.Applications {
			entry := &listed.Applications[i]
			if !entry.Live() || seen[entry.ID] {
				continue
			}
			seen[entry.ID] = true
			if !yield(entry) {
				return
			}
		}
	}
}

// reconcileApplication fills in what the entry alone decides.
func reconcileApplication(entry *reply.Application) cluster.Application {
	application := cluster.Application{
		ID: entry.ID, Name: entry.Name, User: entry.User, Type: entry.Type, State: entry.State, Priority: entry.Priority,
		Masked:         hidden(entry),
		AMPartition:    cmp.Or(entry.AMPartition, entry.Diagnostics.AMPartition),
		NonFiniteUsage: entry.NonFiniteQueueUsage,
	}
	// Hadoop gives -1 for an application that the scheduler does not have yet.
	if !hidden(entry) && entry.RunningContainers.Value >= 0 {
		application.Containers = entry.RunningContainers
	}
	// The ResourceManager's own subtraction needs no agreement between its clock and ours.
	if elapsed := entry.ElapsedTime; !hidden(entry) && elapsed.Known && elapsed.Value >= 0 {
		application.Age = cluster.Some(time.Duration(elapsed.Value) * time.Millisecond)
	}
	application.Waiting = application.State == cluster.ApplicationAccepted && application.Containers.Value == 0 &&
		!slices.ContainsFunc(entry.Usages, func(usage reply.Usage) bool { return usage.Used.Any(nonZero) }) && !asksForMoreThanAM(entry)
	application.WaitingAgain = application.Waiting && entry.LaunchTime.Value > 0
	if started := entry.StartedTime.Value; started > 0 {
		application.Submitted = cluster.Some(time.UnixMilli(started))
	}
	// The diagnostics can outlast the wait.
	application.HeldByAMLimit = application.Waiting && entry.Diagnostics.AMLimitExceeded
	application.HeldByUserAppLimit = application.Waiting && entry.Diagnostics.UserAppLimit
	application.HeldByAppLimit = application.HeldByUserAppLimit || application.Waiting && entry.Diagnostics.QueueAppLimit
	return application
}

// asksForMoreThanAM is true for a moment after an attempt has failed, while the entry still has that one's requests.
func asksForMoreThanAM(entry *reply.Application) bool {
	pending, master := resource.Zero(), resource.Zero()
	for _, usage := range entry.Usages {
		pending, master = pending.Add(usage.Pending), master.Add(usage.AMUsed)
	}
	return master.Any(nonZero) && builtIn(pending).Exceeds(builtIn(master))
}

// hidden reports whether the caller may not view the application. AppInfo then leaves its values at 0.
func hidden(entry *reply.Application) bool { return entry.StartedTime == cluster.Some[int64](0) }

func applicationUsage(entry *reply.Application, translate translation, snapshot *cluster.Snapshot) []cluster.Usage {
	if entry.Allocated[resource.Memory] == -1 {
		return []cluster.Usage{}
	}
	// Access control does not cover resourceInfo.
	if entry.Usages != nil {
		return resourceInfo(entry, translate)
	}
	// The top-level values cover all partitions together, so they can only be placed where there is one.
	if hidden(entry) || len(snapshot.Partitions) > 1 || snapshot.Root == nil {
		return nil
	}
	return []cluster.Usage{{
		Partition: cluster.DefaultPartition,
		Allocated: onlyBuiltIn(entry.Allocated, snapshot.Types),
		Reserved:  onlyBuiltIn(entry.Reserved, snapshot.Types),
	}}
}

func resourceInfo(entry *reply.Application, translate translation) []cluster.Usage {
	usages := make([]cluster.Usage, len(entry.Usages))
	for i, usage := range entry.Usages {
		usages[i] = cluster.Usage{
			Partition: usage.Partition,
			// Unlike a queue's, an application's "used" leaves out what is reserved.
			Allocated: translate(usage.Used),
			Reserved:  translate(usage.Reserved),
			Pending:   translate(usage.Pending),
		}
	}
	return usages
}

// leafIndex finds the leaf that an application names, by its path or, as releases before 3.3 do, by its last part.
type leafIndex struct {
	paths map[string]bool
	// short is made on first use. It is empty for a name that several leaves share.
	short func() map[string]string
	fifo  bool
}

func indexLeaves(root *cluster.Queue, scheduler cluster.Scheduler) leafIndex {
	leaves := slices.Collect(root.Leaves())
	index := leafIndex{paths: make(map[string]bool, len(leaves)), fifo: scheduler == cluster.FIFO}
	for _, leaf := range leaves {
		index.paths[leaf.Path] = true
	}
	index.short = sync.OnceValue(func() map[string]string {
		short := make(map[string]string, len(leaves))
		for _, leaf := range leaves {
			name := leaf.Path[strings.LastIndexByte(leaf.Path, '.')+1:]
			if _, taken := short[name]; taken {
				short[name] = ""
			} else {
				short[name] = leaf.Path
			}
		}
		return short
	})
	return index
}

func (x leafIndex) resolve(name string) string {
	switch {
	case x.fifo:
		return rootPath
	case x.paths[name]:
		return name
	case strings.Contains(name, ".") && x.paths[rootPath+"."+name]:
		return rootPath + "." + name
	}
	return x.short()[name]
}
