package accounting

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	consumed  = "yarn_queue_consumed_resource_seconds_total queue="
	preempted = "yarn_queue_preempted_resources_total queue="
	ended     = "yarn_queue_applications_ended_total queue="
	missed    = "yarn_accounting_missed_applications_total reason="
)

type exporter struct {
	*collector.Collector
	t *testing.T
}

// start opens a collector that reuses no reply, unless the configuration has a duty cycle.
func start(t *testing.T, cfg collector.Config, urls ...string) exporter {
	t.Helper()
	cfg.URLs = urls
	if cfg.MaxDutyCycle == 0 {
		cfg.MaxDutyCycle = 1
	}
	c, err := collector.Open(cfg)
	harness.Must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return exporter{c, t}
}

func (e exporter) scrape() harness.Series { return harness.FromFamilies(e.Families(e.t.Context())) }

// await scrapes until the series have the values.
func (e exporter) await(want harness.Expected) {
	e.t.Helper()
	harness.Eventually(e.t, func() error { return e.scrape().Check(want) })
}

func withLedger(file string) collector.Config {
	return collector.Config{Ledger: collector.Ledger{File: file, Interval: 20 * time.Millisecond}}
}

type line struct {
	Application, Queue, User string
	Seconds                  map[string]float64 `json:"resource_seconds"`
	Lost                     map[string]float64 `json:"preempted_resource_seconds"`
	Jobs, Failed, Killed     int
	WaitMedian               float64 `json:"wait_median_seconds"`
	WaitP95                  float64 `json:"wait_p95_seconds"`
}

type usage struct {
	Rows  []line
	Total line
	Gaps  []report.Gap
}

func (u usage) reasons() string {
	var reasons []string
	for _, gap := range u.Gaps {
		reasons = append(reasons, gap.Reason)
	}
	return strings.Join(reasons, " ")
}

func allTime(by string) report.Query {
	return report.Query{Period: report.Period{From: time.Unix(0, 0).UTC(), To: time.Now().AddDate(1, 0, 0)}, By: []string{by}, Now: time.Now()}
}

func reportOn(t *testing.T, query report.Query, ledgers ...*ledger.Ledger) (result usage) {
	t.Helper()
	r, err := report.New(t.Context(), ledgers, query)
	harness.Must(t, err)
	var text strings.Builder
	harness.Must(t, r.WriteJSON(t.Context(), &text))
	harness.Must(t, json.Unmarshal([]byte(text.String()), &result))
	return result
}

func reportOnFiles(t *testing.T, query report.Query, files ...string) usage {
	t.Helper()
	var ledgers []*ledger.Ledger
	for _, file := range files {
		l, err := ledger.Open(t.Context(), file)
		harness.Must(t, err)
		defer l.Close()
		ledgers = append(ledgers, l)
	}
	return reportOn(t, query, ledgers...)
}
