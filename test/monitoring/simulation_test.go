//go:build integration

package monitoring

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// simulation is a scenario to play on the embedded scheduler, under the eyes of the rules.
type simulation struct {
	scenario, confDir, policyFile string
}

// play scrapes the scenario at an interval.
func (s simulation) play(t *testing.T, interval time.Duration) history {
	t.Helper()
	played, err := scenario.Load(s.scenario)
	harness.Must(t, err)
	return history{
		duration: played.Duration,
		whole:    s.scrape(t, played, interval, series.QueueSelection{}),
		lean:     s.scrape(t, played, interval, series.QueueSelection{OmitIdleAfter: time.Minute}),
	}
}

// scrape keeps the series that the rules read.
func (s simulation) scrape(t *testing.T, played *scenario.Scenario, interval time.Duration, queues series.QueueSelection) []inputSeries {
	t.Helper()
	config, err := capacityconf.Load(hadoopconf.Dir(s.confDir))
	harness.Must(t, err)
	simulated, err := scheduler.New(config, played, scheduler.Options{Start: time.Unix(0, 0), Refused: func(err error) { t.Log(err) }})
	harness.Must(t, err)
	yarn, err := exporter.Simulate(simulated, series.Options{
		// A week of every device's series would slow promtool down, and no long scenario states a utilisation.
		Collectors: map[string]bool{"gpu-usage": played.Duration <= 24*time.Hour},
		PolicyFile: s.policyFile,
		Queues:     queues,
	})
	harness.Must(t, err)
	read := map[string]bool{}
	for _, r := range shippedRules(t) {
		for _, selected := range selectors(r.Expr) {
			read[selected.name] = true
		}
	}
	scrapes := int(played.Duration/interval) + 1
	values := map[string]samples{}
	for scrape := range scrapes {
		simulated.RunUntil(time.Duration(scrape) * interval)
		families := slices.DeleteFunc(yarn.Series.Scrape(t.Context(), "").Families(), func(f metric.Family) bool {
			return !read[f.Name] && !read[f.Name+"_sum"]
		})
		var text strings.Builder
		harness.Must(t, families.WriteText(&text))
		for line := range strings.Lines(text.String()) {
			if space := strings.LastIndexByte(line, ' '); line[0] != '#' && !strings.Contains(line, "_bucket{") {
				series := line[:space]
				values[series] = append(values[series].padTo(scrape), strings.TrimSpace(line[space:]))
			}
		}
	}
	input := []inputSeries{{`up{job="yarn"}`, fmt.Sprintf("1x%d", scrapes)}}
	for _, series := range slices.Sorted(maps.Keys(values)) {
		input = append(input, inputSeries{series, strings.Join(values[series].padTo(scrapes), " ")})
	}
	return input
}

// samples is a series' values in promtool's notation, one for each scrape.
type samples []string

// padTo fills the scrapes that lacked the series. As in Prometheus, the first of them ends it.
func (s samples) padTo(length int) samples {
	if len(s) > 0 && len(s) < length {
		s = append(s, "stale")
	}
	for len(s) < length {
		s = append(s, "_")
	}
	return s
}
