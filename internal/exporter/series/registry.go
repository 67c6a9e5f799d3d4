package series

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
)

// collectTimeout bounds Collect, which has no context. It leaves a margin inside Prometheus's default of 10 s.
const collectTimeout = 9 * time.Second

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
	for _, spec := range append(slices.Clone(c.specs), alwaysSpec()) {
		for _, d := range definitionsOf(spec.tables) {
			descriptions[d.Name] = prometheus.NewDesc(d.Name, d.Help, d.Labels, nil)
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
	to.Histogram = m.sample.GetHistogram()
	return nil
}
