// Package rules prints the alerting rules for Prometheus, from one table and a few settings.
//
// The table is the files under table/, a group to a file. The files under alerts/ are its output, and the chart reads those.
package rules

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"

	"go.yaml.in/yaml/v3"
)

//go:embed table extra
var tables embed.FS

// Group is rules that are evaluated together, in order.
type Group struct {
	Name, Interval string
	// Note becomes a comment.
	Note  string
	Rules []Rule
}

// Rule is an alert or a record.
type Rule struct {
	Record, Alert, Expr string
	// Note becomes a comment.
	Note string
	// Condition is a record's label.
	Condition string

	For, Severity, Summary, Description string
	// About chooses the links.
	About Subject
	// Fires and Threshold are for the reference. Threshold says what the number marked "threshold of" the alert is.
	Fires, Threshold string
}

// Subject is what an alert is about.
type Subject string

// The subjects. A wait and failures are a queue's.
const (
	Wait      Subject = "wait"
	Queue     Subject = "queue"
	Failures  Subject = "failures"
	Partition Subject = "partition"
	Health    Subject = "health"
)

// Default returns the alerts, with the records that they read.
func Default() []Group { return read("table") }

// Extra returns the records that no alert reads. They need the default ones.
func Extra() []Group { return read("extra") }

// read panics, since the tables are part of the program and every test reads them.
func read(folder string) (groups []Group) {
	files, _ := fs.ReadDir(tables, folder)
	for _, file := range files {
		text, _ := tables.ReadFile(folder + "/" + file.Name())
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		var group Group
		if err := decoder.Decode(&group); err != nil {
			panic(fmt.Sprintf("%s: %v", file.Name(), err))
		}
		groups = append(groups, group)
	}
	return groups
}

// Alerts lists the alerts among some groups.
func Alerts(groups []Group) (alerts []Rule) {
	for _, group := range groups {
		for _, rule := range group.Rules {
			if rule.Alert != "" {
				alerts = append(alerts, rule)
			}
		}
	}
	return alerts
}
