package reconcile

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// The application asked for one container of 1 GiB on one host. Hadoop lists it for the host, its rack and "*".
func TestRequestWithLocalityCountsOnce(t *testing.T) {
	for _, release := range []string{"3.2.4", "3.3.6", "3.4.2", "3.5.0"} {
		file, err := os.Open("testdata/requests/strict-" + release + ".json")
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		listed, err := reply.DecodeApplication(file)
		if err != nil {
			t.Fatal(err)
		}
		got := Requests(listed.Applications[0].Requests, listed.Types, &cluster.Snapshot{Types: listed.Types})
		want := []cluster.Request{{
			Partition: cluster.DefaultPartition, Size: resource.Vector{1024, 1, 0}, Containers: 1, Priority: 9,
			Strict: true, Hosts: []string{"gone.invalid"},
		}}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", release, diff)
		}
	}
}
