// Package verdict_test holds configurations that check and a real ResourceManager must judge alike.
package verdict_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// review fails where check exits with status 2.
func review(files map[string][]byte) (*check.Report, error) {
	directory := fstest.MapFS{}
	for name, content := range files {
		directory[name] = &fstest.MapFile{Data: content}
	}
	config, err := check.Inspect(hadoopconf.FS(directory))
	if err != nil {
		return nil, err
	}
	return check.Review(config, nil), nil
}

// TestCheck needs no Hadoop. TestResourceManager shows that the verdicts which it expects are Hadoop's.
func TestCheck(t *testing.T) {
	for _, c := range configurations() {
		t.Run(c.name, func(t *testing.T) {
			report, err := review(c.files())
			if err != nil {
				t.Fatal(err)
			}
			if c.rule == starts && report.Errors != 0 {
				t.Errorf("got %+v, want no error", report.Findings)
			}
			if c.rule != starts && (report.Errors != 1 || report.Findings[0].Rule != c.rule || report.Findings[0].Line == 0) {
				t.Errorf("got %+v, want one error of rule %s, with a line", report.Findings, c.rule)
			}
		})
	}
}

// directory is a folder of testdata, with the start of each finding: its severity, its rule and its message.
type directory struct {
	name     string
	refused  bool
	findings []string
}

func directories() []directory {
	return []directory{
		{"app-name-mapping", true, []string{`error bad-mapping The mapping "job1:gone"`}},
		{"fair-not-chosen", true, []string{"error scheduler-not-set"}},
		{"fair-not-xml", true, []string{"fair-scheduler.xml:3: not well-formed XML"}},
		{"json-mapping", true, []string{`error bad-mapping Rule 1 places applications at "root.gone"`}},
		{"maximum-omits-vcores", false, []string{"warning zero-maximum The maximum of root.a on the default partition is 0 vcores"}},
		{"misspelt-prefix", false, []string{"warning unknown-key Hadoop ignores this key, because it does not start with"}},
		{"root-changed", false, nil},
		{"scheduler-class", true, []string{"error unknown-class"}},
		{"user-limit-on-parent", false, []string{"warning no-effect user-limit-factor does nothing on the parent root.team"}},
		{"wording", true, []string{"error unknown-class root is a parent. fair orders applications, and belongs on a leaf",
			"warning unknown-queue This key has no effect, because its queue's path does not start at root"}},
		{"zero-capacity-rejects", false, []string{"warning rejects-submissions root.low accepts no application",
			"warning zero-guarantee root.low may use the default partition"}},
	}
}

func (d directory) files(t *testing.T) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join("testdata", d.name))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()] = []byte(harness.ReadFile(t, filepath.Join("testdata", d.name, entry.Name())))
	}
	return files
}

func TestDirectories(t *testing.T) {
	for _, d := range directories() {
		t.Run(d.name, func(t *testing.T) {
			var got []string
			report, err := review(d.files(t))
			if err != nil {
				got = []string{err.Error()}
			} else {
				for _, f := range report.Findings {
					if f.Rule != "no-default-queue" { // Few of the directories have one.
						got = append(got, string(f.Severity)+" "+f.Rule+" "+f.Message)
					}
				}
			}
			if !slices.EqualFunc(got, d.findings, strings.HasPrefix) || d.refused != (err != nil || report.Errors > 0) {
				t.Errorf("got %q, want %q", got, d.findings)
			}
		})
	}
}

// TestEveryFindingIsComplete runs the mutations without Hadoop.
func TestEveryFindingIsComplete(t *testing.T) {
	for seed := range uint64(300) {
		report, err := review(mutate(seed).files())
		if err != nil {
			continue
		}
		for _, f := range report.Findings {
			if f.File == "" || f.Key == "" || !strings.HasSuffix(f.Message, ".") || f.Fix == "" {
				t.Errorf("seed %d: incomplete finding %+v", seed, f)
			}
		}
	}
}
