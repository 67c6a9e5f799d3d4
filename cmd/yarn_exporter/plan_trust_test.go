package main

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/sim/plan"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// Two jobs come 0.6 s apart, and each needs the whole node for an hour. With no heartbeat in between, the later one
// goes first, since its queue is the larger. So the earlier one goes first six times in ten.
func TestAPredictionIsTheMiddleOfSeveralReplays(t *testing.T) {
	const job = "  - {at: %s, submit: {application: %s, queue: root.%[2]s, requests: [{runs: 1h, resources: {memory: 8Gi, vcores: 1, yarn.io/gpu: 8}}]}}\n"
	p := newPlanner(t, "root.queues=a,b root.a.capacity=25 root.b.capacity=75",
		"version: 1\nduration: 3h\nnodes: [{name: n, resources: {memory: 256Gi, vcores: 64, yarn.io/gpu: 8}}]\nsteps:\n"+
			fmt.Sprintf(job, "1m100ms", "a")+fmt.Sprintf(job, "1m700ms", "b"))
	got := p.ask("")
	got.expect(t, got.Queues[0].Replayed.MeanRange == [2]float64{} && !strings.Contains(fmt.Sprint(got.Warnings), "unsteady"))

	// Without this table it is a real cluster's ledger, whose heartbeats take time.
	db, err := sql.Open("sqlite", p.file)
	harness.Must(t, err)
	_, err = db.ExecContext(t.Context(), "DROP TABLE simulated")
	harness.Must(t, errors.Join(err, db.Close()))
	got = p.ask("")
	a, b := got.Queues[0].Replayed, got.Queues[1].Replayed
	got.expect(t, a.Mean < 1 && math.Abs(b.Mean-3600) < 2 && a.MeanRange[0] < 1 && math.Abs(a.MeanRange[1]-3600) < 2,
		"The waits of root.a, root.b are unsteady", "and 60 min")
}

func TestAWaitFromBeforeThePeriodAsksForNoNodes(t *testing.T) {
	// Eight jobs run one after another for a day each. Later, two short ones come every six hours.
	played := strings.NewReplacer("71h", "10d", "every: 6h, ", "", "count: 4", "count: 8", "runs: 1h", "runs: 1d").Replace(fourAtOnce) +
		"  - {at: 5d, every: 6h, submit: {application: c, count: 2, queue: root.a, requests: [{runs: 1h, resources: {memory: 8Gi, vcores: 1}}]}}\n"
	from := time.Now().UTC().AddDate(0, 0, -6).Format(time.DateOnly)
	got := newPlanner(t, quarterForA+"maximum-am-resource-percent=1", played).ask("queues: {root.a: {wait_objective: 1h}}",
		"--from", from, "--to", "2100-01-01", "--suggest", t.TempDir())
	got.expect(t, got.Queues[0].Changed.P95 > 86400, "Much of the waiting in root.a was before the period", "Every wait objective is met")
}

func TestASuggestionThatCannotBeWrittenIsStillTold(t *testing.T) {
	into := t.TempDir()
	made, err := newPlanner(t, quarterForA, fourAtOnce).search(t.Context(), into, func(*plan.Question) { harness.WriteFile(t, into, "late", "") })
	got := plannedAnswer{Findings: made.Findings}
	got.expect(t, errors.Is(err, plan.ErrNotWritten) && made.Suggestion.Folder == "", "changes 1 setting, and could not be written")
}

func TestAPlanThatIsInterruptedWhileItReadsSaysSo(t *testing.T) {
	p := newPlanner(t, quarterForA, fourAtOnce)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var output bytes.Buffer
	status := run(ctx, []string{"plan", "--accounting.file", p.file, "--hadoop.conf-dir", p.dir, "--suggest", filepath.Join(t.TempDir(), "new")}, &output, &output)
	if status != 1 || output.String() != "yarn_exporter: interrupted\n" {
		t.Errorf("got status %d and %q", status, &output)
	}
}
