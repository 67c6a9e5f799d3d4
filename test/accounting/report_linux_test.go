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
	for _, c := range [][]string{
		{"queue", "--by=queue"}, {"user", "--by=user"}, {"month", "--from=2025-12-01"}, {"two-ledgers", path},
		{"application-table", "--by=application"}, {"application-csv", "--by=application", "--format=csv"},
		{"application-json", "--by=application", "--format=json"},
	} {
		b.Run(c[0], func(b *testing.B) {
			args := append([]string{"report", "--accounting.file", path, "--to=2025-12-31"}, c[1:]...)
			if c[0] != "month" {
				args = append(args, "--from=2025-01-01")
			}
			for b.Loop() {
				command := exec.CommandContext(b.Context(), binary, args...)
				harness.Must(b, command.Start())
				peak := make(chan float64)
				go func() { peak <- peakMiB(command.Process.Pid) }()
				harness.Must(b, command.Wait())
				b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), "cpu-s")
				b.ReportMetric(<-peak, "peak-MiB")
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
