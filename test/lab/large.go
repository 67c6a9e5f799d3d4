package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// Size is the size of a generated cluster. Leaves counts those under each parent.
type Size struct{ Parents, Leaves, Nodes, Applications int }

// DefaultSize has 1,021 queues.
func DefaultSize() Size { return Size{Parents: 20, Leaves: 50, Nodes: 2000, Applications: 1000} }

// StartLarge starts a cluster with three partitions and four resource types. It is seeded, and as uneven
// as a real one: no two queues have the same guarantee, nodes come in five sizes and containers in many, most leaves
// are idle, one application in 40 waits, and half as many again have ended.
func StartLarge(ctx context.Context, size Size, options Options) (*RM, error) {
	if size.Parents < 1 || size.Leaves < 1 {
		return nil, fmt.Errorf("a large cluster needs at least one parent and one leaf, not %+v", size)
	}
	// Each node that joins has the scheduler walk the whole tree, so the tree grows after the nodes have joined.
	files := LargeConfiguration(Size{Parents: 1, Leaves: 1})
	maps.Copy(files, options.Files)
	options.Files, options.JVMFlags = files, append([]string{"-Xmx6g"}, options.JVMFlags...)
	rm, err := Start(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := rm.fill(ctx, size); err != nil {
		rm.Close()
		return nil, err
	}
	return rm, nil
}

// LargeConfiguration returns the XML files of a cluster of some size, by name. Its leaves are root.orgP.teamPxL.
func LargeConfiguration(size Size) map[string][]byte {
	return map[string][]byte{
		queuesFile: largeQueues(size).XML(),
		"resource-types.xml": Properties{
			"yarn.resource-types": "yarn.io/gpu,example.com/scratch.ssd", "yarn.resource-types.example.com/scratch.ssd.units": "Gi",
		}.XML(),
		"yarn-site.xml": Properties{
			"yarn.node-labels.enabled":                 "true",
			"yarn.scheduler.maximum-allocation-mb":     "131072",
			"yarn.scheduler.maximum-allocation-vcores": "32",
		}.XML(),
	}
}

func largeLabels() []string { return []string{"", "a100", "highmem"} }

func largeAmounts(memory, vcores, gpus, scratch int64) scenario.Amounts {
	return scenario.Amounts{
		"memory": {Value: memory, Unit: "Gi"}, "vcores": {Value: vcores}, "yarn.io/gpu": {Value: gpus}, "example.com/scratch.ssd": {Value: scratch},
	}
}

func (r *RM) fill(ctx context.Context, size Size) error {
	random, labels := rand.New(rand.NewPCG(1, 1)), largeLabels()
	var cluster []scenario.Action
	for _, label := range labels[1:] {
		cluster = append(cluster, scenario.AddLabel{Name: label, Exclusive: true})
	}
	shapes := []scenario.Amounts{
		largeAmounts(256, 64, 8, 2000), largeAmounts(128, 32, 0, 900), largeAmounts(376, 96, 4, 3500),
		largeAmounts(184, 48, 1, 1800), largeAmounts(752, 128, 8, 7000),
	}
	for i := range size.Nodes {
		cluster = append(cluster, scenario.Join{Name: fmt.Sprint("n", i), Label: labels[i%3], Resources: shapes[i/3%len(shapes)]})
	}
	if err := r.Do(ctx, cluster...); err != nil {
		return err
	}
	queues := largeQueues(size)
	var work, ends []scenario.Action
	for i := range size.Applications * 3 / 2 {
		submit := largeApplication(random, size, i)
		switch {
		case i >= size.Applications:
			ends = append(ends, scenario.Kill{Application: submit.Application})
		case i%40 == 39:
			// Its user's limit holds most of this back, and the leaf's other applications with it.
			queues[largePrefix+submit.Queue+".user-limit-factor"] = "1"
			submit.Requests[0].Count = 500
		}
		work = append(work, submit)
	}
	if err := r.Refresh(ctx, queues.XML()); err != nil {
		return err
	}
	if err := r.Do(ctx, work...); err != nil {
		return err
	}
	return r.Do(ctx, ends...)
}

// ReplaceApplication applies a Replacement. Only 30 nodes report, since a round of all would take seconds of CPU.
func (r *RM) ReplaceApplication(ctx context.Context, size Size, number int) error {
	actions := Replacement(size, number)
	err := errors.Join(r.Apply(ctx, actions[0]), r.Apply(ctx, actions[1]))
	for i := range 30 {
		err = errors.Join(err, r.Offer(ctx, fmt.Sprint("n", (30*number+i)%size.Nodes)))
	}
	return errors.Join(err, r.HeartbeatApplications(ctx))
}

// Replacement ends one of a large cluster's first applications, each number once, and starts another.
func Replacement(size Size, number int) []scenario.Action {
	next := largeApplication(rand.New(rand.NewPCG(3, uint64(number))), size, 2*size.Applications+number)
	return []scenario.Action{scenario.Kill{Application: fmt.Sprint("a", number)}, next}
}

// largeApplication goes to one of the first third of a parent's leaves, and most often to the very first ones.
func largeApplication(random *rand.Rand, size Size, number int) scenario.Submit {
	parent := random.IntN(size.Parents)
	leaf := random.IntN(1 + random.IntN(1+size.Leaves/3))
	shape := largeAmounts(1+random.Int64N(24), 1+random.Int64N(6), random.Int64N(3)%2, 10*random.Int64N(12))
	return scenario.Submit{
		Application: fmt.Sprint("a", number),
		User:        fmt.Sprint("u", random.IntN(200)),
		Type:        []string{"SPARK", "MAPREDUCE", "TEZ"}[random.IntN(3)],
		Queue:       fmt.Sprintf("root.org%d.team%dx%d", parent, parent, leaf),
		Requests:    []scenario.Containers{{Count: 1 + random.IntN(8), Label: largeLabels()[number%3], Resources: shape}},
	}
}

const largePrefix = "yarn.scheduler.capacity."

func largeQueues(size Size) Properties {
	random, labels := rand.New(rand.NewPCG(2, 2)), largeLabels()[1:]
	queues := Properties{
		largePrefix + "resource-calculator":  "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		largePrefix + "maximum-applications": "1000000",
	}
	for _, label := range labels {
		queues[largePrefix+"root.accessible-node-labels."+label+".capacity"] = "100"
	}
	divide := func(parent, stem string, count int) (children []string) {
		for i := range count {
			children = append(children, stem+strconv.Itoa(i))
			key := largePrefix + parent + "." + children[i] + "."
			queues[key+"user-limit-factor"] = "100"
			queues[key+"accessible-node-labels"] = strings.Join(labels, ",")
		}
		for _, label := range largeLabels() {
			infix := "."
			if label != "" {
				infix = ".accessible-node-labels." + label + "."
			}
			for i, share := range unequalShares(random, count) {
				key := largePrefix + parent + "." + children[i] + infix
				queues[key+"capacity"] = strconv.FormatFloat(share, 'f', -1, 64)
				queues[key+"maximum-capacity"] = strconv.FormatFloat(min(100, share+float64(30+random.IntN(100))), 'f', -1, 64)
			}
		}
		queues[largePrefix+parent+".queues"] = strings.Join(children, ",")
		return children
	}
	for i, parent := range divide("root", "org", size.Parents) {
		divide("root."+parent, fmt.Sprintf("team%dx", i), size.Leaves)
	}
	return queues
}

// unequalShares splits 100 into parts that differ up to ninefold. Multiples of 1/1024 add up exactly in a float.
func unequalShares(random *rand.Rand, count int) []float64 {
	shares, total := make([]float64, count), 0.0
	for i := range shares {
		shares[i] = 1 + 8*random.Float64()
		total += shares[i]
	}
	rest := 100.0
	for i := range shares {
		shares[i] = math.Floor(100*1024*shares[i]/total) / 1024
		rest -= shares[i]
	}
	shares[0] += rest
	return shares
}
