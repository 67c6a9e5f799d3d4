package scenario

// State is a cluster at one moment: the part of a scenario that comes before its steps.
type State struct {
	Description string
	// Unseen says what a capture could not see, and what stands in for it.
	Unseen       []string
	Labels       []AddLabel
	Nodes        []Join
	Queues       []CreateQueue
	Applications []Recover
}

// Scenario returns a scenario that starts in the state, and has no steps of its own.
func (s *State) Scenario() *Scenario {
	played := &Scenario{Description: s.Description, Unseen: s.Unseen}
	played.Steps = appendSteps(appendSteps(played.Steps, s.Labels), s.Nodes)
	played.Steps = appendSteps(appendSteps(played.Steps, s.Queues), s.Applications)
	return played
}

// IsCapture reports whether the scenario has applications that are under way, and no steps of its own.
func (s *Scenario) IsCapture() bool {
	if len(s.Steps) == 0 {
		return false
	}
	_, recovers := s.Steps[len(s.Steps)-1].Action.(Recover)
	return recovers
}

func appendSteps[A Action](steps []Step, actions []A) []Step {
	for _, action := range actions {
		steps = append(steps, Step{Action: action})
	}
	return steps
}

// CreateQueue auto-creates a leaf, unless it exists. Even an idle one takes its weight's share.
type CreateQueue struct{ Path string }

// Admission is how far a leaf has let an application in.
type Admission string

// An application is first non-runnable, while max-parallel-apps holds it back, and then pending, while the AM limit
// does.
const (
	NonRunnable Admission = "non-runnable"
	Pending     Admission = "pending"
	Active      Admission = "active"
)

// Recover brings in an application that is under way, as a ResourceManager does after a restart. No limit applies
// to what it holds or has asked for.
type Recover struct {
	Application, Queue, User, Type string
	Admission                      Admission
	// InactiveUser is true if it asked for containers before any of its user's applications was active.
	// Hadoop then leaves the user out when it divides the leaf among those who ask.
	InactiveUser bool
	// Containers are in order of priority. If the AM is managed, it is the first.
	Containers []ContainerSet
}

// ContainerSet is like containers of an application that is under way.
type ContainerSet struct {
	Resources Amounts
	// Label is the one that was asked for. Empty is the default partition, whatever the queue's default label.
	Label string
	AM    bool
	// Running has a node for each container, oldest first.
	Running []string
	Pending int
	// Reserved has the nodes that are kept for pending containers.
	Reserved []string
	// Constrained containers wait for particular nodes, and are taken to go on waiting.
	Constrained bool
}

func (CreateQueue) isAction() {}
func (Recover) isAction()     {}
