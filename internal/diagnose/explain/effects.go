package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// maxEffects keeps an answer small where a cure touches hundreds of queues.
const maxEffects = 100

// effectList gathers what one cure does to each queue on each partition.
type effectList struct {
	*leafView
	byPlace map[place]*Effect
	// guarantees has the new guarantee of each queue that the cure changes.
	guarantees map[place]resource.Vector
}

// effects lists what a cure does to other queues, the gravest first.
func (v *leafView) effects(original wait.Demand, a candidate, p *proposal) []Effect {
	list := effectList{leafView: v, byPlace: map[place]*Effect{}, guarantees: map[place]resource.Vector{}}
	for _, partition := range v.Partitions {
		if d := p.drafts[partition.Name]; d != nil && len(d.edited) > 0 {
			list.addAmounts(d)
		}
	}
	for _, queue := range v.lineage {
		if maximum := p.fairMaximums[queue]; maximum != nil {
			list.addFairMaximum(queue, maximum)
		}
	}
	list.addSharedSettings(a, p)
	if a.change != nil || len(p.settings) > 0 {
		for _, partition := range v.Partitions {
			list.addPreemption(original, a, p, partition.Name)
		}
	}
	return list.sorted()
}

func (l *effectList) add(at place, format string, values ...any) *Effect {
	if l.byPlace[at] == nil {
		l.byPlace[at] = &Effect{Queue: at.queue.Path, Partition: at.partition, Critical: l.isCritical(at.queue)}
	}
	effect := l.byPlace[at]
	effect.Text = strings.TrimSpace(effect.Text + " " + fmt.Sprintf(format, values...))
	return effect
}

func (v *leafView) isCritical(queue *cluster.Queue) bool {
	return v.options.Policy != nil && v.options.Policy.Of(queue.Path).Class == policy.Critical
}

// addFairMaximum also names the queues around one whose maximum caps its fair share. Their shares follow from that.
func (l *effectList) addFairMaximum(raised *cluster.Queue, maximum resource.Vector) {
	const partition = cluster.DefaultPartition
	part := on(raised, partition)
	if shift := l.shift(part.Max, maximum); shift != nil && raised != l.leaf {
		l.add(place{raised, partition}, "Its maximum rises %s.", shift).Maximum = shift
	}
	gain := l.each(func(position int) int64 {
		share, known := part.Guaranteed.At(position)
		if most := at(part.Max, position); known && max(share, at(part.FairShare, position)) >= most {
			return max(at(maximum, position)-most, 0)
		}
		return 0
	})
	if raised == l.Root || gain.IsZero() {
		return
	}
	for queue := range l.parentOf(raised).All() {
		here := place{queue, partition}
		switch {
		case queue == l.leaf || queue == l.parentOf(raised):
		case queue == raised:
			l.add(here, "Its fair share can rise with it.")
		case l.isWithin(queue, raised):
			l.add(here, "Its fair share can rise with that of %s.", raised.Path)
		default:
			l.add(here, "Its fair share can fall, as %s gains up to %s.", raised.Path, joinAmounts(l.amounts(gain)))
			l.guarantees[here] = on(queue, partition).Guaranteed.Sub(gain)
		}
	}
}

// addSharedSettings names the other queues that a changed setting applies to.
func (l *effectList) addSharedSettings(a candidate, p *proposal) {
	if p.imposesOn != nil {
		l.add(place{p.imposesOn, a.Partition}, "If it has no %s now, this gives it one.", limits.MaxParallelApps)
	}
	for _, queue := range p.admitting {
		if queue != l.leaf {
			l.add(place{queue, a.Partition}, "It can run %s at once.", plural(applicationsIn(queue), "application"))
		}
	}
	for _, parent := range p.opened {
		if parent != l.leaf {
			l.add(place{parent, a.Partition}, "It gains access to the label %s.", a.Partition)
		}
		for _, child := range parent.Children {
			if !slices.Contains(l.lineage, child) && slices.Equal(child.Settings.Labels, parent.Settings.Labels) {
				l.add(place{child, a.Partition}, "If it inherits its labels from %s, it gains access to %s too.", parent.Path, a.Partition)
			}
		}
	}
	if l.leaf.Settings.LegacyTemplate && p.changed[l.leaf] {
		for _, sibling := range l.parentOf(l.leaf).Children {
			if sibling != l.leaf && sibling.Settings.LegacyTemplate {
				l.add(place{sibling, a.Partition}, "It has the same %s, so it gets the same settings.", limits.LeafQueueTemplate)
			}
		}
	}
	named := map[place]bool{}
	for _, r := range l.others {
		lifted := func(o wait.Obstacle) bool {
			return p.changed[o.Queue] || o.Queue == nil && slices.Contains(p.users, o.User)
		}
		if here := (place{r.leaf, r.Partition}); r.leaf != l.leaf && !named[here] && slices.ContainsFunc(r.Obstacles, lifted) {
			l.add(here, "Its work waits at the same limit, and can start too.")
			named[here] = true
		}
	}
}

