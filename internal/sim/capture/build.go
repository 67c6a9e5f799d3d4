package capture

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// amPriority is the one at which the ResourceManager asks for an ApplicationMaster's container.
const amPriority = 0

// application is a live one, and what has been worked out of it.
type application struct {
	reconcile.Attempt
	// listed are the containers that the ResourceManager gave. failed is true if it gave an error.
	listed []reply.Container
	failed bool
	// standIn is true if it stands for the applications of a leaf that the ResourceManager does not list.
	standIn bool

	admission scenario.Admission
	// containers are oldest first.
	containers []container
	// unplaced is what it holds on each partition beyond those.
	unplaced map[string]resource.Vector
	// reserved has the nodes for each of its Requests.
	reserved map[int][]string
}

type container struct {
	node     *node
	size     resource.Vector
	priority int64
	am       bool
}

type node struct {
	*cluster.Node
	// free is what the containers placed so far leave of its capacity, and unexplained of its allocated amount.
	free, unexplained resource.Vector
	reserved          bool
}

// builder turns what was read into a state.
type builder struct {
	*cluster.Snapshot
	nodes            []*node
	nodesByID        map[string]*node
	nodesByPartition map[string][]*node
	applications     []*application
	unseen           unseen
}

func build(snapshot *cluster.Snapshot, applications []*application, last reply.LastReservation) *scenario.State {
	b := &builder{Snapshot: snapshot, nodesByID: map[string]*node{}, nodesByPartition: map[string][]*node{}}
	b.addNodes()
	for _, app := range applications {
		if app.Queue == "" {
			b.unseen.queueless++
			continue
		}
		b.applications = append(b.applications, app)
	}
	b.addStandIns()
	for _, app := range b.applications {
		b.placeListed(app)
		app.guessRequests()
	}
	b.placeUnlisted()
	b.placeReservations(last)
	b.admit()
	return b.state()
}

// addNodes takes those that the scheduler has. Hadoop shrinks one that is being decommissioned to what it holds.
func (b *builder) addNodes() {
	for i := range b.Nodes.Value {
		listed := &b.Nodes.Value[i]
		memory, _ := listed.Capacity.At(resource.Memory)
		vcores, _ := listed.Capacity.At(resource.VCores)
		if listed.State.Scheduled() && memory > 0 && vcores > 0 {
			b.nodes = append(b.nodes, &node{Node: listed, free: known(listed.Capacity), unexplained: known(listed.Allocated)})
		}
	}
	slices.SortFunc(b.nodes, func(x, y *node) int { return cmp.Compare(x.ID, y.ID) })
	for _, n := range b.nodes {
		b.nodesByID[n.ID] = n
		b.nodesByPartition[n.Partition] = append(b.nodesByPartition[n.Partition], n)
	}
}

func (app *application) place(c container) {
	app.containers = append(app.containers, c)
	app.unplaced[c.node.Partition] = app.unplaced[c.node.Partition].Sub(c.size)
	c.node.free, c.node.unexplained = c.node.free.Sub(c.size), c.node.unexplained.Sub(c.size)
}

// placeListed leaves out the containers that the application's amounts do not cover: those that have started since,
// which are still among its requests, and opportunistic ones.
func (b *builder) placeListed(app *application) {
	app.unplaced = map[string]resource.Vector{}
	for _, usage := range app.Usage {
		app.unplaced[usage.Partition] = known(usage.Allocated)
	}
	for _, c := range app.listed {
		n, size := b.nodesByID[c.Node], known(c.Resources)
		if n == nil || c.StartedTime > app.ReadAt || timesIn(size, app.unplaced[n.Partition]) == 0 {
			continue
		}
		am := c.Priority == amPriority && app.lacksAM() && equal(size, app.AMSize)
		app.place(container{node: n, size: size, priority: c.Priority, am: am})
	}
	app.listed = nil
}

// lacksAM reports whether it has a managed ApplicationMaster that is not among its containers.
func (app *application) lacksAM() bool {
	return app.AMSize != nil && !slices.ContainsFunc(app.containers, func(c container) bool { return c.am })
}

// admit shares out each user's counts of active and of runnable applications, since an application does not say
// which it is. Hadoop lets the oldest in first.
func (b *builder) admit() {
	type leafUser struct{ leaf, user string }
	type room struct{ active, runnable int64 }
	rooms := map[leafUser]room{}
	for q := range b.Root.All() {
		for _, u := range q.Users {
			rooms[leafUser{q.Path, u.Name}] = room{u.ActiveApplications.Value, u.RunnableApplications.Value}
		}
	}
	grant := func(admission scenario.Admission, entitled func(*application, room) bool) {
		for _, app := range b.applications {
			key := leafUser{app.Queue, app.User}
			left := rooms[key]
			if app.admission != "" || !entitled(app, left) {
				continue
			}
			app.admission = admission
			left.runnable--
			if admission == scenario.Active {
				left.active--
			}
			rooms[key] = left
		}
	}
	grant(scenario.Active, func(app *application, _ room) bool {
		return len(app.containers)+len(app.reserved) > 0 || app.standIn
	})
	grant(scenario.Pending, func(app *application, _ room) bool { return app.HeldByAMLimit })
	grant(scenario.Active, func(_ *application, left room) bool { return left.active > 0 })
	grant(scenario.Pending, func(_ *application, left room) bool { return left.runnable > 0 })
	grant(scenario.NonRunnable, func(*application, room) bool { return true })
}
