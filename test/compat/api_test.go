package compat_test

import (
	"context"
	"io"
	"log/slog"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/config"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// All that the release exports, but for what CHANGELOG.md says is gone. It only has to compile.
var (
	_ [collector.DefaultLargest]int = [100]int{}
	_ float64                       = collector.DefaultMaxSeries
	_ func() []collector.Info       = collector.List
	_ map[collector.Info]bool

	_ interface {
		prometheus.Collector
		io.Closer
		Families(context.Context) []*dto.MetricFamily
		Only(...string) (*collector.Collector, error)
		WriteText(context.Context, io.Writer) error
	} = (*collector.Collector)(nil)

	_ = collector.Info{Name: "", Help: "", Default: false}
	_ = collector.Config{
		URLs: []string{}, HTTP: config.HTTPClientConfig{}, UserName: "",
		Kerberos: collector.Kerberos{Keytab: "", Cache: "", Principal: "", Krb5Conf: "", SPN: ""},
		Timeout:  time.Second, MaxAge: time.Second, MaxDutyCycle: 0.5, Collectors: map[string]bool{},
		Queues: collector.QueueSelection{
			Include: &regexp.Regexp{}, Exclude: &regexp.Regexp{}, MaxDepth: 1, OmitIdleAfter: time.Second,
		},
		MaxUsers: 1, MaxApplications: 1, MaxSeries: 1, PolicyFile: "",
		GPUUsage: collector.GPUUsage{Interval: time.Second, Scheme: "", Wait: false},
		Ledger:   collector.Ledger{File: "", Interval: time.Second, Retention: time.Second},
		Logger:   slog.Default(),
	}
)

func TestAProgramWrittenForTheReleaseWorks(t *testing.T) {
	all, err := collector.Open(collector.Config{URLs: []string{replay.Start(t, "gpu-3.4.2").URL}})
	harness.Must(t, err)
	defer all.Close()
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(all)
	families, err := registry.Gather()
	harness.Must(t, err)
	// The recording's containers.txt has five containers of 2 GPUs on that partition.
	harness.FromFamilies(families).Expect(t, harness.Expected{
		"yarn_queue_allocated_resources queue=root partition=a100 resource=yarn.io/gpu": 10,
	})

	nodes, err := all.Only("nodes")
	harness.Must(t, err)
	harness.Must(t, nodes.WriteText(t.Context(), io.Discard))
	harness.FromFamilies(nodes.Families(t.Context())).ExpectAbsent(t, "yarn_queue*")
	if !slices.ContainsFunc(collector.List(), func(info collector.Info) bool { return info.Name == "nodes" && info.Default }) {
		t.Errorf("nodes is not a default collector in %v", collector.List())
	}
}
