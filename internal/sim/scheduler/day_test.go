package scheduler

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// BenchmarkDay plays a day of 1,021 queues and 2,000 nodes on three partitions, with preemption on. Each leaf submits a
// job of 42 containers every hour, which fills about 60% of the GPUs.
// In a peak of one hour each submits a second, and the GPUs run out.
func BenchmarkDay(b *testing.B) {
	b.Run("steady", func(b *testing.B) { benchmarkDay(b, writeDay(b, false)) })
	b.Run("peak", func(b *testing.B) { benchmarkDay(b, writeDay(b, true)) })
}

func benchmarkDay(b *testing.B, dir string) {
	for b.Loop() {
		s := load(b, dir, Options{Refused: func(err error) { b.Error(err) }})
		s.RunToEnd()
		totals := s.Snapshot(b.Context(), cluster.WholeCluster).Root.Totals
		if totals.AllocatedContainers.Value < 1_000_000 {
			b.Errorf("only %d containers ran", totals.AllocatedContainers.Value)
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.Sys>>20), "MiB")
		b.ReportMetric(float64(totals.AllocatedContainers.Value), "containers")
		b.ReportMetric(float64(totals.PreemptedContainers.Value), "preempted")
	}
}

func writeDay(b *testing.B, peak bool) string {
	size, random := lab.DefaultSize(), rand.New(rand.NewPCG(1, 1))
	labels := []string{"", "label: a100, ", "label: highmem, "}
	var text strings.Builder
	text.WriteString("version: 1\nduration: 1d\nlabels: [{name: a100}, {name: highmem}]\nnodes:\n")
	for i, label := range labels {
		fmt.Fprintf(&text, "- {name: rack%d-, count: %d, %sresources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}\n",
			i, (size.Nodes+i)/3, label)
	}
	text.WriteString("steps:\n")
	leaves := size.Parents * size.Leaves
	job := func(i, start int, recurrence string) {
		fmt.Fprintf(&text,
			"- {at: %ds, %ssubmit: {application: job%[1]d, queue: root.org%[3]d.team%[3]dx%d, user: u%d, master: "+
				"{memory: 2Gi, vcores: 1}, requests: [\n",
			start+i*3600/leaves, recurrence, i%size.Parents, i/size.Parents, i%200)
		for _, shape := range []struct{ count, gpus int }{{6, 2}, {30, 1}, {6, 0}} {
			fmt.Fprintf(&text,
				"    {containers: %d, %sruns: %ds, resources: {memory: %dGi, vcores: %d, yarn.io/gpu: %d}},\n",
				shape.count, labels[i%3], 1+random.IntN(1650), 4<<random.IntN(3), 1<<random.IntN(3), shape.gpus)
		}
		text.WriteString("  ]}}\n")
	}
	for i := range leaves {
		job(i, 0, "every: 1h, ")
	}
	for i := 0; peak && i < leaves; i++ {
		job(i, 12*3600, "")
	}
	dir, files := b.TempDir(), lab.LargeConfiguration(size)
	files[scenario.FileName] = []byte(text.String())
	files["yarn-site.xml"] = lab.Properties{
		"yarn.resourcemanager.scheduler.monitor.enable": "true", "yarn.scheduler.maximum-allocation-mb": "262144",
		"yarn.scheduler.maximum-allocation-vcores": "64",
	}.XML()
	for name, content := range files {
		must(b, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return dir
}
