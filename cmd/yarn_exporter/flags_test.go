package main

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var update = flag.Bool("update", false, "rewrite the page of flags and the output of the examples")

func TestFlagsPageIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Flags\n\n<!-- This page is generated: make generate -->\n\n" +
		"A flag can also be set by a variable: `YARN_EXPORTER_` and its name in capitals, with `_` for `.` and `-`.\n" +
		"`--yarn.url` is `YARN_EXPORTER_YARN_URL`. A command ignores a variable whose value only another command accepts.\n" +
		"`--help` and `--version` work with every command.\n")
	_, commands := newApplication()
	described := map[string]string{}
	for _, c := range commands {
		model := c.clause.Model()
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n| Flag | Default | Meaning |\n|---|---|---|\n", model.Name, model.Help)
		var shared []string
		for _, f := range model.Flags {
			name, initial := "`--"+f.Name+"`", ""
			if f.IsBoolFlag() {
				name = "`--[no-]" + f.Name + "`"
			}
			if len(f.Default) > 0 {
				initial = "`" + strings.Join(f.Default, ",") + "`"
			}
			row := fmt.Sprintf("| %s | %s | %s |\n", name, initial, f.Help)
			if described[f.Name] == row {
				shared = append(shared, name)
				continue
			}
			if described[f.Name] == "" {
				described[f.Name] = row
			}
			page.WriteString(row)
		}
		if len(shared) > 0 {
			page.WriteString("\nAs above: " + strings.Join(shared, ", ") + ".\n")
		}
	}
	harness.ExpectFile(t, "../../docs/reference/flags.md", page.String(), *update)
}
