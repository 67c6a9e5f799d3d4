// Package compat holds what users of release a043265 depend on: series, flags, routes, rules, dashboards, chart values,
// the JSON of check, scenario files and the Go API of collector.
//
// testdata/release.txt lists the release's interface, a fact a line. The test makes the same list for this tree and its
// binary, and fails for each line that is gone, so additions pass. testdata/scenarios.zip is the release's scenarios
// folder. Neither is ever edited by hand.
//
// To hold the next release, check it out, build it, and run
//
//	go test ./test/compat -release.tree=/path/to/checkout -release.binary=/path/to/yarn_exporter
//
// which rewrites both files. Then add its new routes to routeFacts and run that again, add what it newly exports from
// collector to api_test.go, and change the name above.
package compat
