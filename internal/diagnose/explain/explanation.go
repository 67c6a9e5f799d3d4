// Package explain answers "why does this wait, and what do I change?" for an application or a queue.
//
// Package wait proves the obstacles. This one puts them into words, finds who holds the resource, and works out the cure.
package explain

import (
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/story"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Explanation is the whole answer. Text, JSON and HTML all render it, and docs/reference/explain.md describes its JSON.
type Explanation struct {
	Time   time.Time `json:"time"`
	Status Status    `json:"status"`
	// Summary is the answer in one sentence.
	Summary string `json:"summary"`
	// Queue is the full path of the queue that was asked about, or of the application's.
	Queue string `json:"queue,omitempty"`
	// Application is nil in the answer about a queue.
	Application *Application `json:"application,omitempty"`
	// Outcome is set once the application has ended. Story is what has happened to it so far, in order.
	Outcome *story.Outcome `json:"outcome,omitempty"`
	Story   []story.Event  `json:"story,omitempty"`
	Used    *story.Used    `json:"used,omitempty"`
	// Waits has an entry for each obstacle of each request. Those of one request follow each other, and share a cure.
	Waits []Wait `json:"waits"`
	// Diagnostics is Hadoop's own text about the application, or about one that waits for no proved reason.
	Diagnostics string `json:"diagnostics,omitempty"`
	// Notes say what limits the answer.
	Notes []string `json:"notes,omitempty"`
}

// Status is the kind of answer.
type Status string

// The kinds of answer.
const (
	StatusWaiting Status = "waiting"
	// StatusRunning is an application that waits for nothing, and StatusIdle a queue in which nothing waits.
	StatusRunning Status = "running"
	StatusIdle    Status = "idle"
	// StatusUnknown is a queue in which nothing is seen to wait, while Hadoop does not give all of its demand.
	// It is also an application whose end the ledger has missed.
	StatusUnknown Status = "unknown"
	// StatusStarting is an application that the scheduler does not have yet.
	StatusStarting Status = "starting"
	StatusEnded    Status = "ended"
	// StatusHidden is a live application that the caller may not view. Waits has what can be proved all the same.
	StatusHidden   Status = "hidden"
	StatusNotFound Status = "not_found"
)

// Application is the one that was asked about. Name and User are empty where they are withheld.
type Application struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	User        string `json:"user,omitempty"`
	State       string `json:"state,omitempty"`
	FinalStatus string `json:"final_status,omitempty"`
}

// Wait is one obstacle to one request, with what would end it.
type Wait struct {
	Reason           wait.Reason `json:"reason"`
	Title            string      `json:"title"`
	LimitingResource string      `json:"limiting_resource,omitempty"`
	// Permanent is true if the request can never start as things are.
	Permanent bool    `json:"permanent"`
	Queue     string  `json:"queue"`
	Partition string  `json:"partition"`
	Request   Request `json:"request"`
	// SameRequest is true if the entry before this one is about the same request, and so has the same Cure.
	SameRequest bool `json:"same_request"`

	// Obstacle says what stands in the way, with the numbers below.
	Obstacle string `json:"obstacle"`
	// LimitQueue is the queue whose limit it is. Used is what counts against the Limit.
	LimitQueue string  `json:"limit_queue,omitempty"`
	Used       *Amount `json:"used,omitempty"`
	Limit      *Amount `json:"limit,omitempty"`
	// Holders have the most of what is lacking, largest first.
	Holders []Holder `json:"holders,omitempty"`
	// RuledOut is set where nothing is proved.
	RuledOut []wait.Reason `json:"ruled_out,omitempty"`

	Cure
}

// Request is what is asked for.
type Request struct {
	// Text says all of it in words.
	Text string `json:"text"`
	// Application and User are empty for a queue's demand as a whole, and where they are withheld.
	Application string `json:"application,omitempty"`
	User        string `json:"user,omitempty"`
	AM          bool   `json:"am"`
	// With Exact, Resources is the size of each of the Containers. Without, some container asks for at least each amount.
	Exact      bool     `json:"exact"`
	Containers int64    `json:"containers,omitempty"`
	Resources  []Amount `json:"resources,omitempty"`
	// Locations are the only hosts and racks on which it may start.
	Locations []string `json:"locations,omitempty"`
}

// Amount is a quantity of one resource, in the unit that the cluster declares. A count of applications has no Resource.
type Amount struct {
	Resource string        `json:"resource,omitempty"`
	Value    int64         `json:"value"`
	Unit     resource.Unit `json:"unit,omitempty"`
}

