package main

import (
	"strings"
	"testing"
)

const exampleConf = "../../scenarios/gpu"

func runWith(t *testing.T, variable, args string) (output string, status int) {
	name, value, _ := strings.Cut(variable, "=")
	t.Setenv("YARN_EXPORTER_"+name, value)
	var text strings.Builder
	status = run(t.Context(), strings.Fields(args), &text, &text)
	return text.String(), status
}

func TestOneCommandsVariableDoesNotBreakAnother(t *testing.T) {
	check := "check --hadoop.conf-dir=" + exampleConf
	for _, c := range []struct{ variable, args, want string }{
		{"FORMAT=csv", check, "0 errors"},
		{"FORMAT=json", check, `"errors": 0`},
		{"FORMAT=yaml", check + " --format=text", "0 errors"},
		{"YARN_URL=http://127.0.0.1:1", check + " --scenario=" + exampleConf + "/scenario.yaml", "GUARANTEE"},
		{"HADOOP_CONF_DIR=" + t.TempDir(), "simulate --report", "GUARANTEE"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			if output, status := runWith(t, c.variable, c.args); status != 0 || !strings.Contains(output, c.want) {
				t.Errorf("%s: status %d\n%.500s", c.args, status, output)
			}
		})
	}
}

func TestAnErrorNamesTheFlagAndItsVariable(t *testing.T) {
	for _, c := range []struct{ variable, args, want string }{
		{"FORMAT=yaml", "check", "--format, from $YARN_EXPORTER_FORMAT: "},
		{"FORMAT=json", "check --format=csv", "--format: "},
		{"YARN_TIMEOUT=soon", "report", "--yarn.timeout, from $YARN_EXPORTER_YARN_TIMEOUT: "},
		{"FROM=then", "report", "(--from is set by $YARN_EXPORTER_FROM)"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			if output, status := runWith(t, c.variable, c.args); status != exitUsage || !strings.Contains(output, c.want) {
				t.Errorf("%s: status %d, %s", c.args, status, output)
			}
		})
	}
}
