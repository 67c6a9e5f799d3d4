package scheduler

import (
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// monitor is the state of preemption, which takes back what queues have borrowed when others are short of their
// guarantee.
type monitor struct {
	// warnedAt holds when each container was first chosen. It is killed if it is still chosen after the wait.
	warnedAt map[*container]time.Duration
	// seen is the version that the latest round looked at.
	seen       uint64
	hasVictims bool
}

// nextPreemption is the time of the next round. A round that would see the same as one that chose nothing is left out.
func (s *Scheduler) nextPreemption() time.Duration {
	settings := s.config.Preemption
	if !settings.Enabled || settings.ObserveOnly || !s.hasVictims && s.seen == s.version {
		return never
	}
	interval := max(settings.Interval, time.Millisecond)
	return s.now.Truncate(interval) + interval
}

// preempt follows ProportionalCapacityPreemptionPolicy.containerBasedPreemptOrKill.
func (s *Scheduler) preempt() {
	s.seen = s.version
	victims := s.chooseVictims()
	s.hasVictims = len(victims) > 0
	wait := s.config.Preemption.WaitBeforeKill
	for _, c := range victims {
		if warned, ok := s.warnedAt[c]; !ok {
			s.warnedAt[c] = s.now
		} else if warned+wait <= s.now {
			s.notePreemption(c)
			s.takeAway(c)
		}
	}
	maps.DeleteFunc(s.warnedAt,
		func(c *container, warned time.Duration) bool { return c.gone || warned+2*wait < s.now })
}

// selection chooses the containers of one round.
type selection struct {
	*Scheduler
	// budget is what the round may still take.
	budget vector
	// owed is what the leaf in hand still has to give up on each partition.
	owed    map[*partition]vector
	victims []*container
	chosen  map[*container]bool
}

func (s *Scheduler) chooseVictims() []*container {
	budget := s.calc.Multiply(s.size, float64(s.config.Preemption.TotalPerRound))
	debts := map[*queue]map[*partition]vector{}
	for _, p := range s.partitions {
		for leaf, debt := range s.debts(p, budget) {
			if debts[leaf] == nil {
				debts[leaf] = map[*partition]vector{}
			}
			debts[leaf][p] = debt
		}
	}
	if len(debts) == 0 {
		return nil
	}
	choice := selection{Scheduler: s, budget: budget, chosen: map[*container]bool{}}
	for leaf := range s.root.all() {
		choice.owed = debts[leaf]
		if choice.owed != nil {
			choice.fromLeaf(leaf)
		}
	}
	return choice.victims
}

// fromLeaf takes what has been borrowed from a partition first, then from the applications that are served last, and
// AMs last of all.
// It follows FifoCandidatesSelector.selectCandidates.
func (sel *selection) fromLeaf(leaf *queue) {
	sel.reorder(leaf)
	applications := leaf.active
	if sel.anyShared() {
		for _, app := range slices.Backward(applications) {
			for _, c := range slices.Backward(app.containers()) {
				if c.ask.partition == sel.defaultPartition() && !c.node.partition.exclusive {
					sel.consider(c)
				}
			}
		}
	}
	var ams []*container
	for _, app := range slices.Backward(applications) {
		if len(sel.owed) == 0 {
			return
		}
		ams = append(ams, sel.fromApplication(app)...)
	}
	held := sel.calc.NewVector()
	for _, c := range ams {
		held.AddTimes(c.ask.size, 1)
	}
	spared := sel.calc.Multiply(leaf.states[0].guaranteed, float64(leaf.settings.MaxAMShare))
	for _, c := range ams {
		if sel.calc.Greater(sel.size, held, spared) && sel.consider(c) {
			held.AddTimes(c.ask.size, -1)
		}
	}
}

// fromApplication drops reservations at once, and chooses the newest containers of the latest asks.
// It returns the AM, if any.
// It follows FifoCandidatesSelector.preemptFrom.
func (sel *selection) fromApplication(app *application) []*container {
	for _, a := range app.asks {
		for len(a.reservations) > 0 && len(sel.owed) > 0 {
			sel.repay(a.reservations[0].partition, a.size)
			sel.unreserve(a.reservations[0])
		}
	}
	for _, a := range slices.Backward(app.asks) {
		if a.isAM() {
			return a.containers
		}
		for _, c := range slices.Backward(a.containers) {
			if len(sel.owed) == 0 {
				return nil
			}
			sel.consider(c)
		}
	}
	return nil
}

func (sel *selection) consider(c *container) bool {
	if sel.chosen[c] || !sel.repay(c.node.partition, c.ask.size) {
		return false
	}
	sel.chosen[c], sel.victims = true, append(sel.victims, c)
	return true
}

// repay counts a container against the debt, if the budget allows it and it makes the debt smaller.
// It follows CapacitySchedulerPreemptionUtils.tryPreemptContainerAndDeductResToObtain.
func (sel *selection) repay(p *partition, size vector) bool {
	c, owed := sel.calc, sel.owed[p]
	if owed == nil || !c.FitsIn(size, sel.budget) {
		return false
	}
	left := c.NonNegative(c.Sub(owed, size))
	if !c.Greater(sel.size, c.NonNegative(owed), left) {
		return false
	}
	sel.owed[p], sel.budget = left, c.Sub(sel.budget, size)
	if !c.AnyPositive(left) {
		delete(sel.owed, p)
	}
	return true
}

// debts is what each leaf is to give up on a partition in this round.
// It follows PreemptableResourceCalculator.computeIdealAllocation.
func (s *Scheduler) debts(p *partition, budget vector) map[*queue]vector {
	c, settings := s.calc, s.config.Preemption
	if s.root.states[p.index].containers[pending] == 0 && !s.anyAboveMax(s.root, p) {
		return nil
	}
	step := c.NewVector()
	step[resource.Memory], step[resource.VCores] = 1, 1
	root := s.newTempQueue(s.root, p)
	root.ideal = root.guaranteed
	debts := map[*queue]vector{}
	s.divide(root, budget, func(leaf *tempQueue, excess vector) {
		if c.Greater(s.size, excess, c.Zero) {
			debts[leaf.queue] = c.MultiplyAndNormalizeUp(excess, settings.NaturalTermination, step)
		}
	})
	return debts
}

func (s *Scheduler) anyAboveMax(q *queue, p *partition) bool {
	own := q.states[p.index]
	if own.isEmpty() {
		return false
	}
	s.entitle(q)
	return !s.calc.FitsIn(own.used, own.max) ||
		slices.ContainsFunc(q.children, func(child *queue) bool { return s.anyAboveMax(child, p) })
}