// Holder is a queue, or a user or an application in it.
type Holder struct {
	Queue       string `json:"queue"`
	User        string `json:"user,omitempty"`
	Application string `json:"application,omitempty"`
	// Amount is nil for an application that only counts against a limit.
	Amount *Amount `json:"amount,omitempty"`
	// RunSeconds is how long the application has run, or else the one that has run longest among the user's or the queue's.
	RunSeconds int64 `json:"run_seconds,omitempty"`
}

// Cure is what ends the wait of one request. It lifts all of its obstacles, and the limits that it would meet next.
type Cure struct {
	Remedy Remedy `json:"remedy"`
	// Advice says it in words, but does not repeat the settings.
	Advice string `json:"advice"`
	// Settings are one change, and have to be made together.
	Settings      []Setting      `json:"settings"`
	RequestChange *RequestChange `json:"request_change,omitempty"`
	// LaterSettings lift limits, but start nothing until the nodes have room.
	LaterSettings []Setting `json:"later_settings,omitempty"`
	// Effects are what the cure does to other queues, the gravest first.
	Effects []Effect `json:"effects"`
	// Command makes the Settings or the LaterSettings, where the ResourceManager has a mutable configuration store.
	Command string `json:"command,omitempty"`
	// InStore is true if the settings belong in such a store, even if there is no Command.
	InStore bool `json:"-"`
	// NeedsUserName is true if a setting has USER in place of a name that is withheld. There is no Command then.
	NeedsUserName bool `json:"needs_user_name,omitempty"`
	// Uncertain is true if a limit that Hadoop does not publish may be in the way too.
	Uncertain bool `json:"uncertain,omitempty"`
	// NeedsRoom is true if no change is sure to start a container until other work ends or a node joins.
	// Contested is true if that is only because other waiting work can take the room first.
	NeedsRoom bool `json:"needs_room"`
	Contested bool `json:"contested,omitempty"`
	// Blockers wait for what does not fit, and the scheduler can hold room back for them. Advice names them too.
	Blockers []Holder `json:"blockers,omitempty"`
	// Alternatives are other cures, each whole in itself. They change more, or are less likely to suit.
	Alternatives []Cure `json:"alternatives,omitempty"`
}

// Effect is what a cure does to one queue on one partition.
type Effect struct {
	Queue     string `json:"queue"`
	Partition string `json:"partition,omitempty"`
	// Text says all of it in words.
	Text      string `json:"text"`
	Guarantee *Shift `json:"guarantee,omitempty"`
	Maximum   *Shift `json:"maximum,omitempty"`
	// Preemption is true if the queue's running containers can be taken away.
	Preemption bool `json:"preemption"`
	// Critical is true if that is the queue's class in the policy file.
	Critical bool `json:"critical"`
}

// Shift has the amounts that change, before and after.
type Shift struct {
	From []Amount `json:"from"`
	To   []Amount `json:"to"`
}

// Remedy is the kind of cure.
type Remedy string

// The kinds of cure.
const (
	RemedySettings Remedy = "settings"
	// RemedyRequest is a change to the request, together with any Settings.
	RemedyRequest Remedy = "request"
	// RemedyTime is other work ending, and RemedyNodes a node that can hold the container.
	RemedyTime    Remedy = "time"
	RemedyNodes   Remedy = "nodes"
	RemedyUnknown Remedy = "unknown"
)

// Setting is one value to put into the scheduler's configuration.
type Setting struct {
	// Key is a property of capacity-scheduler.xml. Under Fair it joins the queue or the user with the element.
	Key   string `json:"key"`
	Value string `json:"value"`
	// Why says what the setting is for.
	Why string `json:"why"`
	// Element is set under Fair. It belongs in the allocation file's entry for the Queue, or else for the User.
	Element string `json:"element,omitempty"`
	Queue   string `json:"queue,omitempty"`
	User    string `json:"user,omitempty"`
	// path is that of the Capacity Scheduler's queue whose key it is, or empty.
	path string
}

// RequestChange has what to ask for differently. The rest of the request stays.
type RequestChange struct {
	// Label is the node label to ask for. The empty one is the default partition.
	Label *string `json:"label,omitempty"`
	// Resources is the whole new size of a container.
	Resources     []Amount `json:"resources,omitempty"`
	RelaxLocality bool     `json:"relax_locality,omitempty"`
}
