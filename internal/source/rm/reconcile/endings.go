package reconcile

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// containerAttempt finds the attempt's number in the address of a container's logs.
var containerAttempt = regexp.MustCompile(`/container_(?:e\d+_)?\d+_\d+_(\d{1,9})_`)

// queueOf gives root for an application that was rejected and names no leaf, since the name can be any text.
func queueOf(entry *reply.Application, leaves leafIndex) string {
	// A rejection in words that are not known has no attempt either.
	unknownRejection := entry.Ending.Cause == outcome.Unknown && entry.StartedTime.Value > 0 && entry.LaunchTime.Value <= 0 && latestAttempt(&entry.Ending) == 0
	if entry.State == "failed" && (entry.Ending.Cause.Rejected() || unknownRejection) {
		return cmp.Or(leaves.resolve(entry.Queue), rootPath)
	}
	return cmp.Or(leaves.resolve(entry.Queue), entry.Queue)
}

func setEnding(account *cluster.Account, entry *reply.Application, snapshot *cluster.Snapshot) {
	given := &entry.Ending
	account.State, account.Cause, account.Diagnostics = entry.State, given.Cause, entry.Diagnostics.Text
	account.AMNode, account.AMLogsURL, account.Attempts = given.AMNode, given.AMLogsURL, latestAttempt(given)
	if account.AMNode == "" && given.Cause != "" && given.Cause != outcome.Succeeded {
		account.AMNode = nodeOfLogs(given.AMLogsURL, snapshot)
	}
	// The scheduler drops an unhealthy node as it drops a lost one, and says "lost" of both.
	if account.Cause == outcome.NodeLost {
		if node := snapshot.Node(account.AMNode); node != nil && node.State == cluster.NodeUnhealthy {
			account.Cause = outcome.NodeUnhealthy
		}
	}
}

// nodeOfLogs is for releases before 3.1, which give no masterNodeId. It falls back on the host's name.
func nodeOfLogs(logsURL string, snapshot *cluster.Snapshot) string {
	logs, err := url.Parse(logsURL)
	if err != nil || logs.Host == "" {
		return ""
	}
	id, onHost := logs.Hostname(), logs.Hostname()+":"
	for i := range snapshot.Nodes.Value {
		switch node := &snapshot.Nodes.Value[i]; {
		case node.HTTPAddress == logs.Host:
			return node.ID
		case node.HTTPAddress == "" && strings.HasPrefix(node.ID, onHost): // A node that has left has no address.
			id = node.ID
		}
	}
	return id
}

// saving returns the submissions that wait for the state store.
func saving(listed *reply.Applications, snapshot *cluster.Snapshot) (result []cluster.Application) {
	if len(listed.Saving) == 0 {
		return nil
	}
	leaves := indexLeaves(snapshot.Root, snapshot.Scheduler)
	for i := range listed.Saving {
		entry := &listed.Saving[i]
		application := reconcileApplication(entry)
		application.Queue = leaves.resolve(entry.Queue)
		result = append(result, application)
	}
	return result
}

// Report gives the reply about one application in the terms of a snapshot.
func Report(listed *reply.Applications, snapshot *cluster.Snapshot) cluster.Report {
	entry := &listed.Applications[0]
	report := cluster.Report{
		Application: reconcileApplication(entry), AskedQueue: entry.Queue, LogAggregation: entry.Ending.LogAggregation,
		Account: accountsWhere(listed, snapshot, func(*reply.Application) bool { return true })[0],
	}
	report.Queue = report.Account.Queue
	report.Expires, _ = time.Parse("2006-01-02T15:04:05.000-0700", entry.Ending.Expires) // It can be "UNLIMITED".
	if !report.Masked {
		report.Requests = cluster.Some(Requests(entry.Requests, listed.Types, snapshot))
	}
	return report
}

// MayHaveEarlierAttempts is false where the reply about one application shows that it has had at most one.
func MayHaveEarlierAttempts(listed *reply.Applications) bool {
	return slices.ContainsFunc(listed.Applications, func(entry reply.Application) bool {
		if latest := latestAttempt(&entry.Ending); latest > 0 {
			return latest > 1
		}
		return !entry.Ending.Cause.Rejected() && (entry.Ended() || entry.LaunchTime.Value != 0 || entry.Account.Seconds.BuiltIn[0] > 0)
	})
}

// Attempts leaves out the "N/A" with which Hadoop says that an attempt has no node.
func Attempts(listed []reply.Attempt) (attempts []cluster.Attempt) {
	for _, given := range listed {
		attempt := cluster.Attempt{Number: int(given.Number), Started: timestamp(given.StartTime), Ended: timestamp(given.FinishedTime)}
		if given.Node != "N/A" {
			attempt.Node, attempt.LogsURL = given.Node, given.LogsLink
		}
		attempts = append(attempts, attempt)
	}
	return attempts
}

// latestAttempt is 0 where neither the address of the logs nor the diagnostics give its number.
func latestAttempt(ending *reply.Ending) int {
	if found := containerAttempt.FindStringSubmatch(ending.AMLogsURL); found != nil {
		number, _ := strconv.Atoi(found[1])
		return number
	}
	return ending.Attempt
}
