package tracker

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// evictions finds, within one epoch, the applications that came and were forgotten between two readings.
//
// Their numbers are missing from the sequence, but so are those that a client has taken and not submitted.
// RMAppManager forgets applications in the order of their ends. So while the one that was last to end is still listed,
// none has been lost. Where there is no such application, the scheduler's own count has to confirm the loss.
type evictions struct {
	// Latest is the ID of the application that was last to end.
	Latest string `json:"latest,omitzero"`
	// Sequence is the highest number that has been listed. It is not known before the first reading.
	Sequence cluster.Optional[int64] `json:"sequence"`
	// Unconfirmed counts the missing numbers that wait for the scheduler's count.
	Unconfirmed int64 `json:"unconfirmed,omitzero"`
	// Explained is what the scheduler's count comes to with the ends that were read or given up.
	Explained cluster.Optional[int64] `json:"explained"`
}

// count returns how many more applications were lost, including those that vanished while they were followed.
func (e *evictions) count(reading *Reading, entries []Entry, vanished int64) int64 {
	skipped, highest := e.skippedNumbers(reading)
	e.Sequence = cluster.Some(highest)
	lost := vanished
	switch {
	case e.Latest == "":
		e.Unconfirmed += skipped
	case !slices.ContainsFunc(reading.Ended, func(account cluster.Account) bool { return account.ID == e.Latest }):
		lost += skipped
	}
	e.Latest = lastToEnd(reading.Ended)

	if !e.Explained.Known {
		e.Explained = reading.EndedCount
		return lost
	}
	e.Explained.Value += lost
	for i := range entries {
		if entries[i].Ended {
			e.Explained.Value++
		}
	}
	confirmed := min(e.Unconfirmed, max(reading.EndedCount.Value-e.Explained.Value, 0))
	e.Unconfirmed -= confirmed
	e.Explained.Value += confirmed
	return lost + confirmed
}

// skippedNumbers counts the new numbers in the sequence that no application has.
func (e *evictions) skippedNumbers(reading *Reading) (skipped, highest int64) {
	highest = e.Sequence.Value
	numbers := map[int64]bool{}
	for _, account := range reading.accounts() {
		if own := parseID(account.ID); own.Epoch() == reading.Epoch.UnixMilli() && own.Number() > e.Sequence.Value {
			numbers[own.Number()] = true
			highest = max(highest, own.Number())
		}
	}
	if !e.Sequence.Known {
		return 0, highest
	}
	return highest - e.Sequence.Value - int64(len(numbers)), highest
}

// lastToEnd is empty if there is none, or if hidden applications leave it open.
func lastToEnd(accounts []cluster.Account) string {
	var last cluster.Account
	for i := range accounts {
		if accounts[i].Ended() && accounts[i].Time.After(last.Time) {
			last = accounts[i]
		}
	}
	if anyHidden(accounts) {
		return ""
	}
	return last.ID
}
