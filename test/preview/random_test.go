//go:build integration

package preview

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/generate"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first random cluster")
	seeds     = flag.Uint64("seeds", 20, "how many random clusters to try")
	keep      = flag.String("keep", "", "a folder to leave the clusters and their captures in")
)

type verdict string

const (
	matchesChange  verdict = "match, where the refresh changed the amounts"
	matchesRest    verdict = "match, where it did not"
	matchesRefusal verdict = "match, as a refusal"
	differs        verdict = "differ"
	unrepeatable   verdict = "cannot be judged, as Hadoop disagrees with itself"
	// drifts comes besides one of the others. Hadoop's rest can hang on a race, so its bound is loose.
	drifts verdict = "move on under the unchanged configuration, where Hadoop rests"
)

func TestARandomChangeIsPredictedOnRandomClusters(t *testing.T) {
	binary := exporter(harness.BuildExporter(t))
	var mutex sync.Mutex
	byVerdict := map[verdict][]uint64{}
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				note := func(result verdict) {
					mutex.Lock()
					defer mutex.Unlock()
					byVerdict[result] = append(byVerdict[result], seed)
				}
				note(judge(t, binary, seed, note))
			})
		}
	})
	for result, which := range byVerdict {
		t.Logf("%d %s: %v", len(which), result, which)
	}
	changed := len(byVerdict[matchesChange])
	matching := changed + len(byVerdict[matchesRest]) + len(byVerdict[matchesRefusal])
	if matching < 9*len(byVerdict[differs]) || matching < len(byVerdict[unrepeatable]) || 2*changed < matching {
		t.Error("fewer than nine in ten match, or too few can be judged, or too few changes have an effect")
	}
	if 3*len(byVerdict[drifts]) > int(*seeds) {
		t.Error("more than one replay in three does not stay at rest")
	}
}

func judge(t *testing.T, binary exporter, seed uint64, note func(verdict)) verdict {
	dir := t.TempDir()
	if *keep != "" {
		dir = filepath.Join(*keep, fmt.Sprint(seed))
		harness.Must(t, os.MkdirAll(dir, 0o755))
	}
	harness.Must(t, generate.Write(dir, generate.Options{Seed: seed, Steps: 16, Change: true}))
	change := harness.ReadFile(t, filepath.Join(dir, generate.ChangeFile))
	manager, queues := startAndLoad(t, dir)
	url := "--yarn.url=" + manager.URL

	before := binary.amounts(t, url)
	captured := harness.WriteFile(t, dir, "captured.yaml", binary.run(t, "capture", url))
	present := withQueues(t, dir, queues)
	if difference := before.difference(replay(t, captured, present)); difference != "" {
		t.Error("the capture replays to other amounts:\n", difference)
	}
	review := binary.run(t, "check", url, "--hadoop.conf-dir", present)
	if !strings.Contains(review, "stays as it is") || strings.Contains(review, "[refresh]") {
		t.Error("check finds a change in the files that are in force:\n", review)
	}
	playedOn := binary.amounts(t, "simulate", "--scenario", captured, "--hadoop.conf-dir", present)
	if difference := before.difference(playedOn); difference != "" {
		t.Log("the replay does not stay at rest:\n", difference)
		note(drifts)
	}

	predicted, complaint, failure := binary.try(t, "simulate", url, "--hadoop.conf-dir", withQueues(t, dir, change), "--once")
	refusal := manager.Refresh(t.Context(), []byte(change))
	if refusal != nil || failure != nil {
		if !isRefusal(refusal) || !strings.Contains(complaint, "would refuse this refresh") {
			t.Fatalf("Hadoop: %v\nthe preview: %v\n%s", refusal, failure, complaint)
		}
		return matchesRefusal
	}
	harness.Must(t, manager.Do(t.Context()))
	after := binary.amounts(t, url)
	manager.Close()
	difference := after.difference(parseAmounts(t, predicted))
	switch {
	case difference == "" && before.difference(after) == "":
		return matchesRest
	case difference == "":
		return matchesChange
	}

	t.Log("the prediction differs:\n", difference)
	again, _ := startAndLoad(t, dir)
	harness.Must(t, again.Refresh(t.Context(), []byte(change)))
	harness.Must(t, again.Do(t.Context()))
	if after.difference(binary.amounts(t, "--yarn.url="+again.URL)) != "" {
		return unrepeatable
	}
	return differs
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*lab.RefusedError](err)
	return refused
}

// startAndLoad plays a folder's scenario, and returns the queues' configuration that is then in force.
// An application asks for nothing while its ApplicationMaster waits, since the lab would keep such a request for
// later, and no capture can see what is yet to be asked for.
func startAndLoad(t *testing.T, dir string) (manager *lab.RM, queues string) {
	played, err := scenario.Load(filepath.Join(dir, scenario.FileName))
	harness.Must(t, err)
	manager, err = lab.Start(t.Context(), lab.Options{ConfDir: dir, SteppedPreemption: true})
	harness.Must(t, err)
	t.Cleanup(manager.Close)

	queues = harness.ReadFile(t, filepath.Join(dir, hadoopconf.CapacityFile))
	managed := map[string]bool{}
	apply := func(action scenario.Action) (accepted bool) {
		err := manager.Apply(t.Context(), action)
		if !isRefusal(err) {
			harness.Must(t, err)
		}
		if _, joins := action.(scenario.Join); !joins {
			settle(t, manager)
		}
		return err == nil
	}
	request := func(r scenario.Request) {
		held, err := manager.Containers(t.Context())
		harness.Must(t, err)
		if !managed[r.Application] ||
			slices.ContainsFunc(held, func(c lab.Container) bool { return c.AM && c.Application == r.Application }) {
			apply(r)
		}
	}
	for _, step := range played.Steps {
		switch action := step.Action.(type) {
		case scenario.Submit:
			requests := action.Requests
			action.Requests, managed[action.Application] = nil, action.AM != nil
			apply(action)
			for _, containers := range requests {
				request(scenario.Request{Application: action.Application, Containers: containers})
			}
		case scenario.Request:
			request(action)
		case scenario.Refresh:
			if apply(action) {
				queues = harness.ReadFile(t, action.File)
			}
		default:
			apply(action)
		}
	}
	harness.Must(t, manager.Do(t.Context()))
	return manager, queues
}

// settle goes on after a request that is refused when its ApplicationMaster registers.
func settle(t *testing.T, manager *lab.RM) {
	for err := manager.Settle(t.Context()); err != nil; err = manager.Settle(t.Context()) {
		if !isRefusal(err) || !strings.Contains(err.Error(), "Invalid") {
			t.Fatal(err)
		}
	}
}
