package reply

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// MBeanName is what a queue MBean's ObjectName says it is about.
type MBeanName struct {
	// Queue is the full path.
	Queue string
	// Partition is empty on the unpartitioned MBean. User is empty except on a user's MBean.
	Partition, User string
}

type mbeanKind int

const (
	otherMBean mbeanKind = iota
	queueMBean
	healthMBean
)

// mbeanName parses an ObjectName, as in
// "Hadoop:service=ResourceManager,name=QueueMetrics,q0=root,q1=etl".
// Looser matching would count a queue once more for each partition and user.
func (d *decoder) mbeanName() (mbeanKind, MBeanName) {
	type level struct{ key, name []byte }
	var name MBeanName
	var service, source []byte
	levels := make([]level, 0, 8)
	_, properties, _ := bytes.Cut(d.Bytes(), []byte(":"))
	for property := range bytes.SplitSeq(properties, []byte(",")) {
		switch key, value, _ := bytes.Cut(property, []byte("=")); {
		case string(key) == "service":
			service = value
		case string(key) == "name":
			source = value
		case string(key) == "partition":
			name.Partition = partitionName(d.Intern(value))
		case string(key) == "user":
			name.User = d.Intern(value)
		case len(key) > 1 && key[0] == 'q' && len(levels) < jsonstream.MaxDepth:
			levels = append(levels, level{key, value})
		default:
			return otherMBean, name
		}
	}
	if string(service) != "ResourceManager" {
		return otherMBean, name
	}
	switch string(source) {
	case "ClusterMetrics", "CapacitySchedulerMetrics", "JvmMetrics":
		return healthMBean, name
	case "QueueMetrics", "PartitionQueueMetrics":
		if len(levels) == 0 {
			return otherMBean, name
		}
	default:
		return otherMBean, name
	}
	// The properties of an ObjectName have no order, and q10 comes after q9.
	slices.SortFunc(levels, func(a, b level) int { return cmp.Or(len(a.key)-len(b.key), bytes.Compare(a.key, b.key)) })
	path := make([]byte, 0, 128)
	for _, level := range levels {
		path = append(append(path, '.'), jsonstream.PathPart(level.name)...)
	}
	name.Queue = d.Keep(path[1:])
	return queueMBean, name
}
