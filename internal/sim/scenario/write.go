package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// Write writes the state as a scenario file, unless it is too large for Read.
func (s *State) Write(to io.Writer) error {
	var out bytes.Buffer
	err := errors.Join(
		encode(&out, file{Version: of(yamlfile.Version{}), Description: of(s.Description), Unseen: listOf(s.Unseen)}),
		writeList(&out, "labels", s.Labels, func(l AddLabel) labelEntry {
			return labelEntry{of(l.Name), of(yamlfile.Flag(l.Exclusive))}
		}),
		writeList(&out, "nodes", s.Nodes, func(n Join) nodeEntry {
			return nodeEntry{Name: of(n.Name), Label: of(n.Label), Resources: n.Resources.entry()}
		}),
		writeList(&out, "auto-created", s.Queues, func(q CreateQueue) queueEntry { return queueEntry{of(q.Path)} }),
		writeList(&out, "applications", s.Applications, Recover.entry))
	if err != nil {
		return err
	}
	if err := s.checkSize(out.Bytes()); err != nil {
		return fmt.Errorf("too large for a scenario file: %w", err)
	}
	_, err = out.WriteTo(to)
	return err
}

func of[T any](value T) field[T] { return field[T]{Value: value} }

func listOf(values []string) (entries list[string]) {
	for _, value := range values {
		entries.Value = append(entries.Value, of(value))
	}
	return entries
}

func (a Amounts) entry() resources {
	entry := make(map[string]field[Amount], len(a))
	for name, amount := range a {
		entry[name] = of(amount)
	}
	return of(entry)
}

func (app Recover) entry() (entry applicationEntry) {
	entry.Application, entry.Queue, entry.User, entry.Type = of(app.Application), of(app.Queue), of(app.User), of(app.Type)
	entry.InactiveUser = of(yamlfile.Flag(app.InactiveUser))
	if app.Admission != Active {
		entry.Admission = of(app.Admission)
	}
	for _, set := range app.Containers {
		entry.Containers.Value = append(entry.Containers.Value, of(setEntry{
			Resources: set.Resources.entry(), Label: of(set.Label), Master: of(yamlfile.Flag(set.AM)),
			Running: listOf(set.Running), Pending: of(pendingCount(set.Pending)), Reserved: listOf(set.Reserved),
			Constrained: of(yamlfile.Flag(set.Constrained)),
		}))
	}
	return entry
}

func encode[T any](out *bytes.Buffer, value T) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(value), encoder.Close())
}

// writeList encodes an item at a time, because the encoder keeps a whole document in memory, many times over.
// An item takes one line, but for an application, whose sets of containers take one each.
func writeList[T, Entry any](out *bytes.Buffer, key string, items []T, entry func(T) Entry) error {
	if len(items) > 0 {
		out.WriteString(key + ":\n")
	}
	for _, item := range items {
		node := &yaml.Node{}
		if err := node.Encode(entry(item)); err != nil {
			return err
		}
		lines := []*yaml.Node{node}
		if key == "applications" {
			lines = node.Content[len(node.Content)-1].Content
		}
		for _, line := range lines {
			line.Style = yaml.FlowStyle
		}
		if err := encode(out, []*yaml.Node{node}); err != nil {
			return err
		}
	}
	return nil
}
