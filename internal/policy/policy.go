// Package policy reads the policy file, which gives queues a team, a class and a wait objective.
package policy

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// Class says how much a queue's trouble matters.
type Class string

// The classes.
const (
	Normal     Class = "normal"
	BestEffort Class = "best_effort"
	Critical   Class = "critical"
)

// Queue is the policy of one queue.
type Queue struct {
	// Team is empty if no team owns the queue.
	Team  string
	Class Class
	// WaitObjective is 0 if the queue has none.
	WaitObjective time.Duration
}

// Policy is the content of one file. Nothing changes it once it has been read.
type Policy struct {
	entries map[string]entry
}

// entry is what the file says of one queue. What it leaves out is zero, and inherited.
type entry struct {
	Queue
	noObjective bool
}

// Of returns a queue's policy. Each setting comes from the nearest queue, itself or an ancestor, that gives it.
// The queue need not exist, so auto-created and deleted queues have their parents' policy.
func (p *Policy) Of(path string) Queue {
	queue := Queue{Class: Normal}
	for end := 0; end <= len(path); end++ {
		if end < len(path) && path[end] != '.' {
			continue
		}
		given := p.entries[path[:end]]
		queue.Team = cmp.Or(given.Team, queue.Team)
		queue.Class = cmp.Or(given.Class, queue.Class)
		if given.noObjective || given.WaitObjective != 0 {
			queue.WaitObjective = given.WaitObjective
		}
	}
	return queue
}

// Paths returns the queues that the file names, in order.
func (p *Policy) Paths() []string { return slices.Sorted(maps.Keys(p.entries)) }

// Load reads a policy file.
func Load(path string) (*Policy, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parse(content, path)
}

func format() yamlfile.Format {
	return yamlfile.Format{Name: "policy", MaxBytes: 16 << 20, MaxWords: 2_000_000}
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := format().ReadAll(file)
	// Half of a file in UTF-16 would pass the parser's own check.
	if len(content) > format().MaxBytes {
		return nil, fmt.Errorf("%s: %w", path, format().CheckSize(content))
	}
	return content, err
}

func parse(content []byte, path string) (*Policy, error) {
	root, err := format().Read(bytes.NewReader(content), path)
	if err != nil {
		return nil, err
	}
	reader := &yamlfile.Reader{Path: path}
	reader.CheckVersion(root, "a policy", "1")
	top := reader.Object(root, "a policy", "version", "queues").Require("version")
	policy := &Policy{entries: map[string]entry{}}
	for name, settings := range top.Mapping("queues") {
		checkPath(reader, name)
		policy.entries[name.Value] = readEntry(reader, name.Value, settings)
	}
	if reader.Err != nil {
		return nil, reader.Err
	}
	return policy, nil
}

func checkPath(reader *yamlfile.Reader, name *yaml.Node) {
	parts := strings.Split(name.Value, ".")
	switch {
	case strings.Contains(name.Value, "*"):
		reader.Fail(name, "the queue %q has a wildcard: name its parent, whose children inherit", name.Value)
	case parts[0] != "root" || slices.Contains(parts, "") || strings.TrimSpace(name.Value) != name.Value:
		reader.Fail(name, "the queue %q is not a full path, such as root.research.train", name.Value)
	}
}

func readEntry(reader *yamlfile.Reader, path string, node *yaml.Node) entry {
	settings := reader.Object(node, "queue "+path, "team", "class", "wait_objective")
	given := entry{Queue: Queue{Team: settings.Text("team", ""), Class: Class(settings.Text("class", ""))}}
	if !slices.Contains([]Class{"", Normal, BestEffort, Critical}, given.Class) {
		reader.Fail(settings.At("class"), "the class is %q: use %s, %s or %s", given.Class, Normal, BestEffort, Critical)
	}
	given.noObjective = settings.Text("wait_objective", "") == "none"
	if !given.noObjective {
		given.WaitObjective = settings.Span("wait_objective")
	}
	return given
}
