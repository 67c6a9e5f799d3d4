package fair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

// policy is a queue's SchedulingPolicy, by its short name, or else the class.
type policy string

const (
	fairShare policy = "fair"
	fifo      policy = "fifo"
	drf       policy = "drf"
)

// queue is what all the elements of one path say together.
type queue struct {
	path     string
	parent   *queue
	declared hadoopconf.Property
	isParent bool
	// policy is empty, and min and max are nil, unless the queue has its own.
	policy   policy
	min, max *resources
	// settings has the last of each element.
	settings map[string]hadoopconf.Property
}

// queueElements lists what Hadoop reads within a queue.
func queueElements() []string {
	return strings.Fields(`queue pool minResources maxResources maxChildResources maxContainerAllocation maxRunningApps
		maxAMShare weight minSharePreemptionTimeout fairSharePreemptionTimeout fairSharePreemptionThreshold
		schedulingPolicy schedulingMode aclSubmitApps aclAdministerApps aclAdministerReservations aclListReservations
		aclSubmitReservations reservation allowPreemptionFrom`)
}

// readQueues follows AllocationFileQueueParser.parse.
func (r *review) readQueues(allocations *hadoopconf.Element, elements []*hadoopconf.Element) {
	root := r.addQueue(nil, "root", allocations)
	root.isParent = true
	for _, e := range elements {
		name := e.Attributes["name"]
		if !strings.EqualFold(name, "root") {
			r.readQueue(root, e)
			continue
		}
		if len(elements) > 1 {
			r.Refuse(at(e, "root"), "bad-element", "No other queue may stand beside root.",
				"Move the others into this element, or remove it.")
		}
		if name == "root" {
			r.readQueueSettings(root, e)
		} else {
			r.Warn(at(e, name), "bad-queue-name", fmt.Sprintf("Hadoop makes the queues of %q under root.%[1]s, but "+
				"applies none of their settings.", name), "Write root.")
			r.readQueue(root, e)
		}
	}
}

func (r *review) addQueue(parent *queue, path string, e *hadoopconf.Element) *queue {
	q := &queue{path: path, parent: parent, declared: at(e, path), settings: map[string]hadoopconf.Property{}}
	r.byPath[path] = q
	r.queues = append(r.queues, q)
	return q
}

// readQueue follows AllocationFileQueueParser.loadQueue.
func (r *review) readQueue(parent *queue, e *hadoopconf.Element) {
	name := strings.TrimSpace(e.Attributes["name"])
	if r.pathBytes > hadoopconf.MaxPathBytes {
		return
	}
	path := parent.path + "." + name
	if r.pathBytes += len(path); r.pathBytes > hadoopconf.MaxPathBytes {
		r.RefuseLongPaths(at(e, "root"))
	}
	if name == "" || strings.Contains(name, ".") {
		r.Refuse(at(e, parent.path), "bad-queue-name", fmt.Sprintf("A queue cannot be named %q.", name),
			`Give it a name="..." without dots. Nest elements to make a path.`)
	}
	q := r.byPath[path]
	if q == nil {
		q = r.addQueue(parent, path, e)
	} else {
		r.Warn(at(e, path), "bad-queue-name", fmt.Sprintf("%s is declared on line %d too, and Hadoop merges the two.",
			path, q.declared.Line), "Declare it once.")
	}
	r.readQueueSettings(q, e)
}

func (r *review) readQueueSettings(q *queue, element *hadoopconf.Element) {
	kind := element.Attributes["type"]
	isParent := kind == "parent"
	if !isParent && kind != "" && kind != "leaf" {
		r.Warn(at(element, q.path), "ignored-value", fmt.Sprintf("Hadoop ignores the type %q.", kind),
			`Write type="parent", or remove the attribute.`)
	}
	var ofLeaves []*hadoopconf.Element
	known := queueElements()
	for _, e := range element.Children {
		switch {
		// Hadoop takes any ending of the word for a queue.
		case strings.HasSuffix("queue", e.Name) || e.Name == "pool": //nolint:gocritic // The order is Hadoop's.
			isParent = true
			r.readQueue(q, e)
		case e.Name == "reservation":
			ofLeaves = append(ofLeaves, e)
		case !slices.Contains(known, e.Name):
			r.warnOfUnknownElement(e, q.path, known)
		default:
			if e.Name == limits.MaxAMShare {
				ofLeaves = append(ofLeaves, e)
			}
			r.readQueueSetting(q, e)
		}
	}
	if !isParent {
		return
	}
	q.isParent = true
	for _, e := range ofLeaves {
		r.Refuse(at(e, q.path), "bad-element", fmt.Sprintf("%s is a parent, and so cannot have <%s>.", q.path, e.Name),
			"Move it to the leaves. <queueMaxAMShareDefault> gives all of them an ApplicationMasters' share.")
	}
}

func (r *review) readQueueSetting(q *queue, e *hadoopconf.Element) {
	p := r.text(e, q.path)
	if !p.IsSet() {
		return
	}
	switch e.Name {
	case "minResources":
		q.min = r.parseResources(p, 0)
	case limits.MaxResources:
		q.max = r.parseResources(p, unlimited)
	case "maxChildResources":
		r.checkMaximum(r.parseResources(p, unlimited))
	case "maxContainerAllocation":
		r.checkContainerLimit(r.parseResources(p, unlimited))
	case limits.MaxRunningApps:
		r.PlainInteger(p, 0, 32)
	case "minSharePreemptionTimeout", "fairSharePreemptionTimeout":
		r.PlainInteger(p, 0, 64)
	case limits.MaxAMShare:
		r.checkAMShare(p)
	case "fairSharePreemptionThreshold":
		r.checkThreshold(p)
	case "weight":
		r.Real(p, 1, 64)
	case "schedulingPolicy", "schedulingMode":
		q.policy = r.parsePolicy(p)
	case "allowPreemptionFrom":
		if _, ok := hadoopconf.ParseBool(p.Value); !ok {
			r.Warn(p, "ignored-value", fmt.Sprintf("Hadoop takes %q for false.", p.Value), "Write true or false.")
		}
	default:
		// In an ACL, a space at the start counts.
		p.Value = e.Text
		r.CheckACL(p)
	}
	r.keep(q.settings, e.Name, p)
}

// parsePolicy follows SchedulingPolicy.parse.
func (r *review) parsePolicy(p hadoopconf.Property) policy {
	const policies = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies."
	for name, class := range map[policy]string{
		fairShare: "FairSharePolicy", fifo: "FifoPolicy", drf: "DominantResourceFairnessPolicy",
	} {
		if strings.EqualFold(p.Value, string(name)) || p.Value == policies+class {
			return name
		}
	}
	r.UnknownClass(p, "fair, fifo or drf")
	return policy(p.Value)
}
