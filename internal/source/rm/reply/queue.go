package reply

import (
	"strings"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Queue is one queue of any scheduler. Their field names do not clash, and a reply can name its scheduler last.
type Queue struct {
	// Name is the last part of the path, except under Fair.
	Name, State       string
	Leaf, AutoCreated bool
	Children          []*Queue

	// Usages and Capacities are by partition. They need not list the same partitions.
	Usages     []Usage
	Capacities []Capacity
	// UnpartitionedUsage and UnpartitionedCapacity are the values outside those lists,
	// which cover the default partition.
	UnpartitionedUsage    Usage
	UnpartitionedCapacity Capacity
	// Containers cover the default partition. HeldContainers is a leaf's allocated and reserved ones on all partitions.
	Containers     cluster.Containers
	HeldContainers cluster.Optional[int64]

	Applications, ActiveApplications, PendingApplications cluster.Optional[int64]
	MaxApplications, MaxApplicationsPerUser               cluster.Optional[int64]
	Preemptable                                           cluster.Optional[bool]
	Users                                                 []User

	Settings cluster.QueueSettings

	// Policy, FairShare, MinShare and Demand are Fair's.
	Policy                      string
	FairShare, MinShare, Demand resource.Vector
	// ClusterSize is Fair's, and FIFO's for memory.
	ClusterSize resource.Vector

	kind     string
	fairRoot bool
}

// User is one user of a leaf of the Capacity Scheduler.
type User struct {
	Name                                    string
	Limit                                   resource.Vector
	Usages                                  []Usage
	Asking                                  cluster.Optional[bool]
	Weight                                  cluster.Optional[float64]
	ActiveApplications, PendingApplications cluster.Optional[int64]
}

func (d *decoder) queue() *Queue {
	queue := &Queue{}
	d.ChargeMemory(int(unsafe.Sizeof(*queue) + unsafe.Sizeof(cluster.Queue{})))
	for key := range d.Object() {
		switch string(key) {
		case "type", "@xsi.type":
			for range d.List() {
				queue.kind = d.Message()
			}
		case "queueName":
			queue.Name = d.Keep(shortenPath(d.Bytes()))
		case "state", "qstate":
			queue.State = d.lowerCase()
		case "rootQueue":
			queue.fairRoot = true
			d.children(queue)
		case "queues", "childQueues", "queue":
			d.children(queue)
		case "reservedContainers":
			queue.Containers.Reserved = d.count()
		case "allocatedContainers":
			queue.Containers.Allocated = d.count()
		case "pendingContainers":
			queue.Containers.Pending = d.count()
		case "numContainers":
			queue.HeldContainers = d.count()
		case "numActiveApplications", "numActiveApps":
			queue.ActiveApplications, queue.Leaf = d.count(), true
		case "numPendingApplications", "numPendingApps":
			queue.PendingApplications = d.count()
		case "maxApplications", "maxApps":
			queue.MaxApplications = d.count()
		default:
			if !d.capacityField(key, queue) && !d.fairOrFIFOField(key, queue) && !d.settingsField(key, queue) {
				d.percentage(key, &queue.UnpartitionedCapacity)
			}
		}
	}
	queue.Leaf = len(queue.Children) == 0 && (queue.Leaf || strings.Contains(queue.kind, "Leaf"))
	return queue
}

// children reads an array of queues, a lone queue, or a wrapper around either, which reads as a queue with no name.
func (d *decoder) children(parent *Queue) {
	for range d.List() {
		child := d.leaves.Read(func() (*Queue, bool) {
			queue := d.queue()
			return queue, queue.Leaf // chargeDerived can change a parent.
		})
		if child.Name == "" {
			parent.Children = append(parent.Children, child.Children...)
		} else {
			parent.Children = append(parent.Children, child)
		}
	}
}

func (d *decoder) capacityField(key []byte, queue *Queue) bool {
	switch string(key) {
	case "resources":
		queue.Usages = d.usages(queue.Usages)
	case "capacities":
		for range d.WrappedList("queueCapacitiesByPartition") {
			queue.Capacities = append(queue.Capacities, d.capacity())
		}
	case "users":
		for range d.WrappedList("user") {
			queue.Users = append(queue.Users, d.user())
		}
	case "resourcesUsed":
		queue.UnpartitionedUsage.Used = d.vector()
	case "usedAMResource":
		queue.UnpartitionedUsage.AMUsed = d.vector()
	case "AMResourceLimit":
		queue.UnpartitionedUsage.AMLimit = d.vector()
	case "numApplications":
		queue.Applications = d.count()
	case "maxApplicationsPerUser":
		queue.MaxApplicationsPerUser = d.count()
	case "preemptionDisabled":
		queue.Preemptable = d.flag()
		queue.Preemptable.Value = queue.Preemptable.Known && !queue.Preemptable.Value
	case "queueType":
		queue.Leaf = string(d.Bytes()) == "leaf" || queue.Leaf
	case "hideReservationQueues":
		// A plan that hides its children stands in for them.
		queue.Leaf = d.flag().Value || queue.Leaf
	case "creationMethod":
		queue.AutoCreated = strings.HasPrefix(d.Text(), "dynamic") || queue.AutoCreated
	case "isAutoCreatedLeafQueue":
		queue.Settings.LegacyTemplate = d.flag().Value
		queue.AutoCreated = queue.Settings.LegacyTemplate || queue.AutoCreated
	default:
		return false
	}
	return true
}

func (d *decoder) fairOrFIFOField(key []byte, queue *Queue) bool {
	switch string(key) {
	case "usedResources":
		queue.UnpartitionedUsage.Used = d.vector()
	case "reservedResources":
		queue.UnpartitionedUsage.Reserved = d.vector()
	case "demandResources":
		queue.Demand = d.vector()
	case "amUsedResources":
		queue.UnpartitionedUsage.AMUsed = d.vector()
	case "amMaxResources":
		queue.UnpartitionedUsage.AMLimit = d.vector()
	case "steadyFairResources":
		queue.UnpartitionedCapacity.Guaranteed = d.vector()
	case "maxResources":
		queue.UnpartitionedCapacity.Max = d.vector()
	case "fairResources":
		queue.FairShare = d.vector()
	case "minResources":
		queue.MinShare = d.vector()
	case "clusterResources":
		queue.ClusterSize = d.vector()
	case "schedulingPolicy":
		queue.Policy = d.lowerCase()
	case "preemptable":
		queue.Preemptable = d.flag()
	case "usedNodeCapacity":
		queue.UnpartitionedUsage.Used = resource.Vector{d.amount(), resource.Unknown}
	case "totalNodeCapacity":
		queue.ClusterSize = resource.Vector{d.amount(), resource.Unknown}
	default:
		return false
	}
	return true
}

func (d *decoder) usages(usages []Usage) []Usage {
	for range d.WrappedList("resourceUsagesByPartition") {
		usages = append(usages, d.usage())
	}
	return usages
}

func (d *decoder) user() (user User) {
	d.ChargeMemory(int(unsafe.Sizeof(user)))
	for key := range d.Object() {
		switch string(key) {
		case "username":
			user.Name = d.Text()
		case "isActive":
			user.Asking = d.flag()
		case "userWeight":
			user.Weight = d.number()
		case "numActiveApplications":
			user.ActiveApplications = d.count()
		case "numPendingApplications":
			user.PendingApplications = d.count()
		case "userResourceLimit":
			user.Limit = d.vector()
		case "resources":
			user.Usages = d.usages(user.Usages)
		}
	}
	return user
}
