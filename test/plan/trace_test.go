//go:build integration

// Package plan tests the predictions of the plan command: against a real ResourceManager, and on workloads of full size.
package plan

import (
	"compress/gzip"
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var traces = flag.String("traces", "", "pattern of gzipped CSV files with submission_time, duration and num_gpu. Without it the jobs are made up")

// job is a row of a trace, in seconds.
type job struct {
	at, runs float64
	gpus     int
}

func readTrace(tb testing.TB, path string) (jobs []job) {
	file, err := os.Open(path)
	harness.Must(tb, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	harness.Must(tb, err)
	rows, err := csv.NewReader(text).ReadAll()
	harness.Must(tb, err)
	for _, row := range rows[1:] {
		field := func(name string) float64 {
			number, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			harness.Must(tb, err)
			return number
		}
		jobs = append(jobs, job{field("submission_time"), max(field("duration"), 1), int(field("num_gpu"))})
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return int(a.at - b.at) })
	return jobs
}

// madeUpTrace has many short jobs and a few long ones, at random times.
func madeUpTrace(count int, span time.Duration) (jobs []job) {
	random, at := rand.New(rand.NewPCG(1, 2)), 0.0
	for range count {
		at += random.ExpFloat64() * span.Seconds() / float64(count)
		jobs = append(jobs, job{math.Floor(at), math.Ceil(7200 * math.Exp(1.2*random.NormFloat64())), []int{1, 1, 1, 2, 2, 4, 8, 16}[random.IntN(8)]})
	}
	return jobs
}

func amounts(gibibytes, vcores, gpus int) scenario.Amounts {
	return scenario.Amounts{"memory": {Value: int64(gibibytes) * 1024}, "vcores": {Value: int64(vcores)}, "yarn.io/gpu": {Value: int64(gpus)}}
}

// writeCluster writes Hadoop's files for a cluster with GPUs. The settings lack the Capacity Scheduler's prefix.
func writeCluster(tb testing.TB, dir string, settings map[string]any) string {
	queues := lab.Properties{"yarn.scheduler.capacity.resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"}
	for key, value := range settings {
		queues["yarn.scheduler.capacity."+key] = fmt.Sprint(value)
	}
	harness.Must(tb, os.MkdirAll(dir, 0o755))
	for name, properties := range map[string]lab.Properties{
		hadoopconf.CapacityFile: queues, hadoopconf.ResourceTypesFile: {"yarn.resource-types": "yarn.io/gpu"},
		hadoopconf.YarnSiteFile: {hadoopconf.MaximumMemoryKey: "524288", hadoopconf.MaximumVCoresKey: "64", "yarn.node-labels.enabled": "true"},
	} {
		harness.WriteFile(tb, dir, name, string(properties.XML()))
	}
	return dir
}

// answer is what the tests read of plan's JSON.
type answer struct {
	Suggestion *struct {
		Changes    []struct{ Key, New string }
		CutShort   bool `json:"cut_short"`
		Shortfalls []struct {
			Queues []string
			Nodes  int `json:"nodes_needed"`
		}
	}
	Queues []struct {
		Queue                       string
		Recorded, Replayed, Changed *waits
		Unseen                      *struct{ Replayed, Changed waits }
	}
}

type waits struct {
	Jobs int
	Mean float64 `json:"wait_mean_seconds"`
	P95  float64 `json:"wait_p95_seconds"`
}
