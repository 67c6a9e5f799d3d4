package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const aMayWaitAnHour = "queues: {root.a: {wait_objective: 61m}}"

func TestASuggestionKnowsTheValuesThatFollowAnother(t *testing.T) {
	p := newPlanner(t, quarterForA+"root.queues=a,b,c root.b.capacity=50 root.c.capacity=25 "+
		"root.c.maximum-capacity=${yarn.scheduler.capacity.root.a.maximum-capacity}", fourAtOnce)
	got := p.ask(aMayWaitAnHour, "--suggest", t.TempDir())
	got.expect(t, got.status == 0 && len(got.Suggestion.Changes) == 1, "Every wait objective is met")
}

func TestASuggestionHasTheIncludedFiles(t *testing.T) {
	p := newPlanner(t, quarterForA, fourAtOnce)
	including := func(href string) string { return `<configuration><include href="` + href + `"/></configuration>` }
	harness.Must(t, os.Mkdir(filepath.Join(p.dir, "parts"), 0o755))
	harness.Must(t, os.Rename(filepath.Join(p.dir, hadoopconf.CapacityFile), filepath.Join(p.dir, "parts", "queues.xml")))
	harness.WriteFile(t, p.dir, hadoopconf.CapacityFile, including("parts/all.xml"))
	harness.WriteFile(t, p.dir, "parts/all.xml", including("queues.xml"))
	harness.WriteFile(t, p.dir, hadoopconf.YarnSiteFile, including("../common.xml"))
	harness.WriteFile(t, filepath.Dir(p.dir), "common.xml", "<configuration/>")

	got := p.ask(aMayWaitAnHour, "--suggest", filepath.Join(t.TempDir(), "deeper"))
	got.expect(t, got.status == 1, "would not find the included file ../common.xml: name a folder beside "+p.dir)
	into := t.TempDir()
	got = p.ask(aMayWaitAnHour, "--suggest", into)
	got.expect(t, strings.Contains(harness.ReadFile(t, filepath.Join(into, "parts", "queues.xml")), "maximum-capacity</name><value>100<"))
}

func TestASuggestionLiftsATemplatesMaximumBeforeItAsksForNodes(t *testing.T) {
	const key = "root.auto-queue-creation-v2.leaf-template.maximum-capacity"
	got := newPlanner(t, "root.queues=b root.b.capacity=3w root.auto-queue-creation-v2.enabled=true "+key+"=25", fourAtOnce).
		ask(aMayWaitAnHour, "--suggest", t.TempDir())
	got.expect(t, len(got.Suggestion.Changes) == 1 && strings.HasSuffix(got.Suggestion.Changes[0].Key, key), "Every wait objective is met")
}

func TestAnObjectiveIsNotMetByRejectingTheJobs(t *testing.T) {
	got := newPlanner(t, quarterForA, fourAtOnce+sixAfterThem).under(plannedFiles(t, "root.queues=b root.b.capacity=100")).
		ask("queues: {root: {wait_objective: 1m}}", "--suggest", t.TempDir())
	got.expect(t, !strings.Contains(strings.Join(got.Findings, ""), "is met"), "objective of root.a cannot be judged")
}
