package collector

import (
	"fmt"
	"os"
	"strings"
	"testing"

	dto "github.com/prometheus/client_model/go"

	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// expectSection checks the generated end of a page. What comes before the marker is not generated.
func expectSection(t *testing.T, path, generated string) {
	const marker = "<!-- The rest of this page is generated: make generate -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, _, _ := strings.Cut(string(page), marker)
	harness.ExpectFile(t, path, head+marker+generated, *update)
}

func TestMetricsPageIsCurrent(t *testing.T) {
	var page strings.Builder
	for _, g := range append([]Info{{}}, List()...) {
		switch {
		case g.Name == "":
			page.WriteString("\n## Always\n\n")
		case g.Default:
			fmt.Fprintf(&page, "\n## %s\n\n%s Turn it off with `--no-collector.%s`.\n\n", g.Name, g.Help, g.Name)
		default:
			fmt.Fprintf(&page, "\n## %s\n\n%s Turn it on with `--collector.%s`.\n\n", g.Name, g.Help, g.Name)
		}
		page.WriteString("| Series | Type | Labels | Meaning | Source |\n|---|---|---|---|---|\n")
		for _, m := range series.Definitions(g.Name) {
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", m.Name, strings.ToLower(m.Type.String()), strings.Join(m.Labels, ", "), m.Help, m.Source)
		}
	}
	expectSection(t, "../docs/reference/metrics.md", page.String())
}

func TestSupportPageIsCurrent(t *testing.T) {
	columns := []struct{ title, recording string }{
		{"2.10.2", "gpu-2.10.2"}, {"3.0.0", "zero_guarantee-3.0.0"}, {"3.1.1", "gpu-3.1.1"}, {"3.2.4", "gpu-3.2.4"}, {"3.3.6", "gpu-3.3.6"},
		{"3.4.2", "gpu-3.4.2"}, {"3.5.0", "gpu-3.5.0"}, {"Fair 3.4.2", "fair-3.4.2"}, {"FIFO 3.4.2", "fifo-3.4.2"},
	}
	var scrapes []harness.Series
	var page strings.Builder
	page.WriteString("\n| Series |")
	for _, column := range columns {
		scrapes = append(scrapes, recording(t, column.recording))
		page.WriteString(" " + column.title + " |")
	}
	page.WriteString("\n|---|" + strings.Repeat("---|", len(columns)) + "\n")
	for _, g := range List() {
		for _, m := range series.Definitions(g.Name) {
			if strings.Contains(m.Source, "policy file") || g.Name == "gpu-usage" || strings.HasPrefix(m.Source, "NodeManager") {
				continue // These do not come from the ResourceManager.
			}
			if m.Name == "yarn_queue_oldest_waiting_application_age_seconds" || m.Name == "yarn_queue_wait_reason_info" ||
				m.Name == "yarn_queue_application_failures_total" || m.Name == "yarn_oldest_new_saving_application_age_seconds" {
				continue // Whether these exist depends on the moment, not on the release.
			}
			if m.Type == dto.MetricType_HISTOGRAM || m.Name == "yarn_user_consumed_resource_seconds_total" {
				continue // These need an application that is at work between two scrapes.
			}
			page.WriteString("| `" + m.Name + "` |")
			for _, got := range scrapes {
				switch {
				case len(got.Select(m.Name+gpu)) > 0:
					page.WriteString(" GPU |")
				case len(got.Select(m.Name)) > 0:
					page.WriteString(" yes |")
				default:
					page.WriteString(" - |")
				}
			}
			page.WriteString("\n")
		}
	}
	expectSection(t, "../docs/reference/support.md", page.String())
}
