//go:build integration

package entitlement_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const scratch = "example.com/scratch"

// style is the kind of tree to make.
type style int

const (
	fractions style = iota // percentages and weights, in legacy mode
	amounts                // amounts, in legacy mode
	mixed                  // anything, outside legacy mode
	styles
)

// generator makes a random tree. Two with the same shape and different numbers make trees that a refresh can go
// between.
type generator struct {
	shape, numbers *rand.Rand
	style          style
	// customTypes also chooses the dominant calculator.
	customTypes bool
	// leastWeight is in quarters. A refresh to a weight of 0 leaves Hadoop with the old guarantee, so only a start has
	// one.
	leastWeight int
	keys        lab.Properties
	// onDemand lists the queues to create by submitting to them.
	onDemand []string
}

func generate(seed, variant uint64) *generator {
	g := &generator{
		shape: rand.New(rand.NewPCG(seed, 0)), numbers: rand.New(rand.NewPCG(seed, variant+1)),
		style: style(seed % uint64(styles)), customTypes: seed%4 != 3, leastWeight: int(variant),
		keys: lab.Properties{},
	}
	if g.customTypes || seed%8 == 7 {
		g.set("resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator")
	}
	g.set("legacy-queue-mode.enabled", fmt.Sprint(g.style != mixed))
	g.parent("root", []string{cluster.DefaultPartition, "x", "y"}, 0, 1)
	return g
}

func (g *generator) set(key, value string) { g.keys[capacity.Prefix+key] = value }

// parent makes the children of a queue. With amounts, they ask for about a part of the cluster together.
func (g *generator) parent(path string, partitions []string, depth int, part float64) {
	names := make([]string, 1+g.shape.IntN(4)+max(0, 3-depth*2))
	for i := range names {
		names[i] = fmt.Sprintf("q%d", i)
	}
	g.set(path+".queues", strings.Join(names, ","))
	weights := g.shape.IntN(2) == 0
	if (g.style == mixed || (g.style == fractions && weights)) && depth > 0 && g.shape.IntN(3) == 0 {
		g.flexible(path, partitions)
	}
	percentages := map[string][]int{}
	for _, partition := range partitions {
		percentages[partition] = g.split(10000, len(names))
	}
	for i, name := range names {
		child := path + "." + name
		var own []string
		childPart := part * (0.3 + 0.6*g.numbers.Float64()) / float64(len(names))
		for _, partition := range partitions {
			if partition != cluster.DefaultPartition && (g.style != fractions || weights) && i > 0 &&
				g.shape.IntN(4) == 0 {
				continue
			}
			own = append(own, partition)
			g.share(child, partition, g.fraction(weights, percentages[partition][i]), childPart)
		}
		switch kind := g.shape.IntN(10); {
		case kind < 6-2*depth:
			g.parent(child, own, depth+1, childPart)
		case kind == 9:
			g.managed(child, childPart)
		}
	}
}

func (g *generator) fraction(weights bool, hundredths int) string {
	if weights {
		return fmt.Sprintf("%gw", float64(g.leastWeight+g.numbers.IntN(40))/4)
	}
	return fmt.Sprint(float64(hundredths) / 100)
}

// split returns positive numbers with a given sum, which are round in half of the cases.
func (g *generator) split(total, count int) []int {
	parts, step := make([]int, count), []int{1, 500}[g.numbers.IntN(2)]
	for i := range count - 1 {
		parts[i] = step * (1 + g.numbers.IntN(total/step/(count-i)))
		total -= parts[i]
	}
	parts[count-1] = total
	return parts
}

func (g *generator) share(path, partition, fraction string, part float64) {
	value, maximum := fraction, fmt.Sprint(float64(200+g.numbers.IntN(801))/10)
	switch {
	case g.style == amounts:
		value, maximum = g.list(part, false), g.list(part*2, false)
	case g.style == mixed && g.shape.IntN(3) > 0:
		value = g.list(part, true)
		if g.shape.IntN(2) == 0 {
			maximum = strings.ReplaceAll(g.list(part*3, true), "w", "0%")
		}
	}
	g.set(path+"."+capacity.PartitionKey(partition, "capacity"), value)
	if g.shape.IntN(2) == 0 {
		g.set(path+"."+capacity.PartitionKey(partition, "maximum-capacity"), maximum)
	}
}

// list makes amounts that are a part of a typical partition, or else percentages and weights too.
func (g *generator) list(part float64, anyKind bool) string {
	var terms []string
	for i, name := range []string{"memory", "vcores", capacityconf.GPU, scratch} {
		if i >= 2 && !g.customTypes {
			break
		}
		amount := fmt.Sprint(int([]float64{4e6, 2000, 300, 90000}[i] * part))
		if anyKind {
			amount = []string{amount, fmt.Sprintf("%d%%", 1+g.numbers.IntN(60)),
				fmt.Sprintf("%dw", 1+g.numbers.IntN(5))}[g.numbers.IntN(3)]
		}
		terms = append(terms, name+"="+amount)
	}
	return "[" + strings.Join(terms, ",") + "]"
}

func (g *generator) flexible(path string, partitions []string) {
	prefix := path + ".auto-queue-creation-v2."
	g.set(prefix+"enabled", "true")
	for _, key := range []string{
		prefix + "template.capacity", prefix + "leaf-template.capacity", prefix + "parent-template.capacity",
		path + ".*.auto-queue-creation-v2.template.capacity",
		prefix + "template." + capacity.PartitionKey(partitions[len(partitions)-1], "capacity"),
	} {
		if g.shape.IntN(2) == 0 {
			g.set(key, g.fraction(true, 0))
		}
	}
	if g.shape.IntN(2) == 0 {
		g.set(prefix+"leaf-template.maximum-capacity", fmt.Sprint(10+g.numbers.IntN(90)))
		g.set(prefix+"template.user-limit-factor", "0.5")
	}
	g.onDemand = append(g.onDemand, path+".ann", path+".team.bob", path+".team.cy")
}

func (g *generator) managed(path string, part float64) {
	g.set(path+".auto-create-child-queue.enabled", "true")
	value := fmt.Sprint(25 + g.numbers.IntN(40))
	if g.style == amounts {
		value = g.list(part*0.4, false)
	}
	g.set(path+".leaf-queue-template.capacity", value)
	g.onDemand = append(g.onDemand, path+".ann", path+".bob", path+".cy")
}
