package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// KilledForMemory has a job whose two ApplicationMasters passed their memory.
func (e *example) KilledForMemory() {
	e.showAs("http://rm:8088", replay.Start(e.t, "../endings/end-am-physical-memory").URL)
	e.steady = strings.NewReplacer("localhost:20000", "worker7:8041", "localhost:1/", "worker7:8042/").Replace
}

// ElevenFailures has jobs that failed for six causes.
func (e *example) ElevenFailures() {
	e.showAs("http://rm:8088", replay.Start(e.t, "../endings/report-failures-by-cause").URL)
}

// SlowJob has the ledger of a job that waited for another queue's GPUs.
func (e *example) SlowJob() {
	e.showAs("application_1798588800000_0002", recordSlowJob(e.t, e.dir))
	e.steady = func(output string) string {
		return regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(output, "2026-12-30")
	}
}

func TestCausesPageIsCurrent(t *testing.T) {
	const path, header = "../../docs/reference/causes.md", "| Cause | Kind | Whose trouble | What happened | What to do |\n|---|---|---|---|---|\n"
	before, rest, _ := strings.Cut(harness.ReadFile(t, path), header)
	_, after, _ := strings.Cut(rest, "\n## ")
	page := before + header
	for _, row := range outcome.Causes() {
		page += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", row.Cause, row.Kind, row.Owner, row.Summary, row.Advice)
	}
	harness.ExpectFile(t, path, page+"\n## "+after, *update)
}
