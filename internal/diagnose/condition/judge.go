// Package condition finds what is amiss in one snapshot. The alerting rules read the result, and add the time.
//
// It keeps no state, since a failover changes the sidecar. A value that is not known proves no condition.
package condition

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Facts are what is judged.
type Facts struct {
	*cluster.Snapshot
	Waits []wait.Wait
	// Policy is nil without a policy file.
	Policy *policy.Policy
	// Refusals has, by leaf, the submissions that it refused for being stopped.
	Refusals map[string]int64
	// LongestWaits has, by leaf, the longest whole wait of an application that still waits.
	LongestWaits map[string]time.Duration
}

// Owner is a queue, and who answers for it. It is zero for what is about no queue.
type Owner struct {
	Queue, Team string
	Class       policy.Class
}

// Condition is one thing that is amiss. Partition and Resource are empty where it is about none.
type Condition struct {
	Name Name
	Owner
	Partition, Resource string
	// Value is in base units.
	Value float64
}

// Threshold is a queue's setting for an alert that only time can decide.
type Threshold struct {
	// Name is its key in the policy file.
	Name string
	Owner
	Value float64
}

// Findings is all that the rules need to know of a snapshot.
type Findings struct {
	// Complete is false if a condition may hold without being listed, as during a failover.
	Complete    bool
	Conditions  []Condition
	Thresholds  []Threshold
	IdleDevices []IdleDevice
	// QueuesInUse counts the leaves that have applications.
	QueuesInUse cluster.Optional[int64]
	// Tallies are of the nodes that the ResourceManager has heard of since Epoch.
	Tallies []Tally
	Epoch   time.Time
}

// Judge finds the conditions that hold.
func Judge(facts Facts) Findings {
	j := &judge{Facts: facts, summaries: facts.AppSummaries(), leaves: map[string]*leaf{}, free: map[string]resource.Vector{}}
	for _, partition := range facts.Partitions {
		j.free[partition.Name] = facts.FreeSpace(partition.Name).Free
	}
	for queue := range facts.Root.All() {
		j.judgeQueue(queue)
	}
	j.judgeWaits()
	j.judgeGPUs()
	j.judgePartitions()
	j.judgeStopped()
	j.judgeStall()
	j.judgeSaving()
	j.judgeNonFiniteFields()
	j.Epoch, j.QueuesInUse.Known = facts.Epoch(), facts.Root != nil
	j.Complete = facts.Root != nil && !facts.NodesRejoining && facts.Has(cluster.SourceNodes|cluster.SourceApps|facts.AmountSources())
	return j.Findings
}

type judge struct {
	Facts
	Findings
	summaries cluster.AppSummaries
	// leaves are by path, and free is by partition.
	leaves  map[string]*leaf
	free    map[string]resource.Vector
	waiting []waiting
}

// leaf is a queue with its policy.
type leaf struct {
	*cluster.Queue
	owner     Owner
	alerts    policy.Alerts
	objective time.Duration
}

func (l *leaf) applications() int64 { return l.ActiveApplications.Value + l.PendingApplications.Value }

// used reports whether it has had an application since the ResourceManager became active.
func (l *leaf) used() bool { return l.applications() > 0 || l.Totals.Submitted.Value > 0 }

func (j *judge) judgeQueue(queue *cluster.Queue) {
	own := j.Policy.Of(queue.Path)
	l := &leaf{Queue: queue, owner: Owner{queue.Path, own.Team, own.Class}, alerts: j.Policy.AlertsOf(queue.Path), objective: own.WaitObjective}
	if queue != j.Root {
		j.judgeMaximum(l)
	}
	if !queue.Leaf {
		return
	}
	j.leaves[queue.Path] = l
	if l.applications() > 0 {
		j.QueuesInUse.Value++
	}
	j.judgeUsage(l)
	j.judgeAdmission(l)
	j.judgeLateness(l)
	j.judgeReservations(l)
	if l.used() {
		j.listThresholds(l)
	}
}

func (j *judge) listThresholds(l *leaf) {
	list := func(wanted bool, name string, value float64) {
		if wanted {
			j.Thresholds = append(j.Thresholds, Threshold{name, l.owner, value})
		}
	}
	// What a stopped queue refuses counts as failed, and has an alert of its own.
	list(l.alerts.Failing && !l.stopped(), "failed_share", l.alerts.FailedShare)
	list(l.alerts.Preemption && l.Preemptable != cluster.Some(false), "preempted_share", l.alerts.PreemptedShare)
	list(l.alerts.Unusual, "unusual_factor", l.alerts.UnusualFactor)
	list(l.alerts.Late && l.objective > 0, "wait_objective", l.objective.Seconds())
}

// add notes a condition that is about no single resource.
func (j *judge) add(name Name, owner Owner, partition string, value float64) {
	j.Conditions = append(j.Conditions, Condition{Name: name, Owner: owner, Partition: partition, Value: value})
}

// addAmount notes a condition whose value is an amount of one resource.
func (j *judge) addAmount(name Name, owner Owner, partition string, position int, amount int64) {
	j.Conditions = append(j.Conditions, Condition{name, owner, partition, j.Types[position].Name, j.base(position, amount)})
}

func (j *judge) base(position int, amount int64) float64 {
	base, _ := j.Types[position].Unit.Base(amount)
	return base
}

// enforced lists the resources that every calculator enforces. The default one ignores vcores.
func (j *judge) enforced(yield func(position int) bool) {
	for position := range j.Types {
		if position != resource.VCores && !yield(position) {
			return
		}
	}
}

// size is nil if it is not known.
func (j *judge) size(partition string) resource.Vector {
	if found := j.Partition(partition); found != nil {
		return found.Capacity
	}
	return nil
}

// freeShare is the share of a partition's resource that is free.
func (j *judge) freeShare(partition string, position int) cluster.Optional[float64] {
	free, known := j.free[partition].At(position)
	size := amount(j.size(partition), position)
	if !known || size == 0 {
		return cluster.Optional[float64]{}
	}
	return cluster.Some(float64(free) / float64(size))
}

// nearlyFull allows for the scraps that no container fits.
func (j *judge) nearlyFull(partition string, position int) bool {
	share := j.freeShare(partition, position)
	return share.Known && share.Value < 0.05
}

// amount is 0 where it is not known.
func amount(amounts resource.Vector, position int) int64 {
	value, _ := amounts.At(position)
	return value
}

// none reports whether the amount is known to be 0.
func none(amounts resource.Vector, position int) bool {
	value, known := amounts.At(position)
	return known && value == 0
}
