package capacityconf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const (
	// savedFromStore starts the ResourceManager's reply with the store's content, and none of Hadoop's own files.
	savedFromStore = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`
	// mostListedChanges keeps a list of changes to a screen.
	mostListedChanges = 30
)

// Change is a key whose value would change. An empty value is one that is not set.
type Change struct {
	Key   string `json:"key"`
	Today string `json:"today"`
	New   string `json:"new"`
}

// ListChanges gives a line for each of the first changes.
func ListChanges(changes []Change) (lines []string) {
	for _, c := range changes[:min(len(changes), mostListedChanges)] {
		lines = append(lines, fmt.Sprintf("  %s: %s -> %s", strings.TrimPrefix(c.Key, capacity.Prefix),
			cmp.Or(c.Today, "(not set)"), cmp.Or(c.New, "(not set)")))
	}
	if rest := len(changes) - len(lines); rest > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", rest))
	}
	return lines
}

// StoreComparison sets capacity-scheduler.xml beside a mutable store, which the ResourceManager reads in its place.
type StoreComparison struct {
	Store cluster.Store
	// Stored is the store's configuration. If it is nil, Err says why, and no changes are known.
	Stored  *Config
	Err     error
	Changes []Change
	// MayBeStale is true if the file may differ because the store has moved on, and not because it was edited.
	MayBeStale bool
}

// CompareWithStore takes the differences for an edit if the caller says so, if the file was saved from the store,
// or if the store has never been changed.
func (c *Config) CompareWithStore(live *cluster.StoredQueues, isEdit bool) *StoreComparison {
	result := &StoreComparison{Store: live.Store, Err: live.Err}
	if live.Err == nil {
		result.Stored, result.Err = c.WithQueues("scheduler-conf", live.XML)
	}
	if result.Err == nil {
		result.Changes = c.changesFrom(result.Stored)
	}
	_, file, _ := c.site.ReadNamed(hadoopconf.CapacityFile) // Without the file, the queues are in yarn-site.xml.
	isEdit = isEdit || live.Untouched || bytes.Contains(file, []byte(savedFromStore))
	result.MayBeStale = !isEdit && (result.Err != nil || len(result.Changes) > 0)
	return result
}

func (c *Config) changesFrom(today *Config) (changes []Change) {
	keys := map[string]bool{}
	for _, p := range slices.Concat(c.Keys(capacity.Prefix), today.Keys(capacity.Prefix)) {
		keys[p.Key] = true
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		change := Change{key, hadoopconf.Trim(today.Lookup(key).Value), hadoopconf.Trim(c.Lookup(key).Value)}
		if change.Today != change.New {
			changes = append(changes, change)
		}
	}
	return changes
}

// Lines says how the file stands to the store, and what to do about it.
func (s *StoreComparison) Lines() []string {
	lines := []string{fmt.Sprintf("The ResourceManager keeps its queues in its %s store. It does not read %s, and refuses refreshQueues.",
		s.Store, hadoopconf.CapacityFile)}
	switch {
	case s.Err != nil:
		lines = append(lines, fmt.Sprintf("The store could not be read. With ACLs on, that takes a user in yarn.admin.acl: %v", s.Err))
	case len(s.Changes) == 0:
		return append(lines, "The file has the same settings as the store.")
	default:
		lines = append(lines, fmt.Sprintf("The file differs in %s (store -> file):", wording.Plural(len(s.Changes), "key")))
		lines = append(lines, ListChanges(s.Changes)...)
	}
	if s.MayBeStale {
		return append(lines, "The file may be out of date, so its differences from the store are not treated as your edit.",
			"Save /ws/v1/cluster/scheduler-conf as "+hadoopconf.CapacityFile+" and edit that, or pass --as-edit if they are all meant.")
	}
	return append(lines, "Apply the edit with yarn schedulerconf.")
}

// WithQueues returns the configuration that a ResourceManager would start with, given other content for
// capacity-scheduler.xml. Errors call that by the given name. If Hadoop would refuse it, the error is a RefusedError.
func (c *Config) WithQueues(name string, content []byte) (*Config, error) {
	scheduler, err := c.site.WithContent(name, content)
	if err != nil {
		return nil, err
	}
	next := newConfig(c.typed, c.site, scheduler)
	if next.Root == nil {
		return nil, errors.New("the scheduler is not Capacity")
	}
	if len(next.reader.Errors) > 0 {
		return nil, RefusedError(next.reader.Errors)
	}
	next.NodeAmounts = c.NodeAmounts
	return next, nil
}
