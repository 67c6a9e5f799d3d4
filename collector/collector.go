// Package collector turns a YARN cluster into Prometheus series.
//
// Open returns a Collector, which is an ordinary prometheus.Collector.
package collector

import (
	"context"
	"io"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
)

// The defaults of Config.MaxUsers and Config.MaxApplications, and of Config.MaxSeries.
const (
	DefaultLargest   = series.DefaultLargest
	DefaultMaxSeries = series.DefaultMaxSeries
)

// Info describes one of the collectors that can be turned on and off.
type Info struct {
	Name, Help string
	Default    bool
}

// List describes every collector.
func List() []Info {
	var infos []Info
	for _, info := range series.List() {
		infos = append(infos, Info(info))
	}
	return infos
}

// Collector exports one cluster. It is safe for concurrent use.
type Collector struct {
	exporter *exporter.Exporter
	series   *series.Collector
}

// Open checks the configuration and returns a Collector. It does not need the cluster to be up.
func Open(cfg Config) (*Collector, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	opened, err := exporter.Open(cfg.internal())
	if err != nil {
		return nil, err
	}
	return &Collector{exporter: opened, series: opened.Series}, nil
}

// Only returns a Collector for some of the enabled collectors. It fetches no more than those need.
func (c *Collector) Only(wanted ...string) (*Collector, error) {
	narrowed, err := c.series.Only(wanted...)
	if err != nil {
		return nil, err
	}
	return &Collector{exporter: c.exporter, series: narrowed}, nil
}

// Describe implements prometheus.Collector.
func (c *Collector) Describe(descriptions chan<- *prometheus.Desc) { c.series.Describe(descriptions) }

// Collect implements prometheus.Collector. It waits up to 9 seconds for the ResourceManager.
func (c *Collector) Collect(metrics chan<- prometheus.Metric) { c.series.Collect(metrics) }

// Families reads the cluster, by the context's deadline, and returns its series sorted by name.
func (c *Collector) Families(ctx context.Context) []*dto.MetricFamily { return c.series.Families(ctx) }

// WriteText is Families in the text format, at a fraction of the cost.
// Having written what there is, it also returns an error if no ResourceManager answered or a collector failed.
// That error wraps the causes.
func (c *Collector) WriteText(ctx context.Context, to io.Writer) error {
	return c.series.WriteText(ctx, to)
}

// Close ends the requests under way and closes the connections. Afterwards the Collector reports its cluster as down,
// and so do those that Only made from it. It can be called more than once.
func (c *Collector) Close() error {
	c.exporter.Close()
	return nil
}
