package condition

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// waiting is a leaf that waits on one partition.
type waiting struct {
	leaf *leaf
	wait.Wait
	cluster.Usage
	guaranteed resource.Vector
}

func (w *waiting) partition() string { return w.Wait.Partition }

func (j *judge) judgeWaits() {
	for _, found := range j.Waits {
		w := waiting{leaf: j.leaves[found.Queue], Wait: found}
		if part := w.leaf.Partition(found.Partition); part != nil {
			w.Usage, w.guaranteed = part.Usage, part.Guaranteed
		}
		w.Unsatisfiable = unsatisfiable(&w)
		if w.leaf.owner.Class != policy.BestEffort {
			j.waiting = append(j.waiting, w)
		}
		if w.leaf.alerts.NeverStarts {
			j.judgeUnsatisfiable(&w)
		}
		if w.leaf.alerts.Starved {
			j.judgeStarved(&w)
		}
		if w.leaf.alerts.NoProgress {
			j.judgeBacklog(&w)
			j.judgeStart(&w)
		}
		if w.leaf.alerts.FreeGPUs {
			j.judgeFreeGPUs(&w)
		}
	}
}

// unsatisfiable adds what the reason alone shows, where the requests could not be read.
func unsatisfiable(w *waiting) []wait.Unsatisfiable {
	holdsNothing := none(w.Allocated, resource.Memory) && amount(w.Reserved, resource.Memory) == 0
	switch {
	case len(w.Unsatisfiable) > 0:
		return w.Unsatisfiable
	case w.Reason == wait.ReasonZeroMax:
		return []wait.Unsatisfiable{{Reason: w.Reason, LimitingResource: w.LimitingResource, Cause: wait.CauseConfiguration}}
	case w.Reason.Is(wait.ClassNodes), w.Reason == wait.ReasonQueueMax && holdsNothing:
		return []wait.Unsatisfiable{{Reason: w.Reason, LimitingResource: w.LimitingResource, Cause: wait.CauseRequest}}
	}
	return nil
}

func (j *judge) judgeUnsatisfiable(w *waiting) {
	for _, never := range w.Unsatisfiable {
		name := NeverStarts
		switch {
		case never.Cause == wait.CauseConfiguration:
			name = ZeroLimit
		case never.Cause == wait.CauseNodes || none(j.size(w.partition()), resource.Memory):
			name = NoNodes
		}
		j.Conditions = append(j.Conditions, Condition{name, w.leaf.owner, w.partition(), never.LimitingResource, 1})
	}
}

// judgeStarved does not take an ancestor's maximum for the queue's own limit: a sibling has borrowed what it is owed.
func (j *judge) judgeStarved(w *waiting) {
	ownLimit := w.Reason.Is(wait.ClassNodes|wait.ClassLimit) && w.Reason != wait.ReasonAncestorMax
	if ownLimit || w.Reason == wait.ReasonLocality {
		return
	}
	var highest cluster.Optional[float64]
	for position, kind := range j.Types {
		// Vcores count only where they are what is short, since the default calculator ignores them.
		if amount(w.Pending, position) <= 0 || position == resource.VCores && kind.Name != w.LimitingResource {
			continue
		}
		if none(w.guaranteed, position) {
			return
		}
		held, known := w.Allocated.At(position)
		if guaranteed := amount(w.guaranteed, position); known && guaranteed > 0 {
			highest = cluster.Some(max(highest.Value, float64(held)/float64(guaranteed)))
		}
	}
	if highest.Known && highest.Value < w.leaf.alerts.StarvedBelow {
		j.add(Starved, w.leaf.owner, w.partition(), highest.Value)
	}
}

func (j *judge) judgeBacklog(w *waiting) {
	// Under these two, the containers that the queue is given are not those that wait.
	passedOver := w.Reason == wait.ReasonFragmented || w.Reason == wait.ReasonLocality
	for position := range j.enforced {
		pending := amount(w.Pending, position)
		if pending <= 0 {
			continue
		}
		j.addAmount(Backlog, w.leaf.owner, w.partition(), position, pending)
		if amount(w.Allocated, position) > 0 && !passedOver {
			containers := float64(w.leaf.Containers.Pending.Value)
			j.Conditions = append(j.Conditions, Condition{Served, w.leaf.owner, w.partition(), j.Types[position].Name, containers})
		}
	}
}

func (j *judge) judgeStart(w *waiting) {
	if queued := w.leaf.PendingApplications.Value; queued > 0 {
		j.add(Queued, w.leaf.owner, w.partition(), float64(queued))
	}
	name, patience := NotStarted, w.leaf.alerts.StartWait
	switch w.Reason {
	case wait.ReasonAMLimit:
		name, patience = MasterLimit, w.leaf.alerts.LimitWait
	case wait.ReasonAppLimit:
		name, patience = ApplicationLimit, w.leaf.alerts.LimitWait
	case wait.ReasonUserLimit:
		name = UserLimit
	}
	zeroLimit := slices.ContainsFunc(w.Unsatisfiable, func(never wait.Unsatisfiable) bool { return never.Cause == wait.CauseConfiguration })
	if waited := j.oldestMaster(w.leaf); waited.Known && waited.Value > patience.Seconds() && !zeroLimit {
		j.add(name, w.leaf.owner, w.partition(), waited.Value)
	}
}

// oldestMaster is the longest present wait for an ApplicationMaster, in seconds.
func (j *judge) oldestMaster(l *leaf) cluster.Optional[float64] {
	summary, credible := j.summaries.Of(l.Queue)
	oldest := summary.OldestWaiting()
	return cluster.Optional[float64]{Value: oldest.Value.Seconds(), Known: credible && oldest.Known}
}

func (j *judge) judgeFreeGPUs(w *waiting) {
	position, declared := j.Types.Index(cluster.GPUResource)
	if !declared || amount(w.Pending, position) <= 0 || len(w.Unsatisfiable) > 0 {
		return
	}
	if share := j.freeShare(w.partition(), position); share.Known && share.Value >= w.leaf.alerts.FreeGPUShare {
		j.addAmount(FreeGPUs, w.leaf.owner, w.partition(), position, amount(j.free[w.partition()], position))
	}
}

// judgeLateness also goes by the ResourceManager's own times, since an exporter that has just taken over has seen no wait.
func (j *judge) judgeLateness(l *leaf) {
	if l.objective == 0 || !l.alerts.Late {
		return
	}
	waited := j.LongestWaits[l.Path].Seconds()
	if oldest := j.oldestMaster(l); oldest.Known {
		waited = max(waited, oldest.Value)
	}
	if waited > l.objective.Seconds() {
		j.add(Late, l.owner, "", waited)
	}
}

// judgeReservations passes over a full partition, where the reservation is not what is wrong.
// One that has outlived its request (YARN-9432) counts there too.
func (j *judge) judgeReservations(l *leaf) {
	for i := range l.Partitions {
		part := &l.Partitions[i]
		reserved := amount(part.Reserved, resource.Memory)
		if reserved <= 0 || !l.alerts.NoProgress {
			continue
		}
		full := j.nearlyFull(part.Partition, resource.Memory) || slices.ContainsFunc(j.Waits, func(w wait.Wait) bool {
			return w.Reason == wait.ReasonPartitionFull && w.Queue == l.Path && w.Partition == part.Partition
		})
		if !full || none(part.Pending, resource.Memory) {
			j.addAmount(Reservation, l.owner, part.Partition, resource.Memory, reserved)
		}
	}
}
