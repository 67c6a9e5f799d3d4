package main

import (
	"context"
	"io"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/rules"
)

func rulesCommand(app *kingpin.Application) command {
	clause := app.Command("rules", "Print the alerting rules for Prometheus.")
	settingsFile := clause.Flag("settings", "File that changes the rules' times, links or job name.").PlaceHolder("FILE").String()
	extra := clause.Flag("extra", "Print the recorded ratios that no alert reads, instead of the alerts.").Bool()
	run := func(_ context.Context, stdout, _ io.Writer) (err error) {
		var settings rules.Settings
		if *settingsFile != "" {
			if settings, err = rules.LoadSettings(*settingsFile); err != nil {
				return err
			}
		}
		if *extra {
			return rules.Print(stdout, rules.Extra(), settings)
		}
		return rules.Print(stdout, rules.Default(), settings)
	}
	return command{clause: clause, example: "--settings rules.yml > yarn.rules.yml", run: run}
}
