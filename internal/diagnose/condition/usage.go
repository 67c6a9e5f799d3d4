package condition

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// borrowable is true for a non-exclusive partition, where requests without a label need no guarantee and pass the maximum.
func (j *judge) borrowable(partition string) bool {
	found := j.Partition(partition)
	return found != nil && found.Exclusive == cluster.Some(false)
}

func (j *judge) judgeMaximum(l *leaf) {
	for i := range l.Partitions {
		part := &l.Partitions[i]
		for position := range j.enforced {
			held := amount(part.Allocated, position)
			if limit, known := part.Max.At(position); known && held > limit && l.alerts.AboveMaximum && !j.borrowable(part.Partition) {
				j.addAmount(AboveMaximum, l.owner, part.Partition, position, held)
			}
		}
	}
}

func (j *judge) judgeUsage(l *leaf) {
	unguaranteed := false
	for i := range l.Partitions {
		part := &l.Partitions[i]
		j.judgeBooks(l, part)
		held := amount(part.Allocated, resource.Memory)
		nothing := none(part.Guaranteed, resource.Memory) && !part.Guaranteed.Any(func(amount int64) bool { return amount > 0 })
		if held > 0 && nothing && l.alerts.NoGuarantee && !j.borrowable(part.Partition) {
			j.addAmount(NoGuarantee, l.owner, part.Partition, resource.Memory, held)
			unguaranteed = true
		}
	}
	// A guarantee of 0 is the cause of such a percentage (YARN-7699), and says more.
	if summary, _ := j.summaries.Of(l.Queue); summary.NonFiniteUsage > 0 && l.alerts.NoGuarantee && !unguaranteed {
		j.add(NonFinite, l.owner, "", float64(summary.NonFiniteUsage))
	}
}

// judgeBooks names no team, since only an operator can have the books rebuilt.
func (j *judge) judgeBooks(l *leaf, part *cluster.QueuePartition) {
	abandoned := l.ActiveApplications == cluster.Some[int64](0) && l.PendingApplications.Value == 0
	if part.Booked == nil && (!abandoned || part.Idle()) {
		return
	}
	truth := part.Books()
	books := truth
	if part.Booked != nil {
		books = *part.Booked
	}
	if abandoned {
		truth.Used = resource.Zero()
	}
	for position := range j.Types {
		used := amount(books.Used, position)
		if lowest := min(used, amount(books.Reserved, position), amount(books.Pending, position)); lowest < 0 {
			j.addAmount(Negative, Owner{Queue: l.Path}, part.Partition, position, lowest)
		}
		if held, known := truth.Used.At(position); known && used > held {
			j.addAmount(Leaked, Owner{Queue: l.Path}, part.Partition, position, used-held)
		}
	}
}

// judgeNonFiniteFields counts the values that no queue accounts for.
func (j *judge) judgeNonFiniteFields() {
	inQueues := false
	for _, application := range j.Applications.Value {
		inQueues = inQueues || application.NonFiniteUsage && j.leaves[application.Queue] != nil
	}
	values := 0
	for _, source := range j.Sources {
		if inQueues && source.Source&(cluster.SourceApps|cluster.SourceRequests|cluster.SourceEnded) != 0 {
			continue
		}
		for _, count := range source.NonFinite {
			values += count
		}
	}
	if values > 0 {
		j.add(NonFinite, Owner{}, "", float64(values))
	}
}
