package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func fairDirectory(allocations string) fstest.MapFS {
	return fstest.MapFS{
		hadoopconf.YarnSiteFile: {Data: []byte(`<configuration><property name="yarn.resourcemanager.scheduler.class"
			value="org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"/></configuration>`)},
		hadoopconf.FairFile: {Data: []byte("<allocations>" + allocations + "</allocations>")},
	}
}

func findingsIn(t *testing.T, directory fstest.MapFS) []check.Finding {
	t.Helper()
	config, err := check.Inspect(hadoopconf.FS(directory))
	harness.Must(t, err)
	return check.Review(config, nil).Findings
}

func TestAFaultCopiedToEveryFairQueueIsOneFinding(t *testing.T) {
	var queues strings.Builder
	for i := range 100 {
		fmt.Fprintf(&queues, "<queue name='q%d'><maxAMShare>50</maxAMShare><wieght>2</wieght></queue>\n", i)
	}
	got := findingsIn(t, fairDirectory(queues.String()+"<queue name='z'><colour>red</colour></queue>"))
	var cases []int
	for _, finding := range got {
		cases = append(cases, finding.Cases)
	}
	if !slices.Equal(cases, []int{100, 100, 1}) || got[0].Also[0] != "root.q1 <maxAMShare> on line 2" {
		t.Errorf("got %+v", got)
	}
}

func TestElementsFromOtherFilesAreToldWhereTheyBelong(t *testing.T) {
	for allocations, want := range map[string]string{
		"<pool name='a'><minMaps>5</minMaps></pool>":                       "Hadoop 1's name. Write <minResources>",
		"<poolMaxJobsDefault>5</poolMaxJobsDefault>":                       "Hadoop 1's name. Write <queueMaxAppsDefault>",
		"<pool name='a'><userMaxJobsDefault>5</userMaxJobsDefault></pool>": "<userMaxAppsDefault>, which belongs elsewhere",
		"<pool name='a'><minShare>2</minShare></pool>":                     "Spark's own pools",
		"<property><name>yarn.scheduler.fair.preemption</name></property>": "Move it to yarn-site.xml",
	} {
		if got := findingsIn(t, fairDirectory(allocations)); len(got) != 1 || !strings.Contains(got[0].Fix, want) {
			t.Errorf("%s: got %+v, want %q", allocations, got, want)
		}
	}
}

func TestCapacityQueuesUnderFairAreNotCapacity(t *testing.T) {
	directory := fairDirectory("")
	if got := findingsIn(t, directory); len(got) != 0 {
		t.Errorf("with only Fair's file: %+v", got)
	}
	directory[hadoopconf.CapacityFile] = &fstest.MapFile{Data: []byte("<configuration/>")}
	if got := findingsIn(t, directory); len(got) != 1 || got[0].Rule != "not-capacity" || got[0].Line != 1 {
		t.Errorf("with Capacity's file too: %+v", got)
	}
}

func TestAnOlderNameOfASettingIsToldItsSuccessor(t *testing.T) {
	got := check.Review(inspect(t, twoQueues+mapped+"root.a.acl_administer_jobs=*"), nil).Findings
	if len(got) != 1 || !strings.Contains(got[0].Fix, "Write acl_administer_queue,") {
		t.Errorf("got %+v", got)
	}
}
