// Package scenario reads scenario files: a cluster's labels and nodes, and what happens on it over time.
// The lab plays them on a real ResourceManager, and the embedded scheduler on its virtual clock.
package scenario

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// FileName is the name of the scenario file in a folder that also holds Hadoop's configuration.
const FileName = "scenario.yaml"

// The user and the type of an application that names none.
const (
	DefaultUser = "user"
	DefaultType = "SPARK"
)

// Scenario is one scenario file.
type Scenario struct {
	Description string
	// Unseen says what the capture that wrote the file could not see.
	Unseen []string
	// Duration is when the scenario ends. It is never before the last step.
	Duration time.Duration
	// Steps are in order of time. The file's labels, nodes, queues and applications come first,
	// as steps at time 0.
	Steps []Step
}

// Step is something that happens at one time, or again and again.
type Step struct {
	Position Position
	At       time.Duration
	// Every is the period of a recurring Submit, or 0. Until is when it stops recurring, or 0 for never.
	Every, Until time.Duration
	// Count turns a Join or a Submit into that many, numbered from 1. With 0 there is one, under the plain name.
	Count  int
	Action Action
}

// Position is a place in a scenario file.
type Position = yamlfile.Position

// Action is one of AddLabel, Join, Relabel, Mark, Submit, Request, Release, Move, Kill, Refresh,
// CreateQueue and Recover.
type Action interface{ isAction() }

// AddLabel adds a partition.
type AddLabel struct {
	Name      string
	Exclusive bool
}

// Join registers a node. An empty label means the default partition, here and below.
type Join struct {
	Name, Label string
	Resources   Amounts
}

// Relabel moves nodes to another partition.
type Relabel struct {
	Nodes []string
	Label string
}

// NodeState is one of the states that a scenario can put a node in.
type NodeState cluster.NodeState

// Those states.
const (
	Running   = NodeState(cluster.NodeRunning)
	Unhealthy = NodeState(cluster.NodeUnhealthy)
	Lost      = NodeState(cluster.NodeLost)
	Shutdown  = NodeState(cluster.NodeShutdown)
	// Decommissioning takes a node's capacity away, and lets its containers finish. Only a replay has it, and no file.
	Decommissioning = NodeState(cluster.NodeDecommissioning)
)

// Mark changes the state of nodes. A node that stops running loses its containers.
type Mark struct {
	Nodes []string
	State NodeState
}

// Submit submits an application.
type Submit struct {
	Application, Queue, User, Type string
	// AM is the size of the ApplicationMaster's container. With nil the AM is unmanaged.
	AM Amounts
	// AMLabel is the AM's partition, if not the queue's default. Only a replay has it, and no file.
	AMLabel string
	// Requests are made as soon as the AM runs.
	Requests []Containers
}

// Containers is a number of like containers.
type Containers struct {
	Count     int
	Resources Amounts
	Label     string
	// Runs is how long each one works. With 0 it stays until it is released or taken away.
	// A container with a run time is asked for again if it is taken away, and an application
	// finishes when one completes and leaves it with nothing held and nothing to wait for.
	Runs time.Duration
	// Utilization is the share of its resources that each one really uses. It has no effect on scheduling.
	Utilization cluster.Optional[float64]
}

// Request asks for more containers, after those that the application has asked for before.
type Request struct {
	Application string
	Containers
}

// Release gives back an application's oldest containers, or all of them if it holds fewer.
type Release struct {
	Application string
	Count       int
}

// Move moves an application to another queue.
type Move struct{ Application, Queue string }

// Kill ends an application.
type Kill struct{ Application string }

// Refresh replaces capacity-scheduler.xml and has the scheduler read it.
type Refresh struct {
	// File is the path of the replacement.
	File string
}

func (AddLabel) isAction() {}
func (Join) isAction()     {}
func (Relabel) isAction()  {}
func (Mark) isAction()     {}
func (Submit) isAction()   {}
func (Request) isAction()  {}
func (Release) isAction()  {}
func (Move) isAction()     {}
func (Kill) isAction()     {}
func (Refresh) isAction()  {}
