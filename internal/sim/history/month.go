package history

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
)

const (
	day = 24 * time.Hour
	// MadeUpDays is how many whole days are made up before the last.
	MadeUpDays = 31
	// lastSubmission is how long before the end the last job comes, so that most have ended by then.
	lastSubmission = 20 * time.Minute
	// together saves readings, and so time at the start. It is shorter than any job.
	together = 5 * time.Minute
)

// MakeUp fills a ledger with a month of made-up jobs on the built-in cluster, until just before a time.
// It takes the configuration over, and uses only the labels and the nodes of the scenario.
func MakeUp(
	ctx context.Context, file *ledger.Ledger, config *capacityconf.Config, builtin *scenario.Scenario, teams *policy.Policy, until time.Time,
) error {
	start := until.Truncate(day).Add(-MadeUpDays * day)
	month := &scenario.Scenario{Duration: until.Sub(start).Truncate(time.Second) - time.Second}
	for _, step := range builtin.Steps {
		switch step.Action.(type) {
		case scenario.AddLabel, scenario.Join:
			month.Steps = append(month.Steps, step)
		}
	}
	source := madeUp{jobs: map[string]job{}}
	for _, j := range makeUpJobs(start, month.Duration-lastSubmission) {
		source.jobs[j.Application] = j
		month.Steps = append(month.Steps, scenario.Step{At: j.at, Action: j.Submit})
		// A job that outlived the month would never end in the ledger.
		month.Steps = append(month.Steps, scenario.Step{At: month.Duration, Action: scenario.Kill{Application: j.Application}})
	}
	slices.SortStableFunc(month.Steps, func(a, b scenario.Step) int { return cmp.Compare(a.At, b.At) })
	var err error
	if source.Scheduler, err = scheduler.New(config, month, scheduler.Options{Start: start, Dated: true}); err != nil {
		return err
	}
	return Run{Scheduler: source.Scheduler, Duration: month.Duration, Teams: teams, together: together}.record(ctx, file, source)
}

// job is one made-up application.
type job struct {
	scenario.Submit
	at   time.Duration
	tags []string
	// failure is nil for a job that succeeds.
	failure *failure
}

// makeUpJobs gives each date the same jobs whenever it is called.
func makeUpJobs(start time.Time, length time.Duration) (jobs []job) {
	for at := time.Duration(0); at < length; at += day {
		date := start.Add(at).UTC()
		random := rand.New(rand.NewPCG(uint64(date.Unix()), 0))
		weekend := date.Weekday() == time.Saturday || date.Weekday() == time.Sunday
		for _, h := range habits() {
			count := h.eachWorkday
			if weekend {
				count = h.eachFreeDay
			}
			for i := range count {
				j := h.job(random, fmt.Sprintf("%s-%s-%d", h.name, date.Format("0102"), i+1))
				if j.at += at; j.at < length {
					jobs = append(jobs, j)
				}
			}
		}
	}
	return jobs
}

// madeUp adds what the embedded scheduler has not: tags, and jobs that fail.
type madeUp struct {
	*scheduler.Scheduler
	jobs map[string]job
}

// Ended implements accounting.Source.
func (m madeUp) Ended(ctx context.Context, snapshot *cluster.Snapshot, since time.Time) ([]cluster.Account, error) {
	accounts, err := m.Scheduler.Ended(ctx, snapshot, since)
	for i := range accounts {
		a := &accounts[i]
		j := m.jobs[a.Name]
		if a.Tags = j.tags; j.failure != nil && a.FinalStatus == "succeeded" {
			a.State, a.FinalStatus, a.Diagnostics = j.failure.state, j.failure.finalStatus, j.failure.diagnostics(a.ID)
			a.Cause = outcome.Read(a.State, a.FinalStatus, a.Diagnostics).Cause
		}
	}
	return accounts, err
}
