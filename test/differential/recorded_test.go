// Package differential plays the same scenarios on the embedded scheduler and on a real ResourceManager.
package differential

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
	"github.com/yarnexporter/yarn_exporter/test/seriestest"
)

// named lists the Capacity scenarios. It lacks moved, after which Hadoop's own values are wrong.
func named() []string {
	return []string{"absolute", "am_limit", "drift", "gpu", "mixed", "preemption", "shared_label", "weights", "zero_guarantee"}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheSeriesAreThoseOfTheRecordedResourceManager(t *testing.T) {
	for _, name := range named() {
		t.Run(name, func(t *testing.T) {
			recorded, err := rm.New(rm.Config{URLs: []string{replay.Start(t, name+"-"+lab.DefaultVersion).URL}})
			must(t, err)
			defer recorded.Close()
			played, dir, err := lab.Load(name, lab.DefaultVersion)
			must(t, err)
			config, err := capacityconf.Load(hadoopconf.Dir(dir))
			must(t, err)
			embedded, err := scheduler.New(config, played, scheduler.Options{})
			must(t, err)
			embedded.RunToEnd()
			if diff := cmp.Diff(valuesOf(t, recorded), valuesOf(t, embedded), cmpopts.EquateApprox(1e-5, 0)); diff != "" {
				t.Errorf("-Hadoop +embedded:\n%s", diff)
			}
		})
	}
}

func valuesOf(t *testing.T, provider cluster.Provider) map[string]float64 {
	c := seriestest.Of(t, provider, series.Options{})
	values := map[string]float64{}
	for _, sample := range harness.FromFamilies(c.Families(t.Context())) {
		if isComparable(sample) {
			values[sample.String()] = sample.Value
		}
	}
	return values
}

func isComparable(sample harness.Sample) bool {
	if strings.HasPrefix(sample.Name, "yarn_queue_application_") || strings.Contains(sample.Name, "_consumed_") {
		// Waits, run times and resource-seconds follow the wall clock.
		return false
	}
	switch sample.Name {
	case "yarn_queue_oldest_waiting_application_age_seconds", "yarn_partition_largest_free_resources":
		// These follow the wall clock, and the order of the recorded heartbeats.
		return false
	case "yarn_partition_node_tally":
		// A label has the time at which the ResourceManager started. yarn_nodes has the same counts.
		return false
	case "yarn_partition_utilized_resources":
		// The lab's scripted nodes report a fixed use.
		return false
	case "yarn_queue_preempted_resource_seconds_total":
		// For memory and vcores Hadoop counts fractions of a second too.
		return sample.Labels["resource"] == "yarn.io/gpu"
	case "yarn_queue_preempted_resources_total":
		// The recordings lack the pages with the custom resources. Hadoop does not publish
		return sample.Labels["resource"] == "memory" || sample.Labels["resource"] == "vcores"
	case "yarn_queue_info":
		// the state of root,
		return sample.Labels["queue"] != "root"
	case "yarn_queue_am_limited_applications":
		// nor why an application with an unmanaged AM is held.
		return false
	}
	return strings.HasPrefix(sample.Name, "yarn_queue_") || strings.HasPrefix(sample.Name, "yarn_partition_") || sample.Name == "yarn_nodes"
}
