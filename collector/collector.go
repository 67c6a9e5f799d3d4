// Package collector turns a YARN cluster into Prometheus series.
//
// A Collector is an ordinary prometheus.Collector:
//
//	yarn, err := collector.Dial("http://localhost:8088")
//	if err != nil { ... }
//	prometheus.MustRegister(yarn)
package collector

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// collectTimeout bounds Collect, which has no context. It leaves a margin inside Prometheus's default of 10 s.
const collectTimeout = 9 * time.Second

// Options choose what is exported. The zero value is the default collectors on the whole tree.
type Options struct {
	// Collectors turns collectors on or off by name. Those that it does not mention keep their default.
	Collectors map[string]bool
	Queues     cluster.Selection
	// MaxUsers and MaxApplications limit the per-user and per-application series to the largest. Zero means 100.
	MaxUsers, MaxApplications int
}

// Collector exports one cluster. It is safe for concurrent use.
type Collector struct {
	provider cluster.Provider
	options  Options
	groups   []group
}

// New returns a Collector for the cluster behind a provider.
func New(provider cluster.Provider, options Options) (*Collector, error) {
	all := groups()
	for name := range options.Collectors {
		if !slices.ContainsFunc(all, func(g group) bool { return g.Name == name }) {
			return nil, fmt.Errorf("there is no collector %q: choose from %s", name, names(all))
		}
	}
	enabled := slices.DeleteFunc(all, func(g group) bool {
		on, chosen := options.Collectors[g.Name]
		return chosen && !on || !chosen && !g.Default
	})
	return &Collector{provider: provider, options: options, groups: enabled}, nil
}

// Only returns a Collector for some of the enabled collectors. It fetches no more than those need.
func (c *Collector) Only(wanted ...string) (*Collector, error) {
	for _, name := range wanted {
		if !slices.ContainsFunc(c.groups, func(g group) bool { return g.Name == name }) {
			return nil, fmt.Errorf("collector %q is unknown or turned off: choose from %s", name, names(c.groups))
		}
	}
	narrowed := *c
	narrowed.groups = slices.DeleteFunc(slices.Clone(c.groups), func(g group) bool { return !slices.Contains(wanted, g.Name) })
	return &narrowed, nil
}

func names(groups []group) string {
	var names []string
	for _, g := range groups {
		names = append(names, g.Name)
	}
	return strings.Join(names, ", ")
}

// Subjects is all that the enabled collectors ask of the provider.
func (c *Collector) Subjects() (subjects cluster.Subjects) {
	for _, g := range c.groups {
		subjects |= g.needs | g.uses
	}
	return subjects
}

// Families reads the cluster, by the context's deadline, and returns its series sorted by name.
// It is several times cheaper than a registry, and its result must not be changed.
func (c *Collector) Families(ctx context.Context) []*dto.MetricFamily {
	s := newScrape(c.provider.Snapshot(ctx, c.Subjects()), c.options)
	out := newOutput()
	for _, g := range c.groups {
		if s.Standby() {
			break
		}
		began := time.Now()
		if s.Up() {
			g.write(s, out)
		}
		s.outcomes = append(s.outcomes, outcome{name: g.Name, success: s.Has(g.needs), took: s.slowest(g.needs) + time.Since(began)})
	}
	alwaysGroup().write(s, out)
	slices.SortFunc(out.families, func(a, b *dto.MetricFamily) int { return strings.Compare(a.GetName(), b.GetName()) })
	return out.families
}

// Describe implements prometheus.Collector.
func (c *Collector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range c.descriptions() {
		descriptions <- description
	}
}

// Collect implements prometheus.Collector.
func (c *Collector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), collectTimeout)
	defer cancel()
	descriptions := c.descriptions()
	for _, family := range c.Families(ctx) {
		for _, sample := range family.GetMetric() {
			metrics <- builtMetric{description: descriptions[family.GetName()], sample: sample}
		}
	}
}

func (c *Collector) descriptions() map[string]*prometheus.Desc {
	descriptions := map[string]*prometheus.Desc{}
	for _, g := range append(slices.Clone(c.groups), alwaysGroup()) {
		for _, metric := range g.metrics() {
			descriptions[metric.name] = prometheus.NewDesc(metric.name, metric.help, metric.labels, nil)
		}
	}
	return descriptions
}

// builtMetric presents a finished sample as a prometheus.Metric.
type builtMetric struct {
	description *prometheus.Desc
	sample      *dto.Metric
}

func (m builtMetric) Desc() *prometheus.Desc { return m.description }

func (m builtMetric) Write(to *dto.Metric) error {
	// Samples share their labels, and a wrapping registry adds to them in place.
	to.Label, to.Gauge, to.Counter = slices.Clone(m.sample.GetLabel()), m.sample.GetGauge(), m.sample.GetCounter()
	return nil
}
