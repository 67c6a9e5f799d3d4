//go:build integration

package differential

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/generate"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first random scenario")
	seeds     = flag.Uint64("seeds", 32, "how many random scenarios to play")
	keep      = flag.String("keep", "", "a folder to leave the random scenarios in")
)

const randomSteps = 16

func TestNamedScenariosAgree(t *testing.T) {
	for _, name := range named() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, dir, err := lab.Load(name, lab.DefaultVersion)
			must(t, err)
			live, embedded := playLive(t, lab.Options{ConfDir: dir}), playEmbedded(t, dir)
			if difference := live.difference(embedded, limits) + live.difference(embedded, usage); difference != "" {
				t.Error(difference)
			}
		})
	}
}

type verdict int

const (
	agrees verdict = iota
	differs
	// unrepeatable is a scenario on which Hadoop disagrees with itself.
	unrepeatable
)

func TestRandomScenariosAgree(t *testing.T) {
	var mutex sync.Mutex
	byVerdict := map[verdict][]uint64{}
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				result := judge(t, seed)
				mutex.Lock()
				defer mutex.Unlock()
				byVerdict[result] = append(byVerdict[result], seed)
			})
		}
	})
	agreeing, differing := len(byVerdict[agrees]), len(byVerdict[differs])
	t.Logf("%d agree, %d differ %v, and Hadoop disagrees with itself on %d %v",
		agreeing, differing, byVerdict[differs], len(byVerdict[unrepeatable]), byVerdict[unrepeatable])
	if agreeing < 9*differing || agreeing < len(byVerdict[unrepeatable]) {
		t.Error("fewer than nine in ten agree, or too few can be judged")
	}
}

func judge(t *testing.T, seed uint64) verdict {
	dir := t.TempDir()
	if *keep != "" {
		dir = filepath.Join(*keep, fmt.Sprint(seed))
		must(t, os.MkdirAll(dir, 0o755))
	}
	must(t, generate.Write(dir, generate.Options{Seed: seed, Steps: randomSteps}))
	options := lab.Options{ConfDir: dir, SteppedPreemption: true}
	live, embedded := playLive(t, options), playEmbedded(t, dir)
	if difference := live.difference(embedded, limits); difference != "" {
		t.Error(difference)
	}
	difference := live.difference(embedded, usage)
	if difference == "" {
		return agrees
	}
	t.Log(difference + live.difference(embedded, placement))
	if playLive(t, options).difference(live, usage) != "" {
		return unrepeatable
	}
	return differs
}
