package reconcile

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// containerAttempt finds the attempt's number in the address of a container's logs.
var containerAttempt = regexp.MustCompile(`/container_(?:e\d+_)?\d+_\d+_(\d{1,9})_`)

// queueOf gives root for an application that was rejected for its queue's name, which can be any text.
func queueOf(entry *reply.Application, leaves leafIndex) string {
	if entry.Ending.Cause == outcome.BadQueue && entry.State == "failed" {
		return cmp.Or(leaves.resolve(entry.Queue), rootPath)
	}
	return cmp.Or(leaves.resolve(entry.Queue), entry.Queue)
}

func setEnding(account *cluster.Account, entry *reply.Application, snapshot *cluster.Snapshot) {
	given := &entry.Ending
	account.State, account.Cause, account.Diagnostics = entry.State, given.Cause, entry.Diagnostics.Text
	account.AMNode, account.AMLogsURL, account.Attempts = given.AMNode, given.AMLogsURL, given.Attempt
	if found := containerAttempt.FindStringSubmatch(given.AMLogsURL); found != nil {
		account.Attempts, _ = strconv.Atoi(found[1])
	}
	// The scheduler drops an unhealthy node as it drops a lost one, and says "lost" of both.
	if account.Cause == outcome.NodeLost {
		if node := snapshot.Node(account.AMNode); node != nil && node.State == cluster.NodeUnhealthy {
			account.Cause = outcome.NodeUnhealthy
		}
	}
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
