package main

import (
	"strings"
	"testing"
)

func helpOf(args ...string) string {
	var text strings.Builder
	app, _ := newApplication()
	app.UsageWriter(&text).Usage(args)
	return text.String()
}

func TestHelpShowsOneCommandWithAnExampleThatParses(t *testing.T) {
	_, commands := newApplication()
	top := helpOf()
	if strings.Count(top, "\n") > 30 || strings.Contains(top, "--yarn.timeout") {
		t.Errorf("the top level shows more than the commands:\n%s", top)
	}
	for _, c := range commands {
		name := c.clause.FullCommand()
		help, example := helpOf(name), name+" "+c.example
		if !strings.Contains(top, "\n  "+name+" ") || c.example == "" || !strings.Contains(help, program+" "+example+"\n") {
			t.Errorf("%s is not listed, or has no example:\n%s\n%s", name, top, help)
		}
		if shown, own := strings.Count(help, "\n  --"), len(c.clause.Model().Flags); shown != own {
			t.Errorf("%s has %d flags, and its help shows %d", name, own, shown)
		}
		app, _ := newApplication()
		arguments, _, _ := strings.Cut(example, " > ")
		if _, err := app.Parse(strings.Fields(arguments)); err != nil {
			t.Errorf("%s: %v", example, err)
		}
	}
}
