package reply

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// MBeans is the reply to /jmx. Its custom Types have no unit: JMX uses the declared one without saying so.
type MBeans struct {
	Header
	Queues []*QueueMBean
	Health cluster.Health
}

// QueueMBean is a QueueMetrics or PartitionQueueMetrics MBean.
type QueueMBean struct {
	MBeanName
	// A vector of an MBean is unknown past its end.
	Allocated, Reserved, Pending resource.Vector
	Containers                   cluster.Containers
	Totals                       cluster.Totals

	RunningApplications, PendingApplications cluster.Optional[int64]
}

// DecodeMBeans reads the reply to /jmx. It leaves out the MBeans of single users unless they are wanted.
func (m *Memo) DecodeMBeans(body io.Reader, users bool) (*MBeans, error) {
	var mbeans MBeans
	d := newDecoder(body)
	d.DependOn(strconv.FormatBool(users))
	entries := m.mbeans.Entries(d.Reader, "Hadoop:")
	defer entries.Remember()
	header, err := d.decodeMember("beans", func(d *decoder) {
		for range d.List() {
			if queue := entries.Read(func() (*QueueMBean, bool) { return d.mbean(&mbeans.Health, users) }); queue != nil {
				mbeans.Queues = append(mbeans.Queues, queue)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if len(mbeans.Queues) == 0 && mbeans.Health == (cluster.Health{}) {
		return nil, fmt.Errorf("%w: it has none of a ResourceManager's MBeans", ErrUnexpected)
	}
	mbeans.Header = header
	return &mbeans, nil
}

// mbean returns a queue's MBean or nil. An MBean that adds to the health instead has to be read in each reply.
func (d *decoder) mbean(total *cluster.Health, users bool) (_ *QueueMBean, reusable bool) {
	var queue QueueMBean
	health, kind := *total, otherMBean
	for key := range d.Object() {
		if string(key) == "name" {
			kind, queue.MBeanName = d.mbeanName()
			if kind == otherMBean || queue.User != "" && !users {
				return nil, true
			}
		} else if !d.queueAttribute(key, &queue) && kind != queueMBean {
			d.healthAttribute(key, &health)
		}
	}
	switch kind {
	case queueMBean:
		d.ChargeMemory(int(unsafe.Sizeof(queue)) + 5*8*len(d.types))
		for _, amounts := range [...]*resource.Vector{&queue.Allocated, &queue.Reserved, &queue.Pending, &queue.Totals.Preempted, &queue.Totals.PreemptedSeconds} {
			*amounts = d.shareZeros(*amounts)
		}
		return new(queue), true
	case healthMBean:
		*total = health
	}
	return nil, false
}

// shareZeros saves the memory of most of the MBeans' vectors.
func (d *decoder) shareZeros(amounts resource.Vector) resource.Vector {
	if !amounts.IsZero() {
		return amounts
	}
	if len(d.zeros) < len(amounts) {
		d.zeros = amounts
	}
	return slices.Clip(d.zeros[:len(amounts)])
}

func (d *decoder) queueAttribute(key []byte, mbean *QueueMBean) bool {
	if count := mbean.count(key); count != nil {
		*count = d.count()
		return true
	}
	amounts, position := mbean.builtIn(key)
	if amounts == nil {
		// The resource's name is all that follows the first dot, further dots included.
		prefix, name, _ := bytes.Cut(key, []byte("."))
		amounts = mbean.custom(prefix)
		if amounts == nil {
			return false
		}
		var ok bool
		position, ok = d.position(resource.Type{Name: d.Intern(name)})
		if !ok {
			return false
		}
	}
	if *amounts == nil {
		*amounts = make(resource.Vector, 0, len(d.types))
	}
	for len(*amounts) <= position {
		*amounts = append(*amounts, resource.Unknown)
	}
	(*amounts)[position] = d.amount()
	return true
}

func (b *QueueMBean) count(attribute []byte) *cluster.Optional[int64] {
	switch string(attribute) {
	case "AllocatedContainers":
		return &b.Containers.Allocated
	case "PendingContainers":
		return &b.Containers.Pending
	case "ReservedContainers":
		return &b.Containers.Reserved
	case "AggregateContainersAllocated":
		return &b.Totals.AllocatedContainers
	case "AggregateContainersReleased":
		return &b.Totals.ReleasedContainers
	case "AggregateContainersPreempted":
		return &b.Totals.PreemptedContainers
	case "AppsSubmitted":
		return &b.Totals.Submitted
	case "AppsCompleted":
		return &b.Totals.Completed
	case "AppsFailed":
		return &b.Totals.Failed
	case "AppsKilled":
		return &b.Totals.Killed
	case "AppsRunning":
		return &b.RunningApplications
	case "AppsPending":
		return &b.PendingApplications
	}
	return nil
}

func (b *QueueMBean) builtIn(attribute []byte) (*resource.Vector, int) {
	switch string(attribute) {
	case "AllocatedMB":
		return &b.Allocated, resource.Memory
	case "AllocatedVCores":
		return &b.Allocated, resource.VCores
	case "PendingMB":
		return &b.Pending, resource.Memory
	case "PendingVCores":
		return &b.Pending, resource.VCores
	case "ReservedMB":
		return &b.Reserved, resource.Memory
	case "ReservedVCores":
		return &b.Reserved, resource.VCores
	case "AggregateMemoryMBPreempted":
		return &b.Totals.Preempted, resource.Memory
	case "AggregateVcoresPreempted":
		return &b.Totals.Preempted, resource.VCores
	case "AggregateMemoryMBSecondsPreempted":
		return &b.Totals.PreemptedSeconds, resource.Memory
	case "AggregateVcoreSecondsPreempted":
		return &b.Totals.PreemptedSeconds, resource.VCores
	}
	return nil, 0
}

func (b *QueueMBean) custom(prefix []byte) *resource.Vector {
	switch string(prefix) {
	case "AllocatedResource":
		return &b.Allocated
	case "PendingResource":
		return &b.Pending
	case "ReservedResource":
		return &b.Reserved
	case "AggregatePreemptedSeconds":
		return &b.Totals.PreemptedSeconds
	}
	return nil
}

func (d *decoder) healthAttribute(key []byte, health *cluster.Health) {
	switch string(key) {
	case "RmDispatcherEventQueueSize":
		health.ResourceManagerEvents = d.count()
	case "SchedulerDispatcherEventQueueSize":
		health.SchedulerEvents = d.count()
	case "AllocateNumOps":
		health.Allocations = d.count()
	case "CommitSuccessNumOps":
		health.Commits = d.count()
	case "CommitFailureNumOps":
		health.FailedCommits = d.count()
	case "NodeUpdateNumOps":
		health.NodeUpdates = d.count()
	case "MemHeapUsedM":
		health.HeapUsedBytes = d.mebibytes()
	case "MemHeapMaxM":
		// The JVM gives -1 for a heap with no set maximum.
		if size := d.mebibytes(); size.Value > 0 {
			health.HeapMaxBytes = size
		}
	case "GcCount":
		health.Collections = d.count()
	case "GcTimeMillis":
		health.CollectionSeconds = d.number()
		health.CollectionSeconds.Value /= 1000
	}
}
