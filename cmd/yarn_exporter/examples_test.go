package main

import (
	"bytes"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// An example is the setting in which one block of the manual runs. The block names the method that prepares it:
//
//	<!-- example: Once -->
//	```console
//	$ yarn_exporter --once | grep yarn_up
//	yarn_up 1
//	```
//
// In the output, a line "..." stands for any lines.
type example struct {
	t *testing.T
	// dir is an empty folder, in which the commands run.
	dir string
	// shown and real are pairs, such as the manual's address of a ResourceManager and the mock's.
	shown, real []string
	// steady rewrites what differs from run to run.
	steady func(output string) string
}

// showAs lets the manual write shown where the commands and their output have actual.
func (e *example) showAs(shown, actual string) {
	e.shown, e.real = append(e.shown, shown, actual), append(e.real, actual, shown)
}

// output runs a line of the manual, which can end in "| grep [-E] PATTERN".
func (e *example) output(line string) string {
	var args []string
	for _, word := range regexp.MustCompile(`'([^']*)'|([^\s\\]\S*)`).FindAllStringSubmatch(strings.NewReplacer(e.shown...).Replace(line), -1) {
		args = append(args, word[1]+word[2])
	}
	keep := regexp.MustCompile("")
	if pipe := slices.Index(args, "|"); pipe > 0 {
		filter, pattern := strings.Join(args[pipe+1:len(args)-1], " "), args[len(args)-1]
		if filter != "grep -E" && (filter != "grep" || strings.ContainsAny(pattern, "|()+?{")) {
			e.t.Fatalf("an example can be piped only to grep, with -E for an extended pattern: %s", line)
		}
		keep, args = regexp.MustCompile(pattern), args[:pipe]
	}
	if args[0] != program {
		e.t.Fatalf("an example can run only %s: %s", program, line)
	}
	var all bytes.Buffer
	run(e.t.Context(), args[1:], &all, &all)
	var kept strings.Builder
	for line := range strings.Lines(e.steady(strings.NewReplacer(e.real...).Replace(all.String()))) {
		if keep.MatchString(line) {
			kept.WriteString(strings.TrimRight(line, " \n") + "\n")
		}
	}
	return kept.String()
}

// current returns a block with the output that its commands give now.
func (e *example) current(block string) string {
	var result strings.Builder
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
		line := regexp.MustCompile(`^(.*\\\n)*.*\n`).FindString(step)
		shown, output := step[len(line):], e.output(line)
		pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(shown), `(?:.*\n)*`)
		if regexp.MustCompile(`^` + pattern + `\n*$`).MatchString(output + "\n") {
			output = shown
		}
		result.WriteString("$ " + line + output)
	}
	return result.String()
}

func TestExamplesAreCurrent(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*/*.md")
	blocks, found := regexp.MustCompile("(?s)(<!-- example: (\\w+) -->\n```console\n)(.*?)```"), 0
	for _, page := range append(pages, "../../README.md") {
		old := harness.ReadFile(t, page)
		if marked := len(blocks.FindAllString(old, -1)); marked != strings.Count(old, "```console") {
			t.Errorf("%s has a console block that no test produces", page)
		}
		text := blocks.ReplaceAllStringFunc(old, func(block string) string {
			found++
			parts := blocks.FindStringSubmatch(block)
			t.Run(parts[2], func(t *testing.T) {
				e := &example{t: t, dir: t.TempDir(), steady: func(output string) string { return output }}
				prepare := reflect.ValueOf(e).MethodByName(parts[2])
				if !prepare.IsValid() {
					t.Fatalf("%s: no method prepares this example", page)
				}
				prepare.Call(nil)
				t.Chdir(e.dir)
				block = parts[1] + e.current(parts[3]) + "```"
			})
			return block
		})
		if text != old {
			harness.ExpectFile(t, page, text, *update)
		}
	}
	if found == 0 {
		t.Error("the manual has no example")
	}
}
