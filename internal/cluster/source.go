package cluster

import "time"

// SourceSet is a set of sources: the parts of a snapshot that are obtained, and can fail, on their own.
// It can also hold optional parts of a source, which cost a larger reply and so are asked for only if wanted.
type SourceSet uint32

// Contains reports whether the set has all of another.
func (s SourceSet) Contains(other SourceSet) bool { return s&other == other }

// SourceStatus is the outcome of obtaining one source.
type SourceStatus struct {
	// Source is 0 for the HA state, which every snapshot has.
	Source SourceSet
	// Name is the value of the source label, and About says what the source gives.
	Name, About string
	// GivesAmounts is true if some of the queues' amounts depend on it, beside SourceScheduler.
	GivesAmounts bool
	// Err says why the source is missing from the snapshot.
	Err error
	// Began is when the read started. It can be well before the snapshot's time, because replies are reused.
	Began time.Time
	Took  time.Duration
	// NonFinite counts the infinite and NaN values that were dropped, by field.
	NonFinite map[string]int
	// LastFailure is the latest failed read, which a later one may have made good.
	LastFailure Optional[Failure]
}

// Failure is an error and when it happened.
type Failure struct {
	Err  error
	Time time.Time
}

// Has reports whether the snapshot holds all of the given sources, which must be among those wanted of it.
func (s *Snapshot) Has(sources SourceSet) bool {
	for _, status := range s.Sources {
		if status.Source&sources != 0 && status.Err != nil {
			return false
		}
	}
	return s.Up() && !s.Standby()
}

// AmountSources are the sources, beside SourceScheduler, without which some of the queues' amounts are missing.
func (s *Snapshot) AmountSources() (sources SourceSet) {
	for _, status := range s.Sources {
		if status.GivesAmounts {
			sources |= status.Source
		}
	}
	return sources
}

// ReadSkew is the time between the earliest and the latest successful read of the given sources.
func (s *Snapshot) ReadSkew(sources SourceSet) time.Duration {
	var first, last time.Time
	for _, status := range s.Sources {
		if status.Source&sources == 0 || status.Err != nil {
			continue
		}
		if first.IsZero() || status.Began.Before(first) {
			first = status.Began
		}
		if status.Began.After(last) {
			last = status.Began
		}
	}
	return last.Sub(first)
}
