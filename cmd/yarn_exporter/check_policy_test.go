package main

import (
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestCheckReviewsAPolicyFile(t *testing.T) {
	const gpu = "--hadoop.conf-dir=../../scenarios/gpu"
	const misspelt = `version: 1
prices:
  - {resource: yarn.io/gpus, per_hour: 1}
  - {resource: yarn.io/gpu, partition: A100, per_hour: 4}
  - {resource: yarn.io/gpu, partition: a100, per_hour: 4}
queues:
  root.prod: {team: data}
  root.reserch:
    team: ml
`
	t.Setenv("HADOOP_CONF_DIR", "")
	for _, c := range []struct {
		text, flags string
		status      int
		want        []string
	}{
		{misspelt, "", 0, []string{"Not checked: Whether the policy file's queues", "0 errors, 0 warnings"}},
		{misspelt, gpu, 0, []string{
			"p.yaml:3: warning: There is no resource yarn.io/gpus", "Did you mean yarn.io/gpu?", "p.yaml:4: warning", "Did you mean a100?",
			"p.yaml:8: warning: There is no queue root.reserch,", "Did you mean root.research?",
		}},
		{"version: 1\nqueues:\n  root: {owner: x}\n", "", 1, []string{`p.yaml:3: error: "root" has the unknown key "owner"`, "1 error,"}},
		{"version: 1\nprices: 4\n", gpu + " --format=json", 1, []string{`"rule": "bad-policy"`, `"line": 2`}},
		{"", "", 1, []string{"p.yaml: error: the file is empty"}},
		{"", "--queues.policy-file=nowhere.yaml", 2, []string{"no such file"}},
	} {
		args := append([]string{"check"}, strings.Fields(c.flags)...)
		if c.status != exitUnreadable {
			args = append(args, "--queues.policy-file", harness.WriteFile(t, t.TempDir(), "p.yaml", c.text))
		}
		var out strings.Builder
		status := run(t.Context(), args, &out, &out)
		for _, want := range c.want {
			if status != c.status || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "p.yaml:5") {
				t.Errorf("%v: status %d, and no %q in\n%s", args, status, want, &out)
			}
		}
	}
}
