//go:build integration

package accounting

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var yearFile = flag.String("year", "", "keep the benchmark's ledger in this file, and use it again if it exists")

func BenchmarkReportOverAYear(b *testing.B) {
	binary, path := harness.BuildExporter(b), cmp.Or(*yearFile, filepath.Join(b.TempDir(), "ledger.db"))
	if !exists(path) {
		writeYear(b, path, 1_000_000)
	}
	info, err := os.Stat(path)
	harness.Must(b, err)
	if b.Logf("the ledger has %d MB", info.Size()/1e6); info.Size() > 600e6 {
		b.Error("that is more than 600 MB")
	}
	benchmarkUsagePage(b, path)
	policy := filepath.Join(b.TempDir(), "policy.yaml")
	harness.Must(b, os.WriteFile(policy, []byte(yearPrices), 0o600))
	for _, c := range []struct {
		name      string
		hasTarget bool
		args      []string
	}{
		{"queue", true, nil}, {"user", true, []string{"--by=user"}},
		{"bill", true, []string{"--by=team,month", "--time-zone=Asia/Kolkata", "--queues.policy-file", policy}},
		{"tag", false, []string{"--by=tag:userid"}}, {"month", false, []string{"--from=2025-12-01"}}, {"two-ledgers", false, []string{path}},
		{"application-table", false, []string{"--by=application"}}, {"application-csv", false, []string{"--by=application", "--format=csv"}},
		{"application-json", false, []string{"--by=application", "--format=json"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			args := append([]string{"report", "--accounting.file", path, "--to=2025-12-31"}, c.args...)
			if c.name != "month" {
				args = append(args, "--from=2025-01-01")
			}
			var cpu time.Duration
			var highest float64
			for b.Loop() {
				command := exec.CommandContext(b.Context(), binary, args...)
				harness.Must(b, command.Start())
				peak := make(chan float64)
				go func() { peak <- peakMiB(command.Process.Pid) }()
				harness.Must(b, command.Wait())
				cpu, highest = cpu+command.ProcessState.UserTime()+command.ProcessState.SystemTime(), max(highest, <-peak)
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s")
			b.ReportMetric(highest, "peak-MiB")
			if took := b.Elapsed() / time.Duration(b.N); c.hasTarget && (took > 2*time.Second || highest > 100) {
				b.Errorf("it takes %v, %v of CPU and %.0f MiB: want at most 2 s and 100 MiB on two idle cores", took, cpu/time.Duration(b.N), highest)
			}
		})
	}
}

// peakMiB watches a process until it ends. Its rusage would include the memory of this one, which it was forked from.
func peakMiB(pid int) (peak float64) {
	for pattern := regexp.MustCompile(`VmHWM:\s+(\d+)`); ; time.Sleep(10 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		match := pattern.FindSubmatch(status)
		if match == nil {
			return peak / 1024
		}
		peak, _ = strconv.ParseFloat(string(match[1]), 64)
	}
}
