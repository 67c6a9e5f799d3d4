package capacityconf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

func (c *Config) readQueues() {
	c.queues = map[string]*capacity.Queue{}
	c.indexKeys()
	c.Root = c.readStaticQueue(nil, "root", c.reader.Read(capacity.Prefix+"root.queues"))
	c.checkGlobalSettings()
	for q := range c.Root.All() {
		c.checkTemplates(q)
	}
}

// indexKeys goes through the keys once, for the settings whose key holds a label or a user.
func (c *Config) indexKeys() {
	c.labels, c.userWeights = map[string][]string{}, map[string][]hadoopconf.Property{}
	indexed := map[[2]string]bool{}
	for _, p := range c.reader.WithPrefix(capacity.Prefix) {
		key := strings.TrimPrefix(p.Key, capacity.Prefix)
		// UserWeights.createByConfig does not mind what follows the word.
		if path, user, found := strings.Cut(key, ".user-settings."); found && strings.Contains(user, ".weight") {
			c.userWeights[path] = append(c.userWeights[path], p)
		}
		path, rest, found := strings.Cut(key, capacity.LabelsSetting+".")
		if !found {
			continue
		}
		label, _, hasSetting := strings.Cut(rest, ".")
		if path == "" || !hasSetting {
			c.reader.Refuse(p, "bad-key", "A key about a label must name a queue, the label and a setting.",
				"Write it as "+capacity.Prefix+"QUEUE."+capacity.LabelsSetting+".LABEL.capacity.")
			continue
		}
		for _, owner := range [...]string{strings.TrimSuffix(path, "."), "root"} {
			if label != "" && !indexed[[2]string{owner, label}] {
				indexed[[2]string{owner, label}] = true
				c.labels[owner] = append(c.labels[owner], label)
			}
		}
	}
}

func (c *Config) readStaticQueue(parent *capacity.Queue, name string, declared hadoopconf.Property) *capacity.Queue {
	r := c.reader
	q := newQueue(parent, name)
	q.Declared = declared
	c.queues[q.Path] = q
	c.pathBytes += len(q.Path)
	children := r.setting(q, "queues")
	names := strings.FieldsFunc(children.Value, func(r rune) bool { return r == ',' })
	flexible := r.Boolean(r.setting(q, flexiblePrefix+"enabled"), false)
	if r.Boolean(r.setting(q, legacyPrefix+"enabled"), false) {
		q.Creation = capacity.LegacyCreation
	} else if flexible {
		q.Creation = capacity.FlexibleCreation
	}
	q.Leaf = len(names) == 0 && q.Creation == capacity.NoCreation
	if q.Leaf && parent == nil {
		r.Refuse(children, "no-queues", "Root has no queues.", "List them, as in default.")
	}
	reservable := r.unnoted().setting(q, "reservable")
	q.Reservable = r.Boolean(reservable, false)
	if q.Reservable && !q.Leaf {
		r.Refuse(reservable, "bad-value", "Only a leaf can be reservable.", "Remove the key.")
	}
	c.readSettings(r, q, c.labels[q.Path])

	// A name that is listed twice is one queue, but Hadoop's sums count it twice.
	var listed []*capacity.Queue
	for _, name := range names {
		name = hadoopconf.Trim(name)
		child := c.queues[q.Path+"."+name]
		switch {
		case child != nil:
			r.Warn(children, "bad-queue-name", child.Path+" is listed twice.", "List it once.")
		case len(c.queues) >= maxQueues:
			r.Refuse(children, "limit",
				fmt.Sprintf("There are more queues than this program's limit of %d.", maxQueues), "List fewer.")
			return q
		case c.pathBytes > hadoopconf.MaxPathBytes:
			r.RefuseLongPaths(children)
			return q
		default:
			r.checkQueueName(children, name)
			child = c.readStaticQueue(q, name, children)
			q.Children = append(q.Children, child)
		}
		listed = append(listed, child)
	}
	if len(listed) > 0 && c.LegacyMode {
		c.checkSiblings(q, listed)
	} else if len(listed) > 0 {
		c.checkVectors(q)
	}
	return q
}

func newQueue(parent *capacity.Queue, name string) *capacity.Queue {
	q := &capacity.Queue{Path: name, Name: name, Parent: parent}
	if parent != nil {
		q.Path = parent.Path + "." + name
	}
	q.KeyPrefixes = []string{capacity.Prefix + q.Path + "."}
	return q
}

