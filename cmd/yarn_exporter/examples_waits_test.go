package main

import (
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// WaitingAtTheAMLimit has one ApplicationMaster that runs, and two that wait.
func (e *example) WaitingAtTheAMLimit() {
	e.showAs("http://rm:8088", replay.Start(e.t, "am_limit-3.4.2").URL)
}

// WaitingOnALabel has a critical queue with all of a label, for which another asks.
func (e *example) WaitingOnALabel() {
	e.showAs("http://rm:8088", replay.Start(e.t, "shared_label-3.4.2").URL)
	harness.WriteFile(e.t, e.dir, "policy.yaml", "version: 1\nqueues:\n  root.a: {class: critical}\n")
}
