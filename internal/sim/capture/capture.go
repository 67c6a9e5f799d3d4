// Package capture reads a live cluster into the state that a scenario starts from. See docs/guide/preview.md.
//
// The list of applications fixes the moment: each application's amounts in the result are those of that one reply.
// Containers are read later, and only say how those amounts divide and where they lie.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
)

// Rates are in requests a second. The default keeps a capture of 1,000 applications to 20 s.
const (
	DefaultRate = 50
	LowestRate  = 0.01
)

// The reasons why a ResourceManager that answers cannot be captured.
var (
	ErrStandby   = errors.New("the ResourceManager is a standby")
	ErrScheduler = errors.New("only the Capacity Scheduler can be captured and simulated")
)

const sources = cluster.SourceScheduler | cluster.SourceLabels | cluster.SourceNodes

// Options say how to read a cluster.
type Options struct {
	// Rate is the most requests in a second.
	Rate float64
	// Timeout limits each request.
	Timeout time.Duration
	// WithStore also reads a mutable store's configuration.
	WithStore bool
	// Progress, if set, is told how many applications have been read.
	Progress func(done, total int)
}

// Cluster is a captured cluster.
type Cluster struct {
	State *scenario.State
	// Snapshot has the queues, partitions and nodes, as they were just before the applications were read.
	Snapshot *cluster.Snapshot
	// Stored is nil unless it was asked for, and the store is mutable.
	Stored *cluster.StoredQueues
}

// Read captures the cluster of a provider.
func Read(ctx context.Context, provider *rm.Provider, options Options) (*Cluster, error) {
	want := cluster.Want(sources)
	if options.WithStore {
		want |= cluster.ConfigurationStore
	}
	snapshot := provider.Snapshot(ctx, want)
	if err := checkSnapshot(ctx, snapshot); err != nil {
		return nil, err
	}
	active, ok := provider.Active()
	if !ok {
		return nil, errors.New("no ResourceManager is active")
	}
	r := &reader{Options: options, client: active.Client, snapshot: snapshot}
	applications, err := r.applications(ctx, active.Uncached(ctx, appsPath+"?states=ACCEPTED,RUNNING&deSelects=timeouts"))
	if err != nil {
		return nil, err
	}
	last, err := r.lastReservation(ctx, applications)
	if err != nil {
		return nil, fmt.Errorf("reading the last reservation: %w", err)
	}
	state := build(snapshot, applications, last)
	state.Description = fmt.Sprintf("Captured from %s at %s.", active.Client.Address(),
		snapshot.Time.UTC().Format(time.RFC3339))
	return &Cluster{State: state, Snapshot: snapshot, Stored: provider.StoredQueues(ctx, snapshot)}, nil
}

func checkSnapshot(ctx context.Context, snapshot *cluster.Snapshot) error {
	if snapshot.Standby() {
		return ErrStandby
	}
	if snapshot.Scheduler == cluster.Fair || snapshot.Scheduler == cluster.FIFO {
		name := map[cluster.Scheduler]string{cluster.Fair: "Fair", cluster.FIFO: "FIFO"}[snapshot.Scheduler]
		return fmt.Errorf("the cluster runs the %s Scheduler, and %w", name, ErrScheduler)
	}
	if snapshot.Has(sources) && snapshot.Root != nil {
		return nil
	}
	causes := []error{ctx.Err()}
	for _, source := range snapshot.Sources {
		causes = append(causes, source.Err)
	}
	return cmp.Or(append(causes, errors.New("the ResourceManager gave no queues"))...)
}
