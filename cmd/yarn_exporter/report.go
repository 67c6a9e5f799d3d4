package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

type reportFlags struct {
	*connectionFlags
	files, moreFiles                 []string
	from, to, by, format, policyFile string
}

func reportCommand(app *kingpin.Application) command {
	clause := app.Command("report",
		"Print the usage of a period from the ledger, or with --yarn.url from what the ResourceManager retains.")
	f := &reportFlags{}
	clause.Flag("accounting.file", "Ledger to read. Repeat it for the sidecars of an HA set.").
		PlaceHolder("FILE").StringsVar(&f.files)
	clause.Arg("file", "More ledgers, as in --accounting.file *.db.").StringsVar(&f.moreFiles)
	clause.Flag("from", "First day, as YYYY-MM-DD in UTC. Defaults to the first of the month of --to.").
		PlaceHolder("DATE").StringVar(&f.from)
	clause.Flag("to", "Last day, which is included. Defaults to today.").PlaceHolder("DATE").StringVar(&f.to)
	clause.Flag("by", "What gets a line: queue, team, user or application.").
		Default(report.ByQueue).EnumVar(&f.by, report.ByQueue, report.ByTeam, report.ByUser, report.ByApplication)
	clause.Flag("format", "Format of the report: table, csv or json.").
		Default("table").EnumVar(&f.format, "table", "csv", "json")
	clause.Flag("queues.policy-file", "File that gives each queue's team, for --by team.").
		PlaceHolder("FILE").StringVar(&f.policyFile)
	f.connectionFlags = addConnectionFlags(clause)
	const example = "--accounting.file ledger.db --by user --format csv"
	return command{clause: clause, example: example, run: f.run}
}

func (f *reportFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	query, err := f.query(time.Now())
	if err != nil {
		return &exitError{exitUsage, err}
	}
	ledgers, err := f.open(ctx)
	for _, l := range ledgers {
		defer l.Close()
	}
	if err != nil {
		return err
	}
	usage, err := report.New(ctx, ledgers, query)
	if err != nil {
		return err
	}
	switch f.format {
	case "json":
		return usage.WriteJSON(ctx, stdout)
	case "csv":
		defer usage.WriteGaps(stderr)
		return usage.WriteCSV(ctx, stdout)
	}
	return usage.WriteTable(ctx, stdout)
}

func (f *reportFlags) query(now time.Time) (report.Query, error) {
	query := report.Query{By: f.by, Now: now}
	var err error
	query.To, err = parseDay("--to", f.to, now.UTC().Truncate(24*time.Hour))
	if err != nil {
		return query, err
	}
	query.From, err = parseDay("--from", f.from, query.To.AddDate(0, 0, 1-query.To.Day()))
	switch {
	case err != nil:
		return query, err
	case query.From.After(query.To):
		return query, fmt.Errorf("--from %s is after --to %s", query.From.Format(time.DateOnly), query.To.Format(time.DateOnly))
	case f.by != report.ByTeam:
		return query, nil
	case f.policyFile == "":
		return query, errors.New("--by team needs --queues.policy-file, which gives each queue's team")
	}
	teams, err := policy.Load(f.policyFile)
	if err != nil {
		return query, fmt.Errorf("--queues.policy-file: %w", err)
	}
	query.Team = func(queue string) string { return teams.Of(queue).Team }
	return query, nil
}

func parseDay(flag, text string, fallback time.Time) (time.Time, error) {
	if text == "" {
		return fallback, nil
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, fmt.Errorf("%s is %q, not a day such as 2026-01-31", flag, text)
	}
	return day, nil
}

// open returns the ledgers that it has opened, even with an error. A ledger wins over --yarn.url,
// since the service's environment may set both.
func (f *reportFlags) open(ctx context.Context) (ledgers []*ledger.Ledger, err error) {
	// In order, so that the order of the flags changes nothing.
	for _, path := range slices.Sorted(slices.Values(slices.Concat(f.files, f.moreFiles))) {
		opened, err := ledger.Open(ctx, path)
		if err != nil {
			return ledgers, err
		}
		ledgers = append(ledgers, opened)
	}
	if len(ledgers) > 0 {
		return ledgers, nil
	}
	if len(f.urls) == 0 {
		return nil, &exitError{exitUsage, errors.New("report needs --accounting.file or --yarn.url")}
	}
	provider, err := f.connect()
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	ctx, cancel := context.WithTimeout(ctx, 2*f.timeout)
	defer cancel()
	retained, err := accounting.Retained(ctx, provider)
	switch {
	case errors.Is(err, accounting.ErrStandby):
		return nil, fmt.Errorf("%w: pass --yarn.url for each member of the HA set", err)
	case err != nil:
		return nil, fmt.Errorf("cannot read the ResourceManager: %w; %s", err, readAdvice(err))
	}
	return []*ledger.Ledger{retained}, nil
}
