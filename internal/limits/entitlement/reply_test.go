package entitlement_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// hadoopQueue is a queue in the reply to /ws/v1/cluster/scheduler, with its numbers as Hadoop keeps them.
type hadoopQueue struct {
	QueuePath, CreationMethod               string
	MaxApplications, MaxApplicationsPerUser int64
	Queues                                  struct{ Queue []hadoopQueue }
	Capacities                              struct{ QueueCapacitiesByPartition []hadoopShare }
}

type hadoopShare struct {
	PartitionName                              string
	AbsoluteCapacity, AbsoluteMaxCapacity      float32
	EffectiveMinResource, EffectiveMaxResource hadoopResource
}

type hadoopResource struct {
	ResourceInformations struct {
		ResourceInformation []struct {
			Name  string
			Value int64
		}
	}
}

func (s hadoopShare) partition() string {
	if s.PartitionName == "" {
		return cluster.DefaultPartition
	}
	return s.PartitionName
}

func (r hadoopResource) vector(types resource.Types) resource.Vector {
	vector := make(resource.Vector, len(types))
	for _, amount := range r.ResourceInformations.ResourceInformation {
		position, _ := types.Index(amount.Name)
		vector[position] = amount.Value
	}
	return vector
}

// decodeQueues returns every queue of a reply, parents first.
func decodeQueues(t *testing.T, reply []byte) []hadoopQueue {
	t.Helper()
	var decoded struct {
		Scheduler struct{ SchedulerInfo hadoopQueue }
	}
	// Hadoop writes a share of an empty partition as a bare NaN.
	reply = bytes.ReplaceAll(reply, []byte(":NaN"), []byte(":0"))
	if err := json.Unmarshal(reply, &decoded); err != nil {
		t.Fatal(err)
	}
	queues := []hadoopQueue{decoded.Scheduler.SchedulerInfo}
	for i := 0; i < len(queues); i++ {
		queues = append(queues, queues[i].Queues.Queue...)
	}
	return queues
}

// compare wants every value to be Hadoop's exactly, and returns how many shares it compared.
func compare(t *testing.T, config *capacityconf.Config, sizes map[string]resource.Vector,
	hadoop []hadoopQueue) (shares int) {
	t.Helper()
	computed := compute(&config.Settings, sizes)
	for _, want := range hadoop {
		got := computed[want.QueuePath]
		if got == nil {
			t.Fatalf("%s is missing", want.QueuePath)
		}
		if got.MaxApplications != want.MaxApplications || got.MaxApplicationsPerUser != want.MaxApplicationsPerUser {
			t.Errorf("%s: got %d applications and %d a user, Hadoop has %d and %d", want.QueuePath,
				got.MaxApplications, got.MaxApplicationsPerUser, want.MaxApplications, want.MaxApplicationsPerUser)
		}
		listed := want.Capacities.QueueCapacitiesByPartition
		for partition, limits := range got.Partitions {
			// Hadoop leaves out a partition on which a queue gets nothing, and one that no key names even for root.
			var wanted hadoopShare
			if at := slices.IndexFunc(listed, func(s hadoopShare) bool { return s.partition() == partition }); at >= 0 {
				wanted = listed[at]
			} else if want.QueuePath == "root" {
				continue
			}
			compareShare(t, want.QueuePath+" on "+partition, config.Types, limits, wanted)
			shares++
		}
	}
	return shares
}

func compareShare(t *testing.T, subject string, types resource.Types, got entitlement.Limits, want hadoopShare) {
	t.Helper()
	guaranteed, maximum := want.EffectiveMinResource.vector(types), want.EffectiveMaxResource.vector(types)
	if !slices.Equal(got.Guaranteed, guaranteed) || !slices.Equal(got.Max, maximum) {
		t.Errorf("%s: got %v up to %v, Hadoop has %v up to %v", subject, got.Guaranteed, got.Max, guaranteed, maximum)
	}
	percent := func(fraction float32) float32 { return min(fraction, 1) * 100 }
	if percent(got.AbsoluteCapacity) != want.AbsoluteCapacity {
		t.Errorf("%s: got an absolute capacity of %v%%, Hadoop has %v%%", subject, percent(got.AbsoluteCapacity),
			want.AbsoluteCapacity)
	}
	// Where the maximum is nothing, Hadoop's percentage is whatever an earlier calculation left.
	if !maximum.IsZero() && percent(got.AbsoluteMaxCapacity) != want.AbsoluteMaxCapacity {
		t.Errorf("%s: got an absolute maximum of %v%%, Hadoop has %v%%", subject, percent(got.AbsoluteMaxCapacity),
			want.AbsoluteMaxCapacity)
	}
}
