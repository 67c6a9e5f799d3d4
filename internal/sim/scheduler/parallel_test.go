package scheduler

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

func holdingContainers(snapshot *cluster.Snapshot) (names []string) {
	for _, app := range snapshot.Applications.Value {
		if app.Containers.Value > 0 {
			names = append(names, app.Name)
		}
	}
	return names
}

const fourJobs = `
- submit: {application: a1, queue: a, user: ann, requests: [{runs: 10s, resources: {memory: 1Gi}}]}
- submit: {application: a2, queue: a, user: bob, requests: [{runs: 30s, resources: {memory: 1Gi}}]}
- submit: {application: b1, queue: b, user: ann, requests: [{runs: 30s, resources: {memory: 1Gi}}]}
- submit: {application: b2, queue: b, user: bob, requests: [{runs: 30s, resources: {memory: 1Gi}}]}`

func TestMaxParallelAppsHoldsApplicationsUntilAnotherEnds(t *testing.T) {
	for key, want := range map[string][2][]string{
		"root.a.max-parallel-apps":   {{"a1", "b1", "b2"}, {"a2", "b1", "b2"}},
		"root.max-parallel-apps":     {{"a1"}, {"a2"}},
		"max-parallel-apps":          {{"a1"}, {"a2"}},
		"user.max-parallel-apps":     {{"a1", "a2"}, {"a2", "b1"}},
		"user.ann.max-parallel-apps": {{"a1", "a2", "b2"}, {"a2", "b1", "b2"}},
	} {
		t.Run(key, func(t *testing.T) {
			options := strict(t)
			options.Unmodelled = func(p hadoopconf.Property) { t.Error("ignored:", p.Key) }
			s := load(t, writeCluster(t, lab.Properties{key: "1", "maximum-am-resource-percent": "1"}, fourJobs), options)
			first := at(t, s, 0)
			got := [2][]string{holdingContainers(first), holdingContainers(at(t, s, 10*time.Second))}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			a, b := first.Root.Children[0], first.Root.Children[1]
			held := int64(4 - len(want[0]))
			if a.NonRunnableApplications.Value+b.NonRunnableApplications.Value != held ||
				first.Root.PendingApplications.Value != held || first.Root.Containers.Pending.Value != held {
				t.Errorf("want %d held and pending: %+v %+v", held, a, b)
			}
			for _, app := range first.Applications.Value {
				if app.HeldByAMLimit {
					t.Errorf("%s is put down to the AM limit", app.Name)
				}
			}
		})
	}
}

func TestARefreshOfMaxParallelAppsStartsApplicationsAndStopsNone(t *testing.T) {
	limit := func(n string) lab.Properties {
		return lab.Properties{"root.max-parallel-apps": n, "maximum-am-resource-percent": "1"}
	}
	dir := writeCluster(t, limit("1"), fourJobs+"\n- {at: 1s, refresh: {file: 3.xml}}\n- {at: 2s, refresh: {file: 2.xml}}")
	for _, n := range []string{"2", "3"} {
		must(t, os.WriteFile(filepath.Join(dir, n+".xml"), twoQueues(limit(n)), 0o644))
	}
	s := load(t, dir, strict(t))
	got := [][]string{holdingContainers(at(t, s, 2*time.Second)), holdingContainers(at(t, s, 10*time.Second))}
	if diff := cmp.Diff([][]string{{"a1", "a2", "b1"}, {"a2", "b1"}}, got); diff != "" {
		t.Error(diff)
	}
}
