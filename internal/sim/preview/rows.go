package preview

import (
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/sim/summary"
)

const none = "-"

type queuePartition struct{ queue, partition string }

// difference is what the refresh does to one queue on one partition.
type difference struct {
	queuePartition
	leaf bool
	// before and after are nil where the queue does not exist.
	before, after *cluster.QueuePartition
	started, lost scheduler.Tally
	// wait is the zero value if nothing waits.
	wait wait.Wait
}

// differences lists every queue on every partition, in the order of the new tree, and then the queues that go.
func (o *Outcome) differences() []*difference {
	var all []*difference
	index := map[queuePartition]*difference{}
	at := func(queue, partition string) *difference {
		key := queuePartition{queue, partition}
		if index[key] == nil {
			index[key] = &difference{queuePartition: key}
			all = append(all, index[key])
		}
		return index[key]
	}
	for q := range o.After.Root.All() {
		for i := range q.Partitions {
			d := at(q.Path, q.Partitions[i].Partition)
			d.leaf, d.after = q.Leaf, &q.Partitions[i]
		}
	}
	if o.Before != nil {
		for q := range o.Before.Root.All() {
			for i := range q.Partitions {
				at(q.Path, q.Partitions[i].Partition).before = &q.Partitions[i]
			}
		}
	}
	for _, change := range o.Changes {
		d := at(change.Queue, change.Partition)
		d.started, d.lost = d.started.Add(change.Started), d.lost.Add(change.Lost)
	}
	for _, w := range o.Waits {
		at(w.Queue, w.Partition).wait = w
	}
	return all
}

// standing is a queue's amounts of one resource.
type standing struct{ guaranteed, max, allocated, pending int64 }

// standingOf takes the snapshot whose types the share is in. What it does not know is resource.Unknown.
func standingOf(share *cluster.QueuePartition, snapshot *cluster.Snapshot, kind resource.Type) standing {
	if share == nil {
		return standing{}
	}
	position, declared := snapshot.Types.Index(kind.Name)
	if !declared {
		return standing{}
	}
	in := func(v resource.Vector) int64 {
		if amount, known := v.At(position); known {
			return resource.Express(amount, snapshot.Types[position].Unit, kind.Unit)
		}
		return resource.Unknown
	}
	return standing{in(share.Guaranteed), in(share.Max), in(share.Allocated), in(share.Pending)}
}

// rows has one for the containers, if any start, go or wait, and one for each resource in which something does.
func (o *Outcome) rows(d *difference) (rows [][]string) {
	var waiting int64
	if d.leaf {
		waiting = d.after.PendingContainers.Value
	}
	if d.started.Containers+d.lost.Containers+waiting > 0 || d.wait.Reason != "" {
		count := func(n int64) string { return orNone(n, strconv.FormatInt(n, 10)) }
		rows = append(rows, []string{"containers", none, none, none,
			count(d.started.Containers), count(d.lost.Containers), count(waiting), why(d.wait)})
	}
	for position, kind := range o.After.Types {
		started, _ := d.started.Amounts.At(position)
		lost, _ := d.lost.Amounts.At(position)
		after := standingOf(d.after, o.After, kind)
		before := after
		if o.Before != nil {
			before = standingOf(d.before, o.Before, kind)
		}
		if d.leaf {
			// The capture's own amount, which is a moment later than the queue's.
			before.allocated = after.allocated - started + lost
		} else {
			after.pending = 0
		}
		if started+lost+after.pending == 0 && !differs(before.guaranteed, after.guaranteed) &&
			!differs(before.max, after.max) {
			continue
		}
		amount := func(n int64) string { return orNone(n, summary.Amount(n, kind.Unit)) }
		rows = append(rows, []string{
			kind.Name, fromTo(before.guaranteed, after.guaranteed, kind.Unit), fromTo(before.max, after.max, kind.Unit),
			fromTo(before.allocated, after.allocated, kind.Unit), amount(started), amount(lost), amount(after.pending), "",
		})
	}
	return rows
}

func differs(before, after int64) bool { return before != resource.Unknown && before != after }

func fromTo(before, after int64, unit resource.Unit) string {
	if !differs(before, after) {
		return summary.Amount(after, unit)
	}
	return summary.Amount(before, unit) + " -> " + summary.Amount(after, unit)
}

func orNone(amount int64, text string) string {
	if amount == 0 {
		return none
	}
	return text
}

func why(w wait.Wait) string {
	text := string(w.Reason)
	if w.LimitingResource != "" {
		text += " (" + w.LimitingResource + ")"
	}
	return text
}
