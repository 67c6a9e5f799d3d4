//go:build integration

package monitoring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The cluster of the incident scenarios.
const (
	incidents = "scenarios/incidents"
	etl       = "root.prod.etl"
	serve     = "root.prod.serve"
	train     = "root.research.train"
	notebooks = "root.research.notebooks"
	sandbox   = "root.research.sandbox"
	gpu       = "yarn.io/gpu"
)

const (
	nodesDown    = "YarnPartitionNodesDown"
	nodesMissing = "YarnNodesMissing"
	noProgress   = "YarnQueueMakesNoProgress "
	cannotStart  = "YarnQueueRequestCanNeverStart "
	starved      = "YarnQueueStarved "
)

// outcome is all the alerts that a scenario raises. The first fires from by until the end, or until the trouble is over.
type outcome struct {
	alerts             []string
	by, over, failover time.Duration
}

func raises(by time.Duration, alerts ...string) outcome { return outcome{alerts: alerts, by: by} }

func (r *trial) play(t *testing.T, name string, played simulation, want outcome, more ...queryCheck) {
	t.Helper()
	played.failover = want.failover
	h, duration := played.play(t, r)
	checks := append(more, onlyFired(want.alerts...))
	if len(want.alerts) > 0 {
		alert, _, _ := strings.Cut(want.alerts[0], " ")
		first := fmt.Sprintf("alertname=%q", alert)
		checks = append(checks, firesAt(first, duration-want.by), firesAt(first, duration-cmp.Or(want.over, duration)))
	}
	if want.over > 0 {
		checks = append(checks, queryCheck{Expr: "ALERTS{" + firing + "}"})
	}
	r.add(name, h, duration, checks...)
}

func incident(t *testing.T, name string) simulation {
	t.Helper()
	return simulation{scenario: project(t, incidents+"/"+name+".yaml"), confDir: project(t, incidents)}
}

// fault is a scenario that is easy to page for, or to miss. One in no folder of its own runs on the incidents' configuration.
func fault(t *testing.T, name string) simulation {
	t.Helper()
	played := simulation{scenario: "testdata/faults/" + name + ".yaml", confDir: project(t, incidents)}
	if strings.Contains(name, "/") {
		played.confDir = filepath.Dir(played.scenario)
	}
	return played
}

func TestHoursOfTroubleRaiseTheRightAlertOnce(t *testing.T) {
	t.Parallel()
	hours := newTrial(t, minutes(1))
	addIncidents(t, hours)
	addFaults(t, hours)
	addSituations(t, hours)
	hours.run(t)
}

func addIncidents(t *testing.T, hours *trial) {
	const m = time.Minute
	outcomes := map[string]outcome{
		"zero-guarantee":    raises(17*m, "YarnUsageAnomalous "+sandbox),
		"zero-maximum":      raises(17*m, "YarnQueueDemandCanNeverStart "+etl),
		"missing-label":     raises(17*m, cannotStart+train),
		"starved":           raises(37*m, starved+train),
		"idle-gpus":         raises(32*m, "YarnGPUsIdleWhileRequestsWait "+notebooks),
		"held-gpus":         raises(62*m, "YarnGPUsHeldButIdle "+train),
		"stuck-reservation": raises(67*m, noProgress+etl),
		"master-limit":      raises(42*m, noProgress+notebooks),
		"preemption":        raises(180*m, "YarnQueueLosingWorkToPreemption "+train),
		"above-maximum":     raises(57*m, "YarnUsageAnomalous "+notebooks),
		"unhealthy-node":    raises(27*m, nodesMissing),
		"lost-nodes":        raises(27*m, nodesDown, nodesMissing),
	}
	for _, path := range glob(t, incidents+"/*.yaml") {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		if want, known := outcomes[name]; known {
			hours.play(t, name, incident(t, name), want)
		} else if name != "healthy-week" && name != "runaway" {
			t.Errorf("no alert is expected of the incident %s", name)
		}
	}
	// The night's batches and the morning's preemption, minute by minute.
	night := incident(t, "healthy-week")
	night.until = 9 * time.Hour
	hours.play(t, "healthy night", night, outcome{}, holds(`present_over_time(ALERTS{alertstate="pending"}[9h])`))
}

