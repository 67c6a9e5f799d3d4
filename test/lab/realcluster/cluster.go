// Package realcluster runs a whole YARN cluster on loopback: Hadoop's own ResourceManager and NodeManagers, with jobs
// whose containers are processes. It needs Linux, and Hadoop 3.4 or later. See docs/dev/testing.md.
package realcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// Scheduler is the class of a ResourceManager's scheduler.
type Scheduler string

// The schedulers. Without a file of the caller's, each has the equal queues root.default and root.train,
// either of which one user can fill.
const (
	Capacity Scheduler = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler"
	Fair     Scheduler = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"
)

// Options say which cluster to start. All are optional.
type Options struct {
	// Version is lab.DefaultVersion by default.
	Version string
	// Scheduler is Capacity by default.
	Scheduler Scheduler
	// HA starts rm1 and rm2 on one state store, and makes rm1 active. Failover is manual.
	HA bool
	// Nodes is one node with 4 GPUs if nil.
	Nodes []Node
	// YarnSite and CoreSite win over the lab's own settings. In a value, ${lab.dir} is Cluster.Dir.
	YarnSite, CoreSite lab.Properties
	// Files go into Cluster.ConfDir, and may replace capacity-scheduler.xml and fair-scheduler.xml.
	Files map[string][]byte
	// Env holds more variables for every daemon and client, as NAME=VALUE.
	Env []string
	// Lifetime is when every process is killed at the latest: 10 minutes by default.
	Lifetime time.Duration
}

// Node describes a NodeManager.
type Node struct {
	// MemoryMB and VCores are 8192 and 16 by default.
	MemoryMB, VCores int
	// GPUs are only declared. Leave them 0 where Hadoop's GPU plugin is to discover them.
	GPUs int
	// YarnSite wins over the cluster's. In a value, ${lab.daemon.dir} is this NodeManager's Dir.
	YarnSite lab.Properties
	// Files go into the NodeManager's Dir, with their folders. They are executable, so they can stand in for programs.
	Files map[string][]byte
}

// Cluster is a running cluster. Its jobs and commands may be used from several goroutines at once.
type Cluster struct {
	// Dir holds all state, and ConfDir the files that the daemons read. Its file "exclude" lists excluded hosts.
	Dir, ConfDir string
	// ResourceManagers has one, or two with HA.
	ResourceManagers, NodeManagers []*Daemon

	java     string
	jars     []string
	env      []string
	ports    portBlock
	watchdog *watchdog
}

// Start returns once every NodeManager has registered. The context covers the start alone.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	c := &Cluster{env: options.Env}
	if err := c.start(ctx, options); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, options Options) (err error) {
	if options.Nodes == nil {
		options.Nodes = []Node{{GPUs: 4}}
	}
	if len(options.Nodes) > maxNodes {
		return fmt.Errorf("a cluster has ports for %d nodes, not %d", maxNodes, len(options.Nodes))
	}
	if c.java, c.jars, err = lab.Runtime(ctx, options.Version); err != nil {
		return err
	}
	if c.ports, err = reservePorts(); err != nil {
		return err
	}
	if c.Dir, err = os.MkdirTemp("", "yarn-cluster-"); err != nil {
		return err
	}
	c.ConfDir = filepath.Join(c.Dir, "conf")
	if c.watchdog, err = startWatchdog(c.Dir, cmp.Or(options.Lifetime, 10*time.Minute)); err != nil {
		return err
	}
	if err := c.configure(options); err != nil {
		return err
	}
	return c.startDaemons(ctx)
}

// startDaemons starts all at once: a NodeManager keeps trying until its ResourceManager is there.
func (c *Cluster) startDaemons(ctx context.Context) error {
	for _, daemon := range c.daemons() {
		if err := daemon.launch(); err != nil {
			return err
		}
	}
	for _, manager := range c.ResourceManagers {
		if err := manager.awaitReady(ctx); err != nil {
			return err
		}
	}
	if len(c.ResourceManagers) > 1 {
		if _, err := c.Yarn(ctx, "rmadmin", "-transitionToActive", "rm1"); err != nil {
			return err
		}
	}
	for _, node := range c.NodeManagers {
		if err := node.awaitReady(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) daemons() []*Daemon {
	return append(append([]*Daemon{}, c.ResourceManagers...), c.NodeManagers...)
}

// URL is the base of the first ResourceManager's web services.
func (c *Cluster) URL() string { return c.ResourceManagers[0].URL }

// WriteConf replaces a file in ConfDir, for a refresh or a restart to read.
func (c *Cluster) WriteConf(name string, content []byte) error {
	return writeFiles(c.ConfDir, map[string][]byte{name: content})
}

// Close kills every daemon, client and container, and removes Dir. It may be called more than once.
func (c *Cluster) Close() {
	for _, daemon := range c.daemons() {
		daemon.Stop()
	}
	if c.watchdog != nil {
		c.watchdog.stop()
	}
	c.ports.release()
}

// poll repeats a check until it is done or fails, for at most clientTimeout.
func poll(ctx context.Context, what string, check func(context.Context) (done bool, err error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, clientTimeout, errors.New("timed out"))
	defer cancel()
	for {
		if done, err := check(ctx); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, context.Cause(ctx))
		case <-time.After(200 * time.Millisecond):
		}
	}
}
