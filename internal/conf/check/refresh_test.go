package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// The live cluster allows containers of 16 GiB. Its root.a has two applications, and root.b holds a reservation.
func TestWhatARefreshWouldNotDo(t *testing.T) {
	const (
		same   = twoQueues + "root.b.reservable=true "
		large  = "site:" + hadoopconf.MaximumMemoryKey + "=16384 "
		onlyB  = "root.queues=b root.b.capacity=100 root.b.reservable=true " + large
		lowers = "refreshQueues will fail: A refresh cannot lower the maximum allocation of root.a."
	)
	for name, test := range map[string]struct {
		settings    string
		withoutSite bool
		want        []string
	}{
		"unchanged":                       {settings: same + large},
		"smaller containers":              {settings: same, want: []string{lowers}},
		"the cluster's limit is unknown":  {settings: same, withoutSite: true},
		"but the queue's own is lower":    {same + "root.a.maximum-allocation-mb=4096", true, []string{lowers}},
		"a running queue goes":            {settings: onlyB, want: []string{"refreshQueues will fail: root.a cannot be deleted"}},
		"one is stopped and goes at once": {settings: onlyB + "root.a.state=STOPPED", want: []string{"root.a would no longer be a leaf, and still has 2"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := directory(test.settings)
			if test.withoutSite {
				delete(files, hadoopconf.YarnSiteFile)
			}
			config, err := check.Inspect(hadoopconf.FS(files))
			harness.Must(t, err)
			nodes, err := check.LiveNodes(&cluster.Snapshot{
				Scheduler: cluster.Capacity, Types: config.Types,
				Partitions: []cluster.Partition{{Name: cluster.DefaultPartition, Capacity: resource.Vector{1 << 20, 100, 10}}},
				Root: &cluster.Queue{Path: "root", Children: []*cluster.Queue{
					{Path: "root.a", Leaf: true, ActiveApplications: cluster.Some[int64](2),
						Settings: cluster.QueueSettings{MaximumAllocation: resource.Vector{16384, 4, 8}}},
					{Path: "root.b", Children: []*cluster.Queue{{Path: "root.b.b-default", Leaf: true}}},
				}},
			}, config.Types)
			harness.Must(t, err)
			var got []string
			for _, finding := range check.Review(config, nodes).Findings {
				if finding.Rule == "refresh" {
					got = append(got, finding.Message)
				}
			}
			if !slices.EqualFunc(got, test.want, strings.HasPrefix) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
