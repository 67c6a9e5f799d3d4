package scheduler

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const growthJob = "master: {memory: 1Gi, vcores: 1}, requests: [{containers: 4, runs: 20s, resources: {memory: 2Gi}}]"

// BenchmarkApplications drains one leaf's backlog on 50 nodes.
func BenchmarkApplications(b *testing.B) {
	for _, setting := range []string{"ordering-policy=fifo", "ordering-policy=fair", "max-parallel-apps=20"} {
		for _, count := range []int{2000, 8000} {
			key, value, _ := strings.Cut(setting, "=")
			b.Run(fmt.Sprint(value, "/", count), func(b *testing.B) {
				steps := fmt.Sprintf("- submit: {application: job, count: %d, queue: a, %s}\n", count, growthJob)
				benchmarkGrowth(b, lab.Properties{"root.a." + key: value, "root.a.maximum-applications": "10000"}, 50, steps)
			})
		}
	}
}

// BenchmarkBusyQueues gives each of many siblings a node's worth of work. With several applications in each, the AM
// limit holds some back.
func BenchmarkBusyQueues(b *testing.B) {
	for _, each := range []int{1, 4} {
		for _, count := range []int{250, 1000} {
			b.Run(fmt.Sprint(each, "_each/", count), func(b *testing.B) {
				settings, names, steps := lab.Properties{}, []string{}, ""
				for i := range count {
					name := fmt.Sprint("q", i)
					names = append(names, name)
					settings["root."+name+".capacity"], settings["root."+name+".maximum-applications"] = "1w", "10"
					steps += fmt.Sprintf("- submit: {application: %s, count: %d, queue: %[1]s, %[3]s}\n", name, each, growthJob)
				}
				settings["root.queues"] = strings.Join(names, ",")
				benchmarkGrowth(b, settings, count, steps)
			})
		}
	}
}

// BenchmarkUsers gives each application a user of its own, in one leaf or in an auto-created leaf of its own.
// They come at once to a node for each, or a second apart to 50 nodes.
func BenchmarkUsers(b *testing.B) {
	for name, queue := range map[string]string{"one_leaf": "a", "auto-created": "root.b.u%[1]d"} {
		for _, apart := range []int{0, 1} {
			for _, count := range []int{1000, 4000} {
				b.Run(fmt.Sprint(name, "/", apart, "s_apart/", count), func(b *testing.B) {
					var steps strings.Builder
					for i := range count {
						fmt.Fprintf(&steps, "- {at: %[3]ds, submit: {application: j%[1]d, user: u%[1]d, queue: "+queue+", %[2]s}}\n", i, growthJob, i*apart)
					}
					benchmarkGrowth(b, autoCreating(), count+apart*(50-count), steps.String())
				})
			}
		}
	}
}

// BenchmarkWaitingQueues creates a leaf each second, with more work than 50 nodes can do. Most leaves then wait at once.
func BenchmarkWaitingQueues(b *testing.B) {
	for _, count := range []int{500, 2000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var steps strings.Builder
			for i := range count {
				job := strings.Replace(growthJob, "20s", fmt.Sprint(20+i%7, "s"), 1)
				fmt.Fprintf(&steps, "- {at: %[1]ds, submit: {application: j%[1]d, count: 4, user: u%[1]d, queue: root.b.u%[1]d, %[2]s}}\n", i, job)
			}
			benchmarkGrowth(b, autoCreating(), 50, steps.String())
		})
	}
}

func autoCreating() lab.Properties {
	return lab.Properties{
		"maximum-applications": "100000", "root.b.auto-queue-creation-v2.enabled": "true",
		"root.b.auto-queue-creation-v2.max-queues": "10000",
	}
}

func benchmarkGrowth(b *testing.B, settings lab.Properties, nodes int, steps string) {
	dir := b.TempDir()
	text := fmt.Sprintf("version: 1\nduration: 1d\nnodes: [{name: n, count: %d, resources: {memory: 16Gi, vcores: 16}}]\n"+
		"steps:\n%s", nodes, steps)
	must(b, os.WriteFile(filepath.Join(dir, scenario.FileName), []byte(text), 0o644))
	must(b, os.WriteFile(filepath.Join(dir, hadoopconf.CapacityFile), twoQueues(settings), 0o644))
	for b.Loop() {
		s := load(b, dir, Options{Refused: func(err error) { b.Error(err) }})
		s.RunToEnd()
		if len(s.applications) > 0 {
			b.Errorf("%d applications have not ended", len(s.applications))
		}
	}
}

// Past fewQueues, an idle leaf gets its new share only when it is looked at.
func TestEveryAutoCreatedQueueOfALargeTreeHasItsShare(t *testing.T) {
	const count = 2 * fewQueues
	var steps strings.Builder
	for i := range count {
		fmt.Fprintf(&steps, "\n- {at: %[1]ds, submit: {application: j%[1]d, queue: root.b.u%[1]d, requests: [{runs: 1s, resources: {}}]}}", i)
	}
	steps.WriteString("\n- join: {name: large, resources: {memory: 3982Gi, vcores: 3982}}\n- {at: 1h, submit: {application: last, queue: root.b.last}}")
	s := load(t, writeCluster(t, lab.Properties{"root.b.auto-queue-creation-v2.enabled": "true"}, steps.String()), strict(t))
	// root.b has half of 4,000 GiB.
	for when, want := range []int64{2000 * 1024 / count, 2000 * 1024 / (count + 1)} {
		for q := range at(t, s, time.Duration(when+1)*30*time.Minute).Root.All() {
			if got := q.Partitions[0].Guaranteed[0]; q.AutoCreated && got != want {
				t.Fatalf("%s is guaranteed %d MiB, want %d", q.Path, got, want)
			}
		}
	}
}
