package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/sim/history"
	"github.com/yarnexporter/yarn_exporter/internal/sim/preview"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/scenarios"
)

type simulateFlags struct {
	*webFlags
	live              *captureFlags
	confDir, scenario string
	report, asEdit    bool
	confDirGiven      bool
	ledgerFile        string
}

func simulateCommand(app *kingpin.Application) command {
	clause := app.Command("simulate",
		"Serve the series of a simulated cluster, with no Hadoop. With no flags, a built-in GPU cluster with a month of made-up history. "+
			"With --yarn.url, preview a queue change on the live load.")
	flags := &simulateFlags{}
	clause.Flag("hadoop.conf-dir",
		"Directory with capacity-scheduler.xml and Hadoop's other files. Defaults to the directory of --scenario.").
		PlaceHolder("DIR").IsSetByUser(&flags.confDirGiven).StringVar(&flags.confDir)
	clause.Flag("scenario",
		"Scenario file with the nodes and the work. Defaults to "+scenario.FileName+" in --hadoop.conf-dir.").
		PlaceHolder("FILE").StringVar(&flags.scenario)
	clause.Flag("report", "Run to the end at full speed, as --once does, and print a table of the queues in place of the series.").BoolVar(&flags.report)
	// The variable names the ledger of a real cluster.
	clause.Flag("accounting.file", "Write the scenario's ledger to this file, for report, explain and plan. "+
		"With no scenario, it gets the built-in cluster's made-up month. "+
		"It replaces the ledger of an earlier simulation, and no other file. It is never taken from a variable.").
		PlaceHolder("FILE").NoEnvar().StringVar(&flags.ledgerFile)
	flags.webFlags = addWebFlags(clause, "gpu-usage")
	addAsEditFlag(clause, &flags.asEdit)
	flags.live = addCaptureFlags(clause)
	// The variable may be set for serving, and must not turn a simulation into a visit to the cluster.
	clause.GetFlag("yarn.url").NoEnvar().Help("Capture this cluster, and report what a refresh from --hadoop.conf-dir " +
		"would do to it. Unlike other flags, it is never taken from a variable.")
	const example = "--scenario scenarios/gpu/scenario.yaml --report"
	return command{clause: clause, example: example, run: flags.run}
}

func (f *simulateFlags) serves() bool { return !f.once && !f.report }

func (f *simulateFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	bar := newProgress(stderr)
	if len(f.live.urls) > 0 {
		if f.ledgerFile != "" {
			return errors.New("a preview writes no ledger: leave out --accounting.file or --yarn.url")
		}
		return f.preview(ctx, stdout, bar)
	}
	logger := f.newLogger(bar)
	config, played, err := f.load()
	if err != nil {
		return err
	}
	start := f.startOf(played.Duration)
	simulated, err := scheduler.New(config, played, warningsTo(logger, start))
	if err != nil {
		return err
	}
	// A bad flag should not show only after a long run.
	options, err := f.collectorOptions()
	if err != nil {
		return err
	}
	options.Logger = logger
	var provider exporter.Cluster = simulated
	realTime := scheduler.NewRealTime(simulated, func(lag time.Duration) {
		logger.Warn("The scenario is too dense to play in real time, so the values lag behind it",
			"lag", lag.Round(time.Second))
	})
	if f.serves() {
		provider = realTime
	}
	yarn, err := exporter.Simulate(provider, options)
	if err != nil {
		return err
	}
	logger.Info("All values are simulated: they come from the embedded scheduler, and from no cluster")
	warnOfUnseen(logger, played.Unseen)
	if f.serves() {
		return f.serveInRealTime(ctx, yarn, realTime, start, logger)
	}
	if err := played.CheckLength(); err != nil {
		return err
	}
	account := func() {
		if !f.report && simulated.AccountsPileUp() {
			yarn.Snapshot(ctx, yarn.Series.Want())
		}
	}
	if f.ledgerFile == "" || f.makesUpHistory() {
		err = runToEnd(ctx, simulated, played.Duration, bar, account)
		if err == nil && f.ledgerFile != "" {
			err = f.recordMadeUp(ctx, yarn.Series.Policy())
		}
	} else {
		err = f.record(ctx, history.Run{
			Scheduler: simulated, Duration: played.Duration, Teams: yarn.Series.Policy(),
			Played: func(now time.Duration) {
				// The ledger's reading makes the scheduler forget the applications that ended before the last.
				if !f.report {
					yarn.Snapshot(ctx, yarn.Series.Want())
				}
				bar.show(now, played.Duration)
			},
		}.Record)
		bar.clear()
	}
	if err != nil {
		return err
	}
	if f.report {
		return writeReport(ctx, stdout, simulated, played)
	}
	return yarn.Series.WriteText(ctx, stdout)
}

