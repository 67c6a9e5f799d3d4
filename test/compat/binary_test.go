package compat_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// run returns what the binary prints. A failure is only logged: it shows as facts that are missing.
func (b build) run(t *testing.T, args ...string) (stdout, stderr string) {
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	var out, errs strings.Builder
	command := exec.CommandContext(ctx, b.binary, args...)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); err != nil {
		t.Logf("%v: %v\n%.500s", args, err, errs.String())
	}
	return out.String(), errs.String()
}

// flagFacts has each command's flags with their variables, and the defaults that the help shows.
func (b build) flagFacts(t *testing.T) (facts []string) {
	heading := regexp.MustCompile(`^(\w+) \[<flags>\]`)
	head := regexp.MustCompile(`^ {2,6}(?:-\w, )?(--[^\s=]+)(=\S+)?( \.\.\.)?`)
	placeholder := regexp.MustCompile(`^=[A-Z][A-Z_.:-]*$`)
	variable := regexp.MustCompile(`\((\$YARN_EXPORTER_\w+)\)`)
	stdout, stderr := b.run(t, "--help-long")
	command := "default"
	for line := range strings.Lines(stdout + stderr) {
		if found := heading.FindStringSubmatch(line); found != nil {
			command = found[1]
		}
		if found := head.FindStringSubmatch(line); found != nil {
			facts = append(facts, "flag "+command+" "+found[1]+placeholder.ReplaceAllString(found[2], "")+found[3])
		}
		if found := variable.FindStringSubmatch(line); found != nil {
			facts[len(facts)-1] += " " + found[1]
		}
	}
	return facts
}

func (b build) routeFacts(t *testing.T) (facts []string) {
	for command, args := range map[string][]string{
		"default":  {"--yarn.url=" + replay.Start(t, "gpu-3.4.2").URL},
		"simulate": {"simulate"},
	} {
		exporter := harness.StartExporter(t, b.binary, args...)
		for _, route := range []string{"/", "/queue/root", "/queue/root?format=json", "/metrics", "/metrics?collect[]=nodes", "/-/healthy", "/-/ready"} {
			if _, err := harness.Get(t.Context(), exporter.URL+route); err == nil {
				facts = append(facts, "route "+command+" "+route)
			}
		}
		text, err := harness.Get(t.Context(), exporter.URL+"/metrics")
		harness.Must(t, err)
		if command == "default" {
			facts = append(facts, seriesFacts(t, text)...)
		}
		for _, sample := range exporter.Scrape(t).Select("yarn_scrape_collector_success") {
			facts = append(facts, "on-by-default "+command+" "+sample.Labels["collector"])
		}
		exporter.Stop()
	}
	return facts
}

func (b build) recordingFacts(t *testing.T) (facts []string) {
	for _, recording := range replay.Recordings(t) {
		text, _ := b.run(t, "--once", "--yarn.url="+replay.Start(t, recording).URL,
			"--collector.per-node", "--collector.per-user", "--collector.per-application")
		facts = append(facts, seriesFacts(t, text)...)
	}
	return facts
}

// seriesFacts has the metrics of a scrape, and the values of the labels that are enumerations.
func seriesFacts(t *testing.T, text string) (facts []string) {
	enumerations := strings.Fields("collector dispatcher exclusive leaf outcome reason scheduler source state unit")
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	harness.Must(t, err)
	for name, family := range families {
		if !strings.HasPrefix(name, "yarn_") {
			continue
		}
		for _, metric := range family.GetMetric() {
			var labels []string
			for _, pair := range metric.GetLabel() {
				label, value := pair.GetName(), pair.GetValue()
				labels = append(labels, label)
				if slices.Contains(enumerations, label) || name == "yarn_resource_info" {
					facts = append(facts, fmt.Sprintf("value %s %s=%q", name, label, value))
				}
			}
			facts = append(facts, "served "+describeMetric(name, family.GetType().String(), labels))
		}
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

// scenarioFacts plays each of the release's scenarios to its end. Amounts are not held, because they may be corrected.
func (b build) scenarioFacts(t *testing.T) (facts []string) {
	dir := releasedScenarios(t)
	for _, file := range slices.Concat(harness.Glob(t, dir+"/*/*.yaml"), harness.Glob(t, dir+"/*/*/*.yaml")) {
		name, err := filepath.Rel(dir, file)
		harness.Must(t, err)
		text, _ := b.run(t, "simulate", "--once", "--scenario="+file)
		series, err := harness.Parse(text)
		harness.Must(t, err)
		if len(series.Select("yarn_queue_allocated_resources")) > 0 {
			facts = append(facts, "scenario "+name+" has queues")
		}
		if series.Select("yarn_queue_container_allocations_total").Sum() > 0 {
			facts = append(facts, "scenario "+name+" starts containers")
		}
		facts = append(facts, seriesFacts(t, text)...)
	}
	return facts
}

// checkFacts has the keys of check's JSON with their types, for a live cluster and for a file with an error.
func (b build) checkFacts(t *testing.T) (facts []string) {
	broken := t.TempDir()
	harness.WriteFile(t, broken, "capacity-scheduler.xml", `<configuration>
		<property><name>yarn.scheduler.capacity.root.queues</name><value>a</value></property>
		<property><name>yarn.scheduler.capacity.root.a.capacity</name><value>60</value></property>
	</configuration>`)
	for _, args := range [][]string{
		{"--hadoop.conf-dir=" + releasedScenarios(t) + "/gpu", "--yarn.url=" + replay.Start(t, "gpu-3.4.2").URL},
		{"--hadoop.conf-dir=" + broken},
	} {
		text, _ := b.run(t, append([]string{"check", "--format=json"}, args...)...)
		var report map[string]any
		harness.Must(t, json.Unmarshal([]byte(text), &report))
		walk("", report, func(path string, value any) {
			if value != "[]" {
				facts = append(facts, fmt.Sprintf("check %s %T", path, value))
			}
		})
	}
	return facts
}
