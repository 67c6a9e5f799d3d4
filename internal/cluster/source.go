package cluster

import "time"

// The sources: what is obtained, and can fail, on its own. They serve as a SourceSet and as a Want.
const (
	// SourceScheduler gives the queue tree with its amounts and limits, and the partitions' sizes.
	SourceScheduler = 1 << iota
	// SourceJMX gives the ResourceManager's health.
	SourceJMX
	// SourceLabels gives the partitions, with their exclusivity.
	SourceLabels
	// SourceNodes gives the nodes.
	SourceNodes
	// SourceApps gives the live applications.
	SourceApps
	// SourceRequests adds their requests to the applications of leaves that wait, as far as its budget goes.
	SourceRequests
	// SourceEnded gives the accounting, from the applications that have ended and those of SourceApps.
	SourceEnded
	// SourcePages comes with SourceEnded, and gives preempted custom resources.
	SourcePages

	firstPart
)

// SourceSet is a set of sources.
type SourceSet uint32

// Contains reports whether the set has all of another.
func (s SourceSet) Contains(other SourceSet) bool { return s&other == other }

// Want is what a caller needs of a snapshot: sources, and the optional parts that cost more.
type Want uint32

// The optional parts.
const (
	// QueueMBeans adds the queues' container counts and totals to SourceJMX.
	QueueMBeans Want = firstPart << iota
	// UserMBeans adds to those what each user holds under the Fair Scheduler.
	UserMBeans
	// ApplicationUsage adds each application's usage by partition to SourceApps.
	ApplicationUsage
	// GPUReadings adds to SourceNodes what the NodeManagers say of their GPUs. It costs the ResourceManager nothing.
	GPUReadings
	// SettledAmounts allows further requests where the amounts of SourceScheduler are in doubt.
	SettledAmounts
	// ConfigurationStore gives Snapshot.Store. It costs one request each time that the ResourceManager starts.
	ConfigurationStore

	// WholeCluster is the queues with all their figures, the partitions, the nodes and the live applications.
	WholeCluster = SourceScheduler | SettledAmounts | SourceJMX | QueueMBeans | SourceLabels | SourceNodes | SourceApps
)

// Contains reports whether all of another is wanted.
func (w Want) Contains(other Want) bool { return w&other == other }

// Sources leaves out the parts.
func (w Want) Sources() SourceSet { return SourceSet(w & (firstPart - 1)) }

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

// MaxReadGap is how long before or after one source another may be read, and still be weighed against it.
const MaxReadGap = 10 * time.Second

// InStepWith counts from the end of the other's read, which can itself take longer than the gap.
func (s SourceStatus) InStepWith(other SourceStatus) bool {
	gap := s.Began.Sub(other.Began)
	return -MaxReadGap <= gap && gap <= other.Took+MaxReadGap
}

// OutOfStep names those of some sources that were read too long before or after another one.
func (s *Snapshot) OutOfStep(sources, with SourceSet) (names []string) {
	for _, other := range s.Sources {
		for _, status := range s.Sources {
			if other.Source == with && other.Err == nil && status.Source&sources != 0 && status.Err == nil && !status.InStepWith(other) {
				names = append(names, status.Name)
			}
		}
	}
	return names
}
