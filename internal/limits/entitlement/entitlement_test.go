package entitlement_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func TestRecordingsAgree(t *testing.T) {
	for _, name := range []string{"absolute", "am_limit", "gpu", "mixed", "preemption", "shared_label", "weights",
		"zero_guarantee"} {
		t.Run(name, func(t *testing.T) {
			config, err := capacityconf.Load(hadoopconf.Dir(filepath.Join("../../../scenarios", name)))
			if err != nil {
				t.Fatal(err)
			}
			reply, err := os.ReadFile(filepath.Join(replay.Dir(name+"-3.4.2"), "scheduler.json"))
			if err != nil {
				t.Fatal(err)
			}
			queues, sizes := decodeQueues(t, reply), map[string]resource.Vector{}
			for _, limits := range queues[0].Capacities.QueueCapacitiesByPartition {
				sizes[limits.partition()] = limits.EffectiveMinResource.vector(config.Types)
			}
			for _, q := range queues {
				if q.CreationMethod != "static" && len(q.Queues.Queue) == 0 {
					if _, err := config.AddQueue(q.QueuePath); err != nil {
						t.Fatal(err)
					}
				}
			}
			if compare(t, config, sizes, queues) < 2 {
				t.Error("no queue below root was compared")
			}
		})
	}
}

// wideTree has 20 parents, each with a number of leaves.
func wideTree(t testing.TB, leaves int, legacy bool) *capacityconf.Config {
	keys := lab.Properties{capacity.Prefix + "legacy-queue-mode.enabled": fmt.Sprint(legacy)}
	children := func(parent string, count int) (paths []string) {
		names := make([]string, count)
		for i := range names {
			names[i] = fmt.Sprint("q", i)
			paths = append(paths, parent+"."+names[i])
			keys[capacity.Prefix+paths[i]+".capacity"] = "1w"
		}
		keys[capacity.Prefix+parent+".queues"] = strings.Join(names, ",")
		return paths
	}
	for _, parent := range children("root", 20) {
		children(parent, leaves)
	}
	config, err := capacityconf.Load(hadoopconf.FS(fstest.MapFS{hadoopconf.CapacityFile: {Data: keys.XML()}}))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestNoNodesGiveNothing(t *testing.T) {
	for _, legacy := range []bool{true, false} {
		for path, q := range compute(&wideTree(t, 2, legacy).Settings, nil) {
			if s := q.Partitions[cluster.DefaultPartition]; !s.Guaranteed.IsZero() || !s.Max.IsZero() ||
				!(s.AbsoluteCapacity >= 0 && s.AbsoluteCapacity <= 1) {
				t.Errorf("%s, legacy %t: got %+v", path, legacy, s)
			}
		}
	}
}

func BenchmarkCompute(b *testing.B) {
	size := resource.Vector{500_000_000, 120_000}
	sizes := map[string]resource.Vector{cluster.DefaultPartition: size, "x": size, "y": size}
	for _, legacy := range []bool{true, false} {
		for _, leaves := range []int{50, 500} {
			config := wideTree(b, leaves, legacy)
			b.Run(fmt.Sprintf("legacy=%t/leaves=%d", legacy, 20*leaves), func(b *testing.B) {
				for b.Loop() {
					compute(&config.Settings, sizes)
				}
			})
		}
	}
}

// compute returns every queue's entitlement by its path.
func compute(config *capacity.Settings, sizes map[string]resource.Vector) map[string]*entitlement.Queue {
	division, queues := entitlement.NewDivision(config, sizes), map[string]*entitlement.Queue{}
	for q := range config.Root.All() {
		queues[q.Path] = division.Of(q)
	}
	return queues
}
