package cluster

import "time"

// The states of a live application.
const (
	ApplicationAccepted = "accepted"
	ApplicationRunning  = "running"
	// ApplicationSaving is one that the ResourceManager is writing to its state store. The scheduler does not have it yet.
	ApplicationSaving = "new_saving"
)

// Application is one live application.
type Application struct {
	ID, Name, User, Type string
	// Queue is the full path of its leaf, or empty if that could not be told.
	Queue string
	State string
	// Priority orders the applications of a Capacity leaf. The highest is served first.
	Priority int64
	// Masked is true if the caller may not view it. Its times, containers and requests are then not known.
	Masked bool
	// Submitted is on the ResourceManager's clock.
	Submitted Optional[time.Time]
	// Age is the time since it was submitted.
	Age Optional[time.Duration]
	// Waiting is true until its ApplicationMaster has a container.
	Waiting bool
	// WaitingAgain is true if it waits although an ApplicationMaster has run before. AttemptAge is then for how long.
	WaitingAgain bool
	AttemptAge   Optional[time.Duration]
	// AMPartition is where its ApplicationMaster runs or is to run, or empty if that is not known.
	AMPartition string
	// HeldByAMLimit is true while the queue's or the user's AM limit keeps it from starting.
	HeldByAMLimit bool
	// HeldByAppLimit is true while it is known that a limit on running applications keeps it from starting.
	// Only the Fair Scheduler says so. HeldByUserAppLimit is true if that limit is its user's.
	HeldByAppLimit, HeldByUserAppLimit bool
	// Requests are what it waits for. They are known only with SourceRequests, and then not for every application.
	Requests Optional[[]Request]
	// NonFiniteUsage is true if the scheduler gives its share of the queue as infinite or NaN.
	NonFiniteUsage bool
	Containers     Optional[int64]
	// Usage has an entry for each partition that it uses or asks for. It is nil unless the provider was set up to get it.
	Usage []Usage
}

// WaitingFor is how long a waiting application's present wait has lasted.
func (a *Application) WaitingFor() Optional[time.Duration] {
	if a.WaitingAgain {
		return a.AttemptAge
	}
	return a.Age
}

// UserUsage is what one user holds and asks for in one leaf.
type UserUsage struct {
	User, Queue string
	Usage       []Usage
}

// OldestAge is the highest age among the applications that have one.
func OldestAge(applications []Application) (oldest Optional[time.Duration]) {
	for i := range applications {
		if age := applications[i].Age; age.Known && age.Value >= oldest.Value {
			oldest = age
		}
	}
	return oldest
}
