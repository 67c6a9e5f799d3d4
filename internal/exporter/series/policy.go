package series

import (
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// policyState is the policy file as one scrape finds it. Its zero value means that there is none.
type policyState struct {
	policy *policy.Policy
	err    error
}

func (c *Collector) currentPolicy() (state policyState) {
	if c.policyFile != nil {
		state.policy, state.err = c.policyFile.Current()
	}
	return state
}

// Policy returns the last good content of the policy file, or nil if there is no file.
func (c *Collector) Policy() *policy.Policy { return c.currentPolicy().policy }

func eachQueuePolicy(s *scrape, yield func(path string, own policy.Queue)) {
	if s.policyFile.policy == nil {
		return
	}
	for _, queue := range s.queues {
		yield(queue.Path, s.policyFile.policy.Of(queue.Path))
	}
}

func queuePolicyTables() []anyTable {
	return []anyTable{
		metric.InfoTable("yarn_queue_policy_info",
			"The queue's team, and its class: normal, best_effort or critical. Present only with a policy file.",
			"[policy file](../guide/policy.md)",
			[]string{"queue", "team", "class"},
			func(s *scrape, emit func(labelValues)) {
				eachQueuePolicy(s, func(path string, own policy.Queue) { emit(labelValues{path, own.Team, string(own.Class)}) })
			}),
		metric.GaugeTable("yarn_queue_wait_objective_seconds",
			"The longest that an application should wait in the queue. Present only where the policy file sets it.",
			"[policy file](../guide/policy.md)",
			[]string{"queue"},
			func(s *scrape, emit emitter[value]) {
				eachQueuePolicy(s, func(path string, own policy.Queue) {
					if own.WaitObjective > 0 {
						emit(seconds(cluster.Some(own.WaitObjective)), labelValues{path})
					}
				})
			}),
		metric.InfoTable("yarn_policy_unmatched_queue_info",
			"A queue that the policy file names and the cluster does not have: misspelt, deleted, or not yet auto-created.",
			"[policy file](../guide/policy.md)",
			[]string{"queue"},
			eachUnmatchedQueue),
		metric.InfoTable("yarn_policy_unmatched_partition_info",
			"A partition that the policy file expects nodes of, and the cluster does not have.",
			"[policy file](../guide/policy.md)",
			[]string{"partition"},
			eachUnmatchedPartition),
	}
}

func eachUnmatchedQueue(s *scrape, emit func(labelValues)) {
	if s.policyFile.policy == nil || s.Root == nil {
		return
	}
	exists := map[string]bool{}
	for queue := range s.Root.All() {
		exists[queue.Path] = true
	}
	for _, path := range s.policyFile.policy.Paths() {
		if !exists[path] {
			emit(labelValues{path})
		}
	}
}

func eachUnmatchedPartition(s *scrape, emit func(labelValues)) {
	if s.policyFile.policy == nil || s.Root == nil {
		return
	}
	for _, name := range s.policyFile.policy.Partitions() {
		if s.Partition(name) == nil {
			emit(labelValues{name})
		}
	}
}

func policyFileTable() anyTable {
	return table[policyState]{
		Each: func(s *scrape, emit emitter[policyState]) {
			if s.policyFile.policy != nil {
				emit(s.policyFile, labelValues{})
			}
		},
		Rows: []row[policyState]{
			metric.Gauge("yarn_policy_last_reload_successful",
				"Whether the policy file is valid. At 0, the last valid one is in use and the log names the line.",
				"exporter",
				func(p policyState) value { return boolValue(cluster.Some(p.err == nil)) }),
		},
	}
}
