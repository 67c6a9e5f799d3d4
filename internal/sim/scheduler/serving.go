package scheduler

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// listing is an active application's entry among those that ask for one partition.
type listing struct {
	group *group
	// asked and unreserved are what it has added to its user's demand.
	asked, unreserved vector
}

// touch notes that an application's place in its leaf's serving order has to be worked out again.
func (app *application) touch() {
	if app.active && !app.touched {
		app.touched = true
		app.leaf.touched = append(app.leaf.touched, app)
	}
}

// reorder brings a leaf's serving order up to date. Until it has run, active and asking may be out of date.
func (s *Scheduler) reorder(leaf *queue) {
	for _, app := range leaf.touched {
		// One that has ended or moved since is no longer this leaf's business.
		if !app.touched || app.leaf != leaf {
			continue
		}
		app.touched = false
		app.unlist()
		if rank := app.currentRank(); rank != app.rank {
			leaf.active = deleteSorted(leaf.active, app, byServingOrder)
			app.rank = rank
			leaf.active = insertSorted(leaf.active, app, byServingOrder)
		}
		for _, own := range app.usages {
			if own.containers[pending] > 0 {
				s.list(app, own.partition)
			}
		}
	}
	clear(leaf.touched)
	leaf.touched = leaf.touched[:0]
}

// currentRank follows FairOrderingPolicy, which serves the application with the least memory first.
func (app *application) currentRank() (memory int64) {
	if !app.leaf.fair {
		return 0
	}
	for _, own := range app.usages {
		memory += own.amounts[allocated][resource.Memory]
	}
	return memory
}

func (app *application) firstAsk(p *partition) *ask {
	return app.asks[slices.IndexFunc(app.asks, func(a *ask) bool { return a.outstanding > 0 && a.partition == p })]
}

func (s *Scheduler) list(app *application, p *partition) {
	a := app.firstAsk(p)
	like := likeness{user: app.user, partition: p, size: a.sizeText, am: a.isAM()}
	reserves := slices.ContainsFunc(app.usages, func(own *partitionUsage) bool { return own.containers[reserved] > 0 })
	// Reservations loosen its limits, and an ask that could borrow counts the offers that it gets.
	if reserves || a.constrained || s.anyShared() && p == s.defaultPartition() {
		like.alone = app
	}
	amounts := &app.usages.on(p).amounts
	entry := listing{
		group: app.leaf.states[p.index].asking.add(app, like), asked: s.calc.Add(amounts[pending], s.calc.Zero),
		unreserved: s.calc.NonNegative(s.calc.Sub(amounts[pending], amounts[reserved])),
	}
	entry.addToDemand(1)
	app.listings = append(app.listings, entry)
}

func (app *application) unlist() {
	for _, entry := range app.listings {
		app.leaf.states[entry.group.partition.index].asking.remove(app, entry.group)
		entry.addToDemand(-1)
	}
	app.listings = app.listings[:0]
}

func (l listing) addToDemand(sign int64) {
	own := l.group.user.demandOn(l.group.partition)
	own.asked.AddTimes(l.asked, sign)
	own.unreserved.AddTimes(l.unreserved, sign)
}

// reorderAll follows a change to what decides the order, or to which applications are alike.
func (s *Scheduler) reorderAll() {
	for _, app := range s.applications {
		app.touch()
	}
}
