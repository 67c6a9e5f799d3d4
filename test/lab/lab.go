// Package lab runs real Hadoop ResourceManagers on loopback, with scripted nodes and applications. See docs/dev/testing.md.
package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// DefaultVersion is the Hadoop release that the embedded scheduler is measured against.
const DefaultVersion = "3.4.2"

// Options say which ResourceManager to start. All are optional.
type Options struct {
	Version string
	// ConfDir holds Hadoop's XML files. The ResourceManager gets a copy.
	ConfDir string
	// Files are added to the copy, by name.
	Files map[string][]byte
	// YarnSite and CoreSite win over the files, and over the lab's own settings.
	YarnSite, CoreSite Properties
	// JVMFlags follow the lab's, which favour a quick start, and so override them.
	JVMFlags []string
	// FullSpeed drops the flags for a quick start, for measurements of the ResourceManager itself.
	FullSpeed bool
	// SteppedPreemption takes preemption off its timer, so that a run repeats: Settle runs its rounds, each on a cluster
	// at rest, and a container that two in a row choose is killed. It needs Hadoop 3.1 or later.
	// Fair still chooses on its timer, and only Preempt kills.
	SteppedPreemption bool
	// Port is the web port, for HTTP and HTTPS alike. With 0 the lab picks a free one.
	Port int
}

// RM is a running ResourceManager. Nothing is scheduled on it between calls, because only they send heartbeats.
// One goroutine at a time may drive it.
type RM struct {
	// URL is the base of its web services. It is https if YarnSite sets yarn.http.policy to HTTPS_ONLY.
	URL string
	// Dir holds its configuration, and its log as resourcemanager.log.
	Dir string
	// Types are the resource types as it read them, and give meaning to the amounts of its Containers.
	Types resource.Types

	driver  *driver
	release release
	// shortNames is set where applications must name their leaf without its path.
	shortNames bool
	// placement and preemption are how long the scheduler's own threads may take to act on a change.
	placement, preemption time.Duration
	steppedPreemption     bool
	// partitions and queues say where the steps so far have put each node and application.
	partitions, queues map[string]string
}

// Start starts a ResourceManager. If it refuses its configuration, the error is a *RefusedError.
// The context covers the start alone.
func Start(ctx context.Context, options Options) (*RM, error) {
	started, err := startMembers(ctx, options, 1)
	if err != nil {
		return nil, err
	}
	return started[0], nil
}

// StartPair starts rm1 and rm2 of an HA pair, both on standby. They share no state, so play a scenario on each after Activate.
func StartPair(ctx context.Context, options Options) (first, second *RM, err error) {
	site := Properties{
		managerPrefix + "ha.enabled": "true", managerPrefix + "ha.rm-ids": "rm1,rm2",
		managerPrefix + "ha.automatic-failover.enabled": "false", managerPrefix + "cluster-id": "lab",
	}
	maps.Copy(site, options.YarnSite)
	options.YarnSite = site
	started, err := startMembers(ctx, options, 2)
	if err != nil {
		return nil, nil, err
	}
	return started[0], started[1], nil
}

// startMembers tries again if another process takes a port between its choice and its use.
func startMembers(ctx context.Context, options Options, count int) (started []*RM, err error) {
	for range 3 {
		started, err = tryMembers(ctx, options, count)
		if refused, ok := errors.AsType[*RefusedError](err); !ok || !strings.Contains(refused.Message, "BindException") {
			return started, err
		}
	}
	return nil, fmt.Errorf("a port is in use: %s", err.Error())
}

func tryMembers(ctx context.Context, options Options, count int) ([]*RM, error) {
	m, err := newMember(options.Port)
	if err != nil {
		return nil, err
	}
	var started []*RM
	for m.index = range count {
		if count > 1 {
			options.YarnSite[managerPrefix+"ha.id"] = "rm" + strconv.Itoa(m.index+1)
		}
		rm := &RM{partitions: map[string]string{}, queues: map[string]string{}, steppedPreemption: options.SteppedPreemption}
		started = append(started, rm)
		if err := rm.start(ctx, options, m); err != nil {
			for _, rm := range started {
				rm.Close()
			}
			return nil, err
		}
	}
	return started, nil
}

func (r *RM) start(ctx context.Context, options Options, m member) error {
	release, err := parseRelease(options.Version)
	if err != nil {
		return err
	}
	java, err := release.program("java")
	if err != nil {
		return err
	}
	classPath, err := release.classPath(ctx)
	if err != nil {
		return err
	}
	if r.Dir, err = os.MkdirTemp("", "yarn-lab-"); err != nil {
		return err
	}
	if err := writeConf(r.Dir, options, m); err != nil {
		return err
	}
	r.URL = "http://" + loopback(m.ports[m.index].web)
	if options.YarnSite["yarn.http.policy"] == "HTTPS_ONLY" {
		r.URL = "https://" + loopback(m.ports[m.index].web)
	}
	arguments := append(jvmFlags(release, options, r.Dir), "-cp", r.Dir+string(os.PathListSeparator)+classPath, "Driver")
	started, err := startDriver(r.Dir, java, arguments)
	if err != nil {
		return err
	}
	r.driver, r.release = started, release
	if _, err := r.driver.reply(ctx, "start"); err != nil {
		return err
	}
	return r.describe(ctx)
}

func jvmFlags(release release, options Options, dir string) []string {
	flags := []string{"-Xmx2g", "-Djava.io.tmpdir=" + dir, "-Djava.net.preferIPv4Stack=true", "-XX:-UsePerfData"}
	if !options.FullSpeed {
		flags = append(flags, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
	}
	if !release.before33 {
		flags = append(flags, "--add-opens=java.base/java.lang=ALL-UNNAMED")
	}
	return append(flags, options.JVMFlags...)
}

func (r *RM) describe(ctx context.Context) error {
	types, err := r.driver.call(ctx, "types", nil)
	if err != nil {
		return err
	}
	r.Types = resource.NewTypes()
	for _, row := range types[resource.FirstCustom:] {
		r.Types = append(r.Types, resource.Type{Name: row.Get("name"), Unit: resource.Unit(row.Get("unit"))})
	}
	scheduler, err := r.driver.call(ctx, "scheduler", nil)
	if err != nil {
		return err
	}
	r.shortNames = r.release.before33 && scheduler[0].Get("capacity") == "true"
	if r.placement, err = time.ParseDuration(scheduler[0].Get("placement") + "ms"); err != nil {
		return err
	}
	r.preemption, err = time.ParseDuration(scheduler[0].Get("preemption") + "ms")
	return err
}

// PID is the JVM's process ID.
func (r *RM) PID() int { return r.driver.process.Process.Pid }

// Close ends the JVM and removes Dir. It may be called more than once.
func (r *RM) Close() {
	if r.driver != nil {
		r.driver.stop()
	}
	_ = os.RemoveAll(r.Dir) // What is left is in the temporary folder.
}

// Activate makes an HA member active.
func (r *RM) Activate(ctx context.Context) error {
	if _, err := r.driver.call(ctx, "active", nil); err != nil {
		return err
	}
	return r.describe(ctx)
}

// Standby puts an HA member on standby, which drops its nodes and applications.
func (r *RM) Standby(ctx context.Context) error {
	clear(r.partitions)
	clear(r.queues)
	_, err := r.driver.call(ctx, "standby", nil)
	return err
}
