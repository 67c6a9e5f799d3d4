package cluster

import (
	"context"
	"errors"
)

// The errors of a Finder that are no failure of the ResourceManager.
var (
	ErrNoApplication  = errors.New("there is no such application")
	ErrTooManyLookUps = errors.New("too many applications were looked up just now: try again in a few seconds")
)

// Finder looks up one application, live or ended. It gives the report in the terms of a snapshot of the same cluster.
type Finder func(ctx context.Context, snapshot *Snapshot, id string) (Report, error)

// Report is what is known of one application that was looked up. Its State can be any of Hadoop's, in lower case.
type Report struct {
	Application
	// FinalStatus is how the application itself says that it ended, in lower case.
	FinalStatus string
	Diagnostics string
}
