package capture

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const unlabeled = cluster.DefaultPartition

// small is a number of containers of 2 GiB and one vcore.
func small(count int64) resource.Vector { return resource.Vector{2048 * count, count} }

// twoNodes has room for four small containers on each node, and one leaf that counts one application.
func twoNodes(onFirst, onSecond int64) *cluster.Snapshot {
	node := func(id string, held int64) cluster.Node {
		return cluster.Node{ID: id, Partition: unlabeled, State: cluster.NodeRunning, Capacity: small(4), Allocated: small(held)}
	}
	leaf := &cluster.Queue{
		Path: "root.ann", Leaf: true, AutoCreated: true, ActiveApplications: cluster.Some[int64](1),
		Partitions: []cluster.QueuePartition{{Usage: cluster.Usage{Partition: unlabeled, Allocated: small(onFirst + onSecond)}}},
	}
	return &cluster.Snapshot{
		Types: resource.NewTypes(), Partitions: []cluster.Partition{{Name: unlabeled}},
		Root:  &cluster.Queue{Path: "root", Children: []*cluster.Queue{leaf}},
		Nodes: cluster.Some([]cluster.Node{node("host-a", onFirst), node("host-b", onSecond)}),
	}
}

func job(held, pending int64, listed ...reply.Container) *application {
	app := &application{listed: listed, Attempt: reconcile.Attempt{
		ID: "application_1_0001", User: "ann", Type: "ann's", Queue: "root.ann", ReadAt: 100,
		Usage: []cluster.Usage{{Partition: unlabeled, Allocated: small(held), Pending: small(pending)}},
	}}
	if pending > 0 {
		app.Requests = []cluster.Request{{Partition: unlabeled, Size: small(1), Containers: pending, Priority: 1}}
	}
	return app
}

func on(node string, started int64) reply.Container {
	return reply.Container{Node: node, Priority: 1, StartedTime: started, Resources: small(1)}
}

func TestTheAmountsAreThoseOfTheListWhateverIsSeenLater(t *testing.T) {
	masked := job(3, 2)
	masked.Masked, masked.Requests = true, nil
	for name, test := range map[string]struct {
		applications []*application
		pending      int
		note         string
	}{
		"at rest": {[]*application{job(3, 2, on("host-a", 1), on("host-b", 2), on("host-b", 3))}, 2, ""},
		"one ended and one started": {
			[]*application{job(3, 2, on("host-a", 1), on("host-b", 2), on("host-a", 101))}, 2, "ended during the capture: 1."},
		"masked":   {[]*application{masked}, 2, "may not view: 1."},
		"unlisted": {nil, 0, "the list lacks: 1."},
	} {
		state := build(twoNodes(1, 2), test.applications, reply.LastReservation{})
		want := []scenario.ContainerSet{{
			Resources: scenario.Amounts{"memory": {Value: 2048}, "vcores": {Value: 1}},
			Running:   []string{"host-a", "host-b", "host-b"}, Pending: test.pending,
		}}
		if diff := cmp.Diff(want, state.Applications[0].Containers); diff != "" {
			t.Error(name, diff)
		}
		if notes := strings.Join(state.Unseen, "\n"); !strings.Contains(notes, test.note) || (notes == "") != (test.note == "") {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
}

func TestAReservationGoesToANodeThatIsTooFullForIt(t *testing.T) {
	app := job(2, 0, on("host-b", 1), on("host-b", 2))
	app.Usage[0].Reserved = small(3)
	app.Requests = []cluster.Request{{Partition: unlabeled, Size: small(3), Containers: 1, Priority: 2}}
	sets := build(twoNodes(0, 2), []*application{app}, reply.LastReservation{}).Applications[0].Containers
	if diff := cmp.Diff([]string{"host-b"}, sets[1].Reserved); diff != "" {
		t.Error(diff)
	}
}

func TestTheLastReservationIsPutWhereTheSchedulerSays(t *testing.T) {
	last, err := reply.DecodeLastReservation(strings.NewReader(`{"scheduler":{"schedulerInfo":{"health":{"operationsInfo":[
		{"operation":"last-reservation","nodeId":"host-b","containerId":"N/A","queue":"root.ann"},
		{"operation":"last-release","nodeId":"host-a","containerId":"N/A","queue":"root.ann"}]}}}}`))
	app := job(2, 0, on("host-a", 1), on("host-b", 2))
	app.Usage[0].Reserved = small(4)
	app.Requests = []cluster.Request{{Partition: unlabeled, Size: small(4), Containers: 1, Priority: 2}}
	state := build(twoNodes(1, 1), []*application{app}, last)
	if diff := cmp.Diff([]string{"host-b"}, state.Applications[0].Containers[1].Reserved); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestAnAnonymousCaptureKeepsNoNameAndStillOpens(t *testing.T) {
	snapshot := twoNodes(1, 0)
	captured := &Cluster{Snapshot: snapshot, State: build(snapshot, []*application{job(1, 1, on("host-a", 1))},
		reply.LastReservation{})}
	captured.State.Description = "From host-rm"
	captured.Anonymize()
	var file strings.Builder
	if err := captured.State.Write(&file); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"ann", "host", "application_1"} {
		if strings.Contains(file.String(), name) {
			t.Errorf("%q is left in:\n%s", name, &file)
		}
	}
	if _, err := scenario.Read(strings.NewReader(file.String()), "c.yaml"); err != nil {
		t.Error(err)
	}
}
