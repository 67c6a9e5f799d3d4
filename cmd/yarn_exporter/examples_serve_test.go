package main

import "github.com/yarnexporter/yarn_exporter/test/replay"

// Recorded serves the recording of a GPU cluster.
func (e *example) Recorded() {
	e.showAs("http://rm1.example.com:8088", replay.Start(e.t, "gpu-3.4.2").URL)
}

// Simulated needs nothing, since the cluster is built in.
func (e *example) Simulated() {}
