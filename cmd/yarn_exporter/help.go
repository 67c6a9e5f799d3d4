package main

import (
	"strings"
	"text/template"

	"github.com/alecthomas/kingpin/v2"
)

const helpTemplate = `{{with .Context.SelectedCommand -}}
usage: {{$.App.Name}} {{.}} [<flags>]{{if .Args}} {{.ArgSummary}}{{end}}

{{.Help | Wrap 0}}
Example:
  {{$.App.Name}} {{.}} {{Example .Name}}

{{with $.Context.Args}}Arguments:
{{. | ArgsToTwoColumns | FormatTwoColumns}}
{{end -}}
Flags:
{{.Flags | FlagsToTwoColumns | FormatTwoColumns}}
{{- else -}}
usage: {{.App.Name}} [<command>] [<flags>]

{{.App.Help | Wrap 0}}
Commands:
{{Summaries | FormatTwoColumns}}
With no command, it serves. For a command's flags and an example, run
  {{.App.Name}} <command> --help

Flags:
{{.Context.Flags | FlagsToTwoColumns | FormatTwoColumns}}
{{- end}}`

// setHelp makes --help list the commands, and a command's --help show only that command.
func setHelp(app *kingpin.Application, commands []command) {
	var summaries [][2]string
	examples := map[string]string{"help": "explain"}
	for _, c := range commands {
		model := c.clause.Model()
		firstSentence, _, _ := strings.Cut(model.Help, ". ")
		summaries = append(summaries, [2]string{model.Name, strings.TrimSuffix(firstSentence, ".") + "."})
		examples[model.Name] = c.example
	}
	app.HelpFlag.Short('h').NoEnvar().Help("Show this help.")
	app.UsageTemplate(helpTemplate).UsageFuncs(template.FuncMap{
		"Summaries": func() [][2]string { return summaries },
		"Example":   func(name string) string { return examples[name] },
	})
}
