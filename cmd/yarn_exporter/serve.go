package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/rm"
)

// serveFlags are the flags of the default command.
type serveFlags struct {
	*connectionFlags
	*servingFlags
	confDir      string
	maxAge       time.Duration
	maxDutyCycle float64
}

func serveCommand(app *kingpin.Application) command {
	clause := app.Command("serve", "Serve a ResourceManager's series. This is the default command.").Default()
	flags := &serveFlags{connectionFlags: addConnectionFlags(clause)}
	clause.Flag("hadoop.conf-dir", "Without --yarn.url, find this host's ResourceManager in this directory's yarn-site.xml. Defaults to $HADOOP_CONF_DIR; with neither, the URL is "+rm.DefaultURL+".").
		PlaceHolder("DIR").StringVar(&flags.confDir)
	clause.Flag("yarn.max-duty-cycle", "Share of the time that the ResourceManager may spend answering. In between, figures are reused for up to a minute. 1 turns reuse off.").
		Default(fmt.Sprint(rm.DefaultMaxDutyCycle)).Float64Var(&flags.maxDutyCycle)
	clause.Flag("yarn.max-age", "Age up to which the last good figures are served while a slow fetch goes on.").
		Default(rm.DefaultMaxAge.String()).DurationVar(&flags.maxAge)
	flags.servingFlags = addServingFlags(clause)
	return command{clause: clause, run: flags.run}
}

func (f *serveFlags) run(ctx context.Context, stdout, stderr io.Writer) error {
	logs := f.newLoggers(stderr)
	config, err := f.providerConfig(ctx)
	if err != nil {
		return err
	}
	config.Logger = logs.own
	provider, err := rm.New(config)
	if err != nil {
		return err
	}
	defer provider.Close()
	if f.once {
		// A fetch has its own timeout, and no scrape to keep up with.
		return f.writeOnce(ctx, provider, stdout)
	}
	return f.serve(ctx, provider, logs, "resourcemanagers", strings.Join(provider.Addresses(), ","))
}

func (f *serveFlags) providerConfig(ctx context.Context) (rm.Config, error) {
	config, err := f.config()
	switch {
	case err != nil:
		return config, err
	case !(f.maxDutyCycle > 0 && f.maxDutyCycle <= 1):
		return config, errors.New("--yarn.max-duty-cycle must be above 0 and at most 1")
	case f.maxAge <= 0:
		return config, errors.New("--yarn.max-age must be above 0")
	}
	config.MaxDutyCycle, config.MaxAge = f.maxDutyCycle, f.maxAge
	config.ApplicationUsage, config.UserUsage = f.enabled("per-application"), f.enabled("per-user")
	config.NoQueueCounters = !f.enabled("queues", "containers", "wait-reasons", "per-user")
	if len(config.URLs) == 0 {
		url, err := findURL(ctx, cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR")))
		if err != nil {
			return config, err
		}
		config.URLs = []string{url}
	}
	return config, nil
}

func findURL(ctx context.Context, confDir string) (string, error) {
	if confDir == "" {
		return rm.DefaultURL, nil
	}
	return hadoopconf.WebURL(hadoopconf.Dir(confDir), hadoopconf.LocalHost(ctx))
}
