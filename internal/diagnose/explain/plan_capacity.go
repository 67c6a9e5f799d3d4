package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func (p *planner) planCapacity() {
	p.grantAccess()
	ams := p.amsToStart()
	guarantee := p.grantShares(ams)
	p.raiseMaximums(guarantee)
	p.raiseAppLimits(func(queue *cluster.Queue, count int64) {
		p.setAppLimit(p.key(queue, "max-parallel-apps"), count, "Lets all applications in "+queue.Path+" run")
	}, func(user string, count int64) {
		p.setAppLimit(capacity.Prefix+"user."+user+".max-parallel-apps", count, "Lets all of the user's applications run")
	})
	p.raiseAMLimits(ams, p.guaranteeForAMs(ams, guarantee.leaf))
	p.raiseUserLimits(guarantee.leaf)
}

// setAppLimit gives Hadoop's default for a limit that may not be set at all, where the count would impose one.
func (p *planner) setAppLimit(key string, count int64, why string) {
	if !p.publishesAppLimits() {
		count, why = math.MaxInt32, fmt.Sprintf("%s. Only needed where the limit is below %d, which is enough", why, count)
	}
	p.set(Setting{Key: key, Value: strconv.FormatInt(count, 10), Why: why}, float64(count))
}

// guaranteeForAMs grants a share on the AMs' partition too, where that is another than the requests'.
func (p *planner) guaranteeForAMs(ams waitingAMs, own resource.Vector) resource.Vector {
	if ams.total == nil || ams.partition == p.partition {
		return own
	}
	there := *p
	there.partition, there.wanted = ams.partition, resource.Zero()
	granted := there.grantShares(ams)
	if len(granted.changed) > 0 {
		there.raiseMaximums(granted)
	}
	p.keys = there.keys
	return granted.leaf
}

// key is that of one of a queue's settings. A leaf of auto-create-child-queue has only its parent's template.
func (p *planner) key(queue *cluster.Queue, setting string) string {
	if queue.Settings.LegacyTemplate {
		return capacity.Prefix + parentPath(queue) + ".leaf-queue-template." + setting
	}
	return capacity.Prefix + queue.Path + "." + setting
}

func parentPath(queue *cluster.Queue) string {
	return queue.Path[:strings.LastIndexByte(queue.Path, '.')]
}

func (p *planner) partitionKey(queue *cluster.Queue, setting string) string {
	return p.key(queue, capacity.PartitionKey(p.partition, setting))
}

func (p *planner) setNumber(key string, value float64, why string) {
	p.set(Setting{Key: key, Value: number(value), Why: why}, value)
}

func (p *planner) grantAccess() {
	for _, queue := range p.lineage {
		if !p.canAccess(queue, p.partition) {
			labels := append(slices.Clone(queue.Settings.Labels), p.partition)
			key := p.key(queue, capacity.LabelsSetting)
			// Another partition's plan may have added its label already.
			if earlier, known := p.all.byKey[key]; known {
				labels = appendNew(strings.Split(earlier.Value, ","), p.partition)
			}
			labels = slices.DeleteFunc(labels, func(label string) bool { return strings.TrimSpace(label) == "" })
			p.set(Setting{Key: key, Value: strings.Join(labels, ","), Why: "Lets " + queue.Path + " ask for the label"}, 0)
		}
	}
}

// raiseMaximums goes from the top down, since a percentage is of the parent's maximum as it will be.
// So it names the queue whose setting binds, which need not be the one that is at its maximum.
func (p *planner) raiseMaximums(granted shares) {
	targets := p.maximumTargets(granted)
	parent := maximum{amounts: p.size(p.partition), fraction: 1}
	for i, queue := range p.lineage[1:] {
		part, target := on(queue, p.partition), targets[i+1]
		why := p.why("Raises the maximum of "+queue.Path, wait.ReasonZeroMax, wait.ReasonQueueMax, wait.ReasonAncestorMax)
		key := p.partitionKey(queue, "maximum-capacity")
		if hasAmounts(queue) || hasMaxAmounts(part) {
			parent = maximum{amounts: p.raiseMaxAmounts(part, on(p.lineage[i], p.partition), parent.amounts, target, key, why)}
			continue
		}
		configured := part.Settings.MaxCapacity.Or(cluster.Some(100.0)).Value
		percent := configured
		for percent < 100 && target != nil && !p.covers(p.percentOf(parent, percent).amounts, target) {
			percent = math.Floor(percent) + 1
		}
		// Hadoop gives a maximum of 0 to a queue that has no key at all for a label.
		if unconfigured := part.Max.IsZero() && !granted.changed[queue] && !part.Settings.MaxCapacity.Known; percent != configured || unconfigured {
			p.setNumber(key, percent, why)
		}
		parent = p.percentOf(parent, percent)
	}
}

