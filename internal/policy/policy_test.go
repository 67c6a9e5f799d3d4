package policy

import (
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const version1 = "testdata/version1.yaml"

func TestSettingsAreInheritedOneByOne(t *testing.T) {
	clean := harness.ReadFile(t, version1)
	for name, text := range map[string]string{"clean": clean, "Notepad": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
		policy, err := Load(harness.WriteFile(t, t.TempDir(), "policy.yaml", text))
		if err != nil {
			t.Fatal(err)
		}
		for path, want := range map[string]Queue{
			"root":                      {"platform", Normal, 0},
			"root.researcher":           {"platform", Normal, 0},
			"root.research.train":       {"Forschung & Lehre", Normal, 90 * time.Minute},
			"root.research.scratch.ann": {"Forschung & Lehre", BestEffort, 0},
			"root.prod.*":               {"platform", Critical, 5 * time.Minute},
			"root.prod.etl":             {"007", Normal, 5 * time.Minute},
			"":                          {"", Normal, 0},
		} {
			if got := policy.Of(path); got != want {
				t.Errorf("%s: %s has %+v, want %+v", name, path, got, want)
			}
		}
	}
}

func TestABadFileIsNamedByLine(t *testing.T) {
	const head = "version: 1\nqueues:\n"
	for text, want := range map[string]string{
		"":                                     "p.yaml: the file is empty",
		"queues: {}":                           `p.yaml:1: a policy needs "version"`,
		"new: 1\nversion: 2":                   `p.yaml:2: version is "2"`,
		head + "  - root.a":                    `p.yaml:3: "queues" must be a mapping`,
		head + "  a: {team: x}":                "p.yaml:3: the queue \"a\" is not a full path",
		head + "  root.a.: {team: x}":          "p.yaml:3: the queue \"root.a.\" is not a full path",
		head + "  root.a.*: {team: x}":         "p.yaml:3: the queue \"root.a.*\" has a wildcard",
		head + "  root: {}\n  root: {}":        `p.yaml:4: the key "root" is given twice`,
		head + "  root:\n    owner: x":         `p.yaml:4: "root" has the unknown key "owner": use team, class`,
		head + "  root:\n    team:":            `p.yaml:4: "team" needs a single value`,
		head + "  root: {class: best-effort}":  "p.yaml:3: \"class\" is \"best-effort\": use normal, best_effort",
		head + "  root: {wait_objective: 30}":  `p.yaml:3: "wait_objective" is "30": use a time`,
		head + "  root: {wait_objective: 0s}":  `p.yaml:3: "wait_objective" is "0s": use a time that is longer than 0`,
		head + "\troot: {wait_objective: 30m}": "p.yaml:3: not valid YAML: indent with spaces",
	} {
		if _, err := Parse([]byte(text), "p.yaml"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestTheLastGoodFileStays(t *testing.T) {
	dir := t.TempDir()
	write := func(team string) string {
		return harness.WriteFile(t, dir, "p.yaml", "version: 1\nqueues:\n  root: {team: "+team+"}\n")
	}
	var log harness.LogBuffer
	logger := slog.New(slog.NewTextHandler(&log, nil))
	if _, err := Open(write("["), logger); err == nil {
		t.Error("a bad file passes at the start")
	}
	file, err := Open(write("a"), logger)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(team string, good bool, lines int) {
		t.Helper()
		for range 2 {
			policy, err := file.Current()
			if policy.Of("root").Team != team || (err == nil) != good || strings.Count(log.String(), "\n") != lines {
				t.Fatalf("got %+v, %v, want team %s and %d lines of log:\n%s", policy.Of("root"), err, team, lines, &log)
			}
		}
	}
	expect("a", true, 0)
	write("b") // The same size, within the same instant.
	expect("b", true, 1)
	path := write("[")
	expect("b", false, 2)
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	expect("b", false, 3)
	write("b")
	expect("b", true, 4)
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	aliases := "version: 1\nqueues:\n  root: &all {team: " + strings.Repeat("x", 1<<20) + "}\n"
	for i := range 100 {
		aliases += fmt.Sprintf("  root.q%d: *all\n", i)
	}
	for want, text := range map[string]string{
		"p.yaml: larger than the limit of 16 MiB": strings.Repeat("#", 17<<20),
		"aliases such as *all expand the file":    aliases,
	} {
		if _, err := Load(harness.WriteFile(t, t.TempDir(), "p.yaml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
}
