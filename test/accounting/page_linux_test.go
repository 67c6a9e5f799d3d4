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

func processCPU(b *testing.B) time.Duration {
	var used syscall.Rusage
	harness.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// benchmarkUsagePage draws /usage from the ledger of a year.
func benchmarkUsagePage(b *testing.B, path string) {
	prices, err := policy.Parse([]byte("version: 1\nprices: [{resource: yarn.io/gpu, per_hour: 2}, {resource: vcores, per_hour: 0.03}]\n"), "policy")
	harness.Must(b, err)
	pages := status.New(nil, status.Options{
		Searcher: search.Searcher{Ledgers: []string{path}}, Policy: func() *policy.Policy { return prices },
	})
	for _, c := range [][2]string{{"page-of-a-month", "period=2025-11&by=team"}, {"page-by-queue", "period=2025-11"}, {"page-of-a-year", "period=2025"}} {
		b.Run(c[0], func(b *testing.B) {
			before := processCPU(b)
			for b.Loop() {
				response := httptest.NewRecorder()
				if pages.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/usage?"+c[1], nil)); response.Code != http.StatusOK {
					b.Fatalf("status %d", response.Code)
				}
			}
			b.ReportMetric((processCPU(b)-before).Seconds()/float64(b.N), "cpu-s")
		})
	}
}
