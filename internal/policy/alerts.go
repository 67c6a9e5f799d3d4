package policy

import (
	"maps"
	"slices"
	"time"
)

// Alerts says which alerts a queue has, and their thresholds.
type Alerts struct {
	// A best-effort queue is meant to wait and to give way, so it has these only if the file asks for them.
	NeverStarts, Starved, NoProgress, Late, FreeGPUs, NoGuarantee, Preemption, Unusual bool
	Refusing, Failing, IdleGPUs, AboveMaximum                                          bool

	StarvedBelow, FreeGPUShare, IdleGPUBelow, FailedShare, PreemptedShare, UnusualFactor float64
	LimitWait, StartWait                                                                 time.Duration
}

func defaultAlerts(class Class) Alerts {
	on := class != BestEffort
	return Alerts{
		NeverStarts: on, Starved: on, NoProgress: on, Late: on, FreeGPUs: on, NoGuarantee: on, Preemption: on, Unusual: on,
		Refusing: true, Failing: true, IdleGPUs: true, AboveMaximum: true,
		// The margin below a guarantee is for containers that do not divide it evenly.
		StarvedBelow: 0.8, FreeGPUShare: 0.25, IdleGPUBelow: 0.05, FailedShare: 0.5, PreemptedShare: 0.25, UnusualFactor: 2,
		LimitWait: 30 * time.Minute, StartWait: 110 * time.Minute,
	}
}

// AlertsOf returns a queue's alerts. Each key comes from the nearest queue that gives it.
// Those of its team count as given just above the queue that names the team.
func (p *Policy) AlertsOf(path string) Alerts {
	own := p.Of(path)
	alerts := defaultAlerts(own.Class)
	for given := range p.lineage(path) {
		if given.Team.Given() && given.Team.Value == own.Team {
			team := p.teams[own.Team]
			team.Alerts.Value.applyTo(&alerts)
		}
		given.Alerts.Value.applyTo(&alerts)
	}
	return alerts
}

// ExpectedNodes is the number of nodes that a partition should have, or 0 if the file does not say.
func (p *Policy) ExpectedNodes(partition string) int {
	if p == nil {
		return 0
	}
	return p.expectedNodes[partition]
}

// Partitions returns the partitions that the file expects nodes of, in order.
func (p *Policy) Partitions() []string { return slices.Sorted(maps.Keys(p.expectedNodes)) }
