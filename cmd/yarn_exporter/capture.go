package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/sim/capture"
)

// captureFlags say how to capture a cluster.
type captureFlags struct {
	*connectionFlags
	rate float64
}

func addCaptureFlags(clause *kingpin.CmdClause) *captureFlags {
	f := &captureFlags{connectionFlags: addConnectionFlags(clause)}
	clause.Flag("capture.rate", "Most requests a second to the ResourceManager. A capture makes one for each running application.").
		Default(strconv.Itoa(capture.DefaultRate)).Float64Var(&f.rate)
	return f
}

func captureCommand(app *kingpin.Application) command {
	clause := app.Command("capture", "Print the live cluster as a scenario, for simulate and check.")
	flags := addCaptureFlags(clause)
	anonymize := clause.Flag("anonymize", "Replace the names of nodes, applications, users, application types and auto-created queues.").Bool()
	logs := addLogFlags(clause)
	const example = "--yarn.url http://localhost:8088 --anonymize"
	return command{clause: clause, example: example, run: func(ctx context.Context, stdout, stderr io.Writer) error {
		bar := newProgress(stderr)
		captured, err := flags.capture(ctx, bar, false)
		if err != nil {
			return err
		}
		if *anonymize {
			captured.Anonymize()
		}
		warnOfUnseen(logs.newLogger(bar), captured.State.Unseen)
		return captured.State.Write(stdout)
	}}
}

func (f *captureFlags) capture(ctx context.Context, bar *progress, withStore bool) (*capture.Cluster, error) {
	if len(f.urls) == 0 {
		return nil, &exitError{exitUsage, errors.New("capture needs --yarn.url")}
	}
	if !(f.rate >= capture.LowestRate) {
		return nil, &exitError{exitUsage, fmt.Errorf("--capture.rate must be at least %v", capture.LowestRate)}
	}
	provider, err := f.connect()
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	defer bar.clear()
	captured, err := capture.Read(ctx, provider, capture.Options{Rate: f.rate, Timeout: f.timeout, WithStore: withStore, Progress: bar.showRead})
	switch {
	case ctx.Err() != nil:
		return nil, errInterrupted
	case errors.Is(err, capture.ErrStandby):
		return nil, fmt.Errorf("%w: pass --yarn.url for each member of the HA set", err)
	case errors.Is(err, capture.ErrScheduler):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("cannot read the live cluster: %w; %s", err, readAdvice(err))
	}
	return captured, nil
}

func warnOfUnseen(logger *slog.Logger, notes []string) {
	for _, note := range notes {
		logger.Warn("The capture could not see everything", "what", note)
	}
}
