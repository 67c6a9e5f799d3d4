//go:build integration

package monitoring

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// situation is what an operator needs of the alerts in one folder of testdata/situations.
// These were written without sight of the rules, and their outcomes are model-labelled.
type situation struct {
	// Outcome is nothing, ticket or page. Names is the queue that the alert must name, if any.
	Outcome, Names string
	// No alert may fire before the trouble Starts, and the right one must from By to the end.
	Starts, By model.Duration
	// Duration is that of series.yml, which stands in for a scenario where the embedded scheduler cannot play one.
	Duration model.Duration
}

func addSituations(t *testing.T, hours *trial) {
	for _, dir := range harness.Glob(t, "testdata/situations/*") {
		s := readYAML[situation](t, filepath.Join(dir, "expected.yml"))
		played, duration := s.history(t, hours, dir)
		hours.add(filepath.Base(dir), played, duration, s.checks(t, duration)...)
	}
}

func (s situation) history(t *testing.T, hours *trial, dir string) (history, time.Duration) {
	t.Helper()
	if s.Duration > 0 {
		written := history{}
		for _, input := range readYAML[[]inputSeries](t, filepath.Join(dir, "series.yml")) {
			written[input.Series] = input.Values
		}
		return written.judged(t, nil), time.Duration(s.Duration)
	}
	played := simulation{scenario: filepath.Join(dir, "scenario.yaml"), confDir: dir}
	if _, err := os.Stat(filepath.Join(dir, "policy.yml")); err == nil {
		played.policyFile = filepath.Join(dir, "policy.yml")
	}
	return played.play(t, hours)
}

func (s situation) checks(t *testing.T, duration time.Duration) []queryCheck {
	t.Helper()
	early := never("", duration-time.Duration(s.Starts))
	throughout := func(severity string) []queryCheck {
		matchers := fmt.Sprintf("severity=%q", severity)
		if s.Names != "" {
			matchers += fmt.Sprintf(", queue=%q", s.Names)
		}
		return []queryCheck{early, firesAt(matchers, duration-time.Duration(s.By)), firesAt(matchers, 0)}
	}
	switch s.Outcome {
	case "nothing":
		return []queryCheck{never("", 0)}
	case "ticket":
		return append(throughout("warning"), never(`severity="critical"`, 0), never(fmt.Sprintf("queue!=%q", s.Names), 0))
	case "page":
		return throughout("critical")
	}
	t.Fatalf("there is no outcome %q", s.Outcome)
	return nil
}
