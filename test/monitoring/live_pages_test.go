//go:build integration

package monitoring

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// near allows for Hadoop's 32-bit percentages.
func near(got, want float64) bool { return math.Abs(got-want) <= 1e-6*math.Abs(want) }

// extract maps a pattern's first group to its second, for each match in a page of the docs.
func extract(t *testing.T, page, pattern string) map[string]string {
	t.Helper()
	queries := map[string]string{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(harness.ReadFile(t, project(t, page)), -1) {
		queries[match[1]] = match[2]
	}
	return queries
}

// answer runs a query, which must have something to say about the cluster with two sidecars.
func (s *stack) answer(t *testing.T, query string) (series harness.Series) {
	t.Helper()
	eventually(t, query, func() error {
		if series = s.prometheus.Query(t, query).Select("* cluster=lab"); len(series) == 0 {
			return errors.New("no data")
		}
		return nil
	})
	return series
}

const hoursByTeam = "How many GPU-hours did each team use last month?"

// everydayQueries maps each question to its query.
func everydayQueries(t *testing.T) map[string]string {
	t.Helper()
	return extract(t, "docs/guide/queries.md", "(?ms)^## ([^\n]+)\n.*?```promql\n(.*?)```")
}

func (s *stack) testEverydayQueries(t *testing.T) {
	queries := everydayQueries(t)
	// This stack has no policy file.
	delete(queries, hoursByTeam)
	for _, query := range queries {
		s.answer(t, query)
	}
	for question, want := range map[string]harness.Expected{
		"Who holds the GPUs?":                            {"* queue=" + train: 24, "* queue=" + notebooks: 8},
		"Which users hold them?":                         {"* user=ada": 24, "* user=lin": 8},
		"Which applications hold them?":                  {"* name=pretrain user=ada": 24, "* name=evaluate user=lin": 8},
		"How many GPUs are idle?":                        {"* partition=a100": 0},
		"Who waits, and why?":                            {"* partition=a100 reason=zero_max queue=" + etl: 1},
		"Who waits for GPUs, and for how many?":          {"* queue=" + etl: 2},
		"Who borrows?":                                   {"* partition=a100 queue=" + train: 2},
		"How full is each partition?":                    {"* partition=a100 resource=" + gpu: 1, "* partition=_default resource=memory": 181.0 / 256},
		"How many applications failed in the last hour?": {"* queue=" + etl: 0},
	} {
		eventually(t, question, func() error { return s.answer(t, queries[question]).Check(want) })
	}
	eventually(t, "GPU-hours", func() error {
		hours := s.answer(t, queries["How many GPU-hours did each queue use last month?"])
		// The two queues hold 24 and 8 GPUs throughout.
		if ratio := hours.Select("* queue="+train).Sum() / hours.Select("* queue="+notebooks).Sum(); !(ratio > 2.5 && ratio < 3.5) {
			return fmt.Errorf("got %v", hours.Values())
		}
		return nil
	})
	expectHours(t,
		func() harness.Series {
			return s.answer(t, queries["How many GPU-hours do the samples come to?"]).Select("* queue=" + train)
		},
		func() harness.Series { return s.answer(t, queries["How much of that month was sampled?"]) })
}

func (s *stack) testRunbookQueries(t *testing.T) {
	var count int
	for _, path := range glob(t, "docs/runbooks/*.md") {
		for _, match := range regexp.MustCompile("(?s)```promql\n(.*?)```").FindAllStringSubmatch(harness.ReadFile(t, path), -1) {
			s.answer(t, match[1])
			count++
		}
	}
	if count == 0 {
		t.Error("found no query in the runbooks")
	}
}

// figure is what one of the other exporter's series would show, and the selector of its counterpart in a query's result.
type figure struct {
	selector string
	value    float64
}

func (s *stack) testMigration(t *testing.T) {
	queries := extract(t, "docs/guide/migration.md", "(?m)^\\| `(yarn_[a-z_]+(?:\\{status=\"[a-z]+\"\\})?)` \\| `(.+)` \\|$")
	// Hadoop's own fields differ from these by design, as the page says, so they come from the scenario.
	want := map[string]figure{
		"yarn_up": {"*", 1},
		`yarn_applications_total{status="pending"}`: {"*", 2}, // An AM that asks for nothing does not register.
		`yarn_applications_total{status="running"}`: {"*", 5},
		`yarn_containers_total{status="allocated"}`: {"*", 6 + 2 + 1 + 1 + 2},
		`yarn_containers_total{status="reserved"}`:  {"*", 1},
		`yarn_containers_total{status="pending"}`:   {"*", 1 + 1 + 2},
	}
	s.addClusterFields(t, want)
	s.addQueueFields(t, want)
	s.addNodeFields(t, want)
	pretrain := "* application=" + s.answer(t, `yarn_application_info{name="pretrain"}`)[0].Labels["application"]
	want["yarn_apps_queue_usage"] = figure{pretrain + " partition=a100", 100 * 24 / 12}
	want["yarn_apps_cluster_usage"] = figure{pretrain + " partition=a100", 100 * 24 / 32}
	for series, f := range want {
		eventually(t, series, func() error {
			if got := s.answer(t, queries[series]).Select(f.selector); len(got) != 1 || !near(got[0].Value, f.value) {
				return fmt.Errorf("got %v, want %v", got.Values(), f.value)
			}
			return nil
		})
		delete(queries, series)
	}
	// The rest depend on the machine's speed. The first application is at least as old as the scenario is long.
	if got := s.answer(t, queries["yarn_apps_elapsed_time"]).Select(pretrain).Sum(); got < 3000 {
		t.Errorf("yarn_apps_elapsed_time: got %v, want at least 3000", got)
	}
	for _, query := range queries {
		s.answer(t, query)
	}
}

func (s *stack) readREST(t *testing.T, path string, into any) {
	t.Helper()
	body, err := harness.Get(t.Context(), s.rm.URL+"/ws/v1/cluster/"+path)
	harness.Must(t, err)
	harness.Must(t, json.Unmarshal([]byte(body), into))
}

func (s *stack) addClusterFields(t *testing.T, want map[string]figure) {
	var reply struct{ ClusterMetrics map[string]json.RawMessage }
	s.readREST(t, "metrics", &reply)
	field := func(name string) (value float64) {
		harness.Must(t, json.Unmarshal(reply.ClusterMetrics[name], &value))
		return value
	}
	for series, fields := range map[string]labels{
		"yarn_applications_total": {"submitted": "appsSubmitted", "completed": "appsCompleted", "failed": "appsFailed", "killed": "appsKilled"},
		"yarn_memory_bytes":       {"submitted": "reservedMB", "allocated": "allocatedMB", "available": "availableMB", "total": "totalMB"},
		"yarn_cores_total": {
			"reserved": "reservedVirtualCores", "allocated": "allocatedVirtualCores", "available": "availableVirtualCores", "total": "totalVirtualCores",
		},
		"yarn_nodes_total": {"total": "totalNodes", "active": "activeNodes"},
	} {
		for status, name := range fields {
			value := field(name)
			if series == "yarn_memory_bytes" {
				value *= 1 << 20
			}
			want[series+`{status="`+status+`"}`] = figure{"*", value}
		}
	}
	want["yarn_nodes_total"] = figure{"* state=lost", field("lostNodes")}
}

func (s *stack) addQueueFields(t *testing.T, want map[string]figure) {
	type queue struct {
		QueuePath                                            string
		Capacity, UsedCapacity, MaxCapacity, NumApplications float64
		ResourcesUsed                                        struct{ Memory, VCores float64 }
	}
	var reply struct {
		Scheduler struct {
			SchedulerInfo struct{ Queues struct{ Queue []queue } }
		}
	}
	s.readREST(t, "scheduler", &reply)
	q := reply.Scheduler.SchedulerInfo.Queues.Queue[0]
	for series, value := range map[string]float64{
		"capacity": q.Capacity, "used_capacity": q.UsedCapacity, "max_capacity": q.MaxCapacity, "application_count": q.NumApplications,
		"used_memory_bytes": q.ResourcesUsed.Memory * (1 << 20), "used_vcores_count": q.ResourcesUsed.VCores,
	} {
		want["yarn_queue_"+series] = figure{"* queue=" + q.QueuePath, value}
	}
}

func (s *stack) addNodeFields(t *testing.T, want map[string]figure) {
	type node struct {
		ID                                                                                           string
		NumContainers, UsedMemoryMB, AvailMemoryMB, UsedVirtualCores, MemUtilization, CPUUtilization float64
	}
	var reply struct{ Nodes struct{ Node []node } }
	s.readREST(t, "nodes", &reply)
	n := reply.Nodes.Node[0]
	for series, value := range map[string]float64{
		"containers_count": n.NumContainers, "mem_used_mb": n.UsedMemoryMB, "mem_available_mb": n.AvailMemoryMB,
		"vcore_used_count": n.UsedVirtualCores, "mem_utilization": n.MemUtilization, "cpu_utilization": n.CPUUtilization,
	} {
		want["yarn_nodes_"+series] = figure{"* node=" + n.ID, value}
	}
}
