package reconcile

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func decoded[T any](t *testing.T, decode func(io.Reader) (*T, error), text string) *T {
	t.Helper()
	result, err := decode(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// usageOf has containers of 1 GiB and 1 vcore.
func usageOf(partition string, used, pending, master int) string {
	amounts := func(count int) string { return fmt.Sprintf(`{"memory":%d,"vCores":%d}`, 1024*count, count) }
	return fmt.Sprintf(`{"partitionName":%q,"used":%s,"reserved":%s,"pending":%s,"amUsed":%s}`,
		partition, amounts(used), amounts(0), amounts(pending), amounts(master))
}

func leafOf(name string, applications int, usages ...string) string {
	return fmt.Sprintf(`{"queueName":%q,"type":"capacitySchedulerLeafQueueInfo","numActiveApplications":%d,"numPendingApplications":0,
		"resources":{"resourceUsagesByPartition":[%s]}}`, name, applications, strings.Join(usages, ","))
}

func queuesOf(t *testing.T, leaves ...string) *reply.Scheduler {
	return decoded(t, new(reply.Memo).DecodeScheduler, `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root",
		"queues":{"queue":[`+strings.Join(leaves, ",")+`]}}}}`)
}

func listOf(t *testing.T, id int, queue, state string, usages ...string) *reply.Applications {
	return decoded(t, func(body io.Reader) (*reply.Applications, error) { return reply.DecodeApplications(body, true) },
		fmt.Sprintf(`{"apps":{"app":[{"id":"application_1_%04d","user":"u","queue":%q,"state":%q,
		"resourceInfo":{"resourceUsagesByPartition":[%s]}}]}}`, id, queue, state, strings.Join(usages, ",")))
}

func asking(list *reply.Applications, containers int64) *reply.Applications {
	list.Applications[0].Requests = []reply.ResourceRequest{
		{ResourceName: anyLocation, RelaxLocality: true, Partition: "x", Containers: containers, Capability: resource.Vector{1024, 1}},
	}
	return list
}

// The leaf has 5 containers pending on a label, and no MBean counts them.
func TestPendingContainersFromTheRequests(t *testing.T) {
	for name, c := range map[string]struct {
		applications int
		asks         int64
		finishing    *reply.Applications
		want         cluster.Optional[int64]
	}{
		"a finishing application asks for 2":  {2, 3, asking(listOf(t, 2, "root.a", "RUNNING"), 2), cluster.Some[int64](5)},
		"its only application now asks for 6": {1, 6, nil, cluster.Some[int64](6)},
		"an application is missing":           {2, 3, nil, cluster.Optional[int64]{}},
	} {
		live := asking(listOf(t, 1, "root.a", "RUNNING"), c.asks)
		live.Applications[0].Usages = nil
		snapshot, _, _ := Cluster(Replies{Scheduler: queuesOf(t, leafOf("a", c.applications, usageOf("x", 0, 5, 0))), Applications: live}, Memory{})
		if c.want.Known { // As from an MBean that passed for new.
			snapshot.Root.Children[0].Containers.Pending = cluster.Some[int64](0)
		}
		AddRequests([]*reply.Applications{live}, c.finishing, snapshot)
		for queue := range snapshot.Root.All() {
			if got := queue.Containers.Pending; got.Known != c.want.Known || got.Known && got != c.want {
				t.Errorf("%s: %s has %v, not %v", name, queue.Path, got, c.want)
			}
		}
	}
}

// The drift of root.a is evident, and so is believed at once. That of root.b is not believed yet.
func TestRootsBooksDoNotDependOnWhatDriftIsKnown(t *testing.T) {
	snapshot, _, _ := Cluster(Replies{
		Scheduler:    queuesOf(t, leafOf("a", 0, usageOf("", 2, 0, 0), usageOf("x", -2, 0, 0)), leafOf("b", 1, usageOf("", 1, 0, 0), usageOf("x", 4, 0, 0))),
		Applications: listOf(t, 1, "root.b", "RUNNING", usageOf("", 5, 0, 0), usageOf("x", 0, 0, 0)),
	}, Memory{})
	if part := snapshot.Root.Partition(cluster.DefaultPartition); part.Booked == nil || part.Booked.Used[resource.VCores] != 2+1 {
		t.Errorf("root's books are %+v, beside %v allocated", part.Booked, part.Allocated)
	}
}

// Taken for the ApplicationMaster's, the 17 containers would be one that fits no node.
func TestAFailedAttemptsRequestsAreNotItsMasters(t *testing.T) {
	for pending, waits := range map[int]bool{1: true, 17: false} {
		snapshot, _, _ := Cluster(Replies{Applications: listOf(t, 1, "root.a", "ACCEPTED", usageOf("", 0, pending, 1))}, Memory{})
		if got := snapshot.Applications.Value[0].Waiting; got != waits {
			t.Errorf("with %d containers pending, Waiting is %v", pending, got)
		}
	}
}
