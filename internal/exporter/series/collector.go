// Package series turns a cluster into Prometheus series: a file for each collector, and a table row for each metric.
package series

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// Options choose what is exported. The zero value is the default collectors on the whole tree.
type Options struct {
	// Collectors turns collectors on or off by name. Those that it does not mention keep their default.
	Collectors map[string]bool
	Queues     QueueSelection
	// MaxUsers and MaxApplications limit the per-user and per-application series to the largest. Zero means 100.
	MaxUsers, MaxApplications int
	// MaxSeries limits a scrape. A collector that would pass it fails, and has no series. Zero means two million.
	MaxSeries int
	// PolicyFile gives queues a team, a class and a wait objective. It is read again when it changes.
	PolicyFile string
	// Logger hears of each change of that file, and of a collector over that limit. Nil logs nothing.
	Logger *slog.Logger
}

// Collector exports one cluster. It is safe for concurrent use.
type Collector struct {
	read        Reader
	options     Options
	specs       []collectorSpec
	renderings  *renderings
	firstValues *firstValues
	losses      *lossCheck
	lastUse     *lastUse
	// policyFile is nil if there is none.
	policyFile *policy.File
}

// Reader reads the wanted sources of a cluster by the context's deadline, and does the accounting if that is among them.
type Reader func(ctx context.Context, want cluster.Want) (*cluster.Snapshot, accounting.Result)

// New returns a Collector.
func New(read Reader, options Options) (*Collector, error) {
	specs, err := options.enabledSpecs()
	if err != nil {
		return nil, err
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	c := &Collector{read: read, options: options, specs: withConditions(withAccounting(specs)), renderings: newRenderings(options)}
	c.firstValues, c.losses = newFirstValues(), &lossCheck{}
	c.lastUse = &lastUse{keep: options.Queues.OmitIdleAfter, times: map[[2]string]time.Time{}}
	if options.PolicyFile != "" {
		c.policyFile, err = policy.Open(options.PolicyFile, options.Logger)
		if err != nil {
			return nil, fmt.Errorf("read the policy file: %w", err)
		}
	}
	return c, nil
}

func (o Options) enabledSpecs() ([]collectorSpec, error) {
	if o.MaxUsers < 0 || o.MaxSeries < 0 || o.MaxApplications < 0 || o.Queues.MaxDepth < 0 {
		return nil, errors.New("MaxUsers, MaxApplications, MaxSeries and Queues.MaxDepth must not be negative")
	}
	if o.Queues.OmitIdleAfter < 0 {
		return nil, errors.New("a negative Queues.OmitIdleAfter makes no sense")
	}
	all := collectorSpecs()
	for name := range o.Collectors {
		if !slices.Contains(names(all), name) {
			return nil, fmt.Errorf("there is no collector %q: choose from %s", name, strings.Join(names(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(spec collectorSpec) bool {
		if on, chosen := o.Collectors[spec.Name]; chosen {
			return !on
		}
		return !spec.Default
	}), nil
}

// Only returns a Collector for some of the enabled collectors. It fetches no more than those need.
func (c *Collector) Only(wanted ...string) (*Collector, error) {
	enabled := names(c.specs)
	for _, name := range wanted {
		if !slices.Contains(enabled, name) {
			return nil, fmt.Errorf("collector %q is unknown or turned off: choose from %s", name, strings.Join(enabled, ", "))
		}
	}
	narrowed := *c
	narrowed.specs = slices.DeleteFunc(slices.Clone(c.specs), func(spec collectorSpec) bool {
		return !slices.Contains(wanted, spec.Name)
	})
	return &narrowed, nil
}

func names(specs []collectorSpec) []string {
	var names []string
	for _, spec := range specs {
		names = append(names, spec.Name)
	}
	return names
}

// Want is what the enabled collectors read.
func (c *Collector) Want() (sources cluster.Want) {
	for _, spec := range c.specs {
		sources |= spec.needs | spec.uses
	}
	return sources
}

// Families reads the cluster, by the context's deadline, and returns its series sorted by name.
func (c *Collector) Families(ctx context.Context) []*dto.MetricFamily {
	return c.Scrape(ctx, "").Families().Protobuf()
}

// WriteText is Families in the text format, at a fraction of the cost.
// Having written what there is, it also returns an error if no ResourceManager answered or a collector failed.
// That error wraps the causes.
func (c *Collector) WriteText(ctx context.Context, to io.Writer) error {
	result, s := c.scrape(ctx, "")
	return cmp.Or(result.Families().WriteText(to), s.failure())
}

// Scrape is Families for the exporter's own server, which encodes the shared part once for all its clients.
// scraper names a client that comes back regularly, and is empty for any other.
func (c *Collector) Scrape(ctx context.Context, scraper string) metric.Scrape {
	result, _ := c.scrape(ctx, scraper)
	return result
}

func (c *Collector) scrape(ctx context.Context, scraper string) (metric.Scrape, *scrape) {
	snapshot, counted := c.read(ctx, c.Want())
	s := newScrape(snapshot, c.options)
	s.totals, s.ledger = counted.Totals, counted.Ledger
	s.policyFile = c.currentPolicy()
	if scraper != "" {
		scraper += " " + strings.Join(names(c.specs), ",") // One server can have several jobs.
	}
	s.heldAtZero = c.firstValues.heldAtZero(s, scraper)
	s.losses = sync.OnceValue(func() map[string]loss { return c.losses.check(s) })
	s.placedQueues = sync.OnceValue(func() []placedQueue { return c.lastUse.exported(s) })
	rendered, render := c.renderings.of(s, c.specs)
	s.outcomes = rendered.outcomes
	return metric.Scrape{
		Shared:   rendered.shared,
		Render:   render,
		Own:      alwaysSpec().families(s, metric.NewLabeller(nil), nil).Sorted(),
		Complete: s.Has(c.Want().Sources() & cluster.SourceScheduler),
	}, s
}
