//go:build integration

package preview

import (
	"fmt"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/seriestest"
)

// exporter is the path of the binary.
type exporter string

func (e exporter) try(tb testing.TB, args ...string) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	command := exec.CommandContext(tb.Context(), string(e), args...)
	command.Stdout, command.Stderr = &out, &errs
	err = command.Run()
	return out.String(), errs.String(), err
}

func (e exporter) run(tb testing.TB, args ...string) string {
	tb.Helper()
	stdout, stderr, err := e.try(tb, args...)
	if err != nil {
		tb.Fatalf("%v: %v\n%s", args, err, stderr)
	}
	return stdout
}

// amounts are the queues' allocated and pending resources, but for those that are 0.
type amounts map[string]float64

func parseAmounts(tb testing.TB, text string) amounts {
	series, err := harness.Parse(text)
	harness.Must(tb, err)
	found := amounts{}
	for _, name := range []string{"yarn_queue_allocated_resources", "yarn_queue_pending_resources"} {
		selected := series.Select(name)
		if len(selected) == 0 {
			tb.Fatalf("there is no %s", name)
		}
		maps.Copy(found, selected.Values())
	}
	maps.DeleteFunc(found, func(_ string, value float64) bool { return value == 0 })
	return found
}

func (e exporter) amounts(tb testing.TB, args ...string) amounts {
	tb.Helper()
	return parseAmounts(tb, e.run(tb, append(args, "--once")...))
}

// replay gives the amounts that a captured file starts from, before any heartbeat.
func replay(tb testing.TB, file, confDir string) amounts {
	config, err := capacityconf.Load(hadoopconf.Dir(confDir))
	harness.Must(tb, err)
	played, err := scenario.Load(file)
	harness.Must(tb, err)
	embedded, err := scheduler.New(config, &scenario.Scenario{}, scheduler.Options{})
	harness.Must(tb, err)
	for _, step := range played.Steps {
		harness.Must(tb, embedded.Apply(step.Action))
	}
	yarn := seriestest.Of(tb, embedded, series.Options{})
	var text strings.Builder
	harness.Must(tb, yarn.WriteText(tb.Context(), &text))
	return parseAmounts(tb, text.String())
}

// difference is empty if the others are the same as Hadoop's.
func (a amounts) difference(others amounts) (text string) {
	both := maps.Clone(a)
	maps.Copy(both, others)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if a[name] != others[name] {
			text += fmt.Sprintf("%s: Hadoop has %v, not %v\n", name, a[name], others[name])
		}
	}
	return text
}

// withQueues copies a configuration, with another capacity-scheduler.xml.
func withQueues(tb testing.TB, dir, queues string) string {
	copied := filepath.Join(tb.TempDir(), "conf")
	harness.Must(tb, os.CopyFS(copied, os.DirFS(dir)))
	harness.WriteFile(tb, copied, hadoopconf.CapacityFile, queues)
	return copied
}
