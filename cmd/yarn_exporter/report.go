package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// historyFlags say which ledgers to read, over which period.
type historyFlags struct {
	report.Request
	files, moreFiles []string
	policyFile       string
}

func (f *historyFlags) declare(clause *kingpin.CmdClause, defaultFrom string) {
	clause.Flag("accounting.file", "Ledger to read. Repeat it for the sidecars of an HA set.").
		PlaceHolder("FILE").StringsVar(&f.files)
	clause.Arg("file", "More ledgers, as in --accounting.file *.db.").StringsVar(&f.moreFiles)
	clause.Flag("period", "Day, month, quarter or year to cover, such as 2026-11 or last-month. It stands for --from and --to.").
		PlaceHolder("DATE").StringVar(&f.Period)
	clause.Flag("from", "First day or month, such as 2026-11-01 or 2026-11. "+defaultFrom).PlaceHolder("DATE").StringVar(&f.From)
	clause.Flag("to", "Last day or month, which is included. Defaults to today.").PlaceHolder("DATE").StringVar(&f.To)
	clause.Flag("time-zone", "Time zone of the days and months, such as Europe/Berlin.").Default("UTC").StringVar(&f.Zone)
}

func (f *historyFlags) query(now time.Time) (report.Query, error) {
	query, err := f.Query(now)
	if err == nil && f.policyFile != "" {
		if query.Policy, err = policy.Load(f.policyFile); err != nil {
			err = fmt.Errorf("--queues.policy-file: %w", err)
		}
	}
	if err != nil {
		return query, &exitError{exitUsage, err}
	}
	return query, nil
}

// openFiles returns the ledgers that it has opened, even with an error.
func (f *historyFlags) openFiles(ctx context.Context) (ledgers []*ledger.Ledger, _ error) {
	// In order, so that the order of the flags changes nothing.
	for _, path := range slices.Sorted(slices.Values(slices.Concat(f.files, f.moreFiles))) {
		opened, err := ledger.Open(ctx, path)
		if err != nil {
			return ledgers, err
		}
		ledgers = append(ledgers, opened)
	}
	return ledgers, nil
}

type reportFlags struct {
	*connectionFlags
	historyFlags
	format       string
	currentTeams bool
}

func reportCommand(app *kingpin.Application) command {
	clause := app.Command("report",
		"Print the usage and cost of a period from the ledger, or with --yarn.url from what the ResourceManager retains.")
	f := &reportFlags{}
	f.declare(clause, "Defaults to the first of the month of --to.")
	clause.Flag("by", "Group by one or more of these, separated by commas: "+strings.Join(report.Keys(), ", ")+".").
		Default(report.ByQueue).PlaceHolder(report.ByQueue).StringVar(&f.By)
	clause.Flag("where", "Filter by any key that --by takes, as in team=research. Can be repeated.").
		PlaceHolder("KEY=VALUE").StringsVar(&f.Where)
	clause.Flag("format", "Format of the report: table, csv or json.").
		Default("table").EnumVar(&f.format, "table", "csv", "json")
	clause.Flag("queues.policy-file", "File with the prices, and with the teams for usage that was recorded without one.").
		PlaceHolder("FILE").StringVar(&f.policyFile)
	clause.Flag("current-teams", "Take every team from the policy file as it is now, and not as it was at the time.").
		BoolVar(&f.currentTeams)
	f.connectionFlags = addConnectionFlags(clause)
	const example = "--accounting.file ledger.db --queues.policy-file policy.yaml --period last-month --by team"
	return command{clause: clause, example: example, run: f.run}
}

func (f *reportFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	query, err := f.query(time.Now())
	if err != nil {
		return err
	}
	if query.CurrentTeams = f.currentTeams; f.currentTeams && query.Policy == nil {
		return &exitError{exitUsage, errors.New("--current-teams needs --queues.policy-file, which gives each queue's team")}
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
		err = usage.WriteJSON(ctx, stdout)
		// A program reads the rest, but these need the person who keeps the policy file.
		for _, warning := range usage.Warnings {
			if warning.Reason == report.UnknownQueue || warning.Reason == report.UnknownPrice {
				fmt.Fprintln(stderr, "Warning:", wording.Printable(warning.Text))
			}
		}
		return err
	case "csv":
		defer usage.WriteNotes(stderr)
		return usage.WriteCSV(ctx, stdout)
	}
	return usage.WriteTable(ctx, stdout)
}

// open returns the ledgers that it has opened, even with an error. A ledger wins over --yarn.url,
// since the service's environment may set both.
func (f *reportFlags) open(ctx context.Context) (ledgers []*ledger.Ledger, err error) {
	if ledgers, err = f.openFiles(ctx); err != nil || len(ledgers) > 0 {
		return ledgers, err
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
