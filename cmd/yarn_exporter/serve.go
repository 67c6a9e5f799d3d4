package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/source/nodemanager"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
)

// serveFlags are the flags of the default command.
type serveFlags struct {
	*connectionFlags
	*webFlags
	confDir      string
	maxAge       time.Duration
	maxDutyCycle float64
	gpuUsage     collector.GPUUsage
	ledger       collector.Ledger
}

func serveCommand(app *kingpin.Application) command {
	clause := app.Command("serve", "Serve a ResourceManager's series. This is the default command.").Default()
	flags := &serveFlags{connectionFlags: addConnectionFlags(clause)}
	clause.Flag("hadoop.conf-dir", "Without --yarn.url, find this host's ResourceManager in this directory's yarn-site.xml. Defaults to $HADOOP_CONF_DIR; with neither, the URL is "+rm.DefaultURL+".").
		PlaceHolder("DIR").StringVar(&flags.confDir)
	clause.Flag("yarn.max-duty-cycle", "Share of the time that the ResourceManager may spend answering. In between, values are reused for up to a minute. 1 turns reuse off.").
		Default(fmt.Sprint(rm.DefaultMaxDutyCycle)).Float64Var(&flags.maxDutyCycle)
	clause.Flag("yarn.max-age", "Age up to which the last good values are served while a slow fetch goes on.").
		Default(rm.DefaultMaxAge.String()).DurationVar(&flags.maxAge)
	flags.webFlags = addWebFlags(clause)
	clause.Flag("collector.gpu-usage.interval", "Time between two polls of one NodeManager. Each runs nvidia-smi there.").
		Default(nodemanager.DefaultInterval.String()).DurationVar(&flags.gpuUsage.Interval)
	clause.Flag("collector.gpu-usage.scheme", "Whether the NodeManagers speak http or https. Defaults to what the ResourceManager's URL has.").
		PlaceHolder("SCHEME").EnumVar(&flags.gpuUsage.Scheme, "http", "https")
	clause.Flag("accounting.file", "Keep each application's usage in this SQLite file, for the report command. The cluster is then read even while nobody scrapes.").
		PlaceHolder("FILE").StringVar(&flags.ledger.File)
	clause.Flag("accounting.interval", "Longest time between two readings for the ledger. A scrape counts as one.").
		Default(accounting.DefaultInterval.String()).DurationVar(&flags.ledger.Interval)
	clause.Flag("accounting.retention", "How long the ledger keeps a day, as in 90d or 5y. 0 keeps it for ever.").
		Default(model.Duration(accounting.DefaultRetention).String()).SetValue((*model.Duration)(&flags.ledger.Retention))
	return command{clause: clause, run: flags.run, mustShutDown: true}
}

func (f *serveFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	cfg, err := f.collectorConfig(ctx)
	if err != nil {
		return err
	}
	cfg.Logger = f.newLogger(stderr)
	cfg.GPUUsage.Wait = f.once
	yarn, err := collector.Open(cfg)
	if err != nil {
		return withFlag(err)
	}
	defer yarn.Close()
	if f.once {
		// A fetch has its own timeout, and no scrape to keep up with.
		return yarn.WriteText(ctx, stdout)
	}
	return f.serve(ctx, yarn, cfg.Logger, slog.String("resourcemanagers", strings.Join(rm.Addresses(cfg.URLs), ",")))
}

func (f *serveFlags) collectorConfig(ctx context.Context) (collector.Config, error) {
	connection, err := f.config()
	switch {
	case err != nil:
		return collector.Config{}, err
	case !(f.maxDutyCycle > 0 && f.maxDutyCycle <= 1):
		return collector.Config{}, errors.New("--yarn.max-duty-cycle must be above 0 and at most 1")
	case f.gpuUsage.Interval <= 0:
		return collector.Config{}, errors.New("--collector.gpu-usage.interval must be above 0")
	case f.ledger.Interval <= 0:
		return collector.Config{}, errors.New("--accounting.interval must be above 0")
	case f.maxAge <= 0:
		return collector.Config{}, errors.New("--yarn.max-age must be above 0")
	}
	options, err := f.collectorOptions()
	if err != nil {
		return collector.Config{}, err
	}
	if len(connection.URLs) == 0 {
		url, err := findURL(ctx, cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR")))
		if err != nil {
			return collector.Config{}, err
		}
		connection.URLs = []string{url}
	}
	return collector.Config{
		URLs:            connection.URLs,
		HTTP:            connection.Client.HTTP,
		UserName:        f.userName,
		Kerberos:        collector.Kerberos(f.kerberos),
		Timeout:         f.timeout,
		MaxAge:          f.maxAge,
		MaxDutyCycle:    f.maxDutyCycle,
		Collectors:      options.Collectors,
		Queues:          options.Queues,
		MaxUsers:        options.MaxUsers,
		MaxApplications: options.MaxApplications,
		MaxSeries:       options.MaxSeries,
		GPUUsage:        f.gpuUsage,
		Ledger:          f.ledger,
		PolicyFile:      options.PolicyFile,
	}, nil
}

func findURL(ctx context.Context, confDir string) (string, error) {
	if confDir == "" {
		return rm.DefaultURL, nil
	}
	url, err := hadoopconf.WebURL(hadoopconf.Dir(confDir), hadoopconf.LocalHost(ctx))
	if err != nil {
		return "", withURLAdvice(err)
	}
	return url, nil
}