func addFaults(t *testing.T, hours *trial) {
	const m = time.Minute
	for name, want := range map[string]outcome{
		"h3-spot-replaced":                  {},
		"h4-spot-then-graceful":             {failover: 5 * time.Hour},
		"h14-one-node-of-three":             {},
		"busy/h22-scale-to-two":             {},
		"busy/h26-queue-deleted":            {},
		"busy/h27-night-batch":              {},
		"busy/h28-slow-autoscaler":          {},
		"busy/h29-disks-changed-in-turn":    {},
		"busy/h30-terminated-by-autoscaler": {},

		"u2-forgotten-label":            raises(18*m, cannotStart+notebooks),
		"weights/u5-shape-fits-no-node": raises(18*m, cannotStart+"root.prod"),
		"defaultcalc/i1-user-hog":       raises(125*m, noProgress+"root.a"),
		"defaultcalc/i2-queue-stopped":  raises(57*m, "YarnQueueRefusesApplications root.a"),
		// The last of root.a's 600 containers wait as long.
		"defaultcalc/i4-memory-starvation": raises(37*m, starved+"root.b", noProgress+"root.a"),

		"i5-bad-rollout":                       raises(40*m, nodesDown),
		"d1-gpu-label-at-zero":                 raises(27*m, nodesDown, cannotStart+train),
		"busy/i21-rack-lost":                   {alerts: []string{nodesDown, nodesMissing}, by: 50 * m, failover: 2 * time.Hour},
		"busy/i28-flapping-disks":              raises(60*m, nodesMissing),
		"busy/x1-lost-under-hourly-load":       raises(77*m, nodesDown, nodesMissing),
		"busy/x2-shut-down-while-quiet":        raises(170*m, nodesDown),
		"busy/x4-shut-down-before-hourly-load": raises(200*m, nodesDown),
		"busy/x5-rack-returns":                 {alerts: []string{nodesDown, nodesMissing}, by: 50 * m, over: 119 * m},
		"busy/x6-lost-with-room-to-spare":      {alerts: []string{nodesMissing}, by: 52 * m, failover: 90 * m},
		"busy/x7-never-rejoin":                 {alerts: []string{nodesMissing}, by: 65 * m, failover: 30 * m},
		"busy/x8-short-relapses":               raises(47*m, nodesMissing),
		"busy/x9-long-relapses":                raises(27*m, nodesDown, nodesMissing),
		"busy/x10-new-nodes-lost-under-load":   raises(107*m, nodesMissing),
		"busy/x11-autoscaler-recovers":         {alerts: []string{nodesDown}, by: 127 * m, over: 179 * m},
		"busy/x12-lost-again-and-again":        raises(110*m, nodesMissing),
	} {
		hours.play(t, name, fault(t, name), want)
	}
	scavenger := fault(t, "h8-scavenger")
	scavenger.policyFile = "testdata/faults/best-effort.policy.yml"
	hours.play(t, "h8-scavenger", scavenger, outcome{})
}

func TestDaysOfHistoryRaiseTheRightAlertOnce(t *testing.T) {
	t.Parallel()
	days := newTrial(t, minutes(15))
	days.play(t, "runaway", incident(t, "runaway"), raises(171*time.Hour, "YarnQueueUsageUnusual "+etl))
	days.play(t, "weekend", fault(t, "defaultcalc/h13-weekend"), outcome{})
	// The fifth of 100 nodes is lost after 40 hours.
	days.play(t, "slow leak", fault(t, "busy/x3-three-lost-a-day"), raises(41*time.Hour, nodesMissing))
	// A quiet week would prove nothing.
	days.play(t, "healthy week", incident(t, "healthy-week"), outcome{},
		holds(`count by (cluster) (group by (cluster, partition) (present_over_time(yarn_condition{condition="short"}[7d]))) == 2`),
		holds(`yarn_queue_preempted_resource_seconds_total{resource="yarn.io/gpu"} > 3600`))
	days.run(t)
}
