package series

import (
	"slices"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/condition"
	cause "github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

const conditionsName = "conditions"

func conditionsSpec() collectorSpec {
	return collectorSpec{
		Info:   Info{Name: conditionsName, Help: "The problems that the alerts read.", Default: true},
		needs:  cluster.SourceScheduler,
		tables: []anyTable{derived[*condition.Findings]{exportedFindings, findingTables()}},
	}
}

// withConditions has the conditions judged from what the other collectors read, so that they cost no request.
func withConditions(specs []collectorSpec) []collectorSpec {
	const judged = cluster.WholeCluster | cluster.SourceRequests | cluster.GPUReadings | accounting.Needs
	if i := slices.Index(names(specs), conditionsName); i >= 0 {
		for _, spec := range specs {
			specs[i].uses |= (spec.needs | spec.uses) & judged
		}
	}
	return specs
}

// exportedFindings leaves out the queues that are filtered, and puts those that are folded under their stand-in's name.
func exportedFindings(s *scrape) *condition.Findings {
	facts := condition.Facts{Snapshot: s.Snapshot, Waits: s.waits(), Policy: s.policyFile.policy}
	if s.totals != nil {
		facts.LongestWaits, facts.Refusals = s.totals.LongestWait, map[string]int64{}
		for path, totals := range s.totals.Queues {
			if refused := totals.Failures[accounting.Failure{Cause: cause.QueueStopped, Kind: cause.KindRejected}]; refused > 0 {
				facts.Refusals[path] = refused
			}
		}
	}
	found := condition.Judge(facts)
	exportedAs := s.exportedPaths()
	exported := func(owner *condition.Owner) bool {
		ofCluster := owner.Queue == ""
		owner.Queue = exportedAs[owner.Queue]
		return ofCluster || owner.Queue != ""
	}
	found.Conditions = keep(found.Conditions, func(c *condition.Condition) bool { return exported(&c.Owner) })
	found.Thresholds = keep(found.Thresholds, func(t *condition.Threshold) bool { return exported(&t.Owner) })
	found.IdleDevices = keep(found.IdleDevices, func(d *condition.IdleDevice) bool {
		if !s.names.applications {
			d.Application = ""
		}
		return exported(&d.Owner)
	})
	return &found
}

// keep filters in place. The test may change an item.
func keep[T any](items []T, test func(*T) bool) []T {
	kept := items[:0]
	for _, item := range items {
		if test(&item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// OfFindings gives the series of the conditions collector.
func OfFindings(found condition.Findings) metric.Families {
	return tablesOf(&found, findingTables(), metric.NewLabeller(nil), nil)
}

func findingGauge(name, help string, labels []string, each func(*condition.Findings, emitter[value])) metric.AnyTable[*condition.Findings] {
	return metric.GaugeTable(name, help, "see [rules](rules.md)", labels, each)
}

func known(number float64) value { return value{Value: number, Known: true} }

func findingTables() []metric.AnyTable[*condition.Findings] {
	return []metric.AnyTable[*condition.Findings]{
		findingGauge("yarn_condition",
			"A problem that exists now. The meaning of the value depends on the condition.",
			[]string{"condition", "queue", "partition", "resource", "team", "class"},
			func(f *condition.Findings, emit emitter[value]) {
				for _, c := range f.Conditions {
					emit(known(c.Value), labelValues{string(c.Name), c.Queue, c.Partition, c.Resource, c.Team, string(c.Class)})
				}
			}),
		findingGauge("yarn_conditions_complete",
			"Whether the list of conditions is complete. It is 0 while a source fails, or nodes return after a failover.",
			nil,
			func(f *condition.Findings, emit emitter[value]) {
				emit(boolValue(cluster.Some(f.Complete)), labelValues{})
			}),
		findingGauge("yarn_queue_alert_threshold",
			"A leaf's threshold for an alert that Prometheus judges over time. Present once the leaf has had an application.",
			[]string{"threshold", "queue", "team", "class"},
			func(f *condition.Findings, emit emitter[value]) {
				for _, t := range f.Thresholds {
					emit(known(t.Value), labelValues{t.Name, t.Queue, t.Team, string(t.Class)})
				}
			}),
		findingGauge("yarn_queues_in_use",
			"Leaves that have applications.",
			nil,
			func(f *condition.Findings, emit emitter[value]) { emit(count(f.QueuesInUse), labelValues{}) }),
		findingGauge("yarn_gpu_idle_holder_age_seconds",
			"The age of the application that holds an idle GPU. The application is empty without its collector.",
			[]string{"node", "uuid", "queue", "partition", "team", "application"},
			func(f *condition.Findings, emit emitter[value]) {
				for _, d := range f.IdleDevices {
					emit(seconds(d.HolderAge), labelValues{d.Node, d.UUID, d.Queue, d.Partition, d.Team, d.Application})
				}
			}),
		findingGauge("yarn_node_unhealthy_info",
			"Present while the node is unhealthy.",
			[]string{"node", "partition"},
			func(f *condition.Findings, emit emitter[value]) {
				for _, tally := range f.Tallies {
					for _, node := range tally.Unhealthy {
						emit(number(1), labelValues{node, tally.Partition})
					}
				}
			}),
		findingGauge("yarn_partition_expected_nodes",
			"The nodes that the policy file expects of the partition.",
			[]string{"partition"},
			func(f *condition.Findings, emit emitter[value]) {
				for _, tally := range f.Tallies {
					emit(value{Value: float64(tally.Expected), Known: tally.Expected > 0}, labelValues{tally.Partition})
				}
			}),
		findingGauge("yarn_partition_node_tally",
			"Nodes that are in_service, lost or not_lost, in a partition without expected_nodes. "+
				"The epoch is when the ResourceManager became active, which clears its list of lost nodes.",
			[]string{"partition", "epoch", "tally"},
			func(f *condition.Findings, emit emitter[value]) {
				epoch := strconv.FormatInt(max(0, f.Epoch.Unix()), 10)
				for _, tally := range f.Tallies {
					if tally.Expected == 0 {
						emit(number(tally.InService), labelValues{tally.Partition, epoch, "in_service"})
						emit(number(tally.Lost), labelValues{tally.Partition, epoch, "lost"})
						// The rules would take the nodes that are still to come for an autoscaler's.
						emit(value{Value: float64(tally.NotLost), Known: !tally.Rejoining}, labelValues{tally.Partition, epoch, "not_lost"})
					}
				}
			}),
	}
}

// problemTable is the exporter's own trouble. That of a ResourceManager which is down has other alerts.
func problemTable() anyTable {
	return metric.InfoTable("yarn_exporter_problem_info",
		"Something that keeps this exporter from part of its work: collector, ledger, policy_file or applications_hidden.",
		"exporter",
		[]string{"problem", "collector"},
		func(s *scrape, emit func(labelValues)) {
			for _, result := range s.outcomes {
				if !result.success && s.Up() {
					emit(labelValues{"collector", result.name})
				}
			}
			if s.ledger.Value.Err != nil && s.Up() {
				emit(labelValues{"ledger"})
			}
			if s.policyFile.err != nil {
				emit(labelValues{"policy_file"})
			}
			if s.Applications.Known && s.Root != nil && s.Root.Visibility.Hidden() > 0 {
				emit(labelValues{"applications_hidden"})
			}
		})
}
