package scheduler

import (
	"cmp"
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

const (
	amPriority = 0
	// mostPending keeps every sum of the ledger inside 64 bits.
	mostPending = 1 << 60
)

// ask is one request of an application.
type ask struct {
	app *application
	// position is that of the step that made it.
	position scenario.Position
	// priority orders an application's asks. The lowest is served first, and preempted last.
	priority    int
	size        vector
	sizeText    string
	partition   *partition
	runs        time.Duration
	utilization cluster.Optional[float64]
	outstanding int64
	// constrained is true if it waits for particular nodes, which are not modelled.
	constrained bool
	containers  []*container
	// since is when it began to have containers outstanding.
	since time.Duration
	// reservations are in the order of the nodes. passedOver counts their heartbeats since one was last made or
	// dropped.
	reservations []*node
	passedOver   int64
	// missedOffers counts the nodes that an ask without a label has been offered since it last got one of its own
	// partition.
	missedOffers int
}

func (a *ask) isAM() bool { return a.priority == amPriority }

func (s *Scheduler) newAsk(app *application, containers scenario.Containers) (*ask, error) {
	size, p, err := s.checkRequest(app.leaf, containers)
	if err != nil {
		return nil, err
	}
	return &ask{app: app, priority: len(app.asks) + 1, size: vector(size.Export()), partition: p,
		sizeText: sizeKey(size), runs: containers.Runs, utilization: containers.Utilization}, nil
}

// checkRequest returns the size of a container, rounded up to whole minimum allocations, and its partition.
func (s *Scheduler) checkRequest(leaf *queue, containers scenario.Containers) (vector, *partition, error) {
	settings := leaf.settings
	asked, err := containers.Resources.Vector(s.config.Types)
	if err != nil {
		return nil, nil, err
	}
	p, err := s.findPartition(cmp.Or(containers.Label, settings.DefaultPartition))
	if err != nil {
		return nil, nil, err
	}
	if !settings.CanAccess(p.name) {
		return nil, nil, fmt.Errorf("%s has no access to label %s", settings.Path, p.name)
	}
	largest := vector(settings.MaximumAllocation)
	if len(s.running) > 0 {
		largest = s.calc.ComponentwiseMin(largest, s.largest)
	}
	size := s.calc.Rounded(func(i int) int64 {
		return min(limits.StepUp(max(asked[i], s.minimum[i]), s.minimum[i]), largest[i])
	})
	for i, kind := range s.config.Types {
		if asked[i] > largest[i] {
			return nil, nil, fmt.Errorf("a container with %s=%d%s is more than the maximum allocation of %s, or the "+
				"largest node, allows: %d%[3]s",
				kind.Name, asked[i], kind.Unit, settings.Path, largest[i])
		}
	}
	return size, p, s.checkCountable(size, p, containers.Count)
}

func (s *Scheduler) checkCountable(size vector, p *partition, containers int) error {
	for i, kind := range s.config.Types {
		if size[i] > (mostPending-s.root.states[p.index].amounts[pending][i])/int64(max(containers, 1)) {
			return fmt.Errorf("more %s is asked for than can be counted", kind.Name)
		}
	}
	return nil
}

func (s *Scheduler) request(app *application, containers scenario.Containers) error {
	app.requests++
	s.requests++
	if app.registered {
		return s.addAsk(app, containers, s.position)
	}
	if len(app.heldBack) == 0 {
		s.afterRound(app, func() { s.register(app) })
	}
	app.heldBack = append(app.heldBack, heldRequest{containers, s.position})
	return nil
}

func (s *Scheduler) addAsk(app *application, containers scenario.Containers, at scenario.Position) error {
	a, err := s.newAsk(app, containers)
	if err != nil {
		return fmt.Errorf("a request of %s: %w", app.name, err)
	}
	a.position = at
	app.asks = append(app.asks, a)
	s.want(a, int64(containers.Count))
	return nil
}

// register has a running AM make the requests that were held back. As in the lab, one with none stays unregistered.
func (s *Scheduler) register(app *application) {
	if !app.hasAM || len(app.heldBack) == 0 {
		return
	}
	app.registered = true
	for _, held := range app.heldBack {
		s.report(held.position, s.addAsk(app, held.Containers, held.position))
	}
	app.heldBack = nil
}

// want changes how many containers an ask has outstanding.
func (s *Scheduler) want(a *ask, more int64) {
	s.updateUsage(a.app, a.partition, pending, a.size, more)
	if a.outstanding == 0 {
		a.since = s.now
		s.setCompeting(a.app, true)
	}
	a.outstanding += more
	if !a.app.isAsking() {
		s.setCompeting(a.app, false)
	}
}

// mayReserveNode reports whether an ask may take or reserve one more node without giving up a reservation.
// It may hold more reservations than it needs once these have been passed over often enough, and sooner for a small
// container.
func (s *Scheduler) mayReserveNode(a *ask, passedOver int64) bool {
	held := int64(len(a.reservations))
	if held < a.outstanding {
		return true
	}
	largest := vector(a.app.leaf.settings.MaximumAllocation)
	bulk := min(float32(s.calc.DominantShare(largest, a.size)),
		float32(s.calc.DominantShare(largest, s.calc.Sub(largest, s.minimum))))
	return held > 0 && int64(float32(passedOver)/float32(held)*(1-bulk))+a.outstanding > held
}
