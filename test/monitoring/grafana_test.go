//go:build integration

package monitoring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// view is a choice of a dashboard's variables.
type view struct{ cluster, queue, partition, resource string }

// grafana asks a Prometheus what Grafana would, for a time range that ends at a time, or now.
type grafana struct {
	prometheus *harness.Prometheus
	shown      time.Duration
	at         time.Time
}

func (g grafana) fill(query string, v view, timeFrom string) string {
	shown := g.shown
	if month, err := model.ParseDuration(timeFrom); err == nil {
		shown = time.Duration(month)
	}
	return strings.NewReplacer(
		"$cluster", v.cluster, "$partition", v.partition, "$resource", v.resource,
		"$team", ".*", "$queue", v.queue, "${queue:regex}", regexp.QuoteMeta(v.queue),
		"$__rate_interval", "1m", "$__range_s", fmt.Sprintf("%.0f", shown.Seconds()), "$__range", model.Duration(shown).String(),
	).Replace(query)
}

func shippedDashboard(t *testing.T, uid string) dashboard {
	t.Helper()
	boards := shippedDashboards(t)
	return boards[slices.IndexFunc(boards, func(board dashboard) bool { return board.UID == uid })]
}

// panel gives a panel's values at the end of the range.
func (g grafana) panel(t *testing.T, uid, title string, choice view) harness.Series {
	t.Helper()
	panels := shippedDashboard(t, uid).Panels
	index := slices.IndexFunc(panels, func(p panel) bool { return p.Title == title })
	if index < 0 {
		t.Fatalf("%s has no panel %q", uid, title)
	}
	return g.values(t, panels[index], choice)
}

// values names each sample by its legend, with _ for each space there and in the labels.
func (g grafana) values(t *testing.T, p panel, choice view) harness.Series {
	t.Helper()
	var shown harness.Series
	linksByPartition := strings.Contains(string(p.FieldConfig.Overrides), "__data.fields.partition")
	for _, target := range p.Targets {
		for _, sample := range g.prometheus.QueryAt(t, g.fill(target.Expr, choice, p.TimeFrom), g.at) {
			if linksByPartition && sample.Labels["queue"] != "" && sample.Labels["partition"] == "" {
				t.Errorf("%s: the link of %s has an empty partition", p.Title, sample)
			}
			sample.Name = strings.ReplaceAll(target.LegendFormat, " ", "_")
			for label, value := range sample.Labels {
				sample.Labels[label] = strings.ReplaceAll(value, " ", "_")
				sample.Name = strings.ReplaceAll(sample.Name, "{{"+label+"}}", sample.Labels[label])
			}
			shown = append(shown, sample)
		}
	}
	return shown
}

// options gives what a variable offers, in the order of its query.
func (g grafana) options(t *testing.T, uid, name string, choice view) []string {
	t.Helper()
	variables := shippedDashboard(t, uid).Templating.List
	v := variables[slices.IndexFunc(variables, func(v variable) bool { return v.Name == name })]
	query, pattern := v.Query, strings.Trim(v.Regex, "/")
	if match := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).FindStringSubmatch(query); match != nil {
		query, pattern = fmt.Sprintf("group by (%s) (present_over_time(%s[$__range]))", match[2], match[1]), `="(.*)"`
	}
	var options []string
	for _, sample := range g.prometheus.QueryAt(t, g.fill(strings.TrimPrefix(query, "query_result"), choice, ""), g.at) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(sample.String()); match != nil {
			options = append(options, match[1])
		}
	}
	return options
}

func (g grafana) expectOffer(t *testing.T, uid, name string, choice view, want string) {
	t.Helper()
	harness.Eventually(t, func() error {
		if options := g.options(t, uid, name, choice); !slices.Contains(options, want) {
			return fmt.Errorf("%s: $%s offers %v, not %s", uid, name, options, want)
		}
		return nil
	})
}

// expectation is all that a panel should show.
type expectation struct {
	uid, title string
	choice     view
	want       harness.Expected
}

// aboutRight allows 2%, because increase() extrapolates by half a scrape at each end of a series.
func aboutRight(got, want float64) bool { return got >= want*0.98 && got <= want*1.02 }

func (g grafana) check(t *testing.T, e expectation) error {
	t.Helper()
	shown := g.panel(t, e.uid, e.title, e.choice)
	right := len(shown) == len(e.want)
	for selector, want := range e.want {
		got := shown.Select(selector)
		right = right && len(got) == 1 && aboutRight(got[0].Value, want)
	}
	if !right {
		return fmt.Errorf("%s: %s %v shows %v, want %v", e.uid, e.title, e.choice, shown.Values(), e.want)
	}
	return nil
}
