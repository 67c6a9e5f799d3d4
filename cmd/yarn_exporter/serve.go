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

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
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
	// settings has the flags that need no more than a check.
	settings exporter.Config
}

func serveCommand(app *kingpin.Application) command {
	clause := app.Command("serve", "Serve a ResourceManager's series. This is the default command.").Default()
	flags := &serveFlags{connectionFlags: addConnectionFlags(clause)}
	clause.Flag("hadoop.conf-dir", "Without --yarn.url, find this host's ResourceManager in this directory's yarn-site.xml. Defaults to $HADOOP_CONF_DIR; with neither, the URL is "+rm.DefaultURL+".").
		PlaceHolder("DIR").StringVar(&flags.confDir)
	clause.Flag("yarn.max-duty-cycle", "Share of the time that the ResourceManager may spend answering, where 10 MB of replies count as a second at least. "+
		"To stay within it, values are reused for up to a minute. 1 turns reuse off.").
		Default(fmt.Sprint(rm.DefaultMaxDutyCycle)).Float64Var(&flags.maxDutyCycle)
	clause.Flag("yarn.max-age", "How old the last good values may get while the ResourceManager is slow to answer.").
		Default(rm.DefaultMaxAge.String()).DurationVar(&flags.maxAge)
	flags.webFlags = addWebFlags(clause)
	clause.Flag("collector.gpu-usage.interval", "Time between two polls of one NodeManager. Each runs nvidia-smi there.").
		Default(nodemanager.DefaultInterval.String()).DurationVar(&flags.settings.NodeManagers.Interval)
	clause.Flag("collector.gpu-usage.scheme", "Whether the NodeManagers speak http or https. Defaults to what the ResourceManager's URL has.").
		PlaceHolder("SCHEME").EnumVar(&flags.settings.Scheme, "http", "https")
	clause.Flag("accounting.file", "Keep each application's usage in this SQLite file, for the report command. The cluster is then read even while nobody scrapes.").
		PlaceHolder("FILE").StringVar(&flags.settings.Ledger.File)
	clause.Flag("accounting.interval", "Longest time between two readings for the ledger. A scrape counts as one.").
		Default(accounting.DefaultInterval.String()).DurationVar(&flags.settings.Ledger.Interval)
	clause.Flag("accounting.retention", "How long the ledger keeps a day, as in 90d or 5y. 0 keeps it for ever.").
		Default(model.Duration(accounting.DefaultRetention).String()).SetValue((*model.Duration)(&flags.settings.Ledger.Retention))
	const example = "--yarn.url http://localhost:8088 --accounting.file ledger.db"
	return command{clause: clause, example: example, run: flags.run, mustShutDown: true}
}

func (f *serveFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	cfg, err := f.exporterConfig(ctx)
	if err != nil {
		return err
	}
	cfg.Logger = f.newLogger(stderr)
	cfg.NodeManagers.Wait = f.once
	yarn, err := exporter.Open(cfg)
	if err != nil {
		return withFlag(err)
	}
	defer yarn.Close()
	if f.once {
		// A fetch has its own timeout, and no scrape to keep up with.
		return yarn.Series.WriteText(ctx, stdout)
	}
	return f.serve(ctx, yarn, cfg.Logger, slog.String("resourcemanagers", strings.Join(rm.Addresses(cfg.RM.URLs), ",")))
}

func (f *serveFlags) exporterConfig(ctx context.Context) (exporter.Config, error) {
	connection, err := f.config()
	switch {
	case err != nil:
		return exporter.Config{}, err
	case !(f.maxDutyCycle > 0 && f.maxDutyCycle <= 1):
		return exporter.Config{}, errors.New("--yarn.max-duty-cycle must be above 0 and at most 1")
	case f.settings.NodeManagers.Interval <= 0:
		return exporter.Config{}, errors.New("--collector.gpu-usage.interval must be above 0")
	case f.settings.Ledger.Interval <= 0:
		return exporter.Config{}, errors.New("--accounting.interval must be above 0")
	case f.maxAge <= 0:
		return exporter.Config{}, errors.New("--yarn.max-age must be above 0")
	}
	options, err := f.collectorOptions()
	if err != nil {
		return exporter.Config{}, err
	}
	if len(connection.URLs) == 0 {
		url, err := findURL(ctx, cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR")))
		if err != nil {
			return exporter.Config{}, err
		}
		connection.URLs = []string{url}
	}
	connection.Cache.MaxAge, connection.Cache.MaxDutyCycle = f.maxAge, f.maxDutyCycle
	cfg := f.settings
	cfg.RM, cfg.Series = connection, options
	return cfg, nil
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
