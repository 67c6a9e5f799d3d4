package cluster

import "time"

// Census sums up the live applications of a queue and of those below it.
type Census struct {
	// Incomplete is true if the scheduler counts applications in a leaf of which the list shows none,
	// as when access control hides them. The figures below are then too low.
	Incomplete bool
	ByKind     map[ApplicationKind]int
	// OldestWaiting is the age of the oldest one whose master has no container yet.
	OldestWaiting                     Optional[time.Duration]
	HeldByMasterLimit, NonFiniteUsage int
}

// ApplicationKind is a state and a type of application.
type ApplicationKind struct {
	State, Type string
}

// Censuses answers for any queue of one snapshot.
type Censuses struct {
	byLeaf  map[string]*Census
	byQueue map[*Queue]*Census
}

// Censuses sorts the snapshot's applications into their leaves.
func (s *Snapshot) Censuses() Censuses {
	censuses := Censuses{byLeaf: map[string]*Census{}, byQueue: map[*Queue]*Census{}}
	for i := range s.Applications.Value {
		application := &s.Applications.Value[i]
		census := censuses.byLeaf[application.Queue]
		if census == nil {
			census = &Census{ByKind: map[ApplicationKind]int{}}
			censuses.byLeaf[application.Queue] = census
		}
		census.count(application)
	}
	return censuses
}

// Of returns the census of a queue.
func (c Censuses) Of(queue *Queue) *Census {
	if queue.Leaf {
		if census := c.byLeaf[queue.Path]; census != nil {
			return census
		}
		return &Census{Incomplete: queue.ActiveApplications.Value+queue.PendingApplications.Value > 0}
	}
	census := c.byQueue[queue]
	if census == nil {
		census = &Census{ByKind: map[ApplicationKind]int{}}
		for _, child := range queue.Children {
			census.merge(c.Of(child))
		}
		c.byQueue[queue] = census
	}
	return census
}

func (c *Census) count(application *Application) {
	c.ByKind[ApplicationKind{State: application.State, Type: application.Type}]++
	if application.Waiting {
		c.noteWaiting(application.Age)
	}
	if application.HeldByMasterLimit {
		c.HeldByMasterLimit++
	}
	if application.NonFiniteUsage {
		c.NonFiniteUsage++
	}
}

func (c *Census) merge(other *Census) {
	c.Incomplete = c.Incomplete || other.Incomplete
	for kind, count := range other.ByKind {
		c.ByKind[kind] += count
	}
	c.noteWaiting(other.OldestWaiting)
	c.HeldByMasterLimit += other.HeldByMasterLimit
	c.NonFiniteUsage += other.NonFiniteUsage
}

func (c *Census) noteWaiting(age Optional[time.Duration]) {
	if age.Known && age.Value >= c.OldestWaiting.Value {
		c.OldestWaiting = age
	}
}
