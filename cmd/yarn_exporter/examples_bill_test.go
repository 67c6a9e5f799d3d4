package main

import (
	"path/filepath"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/sim/history"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// November has the scenarios, and a ledger of the built-in cluster's made-up November of 2026.
func (e *example) November() {
	e.Scenarios()
	const builtin = "../../scenarios/builtin/"
	config, err := capacityconf.Load(hadoopconf.Dir(builtin))
	harness.Must(e.t, err)
	played, err := scenario.Load(builtin + scenario.FileName)
	harness.Must(e.t, err)
	teams, err := policy.Load(builtin + "policy.yml")
	harness.Must(e.t, err)
	file, err := ledger.CreateSimulated(e.t.Context(), filepath.Join(e.dir, "ledger.db"))
	harness.Must(e.t, err)
	defer file.Close()
	harness.Must(e.t, history.MakeUp(e.t.Context(), file, config, played, teams, time.Date(2026, 12, 1, 6, 0, 0, 0, time.UTC)))
}

// MisspeltPolicy has the GPU cluster's files, and a policy file with a slip.
func (e *example) MisspeltPolicy() {
	e.copyEdited("gpu", "conf", "", "")
	harness.WriteFile(e.t, e.dir, "policy.yaml", "version: 1\nqueues:\n  root:\n    team: platform\n  root.reserch:\n    team: research\n")
}
