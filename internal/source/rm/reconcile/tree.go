package reconcile

import (
	"math"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const rootPath = "root"

// tree builds the queues, and holds what every scheduler's queues have in common.
type tree struct {
	*reconciler
	mbeans    *mbeanIndex
	translate translation
	paths     map[string]bool
	// listed is what the reply says of each queue.
	listed map[*cluster.Queue]*reply.Queue

	// accounts and onNodes are what the applications and the nodes say of the same containers.
	// They are empty unless those were read together with the queues.
	accounts accounts
	onNodes  map[string]resource.Vector
	// opportunistic is true unless the nodes show that there is no opportunistic container.
	opportunistic bool
	// listComplete is true once the leaves have their amounts from a list of all applications.
	listComplete bool
	// pendingFromList is true once every leaf has its applications' pending amounts, whose sums are sound.
	pendingFromList bool
	// torn has the parents of the Fair Scheduler whose children do not add up to them.
	torn []*cluster.Queue
	// misplaced marks the partitions on which REST has left a reservation on the wrong queue.
	misplaced map[string]bool
	// drifted has what was subtracted from the books.
	drifted map[queuePartition]cluster.Usage
}

func (r *reconciler) buildTree(mbeans *mbeanIndex) *cluster.Queue {
	scheduler := r.replies.Scheduler
	t := &tree{
		reconciler: r,
		mbeans:     mbeans,
		translate:  translateREST(scheduler.Types, r.snapshot.Types),
		paths:      map[string]bool{},
		listed:     map[*cluster.Queue]*reply.Queue{},
		misplaced:  map[string]bool{},
		drifted:    map[queuePartition]cluster.Usage{},
	}
	switch scheduler.Kind {
	case cluster.FIFO:
		return t.fifoQueue(scheduler.Root)
	case cluster.Fair:
		root := t.fairQueue(scheduler.Root, rootPath, true)
		t.readOtherAccounts(root)
		t.dropPhantoms(root)
		t.settleFair(root)
		if r.replies.Requests != nil && r.inStep(cluster.SourceRequests) {
			applyRequested(root, t.requestedByLeaf(r.replies.Requests, r.replies.Finishing, root))
		}
		return root
	default:
		root := t.capacityQueue(scheduler.Root, rootPath)
		for _, partition := range r.snapshot.Partitions {
			alignLimits(root, partition)
		}
		t.readOtherAccounts(root)
		t.settleCapacity(root)
		return root
	}
}

func (t *tree) readOtherAccounts(root *cluster.Queue) {
	if t.inStep(cluster.SourceApps) {
		t.accounts = readAccounts(t.replies.Applications, &t.memory.drift, t.snapshot, root)
	}
	if t.inStep(cluster.SourceNodes) {
		t.onNodes = allocatedOnNodes(t.snapshot.Nodes.Value)
	}
	t.opportunistic = !t.snapshot.Nodes.Known || slices.ContainsFunc(t.snapshot.Nodes.Value, func(node cluster.Node) bool {
		return node.Opportunistic.Running.Value > 0 || node.Opportunistic.Queued.Value > 0
	})
}

func (t *tree) newQueue(listed *reply.Queue, path string) *cluster.Queue {
	queue := &cluster.Queue{
		Path:                   path,
		Leaf:                   listed.Leaf,
		AutoCreated:            listed.AutoCreated,
		State:                  listed.State,
		Preemptable:            listed.Preemptable,
		ActiveApplications:     listed.ActiveApplications,
		PendingApplications:    listed.PendingApplications,
		MaxApplications:        limit(listed.MaxApplications),
		MaxApplicationsPerUser: limit(listed.MaxApplicationsPerUser),
	}
	t.listed[queue] = listed
	return queue
}

// eachChild calls visit with each child and its path. A queue that is listed twice counts once.
func (t *tree) eachChild(parent *reply.Queue, parentPath string, visit func(child *reply.Queue, path string)) {
	for _, child := range parent.Children {
		path := parentPath + "." + strings.TrimPrefix(child.Name, parentPath+".")
		if !t.paths[path] {
			t.paths[path] = true
			visit(child, path)
		}
	}
}

// limit drops the largest int, which is Hadoop's way to say that there is no limit,
// and -1, which it has for a limit that a refresh has yet to work out.
func limit(count cluster.Optional[int64]) cluster.Optional[int64] {
	if count.Value == math.MaxInt32 {
		return cluster.Optional[int64]{}
	}
	return notNegative(count)
}

// limitAmounts is limit for each amount of a vector.
func limitAmounts(amounts resource.Vector) resource.Vector {
	unlimited := func(amount int64) bool { return amount < 0 || amount == math.MaxInt32 || amount == math.MaxInt64 }
	if !amounts.Any(unlimited) {
		return amounts
	}
	return amounts.Map(func(_ int, amount int64) int64 {
		if unlimited(amount) {
			return resource.Unknown
		}
		return amount
	})
}
