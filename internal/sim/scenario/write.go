package scenario

import (
	"bytes"
	"fmt"
	"io"
	"strconv"

	"go.yaml.in/yaml/v3"
)

type headEntry struct {
	Version     int      `yaml:"version"`
	Description string   `yaml:"description,omitempty"`
	Unseen      []string `yaml:"unseen,omitempty"`
}

type labelEntry struct {
	Name      string `yaml:"name"`
	Exclusive bool   `yaml:"exclusive"`
}

type nodeEntry struct {
	Name      string  `yaml:"name"`
	Label     string  `yaml:"label,omitempty"`
	Resources Amounts `yaml:"resources"`
}

type queueEntry struct {
	Path string `yaml:"path"`
}

type applicationEntry struct {
	Application  string                  `yaml:"application"`
	Queue        string                  `yaml:"queue"`
	User         string                  `yaml:"user,omitempty"`
	Type         string                  `yaml:"type,omitempty"`
	Admission    Admission               `yaml:"admission,omitempty"`
	InactiveUser bool                    `yaml:"inactive-user,omitempty"`
	Containers   []oneLine[containerSet] `yaml:"containers,omitempty"`
}

type containerSet struct {
	Resources   Amounts  `yaml:"resources"`
	Label       string   `yaml:"label,omitempty"`
	AM          bool     `yaml:"master,omitempty"`
	Running     []string `yaml:"running,omitempty"`
	Pending     int      `yaml:"pending,omitempty"`
	Reserved    []string `yaml:"reserved,omitempty"`
	Constrained bool     `yaml:"constrained,omitempty"`
}

// oneLine has a value written in YAML's flow style.
type oneLine[T any] struct{ value T }

func (l oneLine[T]) MarshalYAML() (any, error) {
	var node yaml.Node
	err := node.Encode(l.value)
	node.Style = yaml.FlowStyle
	return &node, err
}

// MarshalYAML writes an amount as a scenario gives it.
func (a Amount) MarshalYAML() (any, error) {
	if a.Unit == "" {
		return a.Value, nil
	}
	return strconv.FormatInt(a.Value, 10) + string(a.Unit), nil
}

// Write writes the state as a scenario file, unless it is too large for Read.
func (s *State) Write(to io.Writer) error {
	w := &writer{}
	w.encode(headEntry{Version: 1, Description: s.Description, Unseen: s.Unseen})
	writeList(w, "labels", s.Labels, func(l AddLabel) oneLine[labelEntry] { return oneLine[labelEntry]{labelEntry(l)} })
	writeList(w, "nodes", s.Nodes, func(n Join) oneLine[nodeEntry] { return oneLine[nodeEntry]{nodeEntry(n)} })
	writeList(w, "auto-created", s.Queues, func(q CreateQueue) oneLine[queueEntry] {
		return oneLine[queueEntry]{queueEntry(q)}
	})
	writeList(w, "applications", s.Applications, newApplicationEntry)
	if w.err != nil {
		return w.err
	}
	if err := s.checkSize(w.Bytes()); err != nil {
		return fmt.Errorf("too large for a scenario file: %w", err)
	}
	_, err := w.WriteTo(to)
	return err
}

func newApplicationEntry(app Recover) applicationEntry {
	entry := applicationEntry{
		Application: app.Application, Queue: app.Queue, User: app.User, Type: app.Type, InactiveUser: app.InactiveUser,
	}
	if app.Admission != Active {
		entry.Admission = app.Admission
	}
	for _, set := range app.Containers {
		entry.Containers = append(entry.Containers, oneLine[containerSet]{containerSet(set)})
	}
	return entry
}

// writer keeps its first error.
type writer struct {
	bytes.Buffer
	err error
}

func (w *writer) encode(value any) {
	if w.err != nil {
		return
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	w.err = encoder.Encode(value)
	if w.err == nil {
		w.err = encoder.Close()
	}
}

// writeList encodes an item at a time, because the encoder keeps a whole document in memory, many times over.
func writeList[T, Entry any](w *writer, key string, items []T, entry func(T) Entry) {
	if len(items) > 0 {
		w.WriteString(key + ":\n")
	}
	for _, item := range items {
		w.encode([]Entry{entry(item)})
	}
}
