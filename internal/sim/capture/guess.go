package capture

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
)

// guessedPriority is that of containers and requests whose own is not known.
const guessedPriority = amPriority + 1

// addStandIns adds an application for what a leaf holds and asks for beyond its listed ones, if it counts more than
// are listed.
func (b *builder) addStandIns() {
	listed := map[string][]*application{}
	for _, app := range b.applications {
		listed[app.Queue] = append(listed[app.Queue], app)
	}
	for q := range b.Root.All() {
		missing := q.ActiveApplications.Value + q.PendingApplications.Value - int64(len(listed[q.Path]))
		if !q.Leaf || missing <= 0 {
			continue
		}
		b.unseen.unlisted += int(missing)
		standIn := reconcile.Attempt{ID: "unlisted in " + q.Path, User: "unlisted", Queue: q.Path, Masked: true}
		for _, share := range q.Partitions {
			standIn.Usage = append(standIn.Usage, remainder(share.Usage, listed[q.Path]))
		}
		b.applications = append(b.applications, &application{Attempt: standIn, standIn: true})
	}
}

func remainder(whole cluster.Usage, applications []*application) cluster.Usage {
	for _, app := range applications {
		for _, own := range app.Usage {
			if own.Partition == whole.Partition {
				whole.Allocated = whole.Allocated.Sub(known(own.Allocated))
				whole.Reserved = whole.Reserved.Sub(known(own.Reserved))
				whole.Pending = whole.Pending.Sub(known(own.Pending))
			}
		}
	}
	return whole
}

// guessRequests divides what a masked application has pending into containers.
func (app *application) guessRequests() {
	if !app.Masked {
		return
	}
	holds := slices.ContainsFunc(app.Usage, func(u cluster.Usage) bool { return positive(u.Allocated) })
	for _, usage := range app.Usage {
		if !positive(usage.Pending) {
			continue
		}
		request := cluster.Request{Partition: usage.Partition, Priority: guessedPriority}
		likely := known(usage.Reserved)
		if app.AMSize != nil && !holds {
			request.Priority, likely = amPriority, app.AMSize
		}
		request.Size, request.Containers = divide(known(usage.Pending), likely)
		app.Requests = append(app.Requests, request)
	}
}

// placeUnlisted puts what applications hold beyond their listed containers where the nodes hold more than is
// explained. Whole containers go first, so that the odd amounts that are left do not take their places.
func (b *builder) placeUnlisted() {
	for _, app := range b.applications {
		b.unseen.count(app)
		for _, usage := range app.Usage {
			b.placeWhole(app, usage.Partition)
		}
	}
	for _, room := range []func(*node) resource.Vector{
		func(n *node) resource.Vector { return n.unexplained },
		func(n *node) resource.Vector { return n.free },
	} {
		for _, app := range b.applications {
			for _, usage := range app.Usage {
				b.placeRest(app, usage.Partition, room)
			}
		}
	}
}

func (b *builder) placeWhole(app *application, partition string) {
	place := func(c container, count int64) {
		for _, n := range b.nodesByPartition[partition] {
			c.node = n
			for ; count > 0 && !c.size.Exceeds(n.unexplained) && !c.size.Exceeds(n.free); count-- {
				app.place(c)
			}
		}
	}
	if partition == app.AMPartition && app.lacksAM() && timesIn(app.AMSize, app.unplaced[partition]) > 0 {
		place(container{size: app.AMSize, priority: amPriority, am: true}, 1)
	}
	if !positive(app.unplaced[partition]) {
		return
	}
	var likely []resource.Vector
	for _, c := range app.containers {
		if !c.am {
			likely = append(likely, c.size)
		}
	}
	for _, request := range app.Requests {
		likely = append(likely, request.Size)
	}
	size, count := divide(app.unplaced[partition], likely...)
	place(container{size: size, priority: guessedPriority}, count)
}

func (b *builder) placeRest(app *application, partition string, room func(*node) resource.Vector) {
	for _, n := range b.nodesByPartition[partition] {
		if !positive(app.unplaced[partition]) {
			return
		}
		if part := overlap(app.unplaced[partition], room(n)); positive(part) {
			app.place(container{node: n, size: part, priority: guessedPriority})
		}
	}
}
