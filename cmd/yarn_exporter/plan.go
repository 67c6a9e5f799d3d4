package main

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/sim/plan"
)

type planFlags struct {
	historyFlags
	replay replayFlags
	format string
}

func planCommand(app *kingpin.Application) command {
	clause := app.Command("plan", "Say which queues are too small or too large, from the history in the ledger, and what a change would do to the waits.")
	f := &planFlags{}
	f.declare(clause, "Defaults to the first of the month of --to. With neither, the plan is of the ledger's last three months.")
	clause.Flag("format", "Format of the plan: table, csv or json.").
		Default("table").EnumVar(&f.format, "table", "text", "csv", "json")
	clause.Flag("queues.policy-file", "File with the wait objectives and the prices.").PlaceHolder("FILE").StringVar(&f.policyFile)
	f.replay.declare(clause)
	return command{clause: clause, example: "--accounting.file ledger.db", run: f.run}
}

func (f *planFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	query, err := f.query(time.Now())
	if err != nil {
		return err
	}
	question, err := f.replay.question()
	if err != nil {
		return err
	}
	ledgers, err := f.openFiles(ctx)
	for _, l := range ledgers {
		defer l.Close()
	}
	if err != nil {
		return err
	}
	if len(ledgers) == 0 {
		return &exitError{exitUsage, errors.New("plan needs --accounting.file")}
	}
	reader, err := ledger.NewReader(ctx, ledgers)
	if err != nil {
		return err
	}
	if f.From+f.To+f.Period == "" {
		query.Period = plan.Latest(reader.Contents, query.From.Location())
	}
	made, err := plan.New(ctx, reader, query.Period, query.Policy, query.Now)
	if err != nil {
		return err
	}
	return f.replay.replayAndWrite(ctx, made, question, stderr, func() error { return f.write(made, stdout, stderr) })
}

func (f *planFlags) write(made *plan.Plan, stdout, stderr io.Writer) error {
	switch f.format {
	case "json":
		return made.WriteJSON(stdout)
	case "csv":
		made.WriteNotes(stderr)
		return made.WriteCSV(stdout)
	}
	return made.WriteTable(stdout)
}
