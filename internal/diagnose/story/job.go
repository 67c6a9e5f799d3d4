// Package story tells what happened to one application: how it ended, what came before, and what it used.
//
// Its words name nobody. Users' text gets in only where Job allows it.
package story

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Job is all that is known of one application.
type Job struct {
	cluster.Report
	// Snapshot is the cluster now. It can be empty.
	Snapshot *cluster.Snapshot
	// Recorded is nil unless a ledger has the application. RecordedTypes gives meaning to its amounts.
	Recorded      *ledger.Application
	RecordedTypes resource.Types
	// Policy has the prices. It can be nil.
	Policy *policy.Policy
	// ShowText allows quotations from the diagnostics, and the addresses of logs, which end in the user's name.
	ShowText bool
}

// ReportOf stands in for the report of an application that only a ledger has.
func ReportOf(a *ledger.Application) cluster.Report {
	state := a.State
	if state == "" { // The first format has only the final status.
		state = map[string]string{"": "", "killed": "killed", "failed": "failed"}[a.FinalStatus]
	}
	if state == "" && a.FinalStatus != "" {
		state = "finished"
	}
	report := cluster.Report{
		Application: cluster.Application{ID: a.ID, Name: a.Name, User: a.User, Type: a.Type, Queue: a.Queue, State: state},
		Account: cluster.Account{
			FinalStatus: a.FinalStatus, Cause: a.Cause, Attempts: a.Attempts, Hidden: a.Hidden, Unmanaged: a.Unmanaged,
			Diagnostics: a.Diagnostics, AMNode: a.AMNode, AMLogsURL: a.AMLogsURL,
		},
	}
	if !a.DaysOnly {
		report.Account.Submitted, report.Account.Launched, report.Account.Time = a.Submitted, a.Launched, a.Ended
	}
	return report
}

// onlyDays is true if all that is known is from a ledger of the first format, which has no times and no cause.
func (j *Job) onlyDays() bool {
	return j.Recorded != nil && j.Recorded.DaysOnly && j.Account.Submitted.IsZero() && j.Page == ""
}

// nodeNow says what state a node is in, or nothing if it is not listed.
func (j *Job) nodeNow(id string) string {
	node := j.Snapshot.Node(id)
	if node == nil {
		return ""
	}
	text := fmt.Sprintf("That node is %s now", strings.ToUpper(string(node.State)))
	if node.State == cluster.NodeUnhealthy && node.HealthReport != "" {
		text += ": " + HealthReport(node)
	}
	return text + "."
}

// HealthReport is a node's, ready to end a sentence.
func HealthReport(node *cluster.Node) string {
	return cmp.Or(strings.TrimRight(node.HealthReport, " ;.\n"), "it gives no report")
}

// NodeAdvice says how to bring an unhealthy node back.
func NodeAdvice(node *cluster.Node) string {
	const checker = "yarn.nodemanager.disk-health-checker."
	switch report := node.HealthReport; {
	case strings.Contains(report, "free space below limit"):
		return "Free the disk, or lower " + checker + "min-free-space-per-disk-mb."
	case strings.Contains(report, "have errors"):
		return "Repair the directories that the report names."
	case strings.Contains(report, "used space above threshold") || strings.Contains(report, "usable space is below") ||
		strings.Contains(report, "-dirs are bad"):
		return "Free the disk, or raise " + checker + "max-disk-utilization-per-disk-percentage."
	}
	return "Repair what the report names. The node comes back by itself once its health check passes."
}

// sentences joins those that are not empty.
func sentences(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