// maximumTargets has what each maximum of the lineage has to cover, or nil. A parent's covers its child's.
func (p *planner) maximumTargets(granted shares) []resource.Vector {
	targets := make([]resource.Vector, len(p.lineage))
	var below resource.Vector
	for i, queue := range slices.Backward(p.lineage) {
		targets[i] = larger(larger(p.maximumWanted(queue), below), granted.least[queue])
		below = targets[i]
		// Hadoop refuses amounts above the parent's, also in a resource that is not short.
		if own := on(queue, p.partition).Settings.MaxAmounts; below != nil && hasAmounts(queue) {
			below = larger(below, own)
		}
	}
	return targets
}

// larger is Max for vectors that can be nil, which here means none.
func larger(a, b resource.Vector) resource.Vector {
	if a == nil || b == nil {
		return a.Or(b)
	}
	return a.Max(b)
}

// raiseMaxAmounts returns the maximum that a queue in absolute mode will have. With none of its own it has its parent's.
func (p *planner) raiseMaxAmounts(part, parent *cluster.QueuePartition, inherited, target resource.Vector, key, why string) resource.Vector {
	own := part.Settings.MaxAmounts
	if own == nil && !part.Max.IsZero() && !slices.Equal(part.Max, parent.Max) {
		own = part.Max // Outside legacy mode, a percentage can cap amounts.
	}
	if own == nil {
		return inherited
	}
	if target != nil && !p.covers(own, target) {
		own = own.Max(target)
		p.set(Setting{Key: key, Value: p.capacityAmounts(own), Why: why}, 0)
	}
	return p.each(func(position int) int64 { return min(at(own, position), at(inherited, position)) })
}

// maximum is a queue's, with the fraction of the partition that it comes from, or 0.
type maximum struct {
	amounts  resource.Vector
	fraction float32
}

// percentOf takes the lower of what legacy mode and capacity vectors make of a percentage. The mode is not published.
func (p *planner) percentOf(parent maximum, percent float64) maximum {
	fraction := float32(percent) / 100 * parent.fraction
	return maximum{fraction: fraction, amounts: p.each(func(position int) int64 {
		amount := int64(float64(at(parent.amounts, position)) * percent / 100)
		if parent.fraction == 0 {
			return amount
		}
		return min(amount, int64(float64(at(p.size(p.partition), position))*float64(fraction)))
	})}
}

// hasAmounts reports whether a queue is in absolute mode.
func hasAmounts(queue *cluster.Queue) bool {
	return slices.ContainsFunc(queue.Partitions, func(part cluster.QueuePartition) bool { return part.Settings.Amounts != nil })
}

// hasMaxAmounts reports whether a maximum in amounts is in force. Legacy mode ignores one beside a percentage.
func hasMaxAmounts(part *cluster.QueuePartition) bool {
	memory := at(part.Settings.MaxAmounts, resource.Memory)
	return memory > 0 && memory == at(part.Max, resource.Memory)
}

func (p *planner) capacityAmounts(amounts resource.Vector) string {
	var parts []string
	for position, kind := range p.Types {
		if amount := at(amounts, position); amount > 0 || position < resource.FirstCustom {
			parts = append(parts, kind.Name+"="+strconv.FormatInt(amount, 10))
		}
	}
	return fmt.Sprintf("[%s]", strings.Join(parts, ","))
}
