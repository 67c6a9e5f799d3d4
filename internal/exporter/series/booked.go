package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func bookedTable() anyTable {
	return metric.GaugeTable("yarn_queue_booked_resources",
		"The scheduler's own total of used, reserved or pending resources, which it schedules by. Present only where that total is wrong.",
		"`scheduler` used, reserved, pending",
		queueLabels("partition", "resource", "figure"),
		func(s *scrape, emit emitter[value]) {
			for _, queue := range s.queues {
				for i := range queue.Partitions {
					part := &queue.Partitions[i]
					eachMisbooked(s, part, func(figure string, r resourceAt, booked resource.Vector) {
						emit(r.in(booked), labelValues{queue.Path, queue.leaf, part.Partition, r.Name, figure})
					})
				}
			}
		})
}

func eachMisbooked(s *scrape, part *cluster.QueuePartition, visit func(figure string, r resourceAt, booked resource.Vector)) {
	if part.Booked == nil {
		return
	}
	right := part.Books()
	for _, figure := range []struct {
		name          string
		booked, right resource.Vector
	}{
		{"used", part.Booked.Used, right.Used},
		{"reserved", part.Booked.Reserved, right.Reserved},
		{"pending", part.Booked.Pending, right.Pending},
	} {
		for _, r := range s.resources {
			booked, _ := figure.booked.At(r.position)
			if truth, known := figure.right.At(r.position); booked < 0 || known && booked != truth {
				visit(figure.name, r, figure.booked)
			}
		}
	}
}

// isBooked gives a resource that the partition no longer has a series of the truth, to set beside the books.
func isBooked(part *cluster.QueuePartition, position int) bool {
	if part.Booked == nil {
		return false
	}
	used, _ := part.Booked.Used.At(position)
	return used != 0
}

// sumBooked adds up the queues' books on a partition, or returns nil if they are all right.
func sumBooked(queues []*cluster.Queue, partition string) *cluster.Books {
	sum, wrong := cluster.Books{Used: resource.Zero(), Reserved: resource.Zero(), Pending: resource.Zero()}, false
	for _, queue := range queues {
		part := queue.Partition(partition)
		if part == nil {
			continue
		}
		books := part.Books()
		if part.Booked != nil {
			books, wrong = *part.Booked, true
		}
		sum = cluster.Books{Used: sum.Used.Add(books.Used), Reserved: sum.Reserved.Add(books.Reserved), Pending: sum.Pending.Add(books.Pending)}
	}
	if !wrong {
		return nil
	}
	return &sum
}
