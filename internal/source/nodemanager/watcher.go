// Package nodemanager reads GPU utilisation from a cluster's NodeManagers.
//
// reply.go decodes, outcome.go makes one request, poller.go decides when, and backoff.go when after a failure.
// The Watcher's invariants:
//
//   - It learns of nodes and applications from the snapshots that it is shown, so a scraped exporter asks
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
	// Wait makes each call of Readings poll the nodes that are due, and wait for them. Nothing then happens in the background.
	Wait   bool
	Logger *slog.Logger
}

// Watcher keeps the latest readings of a cluster's GPUs.
type Watcher struct {
	provider cluster.Provider
	poller   *poller
	stop     context.CancelFunc

	// mutex guards the rest, and is taken before the poller's.
	mutex sync.Mutex
	// stateSeen and nodesSeen are when a snapshot last had the HA state and the nodes.
	// nodesSeen is zero while nothing is polled for want of an active ResourceManager.
	stateSeen, nodesSeen time.Time
}

// New returns a Watcher, which starts to poll at once unless it is to wait.
func New(provider cluster.Provider, workers *hadoophttp.Workers, cfg Config) *Watcher {
	return newWatcher(provider, cfg, func(address string) pollFunc {
		client, err := workers.Client(address)
		if err != nil {
			return func(context.Context) outcome { return failure(err, false) }
		}
		return func(ctx context.Context) outcome { return poll(ctx, client) }
	})
}

func newWatcher(provider cluster.Provider, cfg Config, connect func(address string) pollFunc) *Watcher {
	cfg.Interval = cmp.Or(cfg.Interval, DefaultInterval)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	lifetime, stop := context.WithCancel(context.Background())
	w := &Watcher{provider: provider, poller: newPoller(lifetime, cfg, connect), stop: stop}
	if !cfg.Wait {
		go w.watch(lifetime, cfg.Interval)
	}
	return w
}

// Close ends the polls under way, and starts no more.
func (w *Watcher) Close() {
	w.stop()
	w.poller.follow(nil)
}

// Observe learns from a snapshot which nodes to poll.
func (w *Watcher) Observe(ctx context.Context, snapshot *cluster.Snapshot) {
	// What a caller that hung up has missed says nothing of the cluster.
	if !errors.Is(ctx.Err(), context.Canceled) {
		w.learn(snapshot)
	}
}

// Readings returns the nodes with GPUs of a snapshot that has been observed.
func (w *Watcher) Readings(ctx context.Context, snapshot *cluster.Snapshot) cluster.Optional[[]cluster.GPUNode] {
	if !snapshot.Nodes.Known {
		return cluster.Optional[[]cluster.GPUNode]{}
	}
	nodes, asked := snapshot.NodesWithGPUs(), time.Now()
	if w.poller.onDemand {
		w.poller.pollDue(ctx)
	}
	w.poller.fill(nodes, asked)
	return cluster.Some(nodes)
}

func (w *Watcher) learn(snapshot *cluster.Snapshot) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.stateSeen = time.Now()
	switch {
	case !snapshot.Up() || snapshot.Standby():
		w.nodesSeen = time.Time{}
		w.poller.follow(nil)
	case snapshot.Nodes.Known:
		w.nodesSeen = w.stateSeen
		w.poller.follow(snapshot.NodesWithGPUs())
		w.poller.stopped(stoppedNodes(snapshot))
	}
}

func stoppedNodes(snapshot *cluster.Snapshot) map[string]bool {
	ids := map[string]bool{}
	for i := range snapshot.Nodes.Value {
		if node := &snapshot.Nodes.Value[i]; node.State.Stopped() {
			ids[node.ID] = true
		}
	}
	return ids
}

// watch stands in for the scrapes when they are rarer than the polls, so that a failover is noticed.
func (w *Watcher) watch(lifetime context.Context, interval time.Duration) {
	for ticks := time.Tick(interval); ; {
		if want, needed := w.missing(interval); needed {
			ctx, cancel := context.WithTimeout(lifetime, time.Minute)
			w.Observe(ctx, w.provider.Snapshot(ctx, want))
			cancel()
		}
		select {
		case <-lifetime.Done():
			return
		case <-ticks:
		}
	}
}

func (w *Watcher) missing(interval time.Duration) (want cluster.Want, needed bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if time.Since(w.nodesSeen) >= nodesMaxAge {
		return cluster.SourceNodes, true
	}
	return 0, time.Since(w.stateSeen) >= interval
}
