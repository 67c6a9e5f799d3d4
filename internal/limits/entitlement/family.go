package entitlement

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// family is a parent's children on one partition. In legacy mode a child's share follows from its own settings and
// from sums over its siblings, so one more child costs the same however many there are.
type family struct {
	// parent is what the children were worked out from.
	parent   Limits
	children map[*capacity.Queue]*queueCalc
	// weights and amounts are the children's together. activated is the capacity that a legacy template has given out.
	weights, activated float32
	amounts            resource.Vector
}

// Of returns a queue's entitlement. It keeps up with queues that have been auto-created since the division was made.
func (d *Division) Of(q *capacity.Queue) *Queue {
	entitled := &Queue{Partitions: make(map[string]Limits, len(d.sizes))}
	for name, size := range d.sizes {
		if d.partitions[name] == nil {
			d.partitions[name] = &partition{Division: d, name: name, size: size, families: map[*capacity.Queue]*family{}}
		}
		entitled.Partitions[name] = d.partitions[name].share(q).finite()
	}
	if q.Leaf {
		var share float32
		for name := range q.Capacities {
			share = max(share, entitled.Partitions[name].AbsoluteCapacity)
		}
		entitled.MaxApplications, entitled.MaxApplicationsPerUser = d.ApplicationLimits(q, share)
	}
	return entitled
}

func (p *partition) share(q *capacity.Queue) *queueCalc {
	if q.Parent == nil {
		return p.root()
	}
	parent, f := p.share(q.Parent), p.families[q.Parent]
	if f == nil || !p.stillHolds(f, parent) {
		f = p.newFamily(parent)
		p.families[q.Parent] = f
	}
	return p.child(f, parent, q)
}

func (p *partition) stillHolds(f *family, parent *queueCalc) bool {
	if p.config.LegacyMode {
		return parent.queue.Creation != capacity.LegacyCreation || f.parent.AbsoluteCapacity == parent.AbsoluteCapacity
	}
	before, now := f.parent, parent.finite()
	return len(f.children) == len(parent.queue.Children) && slices.Equal(before.Guaranteed, now.Guaranteed) &&
		slices.Equal(before.Max, now.Max) && before.AbsoluteCapacity == now.AbsoluteCapacity &&
		before.AbsoluteMaxCapacity == now.AbsoluteMaxCapacity
}

func (p *partition) newFamily(parent *queueCalc) *family {
	f := &family{parent: parent.finite(), children: make(map[*capacity.Queue]*queueCalc, len(parent.queue.Children)), amounts: p.zero}
	if !p.config.LegacyMode {
		children := make([]*queueCalc, len(parent.queue.Children))
		for i, child := range parent.queue.Children {
			children[i] = p.newQueueCalc(child)
			f.children[child] = children[i]
		}
		p.divideByVectors(parent, children)
	}
	return f
}

func (p *partition) child(f *family, parent *queueCalc, q *capacity.Queue) *queueCalc {
	if !p.config.LegacyMode {
		return f.children[q]
	}
	for _, added := range parent.queue.Children[len(f.children):] {
		p.addLegacy(f, parent, p.newQueueCalc(added))
	}
	return p.divideLegacy(f, parent, *f.children[q])
}
