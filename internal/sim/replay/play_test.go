package replay

import (
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// A real ResourceManager served root.s4.b before root.s4.a once it had been refreshed.
func TestEqualSiblingsAreServedAsAfterARefresh(t *testing.T) {
	const home = cluster.DefaultPartition
	dir, file := t.TempDir(), "<configuration>"
	for key, value := range map[string]string{"queues": "s4", "s4.capacity": "100", "s4.queues": "a,b", "s4.a.capacity": "50", "s4.b.capacity": "50"} {
		file += "<property><name>yarn.scheduler.capacity.root." + key + "</name><value>" + value + "</value></property>"
	}
	harness.WriteFile(t, dir, hadoopconf.CapacityFile, file+"</configuration>")
	config, err := capacityconf.Load(hadoopconf.Dir(dir))
	harness.Must(t, err)
	node := ledger.Amounts{1 << 30, 1}
	w := &Workload{To: time.Hour, hardware: hardware{types: config.Types, kinds: []nodeKind{{home, node}}, changes: []nodeChange{{count: 1}}}}
	for _, queue := range []string{"root.s4.a", "root.s4.b"} {
		w.Jobs = append(w.Jobs, Job{Place: demand.Place{Queue: queue, Partition: home}, Counts: true, At: time.Minute, user: "u",
			requests: []scenario.Containers{{Count: 1, Label: home, Resources: named(node, config.Types), Runs: time.Minute}}})
	}
	for simulated, first := range map[bool]int{true: 0, false: 1} {
		w.simulated = simulated
		result, err := w.Play(t.Context(), config, nil)
		harness.Must(t, err)
		if waits := result.draws[0]; waits[first] >= time.Second || waits[1-first] != waits[first]+time.Minute {
			t.Errorf("simulated is %t: got waits of %v, want %s to go first", simulated, waits, w.Jobs[first].Place.Queue)
		}
	}
}
