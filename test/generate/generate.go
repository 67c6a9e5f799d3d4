// Package generate writes random scenarios, with their configuration, from a seed.
package generate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// ChangeFile is another capacity-scheduler.xml for the same tree, which no step applies.
const ChangeFile = "change.xml"

// Options say what a scenario may hold.
type Options struct {
	Seed  uint64
	Steps int
	// Timed adds what a real ResourceManager cannot be compared on: run times, moves, and preemption at its usual pace.
	Timed bool
	// Change adds ChangeFile, and max-parallel-apps here and there. It makes the cluster busier, and preemption likelier.
	Change bool
}

// size is memory in MiB, vcores and GPUs.
type size [3]int

type generator struct {
	*rand.Rand
	Options
	mode           mode
	dominant, gpus bool
	// partitions starts with "", the default one. sizes holds what each has at the start.
	partitions []string
	sizes      map[string]size
	root       *queue
	leaves     []*queue

	nodes        []string
	applications []application
	files        map[string][]byte
	text         strings.Builder
}

// Write fills a folder with a scenario.yaml and Hadoop's XML files. Each step has a time of its own.
func Write(dir string, options Options) error {
	g := &generator{Rand: rand.New(rand.NewPCG(options.Seed, 0)), Options: options, sizes: map[string]size{},
		files: map[string][]byte{}}
	g.mode = mode(options.Seed % uint64(modes))
	g.dominant = g.mode == mixed || !g.oneIn(8)
	g.gpus = g.dominant && !g.oneIn(6)
	g.writeCluster()
	g.root = g.newQueue("root", g.partitions, 0)
	g.files["capacity-scheduler.xml"] = g.queueSettings().XML()
	g.files["yarn-site.xml"] = g.siteSettings().XML()
	if g.gpus {
		g.files["resource-types.xml"] = lab.Properties{"yarn.resource-types": "yarn.io/gpu"}.XML()
	}
	g.writeSteps()
	if g.Change {
		g.files[ChangeFile] = g.queueSettings().XML()
	}
	g.files[scenario.FileName] = []byte(g.text.String())
	for name, content := range g.files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) printf(format string, arguments ...any) {
	fmt.Fprintf(&g.text, format, arguments...)
}

func (g *generator) siteSettings() lab.Properties {
	site := lab.Properties{
		"yarn.node-labels.enabled": "true", "yarn.scheduler.minimum-allocation-mb": pick(g, "512", "1024", "1024"),
		"yarn.scheduler.maximum-allocation-mb": "65536", "yarn.scheduler.maximum-allocation-vcores": "32",
	}
	if !g.oneIn(4) && (!g.Timed || g.oneIn(3)) && (!g.Change || g.oneIn(2)) {
		return site
	}
	const prefix = "yarn.resourcemanager.monitor.capacity.preemption."
	site["yarn.resourcemanager.scheduler.monitor.enable"] = "true"
	if !g.Timed {
		maps.Copy(site, lab.Properties{
			prefix + "monitoring_interval": "60", prefix + "max_wait_before_kill": "0",
			prefix + "total_preemption_per_round": "1", prefix + "natural_termination_factor": "1",
		})
	}
	return site
}

func (g *generator) writeCluster() {
	g.printf("version: 1\nlabels:\n")
	g.partitions = []string{"", "x", "y"}[:1+g.IntN(3)]
	for _, label := range g.partitions[1:] {
		g.printf("  - {name: %s, exclusive: %t}\n", label, !g.oneIn(3))
	}
	g.printf("nodes:\n")
	for _, partition := range g.partitions {
		for range 1 + g.IntN(3) {
			g.printf("  - %s\n", g.newNode(partition))
		}
	}
}

func (g *generator) newNode(partition string) string {
	node := size{pick(g, 16384, 18432, 32768, 65536), pick(g, 8, 16, 18, 32), pick(g, 0, 4, 4, 8)}
	if len(g.nodes) == 0 {
		node[2] = 4
	}
	total := g.sizes[partition]
	g.sizes[partition] = size{total[0] + node[0], total[1] + node[1], total[2] + node[2]}
	g.nodes = append(g.nodes, fmt.Sprint("n", len(g.nodes)))
	return fmt.Sprintf("{name: %s, resources: %s%s}", g.nodes[len(g.nodes)-1], g.amounts(node), labelKey(partition))
}

func (g *generator) amounts(s size) string {
	if g.gpus {
		return fmt.Sprintf("{memory: %d, vcores: %d, yarn.io/gpu: %d}", s[0], s[1], s[2])
	}
	return fmt.Sprintf("{memory: %d, vcores: %d}", s[0], s[1])
}

func labelKey(partition string) string {
	if partition == "" {
		return ""
	}
	return ", label: " + partition
}
