//go:build integration

package monitoring

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/condition"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// history has each series' values in promtool's notation.
type history map[string]string

// recorder makes a history of scrapes.
type recorder map[string][]string

// add notes a scrape's series. One that an earlier scrape lacked ends there, as in Prometheus.
func (r recorder) add(t *testing.T, scrape int, instance string, families metric.Families) {
	t.Helper()
	var text strings.Builder
	harness.Must(t, families.WriteText(&text))
	for line := range strings.Lines(text.String()) {
		if space := strings.LastIndexByte(line, ' '); line[0] != '#' && !strings.Contains(line, "_bucket{") {
			name := withLabel(line[:space], "instance", instance)
			r[name] = append(padded(r[name], scrape), strings.TrimSpace(line[space:]))
		}
	}
}

func (r recorder) history(scrapes int) history {
	h := history{}
	for name, values := range r {
		h[name] = strings.Join(padded(values, scrapes), " ")
	}
	return h
}

func padded(values []string, length int) []string {
	if len(values) > 0 && len(values) < length {
		values = append(values, "stale")
	}
	return append(values, slices.Repeat([]string{"_"}, length-len(values))...)
}

// withLabel does nothing with an empty value.
func withLabel(series, label, value string) string {
	if value == "" {
		return series
	}
	name, rest, found := strings.Cut(series, "{")
	if !found {
		rest = "}"
	}
	return fmt.Sprintf("%s{%s=%q,%s", name, label, value, rest)
}

// judged adds the series that the exporter's judgement gives of each sidecar's scrapes.
func (h history) judged(t *testing.T, own *policy.Policy) history {
	t.Helper()
	scrapes := map[string][]harness.Series{}
	length := 0
	for _, name := range slices.Sorted(maps.Keys(h)) {
		parsed, err := harness.Parse(name + " 0\n")
		harness.Must(t, err)
		sample := parsed[0]
		if !regexp.MustCompile(`^yarn_(queue|partition|nodes|scrape_nonfinite|scheduler_info|oldest_new_saving|resourcemanager_start)`).MatchString(sample.Name) {
			continue
		}
		instance := sample.Labels["instance"]
		for scrape, value := range expand(t, h[name]) {
			length = max(length, scrape+1)
			if len(scrapes[instance]) == scrape {
				scrapes[instance] = append(scrapes[instance], nil)
			}
			if sample.Value, err = strconv.ParseFloat(value, 64); err == nil {
				scrapes[instance][scrape] = append(scrapes[instance][scrape], sample)
			}
		}
	}
	found := recorder{}
	for instance, all := range scrapes {
		for scrape, scraped := range all {
			// A standby has only its start time.
			if len(scraped) > len(scraped.Select("yarn_resourcemanager_*")) {
				facts := newSketch(scraped)
				facts.Policy = own
				found.add(t, scrape, instance, series.OfFindings(condition.Judge(facts)))
			}
		}
	}
	both := found.history(length)
	maps.Copy(both, h)
	return both
}

// expand writes promtool's notation out, with a value for each scrape.
func expand(t *testing.T, notation string) (values []string) {
	t.Helper()
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		harness.Must(t, err)
		return value
	}
	pattern := regexp.MustCompile(`^(_|-?[\d.]+)([+-][\d.]+)?x(\d+)$`)
	for word := range strings.FieldsSeq(notation) {
		switch run := pattern.FindStringSubmatch(word); {
		case run == nil:
			values = append(values, word)
		case run[1] == "_":
			values = append(values, slices.Repeat([]string{"_"}, int(number(run[3])))...)
		default:
			for i := range int(number(run[3])) + 1 {
				values = append(values, strconv.FormatFloat(number(run[1])+float64(i)*number(cmp.Or(run[2], "0")), 'f', -1, 64))
			}
		}
	}
	return values
}
