package main

import (
	"context"
	"io"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
)

func backupCommand(app *kingpin.Application) command {
	clause := app.Command("backup", "Copy a ledger, also while the exporter writes to it.")
	file := clause.Flag("accounting.file", "The ledger to copy.").PlaceHolder("FILE").Required().String()
	target := clause.Arg("copy", "The file to write. It must not exist yet.").Required().String()
	run := func(ctx context.Context, _, _ io.Writer) error { return ledger.Backup(ctx, *file, *target) }
	return command{clause: clause, example: "--accounting.file ledger.db copy.db", run: run, mustShutDown: true}
}
