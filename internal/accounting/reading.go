package accounting

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

var errFailover = errors.New("the ResourceManager became active again while it was read")

// listTime is when a snapshot's live applications were asked for, and whether its provider reuses such lists.
func listTime(snapshot *cluster.Snapshot) (listedAt time.Time, reusable bool) {
	for _, status := range snapshot.Sources {
		if status.Source.Contains(cluster.SourceApps) {
			return status.Began, true
		}
	}
	return snapshot.Time, false
}

// NewReading returns a reading of a snapshot that has the queues and the accounts. It lacks the ended applications.
func NewReading(source Source, snapshot *cluster.Snapshot) *tracker.Reading {
	totals := snapshot.Root.Totals
	reading := &tracker.Reading{
		Epoch: snapshot.Epoch(), Types: snapshot.Types, Live: snapshot.Accounts.Value,
		EndedCount: cluster.Sum(totals.Completed, cluster.Sum(totals.Failed, totals.Killed)),
		Unlisted:   snapshot.Root.Visibility.Filtered,
		Standings:  readStandings(snapshot),
	}
	reading.Time, _ = listTime(snapshot)
	reading.ClockAhead = source.ClockAhead()
	for _, partition := range snapshot.Partitions {
		memory, _ := partition.Capacity.At(resource.Memory)
		reading.ClusterMemory += memory
	}
	return reading
}

// ReadEnded completes a reading with the applications that ended at or after a time.
func ReadEnded(
	ctx context.Context, source Source, snapshot *cluster.Snapshot, reading *tracker.Reading, since time.Time,
) error {
	ended, err := source.Ended(ctx, snapshot, since)
	if err != nil {
		return err
	}
	ofLaterEpoch := func(account cluster.Account) bool {
		return !reading.Epoch.IsZero() && account.Epoch.After(reading.Epoch)
	}
	if slices.ContainsFunc(reading.Live, ofLaterEpoch) || slices.ContainsFunc(ended, ofLaterEpoch) {
		return errFailover
	}
	// Even an empty list shows that it has been read.
	reading.Ended, reading.Since = append([]cluster.Account{}, ended...), since
	return nil
}

// completeFor gives a reading the ended applications that a tracker needs, unless it has them.
func completeFor(
	ctx context.Context, following *tracker.Tracker, source Source, snapshot *cluster.Snapshot, reading *tracker.Reading,
) error {
	if since := following.Since(); reading.Ended == nil || !since.Equal(reading.Since) {
		if err := ReadEnded(ctx, source, snapshot, reading, since); err != nil {
			return err
		}
	}
	if following.Reconsider(reading) {
		return ReadEnded(ctx, source, snapshot, reading, following.Since())
	}
	return nil
}
