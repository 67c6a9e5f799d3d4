//go:build integration

package accounting

import (
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const yearPrices = "version: 1\nprices: [{resource: yarn.io/gpu, per_hour: 2}, {resource: vcores, per_hour: 0.03}]\n"

func processCPU(b *testing.B) time.Duration {
	var used syscall.Rusage
	harness.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// benchmarkUsagePage draws /usage from the ledger of a year.
func benchmarkUsagePage(b *testing.B, path string) {
	prices, err := policy.Parse([]byte(yearPrices), "policy")
	harness.Must(b, err)
	pages := status.New(nil, status.Options{
		Searcher: search.Searcher{Ledgers: []string{path}}, Policy: func() *policy.Policy { return prices },
	})
	for _, c := range [][2]string{
		{"page-of-a-month", "period=2025-11&by=team"}, {"page-by-queue", "period=2025-11"},
		{"page-of-a-team", "period=2025-11&team=team3"}, {"page-of-a-year", "period=2025"},
	} {
		b.Run(c[0], func(b *testing.B) {
			before := processCPU(b)
			for b.Loop() {
				response := httptest.NewRecorder()
				if pages.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/usage?"+c[1], nil)); response.Code != http.StatusOK {
					b.Fatalf("status %d", response.Code)
				}
			}
			cpu, took := (processCPU(b)-before)/time.Duration(b.N), b.Elapsed()/time.Duration(b.N)
			if b.ReportMetric(cpu.Seconds(), "cpu-s"); c[0] != "page-of-a-year" && took > 300*time.Millisecond {
				b.Errorf("it takes %v, and %v of CPU: want at most 0.3 s on two idle cores", took, cpu)
			}
		})
	}
}
