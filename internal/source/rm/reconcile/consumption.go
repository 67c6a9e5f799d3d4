package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// LiveAccounts returns the accounts of the live applications in a reply, in the snapshot's types and queues.
func LiveAccounts(listed *reply.Applications, snapshot *cluster.Snapshot) []cluster.Account {
	return accountsWhere(listed, snapshot, (*reply.Application).Live)
}

// EndedAccounts is LiveAccounts for the applications that ended at or after a time, or may have.
// The ResourceManager has applied that filter already, unless a gateway dropped the query.
func EndedAccounts(listed *reply.Applications, snapshot *cluster.Snapshot, since time.Time) []cluster.Account {
	return accountsWhere(listed, snapshot, func(entry *reply.Application) bool {
		return entry.Ended() && (hidden(entry) || entry.Account.FinishedTime.Value >= max(since.UnixMilli(), 1))
	})
}

func accountsWhere(
	listed *reply.Applications, snapshot *cluster.Snapshot, wanted func(*reply.Application) bool,
) []cluster.Account {
	leaves := indexLeaves(snapshot.Root, snapshot.Scheduler)
	result := make([]cluster.Account, 0, len(listed.Applications))
	for i := range listed.Applications {
		if entry := &listed.Applications[i]; wanted(entry) {
			own := accountOf(entry, snapshot.Types)
			own.Queue = queueOf(entry, leaves)
			setEnding(&own, entry, snapshot)
			result = append(result, own)
		}
	}
	return result
}

func accountOf(entry *reply.Application, types resource.Types) cluster.Account {
	given := &entry.Account
	result := cluster.Account{
		ID: entry.ID, Name: entry.Name, User: entry.User, Type: entry.Type, Hidden: hidden(entry), Unmanaged: given.Unmanaged,
		Label:            entry.Label,
		Epoch:            timestamp(given.ClusterID.Value),
		Submitted:        timestamp(entry.StartedTime.Value),
		Launched:         timestamp(entry.LaunchTime.Value),
		HeldMemory:       max(entry.Allocated[resource.Memory], 0),
		Consumed:         secondsVector(given.Seconds, types),
		PreemptedSeconds: secondsVector(given.PreemptedSeconds, types),
		Preempted:        given.Preempted,

		PreemptedContainers: given.PreemptedContainers,
	}
	if entry.Tags != "" {
		result.Tags = strings.Split(entry.Tags, ",")
	}
	if entry.Ended() {
		result.FinalStatus = cmp.Or(given.FinalStatus, "undefined")
		result.Time = timestamp(given.FinishedTime.Value)
	} else if !result.Submitted.IsZero() && entry.ElapsedTime.Known {
		result.Time = timestamp(entry.StartedTime.Value + max(entry.ElapsedTime.Value, 0))
	}
	return result
}

// timestamp is zero for the 0 and the -1 with which Hadoop says that there is none, and for what cannot be a time.
func timestamp(milliseconds int64) time.Time {
	const year2100 = 4_102_444_800_000
	if milliseconds <= 0 || milliseconds > year2100 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}

// secondsVector leaves out a type that the cluster does not declare, since its unit is not known.
func secondsVector(seconds reply.ResourceSeconds, types resource.Types) resource.Vector {
	amounts := slices.Clone(seconds.BuiltIn[:])
	for _, custom := range seconds.Custom {
		if position, ok := types.Index(custom.Name); ok {
			amounts = append(amounts, make([]int64, len(types)-len(amounts))...)
			amounts[position] = custom.Amount
		}
	}
	return amounts
}