// addPreemption names the leaves that hold more than they will be guaranteed, where the cure lowers their guarantee
// or lets work claim room that the partition lacks.
func (l *effectList) addPreemption(original wait.Demand, a candidate, p *proposal, partition string) {
	all := on(l.Root, partition)
	demand := l.known(all.Pending)
	// A changed request takes the place of the original.
	if a.change != nil && original.Partition == partition {
		demand = demand.Sub(l.least(demand, times(original.Need, max(original.Containers, 1))))
	}
	if a.change != nil && a.Partition == partition {
		demand = demand.Add(times(a.Need, max(a.Containers, 1)))
	}
	// An application that is let in asks on any partition.
	claims := (a.Partition == partition || a.Meets(wait.ClassAdmission)) && !l.covers(l.size(partition), demand.Add(l.known(all.Allocated)))
	for victim := range l.Root.Leaves() {
		part, here := on(victim, partition), place{victim, partition}
		guaranteed := l.guarantee(here)
		if victim == l.leaf || victim.Preemptable == cluster.Some(false) || l.covers(guaranteed, part.Allocated) || part.Allocated.IsZero() {
			continue
		}
		if !part.Guaranteed.Exceeds(guaranteed) && (!claims || len(p.users) == 0 && l.comesAfter(victim, partition)) {
			continue
		}
		text := "It holds %s on %s, which is more than it is guaranteed, so its containers can be preempted."
		if !l.isCapacity() {
			text = "It holds %s of %s, which can be more than its fair share. If preemption is on, its containers can be preempted."
		}
		l.add(here, text, joinAmounts(l.amounts(part.Allocated)), l.partitionName(partition)).Preemption = true
	}
}

func (l *effectList) guarantee(of place) resource.Vector {
	if changed, found := l.guarantees[of]; found {
		return changed
	}
	return on(of.queue, of.partition).Guaranteed
}

// comesAfter reports whether the leaf gets only what a victim leaves over. Where their lineages part,
// preemption serves a queue without a guarantee after all that have one.
func (l *effectList) comesAfter(victim *cluster.Queue, partition string) bool {
	for i, other := range l.inspector.Lineage(victim) {
		if other != l.lineage[i] {
			return l.isCapacity() && l.guarantee(place{l.lineage[i], partition}).IsZero() && !l.guarantee(place{other, partition}).IsZero()
		}
	}
	return false
}

func (l *effectList) sorted() []Effect {
	effects := []Effect{}
	for _, effect := range l.byPlace {
		name := effect.Queue
		if effect.Critical {
			name += ", a critical queue"
		}
		effect.Text = name + ": " + effect.Text
		effects = append(effects, *effect)
	}
	slices.SortFunc(effects, func(a, b Effect) int {
		return cmp.Or(cmp.Compare(b.gravity(), a.gravity()), cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Partition, b.Partition))
	})
	if len(effects) <= maxEffects {
		return effects
	}
	rest := Effect{Queue: l.Root.Path, Text: plural(int64(len(effects)-maxEffects), "more queue") + " would be affected, none more than those above."}
	return append(effects[:maxEffects], rest)
}

// Harms reports whether the queue loses some of its guarantee, or can lose containers.
func (e Effect) Harms() bool { return e.Preemption || e.Guarantee.falls() }

func (e Effect) gravity() (gravity int) {
	for _, grave := range []bool{e.Harms() && e.Critical, e.Preemption, e.Harms(), e.Critical} {
		if gravity *= 2; grave {
			gravity++
		}
	}
	return gravity
}
