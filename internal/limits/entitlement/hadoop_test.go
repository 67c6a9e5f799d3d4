//go:build integration

package entitlement_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var trees = flag.Uint64("trees", 6, "how many random trees to compare with Hadoop")

const refreshed = "refreshed"

// trial is one random tree, on a ResourceManager and here.
type trial struct {
	*testing.T
	rm     *lab.RM
	config *capacityconf.Config
	sizes  map[string]resource.Vector
	random *rand.Rand
	nodes  int
}

func TestRandomTreesAgreeWithHadoop(t *testing.T) {
	for seed := range *trees {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			tree := generate(seed, 0)
			trial := start(t, tree, seed)
			trial.apply(scenario.AddLabel{Name: "x", Exclusive: true})
			trial.apply(scenario.AddLabel{Name: "y"})
			// First too small for the amounts and with an empty partition, and then larger than they ask for.
			trial.join(1, "", "x")
			trial.compare("small")
			trial.join(12, "", "x", "y")
			trial.compare("large")
			for _, path := range tree.onDemand {
				trial.create(path)
			}
			trial.compare("with queues auto-created")
			trial.refresh(generate(seed, 1))
		})
	}
}

func start(t *testing.T, tree *generator, seed uint64) *trial {
	types := lab.Properties{}
	if tree.customTypes {
		types = lab.Properties{"yarn.resource-types": capacityconf.GPU + "," + scratch}
		types["yarn.resource-types."+scratch+".units"] = []string{"Gi", ""}[seed%2]
	}
	files := map[string][]byte{hadoopconf.CapacityFile: tree.keys.XML(), "resource-types.xml": types.XML()}
	rm, err := lab.Start(t.Context(),
		lab.Options{Files: files, YarnSite: lab.Properties{"yarn.node-labels.enabled": "true"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(rm.Close)
	directory := fstest.MapFS{}
	for name, content := range files {
		directory[name] = &fstest.MapFile{Data: content}
	}
	config, err := capacityconf.Load(hadoopconf.FS(directory))
	if err != nil {
		t.Fatal(err)
	}
	return &trial{T: t, rm: rm, config: config, sizes: map[string]resource.Vector{},
		random: rand.New(rand.NewPCG(seed, 99))}
}

func (t *trial) apply(action scenario.Action) {
	t.Helper()
	if err := t.rm.Apply(t.Context(), action); err != nil {
		t.Fatal(err)
	}
}

// join adds a node of about some size to each partition. One in four has no GPUs.
func (t *trial) join(size int64, labels ...string) {
	for _, label := range labels {
		offered, vector := scenario.Amounts{}, make(resource.Vector, len(t.config.Types))
		for i, declared := range t.config.Types {
			vector[i] = []int64{400_000, 200, 30, 9000}[i] * size * (50 + t.random.Int64N(100)) / 100
			if declared.Name == capacityconf.GPU && t.random.IntN(4) == 0 {
				vector[i] = 0
			}
			offered[declared.Name] = scenario.Amount{Value: vector[i]}
		}
		t.nodes++
		t.apply(scenario.Join{Name: fmt.Sprint("n", t.nodes), Label: label, Resources: offered})
		if label == "" {
			label = cluster.DefaultPartition
		}
		if earlier := t.sizes[label]; earlier != nil {
			vector = vector.Add(earlier)
		}
		t.sizes[label] = vector
	}
}

func (t *trial) create(path string) {
	// A queue without a guarantee takes no application, but is created all the same.
	err := t.rm.Apply(t.Context(), scenario.Submit{Application: path, Queue: path, User: "user"})
	if _, refused := errors.AsType[*lab.RefusedError](err); err != nil && !refused {
		t.Fatal(err)
	}
	if _, err := t.config.AddQueue(path); err != nil {
		t.Fatal(err)
	}
}

func (t *trial) refresh(tree *generator) {
	if err := t.rm.Refresh(t.Context(), tree.keys.XML()); err != nil {
		t.Fatal(err)
	}
	var err error
	t.config, err = t.config.Refresh("new.xml", tree.keys.XML())
	if err != nil {
		t.Fatal(err)
	}
	t.compare(refreshed)
}

func (t *trial) compare(stage string) {
	if err := t.rm.Heartbeat(t.Context()); err != nil {
		t.Fatal(err)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, t.rm.URL+"/ws/v1/cluster/scheduler", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	queues := decodeQueues(t.T, reply)
	if count := len(slices.Collect(t.config.Root.All())); count != len(queues) {
		t.Fatalf("%s: got %d queues, Hadoop has %d", stage, count, len(queues))
	}
	if stage == refreshed {
		// A refresh takes the guarantee from these, and whether they get it back depends on their applications.
		queues = slices.DeleteFunc(queues, func(q hadoopQueue) bool { return q.CreationMethod == "dynamicLegacy" })
	}
	shares := compare(t.T, t.config, t.sizes, queues)
	if t.Failed() {
		t.Fatalf("%s: the figures differ on partitions of %v", stage, t.sizes)
	}
	t.Logf("%s: %d shares agree", stage, shares)
}
