package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/alecthomas/kingpin/v2"
)

// variables are the flags that take their value from the environment.
type variables []*kingpin.FlagModel

// checkValues tries each flag's value before kingpin does, whose errors name neither flag nor variable.
// The commands share their variables, so one that only another command accepts is left to that command.
func checkValues(app *kingpin.Application, args []string) (used variables, err error) {
	parsed, _ := app.ParseContext(args) // Parse reports the same error.
	if parsed == nil || parsed.SelectedCommand == nil {
		return nil, nil
	}
	chosen, given := parsed.SelectedCommand, map[*kingpin.FlagClause]string{}
	for _, element := range parsed.Elements {
		if element.Clause == app.HelpFlag || element.Clause == app.VersionFlag {
			return nil, nil
		}
		if flag, isFlag := element.Clause.(*kingpin.FlagClause); isFlag {
			given[flag] = *element.Value
		}
	}
	// Trying a value sets it, so that is done on a spare set of commands.
	spare, others := newApplication()
	for _, model := range chosen.Model().Flags {
		try := func(clause *kingpin.CmdClause, value string) error {
			return clause.GetFlag(model.Name).Model().Value.Set(value)
		}
		flag, own := chosen.GetFlag(model.Name), spare.GetCommand(chosen.FullCommand())
		if value, isGiven := given[flag]; isGiven {
			if err := try(own, value); err != nil {
				return nil, fmt.Errorf("--%s: %w", model.Name, err)
			}
			continue
		}
		value := flag.GetEnvarValue()
		if value == "" {
			continue
		}
		accepts := func(c command) bool { return c.clause.GetFlag(model.Name) != nil && try(c.clause, value) == nil }
		switch err := try(own, value); {
		case err == nil:
			used = append(used, model)
		case slices.ContainsFunc(others, accepts):
			flag.NoEnvar()
		default:
			return nil, fmt.Errorf("--%s, from $%s: %w", model.Name, model.Envar, err)
		}
	}
	return used, nil
}

// nameIn adds to a complaint about flags which of them came from a variable, since the command line does not show those.
func (v variables) nameIn(complaint string) string {
	named := regexp.MustCompile(`--[\w.-]*\w`).FindAllString(complaint, -1)
	for _, flag := range v {
		if slices.Contains(named, "--"+flag.Name) {
			complaint += fmt.Sprintf(" (--%s is set by $%s)", flag.Name, flag.Envar)
		}
	}
	return complaint
}
