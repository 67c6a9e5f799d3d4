//go:build integration

package waits

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// size is GiB, vcores and GPUs.
type size [3]int64

func (s size) amounts() scenario.Amounts {
	if s == (size{}) {
		return nil
	}
	amounts := scenario.Amounts{"memory": {Value: s[0], Unit: resource.Unit("Gi")}, "vcores": {Value: s[1]}}
	if s[2] > 0 {
		amounts[gpu] = scenario.Amount{Value: s[2]}
	}
	return amounts
}

// job is one application. Its queue is relative to its trial's.
type job struct {
	queue, user string
	am          size
	count       int
	each        size
}

// trial makes one application wait, checks the reason, and then shows that the reason was the cause:
// once that obstacle alone is lifted, the wait ends.
type trial struct {
	// name is also the name of its queue under root, and of its partition unless it is unlabelled.
	name string
	// settings are for its queues, as in queueSettings.
	settings map[string]string
	nodes    []size
	// first are placed, one after the other, before the waiter asks.
	first  []job
	waiter job
	// want is the reason and limiting resource.
	want string
	// wantOfFirst is the same for the last of the first jobs, if that waits too.
	wantOfFirst string
	// The obstacle is lifted by a new node, by the end of the first job, or else by a move to the trial's queue "open".
	newNode  size
	endFirst bool
	// unlabelled trials use the default partition, and borrowed gives the nodes of the non-exclusive one.
	unlabelled bool
	borrowed   []size
}

const lenderLabel = "lender"

func (tr trial) label() string {
	if tr.unlabelled {
		return ""
	}
	return tr.name
}

// bench is a ResourceManager and the exporter's view of it.
type bench struct {
	*lab.RM
	provider *rm.Provider
	// oneQueue is set for FIFO.
	oneQueue bool
	// nodes and applications are those of the trials under way.
	nodes, applications []string
	serial              int
}

func startBench(t *testing.T, options lab.Options) *bench {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	manager, err := lab.Start(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(manager.Close)
	return &bench{RM: manager, provider: newProvider(t, manager.URL)}
}

func (b *bench) apply(t *testing.T, action scenario.Action) {
	t.Helper()
	if err := b.Apply(t.Context(), action); err != nil {
		t.Fatalf("%+v: %v", action, err)
	}
}

func (b *bench) join(t *testing.T, label string, sizes ...size) {
	t.Helper()
	for _, s := range sizes {
		b.serial++
		name := fmt.Sprintf("node%d", b.serial)
		b.apply(t, scenario.Join{Name: name, Label: label, Resources: s.amounts()})
		b.nodes = append(b.nodes, name)
	}
}

func (b *bench) queue(tr trial, name string) string {
	if b.oneQueue {
		return "default"
	}
	return "root." + tr.name + "." + name
}

func (b *bench) submit(t *testing.T, tr trial, name string, j job) {
	t.Helper()
	submit := scenario.Submit{Application: tr.name + "-" + name, Queue: b.queue(tr, j.queue), User: "user" + j.user, Type: "SPARK", AM: j.am.amounts()}
	if j.count > 0 {
		submit.Requests = []scenario.Containers{{Count: j.count, Resources: j.each.amounts(), Label: tr.label()}}
	}
	b.apply(t, submit)
	b.applications = append(b.applications, submit.Application)
}

// waits reads the settled cluster, and gives what each queue of a trial waits for.
func (b *bench) waits(t *testing.T) func(trial) []string {
	t.Helper()
	if err := b.Do(t.Context()); err != nil {
		t.Fatal(err)
	}
	snapshot := b.provider.Snapshot(t.Context(), everything)
	if !snapshot.Has(everything.Sources()) {
		t.Fatalf("incomplete snapshot: %+v %+v", snapshot.ResourceManagers, snapshot.Sources)
	}
	return func(tr trial) []string {
		if b.oneQueue {
			return describe(snapshot, "")
		}
		return describe(snapshot, b.queue(tr, ""))
	}
}

// run plays trials side by side, since every look at JMX costs a second, and leaves the cluster empty.
func (b *bench) run(t *testing.T, trials ...trial) {
	t.Helper()
	b.prepare(t, trials)
	waiting := b.waits(t)
	for _, tr := range trials {
		b.lift(t, tr)
	}
	lifted := b.waits(t)
	for _, tr := range trials {
		t.Run(tr.name, func(t *testing.T) {
			if diff := cmp.Diff(b.expectations(tr), slices.Sorted(slices.Values(waiting(tr)))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if still := lifted(tr); len(still) > 0 {
				t.Errorf("with the obstacle lifted: %q", still)
			}
		})
	}
	b.clear(t)
}

// clear ends the applications and the nodes.
func (b *bench) clear(t *testing.T) {
	t.Helper()
	for _, application := range b.applications {
		b.apply(t, scenario.Kill{Application: application})
	}
	b.apply(t, scenario.Mark{Nodes: b.nodes, State: scenario.Shutdown})
	b.nodes, b.applications = nil, nil
}

func (b *bench) prepare(t *testing.T, trials []trial) {
	t.Helper()
	rounds := 0
	for _, tr := range trials {
		b.join(t, tr.label(), tr.nodes...)
		b.join(t, lenderLabel, tr.borrowed...)
		rounds = max(rounds, len(tr.first))
	}
	for round := range rounds {
		for _, tr := range trials {
			if round < len(tr.first) {
				b.submit(t, tr, fmt.Sprint(round), tr.first[round])
			}
		}
		if err := b.Settle(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for _, tr := range trials {
		b.submit(t, tr, "waiter", tr.waiter)
	}
}

func (b *bench) lift(t *testing.T, tr trial) {
	t.Helper()
	switch {
	case tr.newNode != size{}:
		b.join(t, tr.label(), tr.newNode)
	case tr.endFirst:
		first := tr.name + "-0"
		b.apply(t, scenario.Kill{Application: first})
		b.applications = slices.DeleteFunc(b.applications, func(name string) bool { return name == first })
	default:
		b.apply(t, scenario.Move{Application: tr.name + "-waiter", Queue: b.queue(tr, "open")})
	}
}

func (b *bench) expectations(tr trial) []string {
	waits := []string{b.expectation(tr, tr.waiter, tr.want)}
	if tr.wantOfFirst != "" {
		waits = append(waits, b.expectation(tr, tr.first[len(tr.first)-1], tr.wantOfFirst))
	}
	return slices.Sorted(slices.Values(waits))
}

func (b *bench) expectation(tr trial, waiter job, want string) string {
	queue, partition := b.queue(tr, waiter.queue), tr.name
	if b.oneQueue {
		queue = "root"
	}
	if tr.unlabelled {
		partition = cluster.DefaultPartition
	}
	return fmt.Sprintf("%s on %s: %s", queue, partition, want)
}
