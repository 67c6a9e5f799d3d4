package compat_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var (
	releaseTree   = flag.String("release.tree", "", "rewrite testdata from this checkout of a release")
	releaseBinary = flag.String("release.binary", "", "the binary of -release.tree")
)

const (
	factsFile = "testdata/release.txt"
	// droppedFile has the facts that were given up on purpose. Each has its upgrade step in the changelog.
	droppedFile   = "testdata/dropped.txt"
	scenariosFile = "testdata/scenarios.zip"
)

// build is a source tree and the binary made from it.
type build struct{ tree, binary string }

func TestNothingOfTheReleaseIsGone(t *testing.T) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "YARN_EXPORTER_") || name == "HADOOP_CONF_DIR" {
			t.Setenv(name, "")
		}
	}
	if *releaseTree != "" {
		archiveScenarios(t, *releaseTree)
		facts := build{*releaseTree, *releaseBinary}.facts(t)
		harness.WriteFile(t, ".", factsFile, strings.Join(facts, "\n")+"\n")
	}
	now := build{"../..", harness.BuildExporter(t)}.facts(t)
	dropped := slices.Collect(strings.Lines(harness.ReadFile(t, droppedFile)))
	for line := range strings.Lines(harness.ReadFile(t, factsFile)) {
		switch fact, meant := strings.TrimSpace(line), slices.Contains(dropped, line); {
		case !meant && !slices.Contains(now, fact):
			t.Errorf("removed or changed since the release: %s", fact)
		case meant && slices.Contains(now, fact):
			t.Errorf("listed as dropped, and still there: %s", fact)
		}
	}
}

// facts describes the build's interface in sorted lines.
func (b build) facts(t *testing.T) []string {
	facts := slices.Concat(
		b.documentedFacts(t), b.ruleFacts(t), b.dashboardFacts(t), b.chartFacts(t),
		b.flagFacts(t), b.routeFacts(t), b.recordingFacts(t), b.scenarioFacts(t), b.checkFacts(t),
	)
	for i := range facts {
		facts[i] = strings.TrimSpace(facts[i])
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

func archiveScenarios(t *testing.T, tree string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	harness.Must(t, archive.AddFS(os.DirFS(filepath.Join(tree, "scenarios"))))
	harness.Must(t, archive.Close())
	harness.WriteFile(t, ".", scenariosFile, packed.String())
}

// releasedScenarios unpacks the release's scenarios and returns their folder.
func releasedScenarios(t *testing.T) string {
	archive, err := zip.OpenReader(scenariosFile)
	harness.Must(t, err)
	defer archive.Close()
	dir := t.TempDir()
	harness.Must(t, os.CopyFS(dir, archive))
	return dir
}