func (f *simulateFlags) serveInRealTime(
	ctx context.Context, yarn *exporter.Exporter, realTime *scheduler.RealTime, start time.Time, logger *slog.Logger,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	outgrown := make(chan error, 1)
	go func() {
		outgrown <- realTime.Run(ctx)
		stop()
	}()
	release, err := f.keepLedger(ctx, yarn, start)
	if err == nil {
		err = f.serve(ctx, yarn, logger, slog.String("scenario", cmp.Or(f.scenario, "built-in")))
		yarn.Close()
		release()
	}
	if errors.Is(err, context.Canceled) {
		err = nil // It was stopped while it started.
	}
	stop()
	return cmp.Or(<-outgrown, err)
}

// writeReport adds, for a capture, what has become of its containers.
func writeReport(ctx context.Context, stdout io.Writer, simulated *scheduler.Scheduler, played *scenario.Scenario) error {
	if err := simulated.Report().WriteText(stdout); err != nil || !played.IsCapture() {
		return err
	}
	outcome := preview.NewOutcome(ctx, simulated, nil)
	outcome.Caveats = played.Unseen
	if _, err := fmt.Fprintln(stdout); err != nil {
		return err
	}
	return outcome.WriteText(stdout)
}

func warningsTo(logger *slog.Logger, start time.Time) scheduler.Options {
	return scheduler.Options{
		Start: start,
		Refused: func(err error) {
			logger.Warn("Hadoop would refuse this step, so the scenario goes on without it", "err", err)
		},
		Unmodelled: func(p hadoopconf.Property) {
			logger.Warn("The simulation ignores this setting", "key", p.Key, "value", p.Value, "at", fmt.Sprintf("%s:%d", p.File, p.Line))
		},
	}
}

// load fills in whichever of the two paths follows from the other.
func (f *simulateFlags) load() (*capacityconf.Config, *scenario.Scenario, error) {
	// A directory from the environment that has no scenario is meant for another command.
	if _, err := os.Stat(filepath.Join(f.confDir, scenario.FileName)); err != nil && !f.confDirGiven && f.scenario == "" {
		f.confDir = ""
	}
	if f.confDir == "" && f.scenario == "" {
		return loadBuiltin()
	}
	config, err := capacityconf.Load(hadoopconf.Dir(cmp.Or(f.confDir, filepath.Dir(f.scenario))))
	if err != nil {
		return nil, nil, err
	}
	given := f.scenario != ""
	f.scenario = cmp.Or(f.scenario, filepath.Join(f.confDir, scenario.FileName))
	played, err := scenario.Load(f.scenario)
	if !given && errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s does not exist: give the nodes and the work with --scenario FILE (see docs/guide/simulate.md)",
			f.scenario)
	}
	return config, played, err
}

func loadBuiltin() (*capacityconf.Config, *scenario.Scenario, error) {
	files, err := scenarios.Builtin()
	if err != nil {
		return nil, nil, err
	}
	config, err := capacityconf.Load(hadoopconf.FS(files))
	if err != nil {
		return nil, nil, err
	}
	file, err := files.Open(scenario.FileName)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	played, err := scenario.Read(file, scenario.FileName)
	return config, played, err
}

// runToEnd goes a simulated minute at a time, so that it can show progress and call each.
func runToEnd(ctx context.Context, simulated *scheduler.Scheduler, end time.Duration, bar *progress, each func()) error {
	defer bar.clear()
	defer context.AfterFunc(ctx, simulated.Stop)()
	for now := time.Duration(0); now < end && ctx.Err() == nil && simulated.Err() == nil; now += time.Minute {
		simulated.RunUntil(now)
		each()
		bar.show(now, end)
	}
	simulated.RunToEnd()
	if ctx.Err() != nil {
		return errInterrupted
	}
	return simulated.Err()
}
