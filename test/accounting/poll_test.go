//go:build integration

package accounting

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// BenchmarkPollOfTenThousandRetained measures a real ResourceManager's CPU time for the request for ended applications.
func BenchmarkPollOfTenThousandRetained(b *testing.B) {
	const retained, recent = 10_000, 50
	yarn := startLab(b, lab.Options{FullSpeed: true, JVMFlags: []string{"-Xmx2g"}, YarnSite: lab.Properties{
		"yarn.resourcemanager.max-completed-applications": strconv.Itoa(retained),
		"yarn.resourcemanager.scheduler.monitor.enable":   "false",
	}})
	var lately time.Time
	for i := range retained {
		if i == retained-recent {
			harness.Must(b, yarn.Do(b.Context()))
			lately = time.Now()
		}
		name := fmt.Sprint("a", i)
		harness.Must(b, yarn.Apply(b.Context(), scenario.Submit{Application: name, Queue: "root.batch"}))
		harness.Must(b, yarn.Apply(b.Context(), scenario.Kill{Application: name}))
	}
	harness.Must(b, yarn.Do(b.Context()))
	provider, err := rm.New(rm.Config{URLs: []string{yarn.URL}})
	harness.Must(b, err)
	defer provider.Close()
	snapshot := provider.Snapshot(b.Context(), accounting.Needs)
	measure := func(unit string, since time.Time, want, polls int) {
		var before float64
		// The first half lets the JVM compile.
		for i := range 2 * polls {
			if i == polls {
				before = cpuMilliseconds(b, yarn.URL)
			}
			listed, err := provider.Ended(b.Context(), snapshot, since)
			if err != nil || len(listed) != want {
				b.Fatalf("%d applications, want %d: %v", len(listed), want, err)
			}
		}
		b.ReportMetric((cpuMilliseconds(b, yarn.URL)-before)/float64(polls), unit)
	}
	measure("all-rm-cpu-ms", time.Time{}, retained, 3)
	measure("poll-rm-cpu-ms", lately, recent, 100)
	b.ReportMetric(0, "ns/op")
}

func cpuMilliseconds(b *testing.B, url string) float64 {
	body, err := harness.Get(b.Context(), url+"/jmx?get=java.lang:type=OperatingSystem::ProcessCpuTime")
	harness.Must(b, err)
	nanoseconds, err := strconv.ParseFloat(regexp.MustCompile(`"ProcessCpuTime" ?: ?(\d+)`).FindStringSubmatch(body)[1], 64)
	harness.Must(b, err)
	return nanoseconds / 1e6
}