func (r reader) checkQueueName(list hadoopconf.Property, name string) {
	if name == "" || strings.ContainsAny(name, ". \t\r\n") {
		r.Warn(list, "bad-queue-name", fmt.Sprintf("This makes a queue named %q.", name),
			"Separate names with single commas, and use no dot or space within a name.")
	}
}

// readSettings fills in everything but the queue's children.
func (c *Config) readSettings(r reader, q *capacity.Queue, labels []string) {
	r.readLabels(q)
	r.readState(q)
	c.readMaximumAllocation(r, q)
	q.Preemptable = r.Boolean(r.Read(MonitorsKey), false) &&
		!r.Boolean(r.setting(q, "disable_preemption"), q.Parent != nil && !q.Parent.Preemptable)

	// A leaf of flexible creation has defaults of its own, which the keys for all queues do not change.
	ownDefaults := q.Leaf && q.AutoCreated && !q.FromLegacyTemplate()
	limit := func(name string, fallback, autoCreatedFallback float32) float32 {
		if ownDefaults {
			return r.Float(r.setting(q, name), autoCreatedFallback)
		}
		return r.Float(r.setting(q, name), r.Float(r.Read(capacity.Prefix+name), fallback))
	}
	q.MaxAMShare = limit(limits.MaximumAMResourcePercent, 0.1, 1)
	if q.Leaf {
		q.UserLimitFactor = limit(limits.UserLimitFactor, 1, -1)
		q.MinimumUserLimitPercent = r.Float(r.setting(q, limits.MinimumUserLimitPercent),
			r.Float(r.Read(capacity.Prefix+limits.MinimumUserLimitPercent), 100))
		q.MaxApplications = r.Integer(r.setting(q, "maximum-applications"), -1, 32)
	}
	c.readCapacities(r, q, labels)
	c.checkOtherSettings(r.unnoted(), q)
}

func (r reader) readLabels(q *capacity.Queue) {
	access := r.setting(q, capacity.LabelsSetting)
	q.Labels = hadoopconf.CommaList(access.Value)
	switch {
	case q.Parent == nil || slices.Contains(q.Labels, capacity.AnyLabel):
		q.Labels = []string{capacity.AnyLabel}
	case !access.IsSet():
		q.Labels = q.Parent.Labels
	default:
		slices.Sort(q.Labels)
		q.Labels = slices.Compact(q.Labels)
	}
	for _, label := range q.Labels {
		if access.IsSet() && q.Parent != nil && !q.Parent.CanAccess(label) {
			r.Refuse(access, "label-access", fmt.Sprintf("%s has access to %s, but its parent has not.", q.Path, label),
				fmt.Sprintf("Add %s to %s%s.%s, or remove it here.", label, capacity.Prefix, q.Parent.Path,
					capacity.LabelsSetting))
		}
	}

	expression := r.setting(q, "default-node-label-expression")
	q.DefaultPartition = cluster.DefaultPartition
	if label := hadoopconf.Trim(expression.Value); label != "" {
		q.DefaultPartition = label
	} else if !expression.IsSet() && q.Parent != nil && containsAll(q.Labels, q.Parent.Labels) {
		q.DefaultPartition = q.Parent.DefaultPartition
	}
	for label := range strings.SplitSeq(q.DefaultPartition, "&&") {
		label = hadoopconf.Trim(label)
		if q.Leaf && !q.Reservable && label != "" && !q.CanAccess(label) {
			r.Refuse(q.At(expression), "label-access",
				fmt.Sprintf("The default label of %s is %s, to which it has no access.", q.Path, label),
				fmt.Sprintf("Add %s to %s, or choose another default.", label, access.Key))
		}
	}
}

func containsAll(labels, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(label string) bool {
		_, listed := slices.BinarySearch(labels, label)
		return !listed
	})
}

func (r reader) readState(q *capacity.Queue) {
	state := r.setting(q, "state")
	parentStopped := q.Parent != nil && q.Parent.Stopped
	q.ConfiguredState = strings.ToUpper(state.Value)
	q.Stopped = parentStopped || q.ConfiguredState == stopped
	switch {
	case !state.IsSet() || q.ConfiguredState == stopped:
	case q.ConfiguredState != running:
		r.Refuse(state, "bad-state", fmt.Sprintf("%q is not a state that can be set.", state.Value),
			"Write RUNNING or STOPPED, with no space around it.")
	case parentStopped:
		r.Refuse(state, "bad-state", fmt.Sprintf("%s is RUNNING under a stopped parent.", q.Path),
			"Remove this key, or start "+q.Parent.Path+".")
	}
}

const (
	running = "RUNNING"
	stopped = "STOPPED"
)
