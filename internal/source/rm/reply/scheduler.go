package reply

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const bytesPerResource = 48

// leafMarker ends the type of a leaf, which is its first member: capacitySchedulerLeafQueueInfo or fairSchedulerLeafQueueInfo.
const leafMarker = `QueueInfo"`

// Scheduler is the reply to /ws/v1/cluster/scheduler.
type Scheduler struct {
	Header
	Kind cluster.Scheduler
	Root *Queue
}

// DecodeScheduler reads the reply to /ws/v1/cluster/scheduler, from any of Hadoop's schedulers.
func (m *Memo) DecodeScheduler(body io.Reader) (*Scheduler, error) {
	var top *Queue
	d := newDecoder(body)
	d.leaves = m.leaves.Entries(d.Reader, leafMarker)
	defer d.leaves.Remember()
	header, err := d.decodeMember("scheduler", func(d *decoder) {
		d.at("schedulerInfo", func() { top = d.queue() })
		if top != nil {
			d.chargeDerived(top, "")
		}
	})
	if err != nil {
		return nil, err
	}
	if top == nil {
		return nil, fmt.Errorf(`%w: it has no "schedulerInfo"`, ErrUnexpected)
	}
	scheduler := &Scheduler{Header: header, Root: top}
	switch kind := strings.ToLower(top.kind); {
	case top.fairRoot && len(top.Children) == 1:
		scheduler.Kind, scheduler.Root = cluster.Fair, top.Children[0]
	case strings.Contains(kind, "fifo"):
		scheduler.Kind = cluster.FIFO
	case strings.Contains(kind, "capacity") && top.Name != "", len(top.Children) > 0:
		scheduler.Kind = cluster.Capacity
	default:
		return nil, fmt.Errorf("%w: it has no queues, and its scheduler is %q", ErrUnexpected, top.kind)
	}
	return scheduler, nil
}

// chargeDerived accounts for what will be made of the queues:
// full paths, which repeat every ancestor's name, and series for each resource.
// A queue whose path is at the limit stands in for those below it.
func (d *decoder) chargeDerived(queue *Queue, prefix string) {
	path := prefix + strings.TrimPrefix(queue.Name, prefix)
	d.ChargeMemory(len(path) + (1+len(queue.Usages)+len(queue.Capacities))*len(d.types)*bytesPerResource)
	if !queue.Leaf && atPathLimit(len(path), strings.Count(path, ".")) {
		queue.Leaf, queue.Children = true, nil
	}
	if path != "" {
		path += "."
	}
	for _, child := range queue.Children {
		d.chargeDerived(child, path)
	}
}

// SizesNeedNodes reports whether the reply lacks the partitions' sizes, which then have to be added up from the nodes.
func (s *Scheduler) SizesNeedNodes() bool {
	hasEffective := func(capacity Capacity) bool { return capacity.Guaranteed != nil }
	return s.Kind != cluster.Fair && !slices.ContainsFunc(s.Root.Capacities, hasEffective)
}

// Usage is a queue's, a user's or an application's entry for one partition.
type Usage struct {
	Partition string
	// Used includes Reserved, on a queue of the Capacity Scheduler.
	Used, Reserved, Pending resource.Vector
	AMUsed, AMLimit         resource.Vector
}

// Capacity is a queue's settings on one partition. Its percentages run to 100.
type Capacity struct {
	Partition                                 string
	Guaranteed, Max                           resource.Vector
	Used, Absolute, AbsoluteUsed, AbsoluteMax cluster.Optional[float64]
	Settings                                  cluster.PartitionSettings
}

func (d *decoder) usage() Usage {
	usage := Usage{Partition: cluster.DefaultPartition}
	d.ChargeMemory(int(unsafe.Sizeof(usage) + unsafe.Sizeof(cluster.QueuePartition{})))
	for key := range d.Object() {
		switch string(key) {
		case "partitionName":
			usage.Partition = d.partition()
		case "used":
			usage.Used = d.vector()
		case "reserved":
			usage.Reserved = d.vector()
		case "pending":
			usage.Pending = d.vector()
		case "amUsed":
			usage.AMUsed = d.vector()
		case "amLimit":
			usage.AMLimit = d.vector()
		}
	}
	return usage
}

func (d *decoder) capacity() Capacity {
	capacity := Capacity{Partition: cluster.DefaultPartition}
	d.ChargeMemory(int(unsafe.Sizeof(capacity)))
	for key := range d.Object() {
		switch string(key) {
		case "partitionName":
			capacity.Partition = d.partition()
		case "effectiveMinResource":
			capacity.Guaranteed = d.vector()
		case "effectiveMaxResource":
			capacity.Max = d.vector()
		default:
			if !d.partitionSettingsField(key, &capacity) {
				d.percentage(key, &capacity)
			}
		}
	}
	return capacity
}

func (d *decoder) percentage(key []byte, capacity *Capacity) {
	switch string(key) {
	case "usedCapacity":
		capacity.Used = d.number()
	case "absoluteCapacity":
		capacity.Absolute = d.number()
	case "absoluteUsedCapacity":
		capacity.AbsoluteUsed = d.number()
	case "absoluteMaxCapacity":
		capacity.AbsoluteMax = d.number()
	case "capacity":
		capacity.Settings.Capacity = d.number()
	case "maxCapacity":
		capacity.Settings.MaxCapacity = d.number()
	}
}
