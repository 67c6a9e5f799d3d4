package nodemanager

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

const (
	// maxConcurrent leaves room for the other nodes while a tenth of a thousand stall until their timeout.
	maxConcurrent = 128
	// maxWarnings is how many nodes with the same trouble get a warning. The rest are logged at debug level.
	maxWarnings = 10
)

// pollFunc polls one node.
type pollFunc func(context.Context) outcome

// poller decides when each node is polled, and keeps the latest outcomes. Its invariants:
//
//   - Only the nodes of the latest call of follow are polled, each at most once in an interval and once at a time.
//   - Nodes that come together are spread evenly over the interval, and at most maxConcurrent polls are under way.
//   - After a failure, a node is left alone for its back-off, even if it leaves the list and comes back.
//   - A reading is served until the second poll after it is overdue, and never after a later poll has failed.
//   - Nothing that a scrape calls waits for a node.
//
// One mutex guards all state, and no request is made while it is held.
type poller struct {
	interval time.Duration
	// onDemand turns the timers off. Nodes are then polled only by pollDue.
	onDemand bool
	connect  func(address string) pollFunc
	logger   *slog.Logger
	lifetime context.Context
	slots    chan struct{}

	mutex sync.Mutex
	nodes map[nodeKey]*node
	// troubled counts the nodes that were last given each advice.
	troubled map[string]int
}

// nodeKey has the address too, since a NodeManager with another web port is another process.
type nodeKey struct{ id, address string }

func keyOf(n *cluster.Node) nodeKey { return nodeKey{n.ID, n.HTTPAddress} }

type node struct {
	nodeKey
	poll            pollFunc
	listed, polling bool
	timer           *time.Timer
	due             time.Time
	backoff         backoff
	last            outcome
	// expires is when the last reading becomes stale.
	expires time.Time
	worked  workedDevices
	// interrupted is true if the node has left the list, or failed a poll, since its last reading.
	interrupted bool
}

func newPoller(lifetime context.Context, cfg Config, connect func(address string) pollFunc) *poller {
	return &poller{
		interval: cfg.Interval, onDemand: cfg.Wait, connect: connect, logger: cfg.Logger, lifetime: lifetime,
		slots: make(chan struct{}, maxConcurrent), nodes: map[nodeKey]*node{}, troubled: map[string]int{},
	}
}

// follow makes these the nodes that are polled.
func (p *poller) follow(listed []cluster.GPUNode) {
	now := time.Now()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	wanted := make(map[nodeKey]bool, len(listed))
	var joining []*node
	for i := range listed {
		key := keyOf(listed[i].Node)
		wanted[key] = true
		if p.nodes[key] == nil {
			p.nodes[key] = &node{nodeKey: key, poll: p.connect(key.address)}
		}
		if n := p.nodes[key]; !n.listed {
			n.listed = true
			joining = append(joining, n)
		}
	}
	for i, n := range joining {
		turn := now.Add(p.interval / time.Duration(len(joining)) * time.Duration(i))
		if !p.onDemand && n.due.Before(turn) {
			n.due = turn
		}
		p.schedule(n)
	}
	for key, n := range p.nodes {
		if !wanted[key] {
			p.leave(n, now)
		}
	}
}

// leave keeps what is known of a node for a while, since a failover or a failed health check hides one only briefly.
func (p *poller) leave(n *node, now time.Time) {
	n.listed, n.interrupted = false, true
	if n.timer != nil {
		n.timer.Stop()
	}
	if !n.polling && now.Sub(n.due) > forgetAfter {
		p.troubled[n.last.advice]--
		delete(p.nodes, n.nodeKey)
	}
}

// stopped ends the back-off of the NodeManagers whose processes have ended. The next ones start with no failures.
func (p *poller) stopped(ids map[string]bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, n := range p.nodes {
		if ids[n.id] && n.last.err != nil {
			n.backoff, n.due = backoff{}, time.Now()
		}
	}
}

func (p *poller) schedule(n *node) {
	if n.listed && !n.polling && !p.onDemand && p.lifetime.Err() == nil {
		n.timer = time.AfterFunc(time.Until(n.due), func() { p.visit(n) })
	}
}

// pollDue polls every node that is due, and waits for them or for the end of the context.
func (p *poller) pollDue(ctx context.Context) {
	var visits sync.WaitGroup
	p.mutex.Lock()
	for _, n := range p.nodes {
		visits.Go(func() { p.visit(n) })
	}
	p.mutex.Unlock()
	done := make(chan struct{})
	go func() {
		visits.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// visit polls a node, if it is still due when there is a slot for it.
func (p *poller) visit(n *node) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-p.lifetime.Done():
		return
	}
	began := time.Now()
	if p.begin(n, began) {
		p.end(n, began, n.poll(p.lifetime))
	}
}

func (p *poller) begin(n *node, now time.Time) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !n.listed || n.polling || now.Before(n.due) || p.lifetime.Err() != nil {
		return false
	}
	n.polling = true
	return true
}

func (p *poller) end(n *node, began time.Time, result outcome) {
	if p.lifetime.Err() != nil {
		return
	}
	now := time.Now()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	took := now.Sub(began)
	if result.err == nil {
		result.reading.Time = began
		n.backoff.succeeded()
		if n.interrupted {
			n.worked.keepHeld(result.reading.Devices)
		}
		n.worked = n.worked.dropFalseZeros(result.reading.Devices)
		// A node that is slower than the interval still gets as long a rest as it has worked.
		n.due = began.Add(max(p.interval, 2*took))
		n.expires = n.due.Add(p.interval + took)
	} else {
		n.due = now.Add(max(p.interval, n.backoff.failed(now, result.counted)))
	}
	p.log(n, result)
	n.last, n.polling, n.interrupted = result, false, result.err != nil
	p.schedule(n)
}

// log tells of each change in what is wrong with a node.
func (p *poller) log(n *node, result outcome) {
	if result.advice == n.last.advice {
		return
	}
	p.troubled[n.last.advice]--
	p.troubled[result.advice]++
	logger := p.logger.With("node", n.id, "address", n.address)
	level := slog.LevelWarn
	if p.troubled[result.advice] > maxWarnings {
		level = slog.LevelDebug
	}
	switch {
	case result.err != nil:
		logger.Log(p.lifetime, level, "Cannot read a NodeManager's GPUs", "err", result.err, "try", result.advice,
			"next_poll_in", time.Until(n.due).Round(time.Second))
	case result.advice != "":
		logger.Log(p.lifetime, level, "A NodeManager's GPUs count for no queue", "try", result.advice)
	case p.troubled[n.last.advice] < maxWarnings:
		logger.Info("Reading a NodeManager's GPUs again")
	}
}

// fill gives each node its state, and its reading if that had not expired when the caller asked.
func (p *poller) fill(nodes []cluster.GPUNode, asked time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i := range nodes {
		n := p.nodes[keyOf(nodes[i].Node)]
		if n != nil && (n.last.err != nil || asked.Before(n.expires)) {
			nodes[i].Status, nodes[i].GPUReading = n.last.state, n.last.reading
		}
	}
}
