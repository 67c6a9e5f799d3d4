// Package nodemanager reads GPU utilisation from a cluster's NodeManagers, and adds it to the cluster's snapshots.
//
// reply.go decodes, outcome.go makes one request, poller.go decides when, and backoff.go when after a failure.
// The Provider's invariants:
//
//   - It learns of nodes and applications from the snapshots that pass through it, so a scraped exporter asks
//     an active ResourceManager for nothing more.
//   - Unscraped, it asks for the HA state once in an interval, and for the nodes once in nodesMaxAge.
//   - It polls only while the latest snapshot has an active ResourceManager.
package nodemanager

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
)

// DefaultInterval adds a tenth to the runs of nvidia-smi that a NodeManager makes by itself.
const DefaultInterval = 30 * time.Second

// nodesMaxAge is how long the list of nodes serves while no scrape renews it.
const nodesMaxAge = 5 * time.Minute

// Config says how to poll. Its zero value is the default.
type Config struct {
	// Interval is the time between two polls of one node.
	Interval time.Duration
	// Wait makes each snapshot poll the nodes that are due, and wait for them. Nothing then happens in the background.
	Wait   bool
	Logger *slog.Logger
}

// Provider adds GPU readings to the snapshots of another provider.
type Provider struct {
	inner  cluster.Provider
	poller *poller
	stop   context.CancelFunc

	// mutex guards the rest, and is taken before the poller's.
	mutex sync.Mutex
	// stateSeen and nodesSeen are when a snapshot last had the HA state and the nodes.
	// nodesSeen is zero while nothing is polled for want of an active ResourceManager.
	stateSeen, nodesSeen time.Time
}

// New returns a Provider, which starts to poll at once unless it is to wait.
func New(inner cluster.Provider, workers *hadoophttp.Workers, cfg Config) *Provider {
	return newProvider(inner, cfg, func(address string) pollFunc {
		client, err := workers.Client(address)
		if err != nil {
			return func(context.Context) outcome { return failure(err, false) }
		}
		return func(ctx context.Context) outcome { return poll(ctx, client) }
	})
}

func newProvider(inner cluster.Provider, cfg Config, connect func(address string) pollFunc) *Provider {
	cfg.Interval = cmp.Or(cfg.Interval, DefaultInterval)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	lifetime, stop := context.WithCancel(context.Background())
	p := &Provider{inner: inner, poller: newPoller(lifetime, cfg, connect), stop: stop}
	if !cfg.Wait {
		go p.watch(lifetime, cfg.Interval)
	}
	return p
}

// Close ends the polls under way, and starts no more.
func (p *Provider) Close() {
	p.stop()
	p.poller.follow(nil)
}

// Snapshot implements cluster.Provider.
func (p *Provider) Snapshot(ctx context.Context, want cluster.SourceSet) *cluster.Snapshot {
	snapshot := p.inner.Snapshot(ctx, want&^cluster.GPUReadings)
	nodes := snapshot.NodesWithGPUs()
	// What a caller that hung up has missed says nothing of the cluster.
	if !errors.Is(ctx.Err(), context.Canceled) {
		p.learn(snapshot, nodes)
	}
	if !want.Contains(cluster.GPUReadings) || !snapshot.Nodes.Known {
		return snapshot
	}
	asked := time.Now()
	if p.poller.onDemand {
		p.poller.pollDue(ctx)
	}
	p.poller.fill(nodes, asked)
	extended := *snapshot
	extended.GPUNodes = cluster.Some(nodes)
	return &extended
}

func (p *Provider) learn(snapshot *cluster.Snapshot, nodes []cluster.GPUNode) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stateSeen = time.Now()
	switch {
	case !snapshot.Up() || snapshot.Standby():
		p.nodesSeen = time.Time{}
		p.poller.follow(nil)
	case snapshot.Nodes.Known:
		p.nodesSeen = p.stateSeen
		p.poller.follow(nodes)
		p.poller.stopped(stoppedNodes(snapshot))
	}
}

// stoppedNodes leaves out those that are lost, whose NodeManagers may only be cut off.
func stoppedNodes(snapshot *cluster.Snapshot) map[string]bool {
	ids := map[string]bool{}
	for i := range snapshot.Nodes.Value {
		if node := &snapshot.Nodes.Value[i]; node.State == "shutdown" || node.State == "decommissioned" {
			ids[node.ID] = true
		}
	}
	return ids
}

// watch stands in for the scrapes when they are rarer than the polls, so that a failover is noticed.
func (p *Provider) watch(lifetime context.Context, interval time.Duration) {
	for ticks := time.Tick(interval); ; {
		if want, needed := p.missing(interval); needed {
			ctx, cancel := context.WithTimeout(lifetime, time.Minute)
			p.Snapshot(ctx, want)
			cancel()
		}
		select {
		case <-lifetime.Done():
			return
		case <-ticks:
		}
	}
}

func (p *Provider) missing(interval time.Duration) (want cluster.SourceSet, needed bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.nodesSeen) >= nodesMaxAge {
		return cluster.SourceNodes, true
	}
	return 0, time.Since(p.stateSeen) >= interval
}
