package main

import (
	"fmt"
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

func TestASuggestionWorksAroundAKeyThatIsFinalOutsideTheDirectory(t *testing.T) {
	for name, c := range map[string]struct{ settings, outside, key string }{
		// root.a's maximum is a share of its parent's.
		"a maximum":   {"root.queues=p,b root.p.queues=a root.p.capacity=25 root.p.maximum-capacity=50 root.p.a.capacity=100 root.p.a.user-limit-factor=9 root.b.capacity=75", "50", "root.p.a.maximum-capacity"},
		"a guarantee": {"root.queues=p,b,c root.p.queues=a root.p.capacity=10 root.p.a.capacity=100 root.c.capacity=40", "50", "root.b.capacity"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, key := plannedFiles(t, c.settings), "yarn.scheduler.capacity."+c.key
			outside := harness.WriteFile(t, t.TempDir(), "fixed.xml", `<configuration><property name="`+key+`" value="`+c.outside+`" final="true"/></configuration>`)
			files := harness.ReadFile(t, filepath.Join(dir, hadoopconf.CapacityFile))
			harness.WriteFile(t, dir, hadoopconf.CapacityFile, strings.Replace(files, "<configuration>", `<configuration><include href="`+outside+`"/>`, 1))
			got := plannerOf(t, dir, strings.Replace(fourAtOnce, "root.a", "root.p.a", 1)).ask("queues: {root.p.a: {wait_objective: 61m}}", "--suggest", t.TempDir())
			got.expect(t, got.status == 0 && !strings.Contains(fmt.Sprint(got.Suggestion.Changes), key), "could not change "+key, outside+":1", "Every wait objective is met")
		})
	}
}

func TestASuggestionLiftsATemplatesMaximumBeforeItAsksForNodes(t *testing.T) {
	const key = "root.auto-queue-creation-v2.leaf-template.maximum-capacity"
	got := newPlanner(t, "root.queues=b root.b.capacity=3w root.auto-queue-creation-v2.enabled=true "+key+"=25", fourAtOnce).
		ask(aMayWaitAnHour, "--suggest", t.TempDir())
	got.expect(t, len(got.Suggestion.Changes) == 1 && strings.HasSuffix(got.Suggestion.Changes[0].Key, key), "Every wait objective is met")
}

func TestASuggestionRaisesATemplatesGuaranteeAsFarAsAllItsLeavesFit(t *testing.T) {
	const key = "root.u.leaf-queue-template.capacity"
	others := ""
	for _, leaf := range []string{"b", "c"} {
		others += "  - {submit: {application: " + leaf + ", queue: root.u." + leaf + ", requests: [{runs: 1m, resources: {memory: 1Gi, vcores: 1}}]}}\n"
	}
	// A user gets no more than the guarantee. Three leaves can have 30% each, and that lets two jobs run at once.
	got := newPlanner(t, "root.queues=u root.u.capacity=100 root.u.auto-create-child-queue.enabled=true maximum-am-resource-percent=1 "+key+"=10",
		strings.Replace(fourAtOnce, "root.a", "root.u.a", 1)+others).ask("queues: {root.u.a: {wait_objective: 1m}}", "--suggest", t.TempDir())
	got.expect(t, fmt.Sprint(got.Suggestion.Changes) == "[{yarn.scheduler.capacity."+key+" 30}]" && got.Queues[0].Changed.P95 == 3600,
		"no limit on users or ApplicationMasters, and root.u.a mostly waited at one", "root.u has room for 3 auto-created queues at once")
}

func TestAnObjectiveIsNotMetByRejectingTheJobs(t *testing.T) {
	got := newPlanner(t, quarterForA, fourAtOnce+sixAfterThem).under(plannedFiles(t, "root.queues=b root.b.capacity=100")).
		ask("queues: {root: {wait_objective: 1m}}", "--suggest", t.TempDir())
	got.expect(t, !strings.Contains(strings.Join(got.Findings, ""), "is met"), "objective of root.a cannot be judged")
}
