// Package exporter puts the parts together: a cluster, its accounting and its NodeManagers, and on top of them
// the series and the pages. The command and the public API both come here with a Config.
package exporter

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/nodemanager"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/web"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
)

// Config says what to read and to export. Logger serves every part.
type Config struct {
	RM     rm.Config
	Series series.Options
	// NodeManagers and their Scheme apply if a collector needs them. The scheme's default is that of the first URL.
	NodeManagers nodemanager.Config
	Scheme       string
	// Ledger is off unless it names a file.
	Ledger accounting.LedgerConfig
	Logger *slog.Logger
}

// Cluster is a ResourceManager or the embedded scheduler.
type Cluster interface {
	accounting.Source
	FindApplication(ctx context.Context, snapshot *cluster.Snapshot, id string) (cluster.Report, error)
	Retained(ctx context.Context, snapshot *cluster.Snapshot) ([]cluster.Account, error)
}

// Exporter watches one cluster. It is safe for concurrent use.
type Exporter struct {
	Series *series.Collector

	cluster    Cluster
	accountant *accounting.Accountant
	ledger     accounting.LedgerConfig
	logger     *slog.Logger
	// gpus is nil unless NodeManagers are polled, and pages until there is a Handler.
	gpus  *nodemanager.Watcher
	pages *status.Pages
	// closers are in the order in which their parts were started.
	closers []func()
}

// Open returns an Exporter for a real cluster, which need not be up.
func Open(cfg Config) (*Exporter, error) {
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	cfg.RM.Logger, cfg.NodeManagers.Logger = cfg.Logger, cfg.Logger
	cfg.RM.Cache.MaxDutyCycle = cmp.Or(cfg.RM.Cache.MaxDutyCycle, rm.DefaultMaxDutyCycle)
	manager, err := rm.New(cfg.RM)
	if err != nil {
		return nil, err
	}
	e, err := newExporter(manager, cfg, accounting.Config{Started: time.Now(), Policy: cfg.RM.Cache, Pages: manager})
	if err != nil {
		manager.Close()
		return nil, err
	}
	e.closers = slices.Insert(e.closers, 0, manager.Close)
	if e.Series.Want().Contains(cluster.GPUReadings) {
		workers, err := hadoophttp.NewWorkers(cmp.Or(cfg.Scheme, schemeOf(cfg.RM.URLs[0])), cfg.RM.Client)
		if err != nil {
			e.Close()
			return nil, err
		}
		e.gpus = nodemanager.New(manager, workers, cfg.NodeManagers)
		e.closers = append(e.closers, workers.Close, e.gpus.Close)
	}
	if cfg.Ledger.File != "" {
		e.KeepLedger(cfg.Ledger)
	}
	return e, nil
}

// KeepLedger starts to keep a ledger, which the pages then read. Call it at most once, before any snapshot.
// Its policy is by default that of the series.
func (e *Exporter) KeepLedger(cfg accounting.LedgerConfig) {
	cfg.Logger, cfg.Interval = e.logger, cmp.Or(cfg.Interval, accounting.DefaultInterval)
	if cfg.Policy == nil {
		cfg.Policy = e.Series.Policy
	}
	e.ledger = cfg
	e.accountant.KeepLedger(cfg)
}

// Simulate returns an Exporter for the embedded scheduler, which has GPU readings and preempted amounts of its own.
func Simulate(simulated Cluster, options series.Options) (*Exporter, error) {
	cfg := Config{Series: options, Logger: cmp.Or(options.Logger, slog.New(slog.DiscardHandler))}
	return newExporter(simulated, cfg, accounting.Config{})
}

func newExporter(source Cluster, cfg Config, counting accounting.Config) (e *Exporter, err error) {
	e = &Exporter{cluster: source, logger: cfg.Logger}
	cfg.Series.Logger = cfg.Logger
	if e.Series, err = series.New(e.readForScrape, cfg.Series); err != nil {
		return nil, err
	}
	counting.MaxUsers = cmp.Or(cfg.Series.MaxUsers, series.DefaultLargest)
	e.accountant = accounting.New(source, counting)
	e.closers = []func(){e.accountant.Close}
	return e, nil
}

func schemeOf(url string) string {
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(url)), "https://") {
		return "https"
	}
	return "http"
}

// Close writes the ledger, and ends the requests under way. It can be called more than once.
func (e *Exporter) Close() {
	for _, closer := range slices.Backward(e.closers) {
		closer()
	}
}

// Handler serves the series and the pages, at most maxRequests at once. Call it once, before any scrape.
func (e *Exporter) Handler(options status.Options, maxRequests int) http.Handler {
	options.Sources, options.Find = e.Series.Want(), e.cluster.FindApplication
	options.Policy = e.Series.Policy
	options.Searcher.Retained = e.cluster.Retained
	if e.ledger.File != "" {
		options.Searcher.Ledgers, options.Policy = []string{e.ledger.File}, e.ledger.Policy
	}
	e.pages = status.New(e, options)
	return web.Routes(web.Metrics(e.Series, e.logger), e.pages, maxRequests)
}

// Snapshot implements cluster.Provider. It reads as a scrape does, so the two share their fetches.
func (e *Exporter) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	snapshot, _ := e.read(ctx, want)
	return snapshot
}

// readForScrape also lets the pages keep their history, which so costs no request.
func (e *Exporter) readForScrape(ctx context.Context, want cluster.Want) (*cluster.Snapshot, accounting.Result) {
	if deadline, limited := ctx.Deadline(); limited && e.pages != nil {
		e.pages.WaitAtLeast(time.Until(deadline))
	}
	snapshot, counted := e.read(ctx, want)
	// What a caller missed by hanging up says nothing of the cluster.
	if e.pages != nil && !errors.Is(ctx.Err(), context.Canceled) {
		e.pages.Observe(snapshot)
	}
	return snapshot, counted
}

// read asks each part in turn.
func (e *Exporter) read(ctx context.Context, want cluster.Want) (*cluster.Snapshot, accounting.Result) {
	if want.Contains(accounting.Needs) {
		want |= e.accountant.Wants()
	}
	given := e.cluster.Snapshot(ctx, want)
	snapshot, counted := *given, accounting.Result{Ledger: e.accountant.Ledger(given)}
	if want.Contains(accounting.Needs) {
		counted = e.accountant.Count(ctx, given)
	}
	// The embedded scheduler cannot fail, and names no sources.
	if len(given.Sources) > 0 {
		snapshot.Sources = slices.Concat(given.Sources, counted.Sources)
	}
	if e.gpus != nil {
		e.gpus.Observe(ctx, given)
		if want.Contains(cluster.GPUReadings) {
			snapshot.GPUNodes = e.gpus.Readings(ctx, given)
		}
	}
	return &snapshot, counted
}
