package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/model"
	"github.com/prometheus/common/version"
	toolkit "github.com/prometheus/exporter-toolkit/web"

	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/web"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
)

// webFlags are the flags of every command that serves series.
type webFlags struct {
	*logFlags
	web              toolkit.FlagConfig
	maxRequests      int
	once, showNames  bool
	collectors       map[string]*bool
	include, exclude string
	options          series.Options
}

// addWebFlags takes the names of any collectors that only this command has on by default.
func addWebFlags(clause *kingpin.CmdClause, alsoOn ...string) *webFlags {
	f := &webFlags{collectors: map[string]*bool{}}
	f.web = toolkit.FlagConfig{
		WebListenAddresses: clause.Flag("web.listen-address", "Address to serve on. Can be repeated.").Default(":9459").Strings(),
		WebConfigFile:      clause.Flag("web.config.file", "Exporter-toolkit web configuration: TLS and basic authentication on this port.").PlaceHolder("FILE").String(),
		WebSystemdSocket:   new(false),
	}
	clause.Flag("web.max-requests", "Most scrapes and page views to serve at once. 0 is no limit.").
		Default(strconv.Itoa(web.DefaultMaxRequests)).IntVar(&f.maxRequests)
	clause.Flag("web.show-names", "Show the names of users and applications on the status pages. "+
		"Without it, users show only with the per-user collector, and applications only with per-application.").BoolVar(&f.showNames)
	clause.Flag("once", "Print one scrape to standard output and exit, with status 1 if it failed.").BoolVar(&f.once)
	for _, info := range series.List() {
		info.Default = info.Default || slices.Contains(alsoOn, info.Name)
		state := map[bool]string{true: " On by default.", false: " Off by default."}[info.Default]
		f.collectors[info.Name] = clause.Flag("collector."+info.Name, info.Help+state).Default(strconv.FormatBool(info.Default)).Bool()
	}
	largest := strconv.Itoa(series.DefaultLargest)
	clause.Flag("collector.per-user.limit", "Number of users that get series, largest first.").Default(largest).IntVar(&f.options.MaxUsers)
	clause.Flag("collector.per-application.limit", "Number of applications that get series, largest first.").Default(largest).IntVar(&f.options.MaxApplications)
	clause.Flag("collector.max-series", "Most series in a scrape. A collector that would exceed it fails, and exports nothing.").
		Default(strconv.Itoa(series.DefaultMaxSeries)).IntVar(&f.options.MaxSeries)
	clause.Flag("queues.include", "Export only root, the queues whose whole path matches, and those below them.").PlaceHolder("REGEXP").StringVar(&f.include)
	clause.Flag("queues.exclude", "Leave out the queues whose whole path matches, and those below them.").PlaceHolder("REGEXP").StringVar(&f.exclude)
	clause.Flag("queues.max-depth", "Fold the queues that are more levels than this below root into their ancestor. 0 is no limit.").Default("0").IntVar(&f.options.Queues.MaxDepth)
	clause.Flag("queues.fold-auto-created", "Fold the auto-created queues into their static ancestor.").BoolVar(&f.options.Queues.FoldAutoCreated)
	clause.Flag("queues.omit-idle-after", "Leave out a queue's series on a partition that it has not been seen to use for this long. 0 keeps them all.").
		Default("0s").SetValue((*model.Duration)(&f.options.Queues.OmitIdleAfter))
	clause.Flag("queues.policy-file", "File that gives queues a team, a class and a wait objective. It is read again when it changes.").
		PlaceHolder("FILE").StringVar(&f.options.PolicyFile)
	f.logFlags = addLogFlags(clause)
	return f
}

func (f *webFlags) collectorOptions() (series.Options, error) {
	options := f.options
	if options.MaxUsers < 1 || options.MaxApplications < 1 {
		return options, errors.New("--collector.per-user.limit and --collector.per-application.limit must be at least 1")
	}
	if options.MaxSeries < 1 {
		return options, errors.New("--collector.max-series must be at least 1")
	}
	if options.Queues.MaxDepth < 0 {
		return options, errors.New("--queues.max-depth must not be negative")
	}
	var err error
	if options.Queues.Include, err = wholeMatch("--queues.include", f.include); err != nil {
		return options, err
	}
	if options.Queues.Exclude, err = wholeMatch("--queues.exclude", f.exclude); err != nil {
		return options, err
	}
	options.Collectors = map[string]bool{}
	for name, on := range f.collectors {
		options.Collectors[name] = *on
	}
	return options, nil
}

// wholeMatch anchors a pattern at both ends, as Prometheus does. It returns nil for an empty one.
func wholeMatch(flag, pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return regexp.Compile("^(?s:" + pattern + ")$")
}

// gcPercent trades a little CPU for a lower peak of memory than Go's default of 100 gives.
const gcPercent = 70

// serve serves until the context ends. The attribute goes into its first log line, and says what is served.
func (f *webFlags) serve(ctx context.Context, yarn *exporter.Exporter, logger *slog.Logger, served slog.Attr) error {
	if err := toolkit.Validate(*f.web.WebConfigFile); err != nil {
		return fmt.Errorf("--web.config.file: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	if f.maxRequests < 0 {
		return errors.New("--web.max-requests must not be negative")
	}
	// Near the container's or the unit's limit, Go then collects garbage harder, where it would otherwise be killed.
	if _, err := memlimit.Set(); err != nil {
		logger.Debug("Cannot take the memory limit from the cgroup", "err", err)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	logger.Info("Starting "+program, "version", version.Info(), served)
	handler := yarn.Handler(status.Options{
		Version:              version.Version,
		ShowUsers:            f.showNames || *f.collectors["per-user"],
		ShowApplicationNames: f.showNames || *f.collectors["per-application"],
	}, f.maxRequests)
	return web.Serve(ctx, handler, &f.web, logger)
}
