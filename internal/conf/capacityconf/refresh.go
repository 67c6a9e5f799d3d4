package capacityconf

import (
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// Refresh returns the configuration after refreshQueues with a new capacity-scheduler.xml, which errors call by the
// given name.
// Queues that were auto-created are carried over while their parent exists. If Hadoop would refuse the file
// or the change, the error is a RefusedError. The receiver stays as it is.
func (c *Config) Refresh(name string, content []byte) (*Config, error) {
	if c.Root == nil {
		return nil, fmt.Errorf("cannot refresh from %s: the scheduler is not Capacity", name)
	}
	scheduler, err := c.site.WithContent(name, content)
	if err != nil {
		return nil, err
	}
	next := newConfig(c.typed, c.site, scheduler)
	// The ResourceManager chooses its calculator and starts its monitors only once.
	next.NodeAmounts, next.Dominant = c.NodeAmounts, c.Dominant
	if err := next.replace(c.Root); err != nil {
		return nil, err
	}
	next.reader.warnOfOverrides(scheduler, concernsScheduling)
	next.Warnings = next.reader.Warnings
	return next, nil
}

// replace makes the configuration the successor of an older tree of queues.
func (c *Config) replace(root *capacity.Queue) error {
	for old := range root.All() {
		c.carryOver(old)
	}
	for old := range root.All() {
		if q := c.queues[old.Path]; q != nil && !old.Leaf && old.Creation != capacity.LegacyCreation {
			reorder(old, q)
		}
	}
	if len(c.reader.Errors) > 0 {
		return RefusedError(c.reader.Errors)
	}
	return nil
}

func (c *Config) carryOver(old *capacity.Queue) {
	r, q := c.reader, c.queues[old.Path]
	switch {
	case q == nil && old.AutoCreated:
		if parent := c.queues[old.Parent.Path]; parent != nil && !parent.Leaf {
			c.attach(c.fromTemplate(r, parent, old.Name, old.Leaf))
		}
	case q == nil:
		if state := r.setting(old, "state"); !old.Stopped && state.Value != stopped {
			r.Refuse(state, "refresh", old.Path+" cannot be deleted while it is running.",
				"First set this key to STOPPED and refresh. Remove the queue once its applications have ended.")
		}
	default:
		c.checkChange(old, q)
		// A stopped queue starts again only if its own key says so.
		q.Stopped = q.Stopped || (old.Stopped && old.Leaf == q.Leaf && q.ConfiguredState != running)
	}
}

// checkChange follows CapacitySchedulerConfigValidator.validateQueueHierarchy.
func (c *Config) checkChange(old, q *capacity.Queue) {
	r := c.reader
	switch {
	case old.Leaf && !q.Leaf && !old.Stopped && !q.Stopped:
		r.Refuse(q.At(r.setting(q, "state")), "refresh", q.Path+" cannot become a parent while it is running.",
			"First set this key to STOPPED and refresh. Add the children once its applications have ended.")
	case !old.Leaf && (old.Creation == capacity.LegacyCreation) != (q.Creation == capacity.LegacyCreation):
		r.Refuse(q.At(r.setting(q, legacyPrefix+"enabled")), "refresh",
			"A refresh cannot switch this on or off for a parent.", "Restart the ResourceManager instead.")
	case old.Leaf && q.Leaf &&
		old.MaximumAllocation.Sub(q.MaximumAllocation).Any(func(loss int64) bool { return loss > 0 }):
		limit := hadoopconf.FirstSet(r.setting(q, "maximum-allocation-mb"), r.setting(q, "maximum-allocation-vcores"),
			r.setting(q, "maximum-allocation"))
		r.Refuse(q.At(limit), "refresh",
			"A refresh cannot lower the maximum allocation of "+q.Path+".", "Restart the ResourceManager instead.")
	}
}
