package condition

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// roomyShare is the free memory beside which a working scheduler would start something.
const roomyShare = 0.2

// judgeStall takes two queues or two ApplicationMasters for a sign, since one application's request may be at fault.
func (j *judge) judgeStall() {
	if j.Root == nil {
		return
	}
	var pending int64
	for i := range j.Root.Partitions {
		pending += amount(j.Root.Partitions[i].Pending, resource.Memory)
	}
	if pending > 0 {
		j.add(WorkWaits, Owner{}, "", j.base(resource.Memory, pending))
	}
	unexplained, twoMasters, roomUnused := map[string]bool{}, false, false
	for _, w := range j.waiting {
		if j.freeShare(w.partition(), resource.Memory).Value <= roomyShare {
			continue
		}
		// A stalled scheduler leaves every queue behind the first, so their order explains nothing.
		unknown := w.Reason == wait.ReasonUnknown || w.Reason.Is(wait.ClassOrder)
		roomUnused = roomUnused || unknown || w.Reason.Is(wait.ClassAdmission|wait.ClassUser)
		if amount(w.Pending, resource.Memory) <= 0 {
			continue
		}
		masters := j.waitingMasters(w.leaf)
		// Free memory says nothing of a wait for GPUs.
		if unknown && (masters > 0 || !j.asksForCustom(w.Pending)) {
			unexplained[w.Queue] = true
		}
		// The Capacity Scheduler always lets an empty queue's first ApplicationMaster start.
		firstIsHeld := w.Reason == wait.ReasonAMLimit && none(w.Allocated, resource.Memory) && j.Scheduler != cluster.Fair
		twoMasters = twoMasters || (unknown || firstIsHeld) && masters > 1
	}
	if len(unexplained) > 1 || twoMasters {
		j.add(Unexplained, Owner{}, "", 1)
	}
	if roomUnused {
		j.add(RoomUnused, Owner{}, "", 1)
	}
}

// judgeSaving allows a minute for what takes a working state store milliseconds.
func (j *judge) judgeSaving() {
	if cluster.OldestAge(j.Saving).Value > time.Minute {
		j.add(NotSaved, Owner{}, "", float64(len(j.Saving)))
	}
}

func (j *judge) waitingMasters(l *leaf) (masters int) {
	if !j.oldestMaster(l).Known {
		return 0
	}
	summary, _ := j.summaries.Of(l.Queue)
	for kind, count := range summary.ByKind {
		if kind.State == cluster.ApplicationAccepted {
			masters += count
		}
	}
	return masters
}

func (j *judge) asksForCustom(pending resource.Vector) bool {
	for position := resource.FirstCustom; position < len(j.Types); position++ {
		if amount(pending, position) > 0 {
			return true
		}
	}
	return false
}
