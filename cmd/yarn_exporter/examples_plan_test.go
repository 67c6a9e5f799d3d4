package main

import "regexp"

// Planning has the scenarios. A simulated ledger ends today, so its dates are replaced.
func (e *example) Planning() {
	e.Scenarios()
	e.steady = func(output string) string {
		output = regexp.MustCompile(`Recorded from \S+ to \S+`).ReplaceAllString(output, "Recorded from 2026-11-02 to 2026-11-15")
		return regexp.MustCompile(`jobs from \S+`).ReplaceAllString(output, "jobs from 2026-11-11")
	}
}

// PlanningWithLedger also has the ledger that the page's first command writes.
func (e *example) PlanningWithLedger() {
	e.Planning()
	e.output(program + " simulate --hadoop.conf-dir ../../scenarios/planning --report --accounting.file " + e.dir + "/ledger.db")
}
