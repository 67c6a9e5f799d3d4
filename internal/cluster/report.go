package cluster

import (
	"context"
	"errors"
	"time"
)

// The errors of a Finder that are no failure of the ResourceManager.
var (
	ErrNoApplication  = errors.New("there is no such application")
	ErrTooManyLookUps = errors.New("too many applications were looked up just now: try again in a few seconds")
)

// Finder looks up one application, live or ended. It gives the report in the terms of a snapshot of the same cluster.
type Finder func(ctx context.Context, snapshot *Snapshot, id string) (Report, error)

// Retainer returns the ended applications that the scheduler still remembers, in the terms of a snapshot.
type Retainer func(ctx context.Context, snapshot *Snapshot) ([]Account, error)

// Report is what is known of one application that was looked up. Its State can be any of Hadoop's, in lower case.
type Report struct {
	Application
	// Account has the diagnostics whatever the state.
	Account Account
	// AskedQueue is the queue as Hadoop gives it, which after a rejection can be any text.
	AskedQueue string
	// Attempts are in order. They are missing if they could not be read.
	Attempts []Attempt
	// Expires is the end of its lifetime, or zero.
	Expires time.Time
	// LogAggregation is Hadoop's status in lower case, such as "disabled".
	LogAggregation string
	// Page is the address of the ResourceManager's page about it.
	Page string
}

// Attempt is one run of an ApplicationMaster. Node and LogsURL are empty until it has a container.
type Attempt struct {
	Number         int
	Started, Ended time.Time
	Node, LogsURL  string
	// Diagnostics are read only for a few attempts that were followed by another.
	Diagnostics string
}
