package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

type field[T any] = yamlfile.Field[T]

// document is the file's format.
type document struct {
	Version    field[yamlfile.Version]                        `yaml:"version" required:"true"`
	Currency   field[string]                                  `yaml:"currency"`
	Prices     field[[]field[priceEntry]]                     `yaml:"prices"`
	Queues     field[map[field[string]]field[queueEntry]]     `yaml:"queues"`
	Teams      field[map[field[string]]field[teamEntry]]      `yaml:"teams"`
	Partitions field[map[field[string]]field[partitionEntry]] `yaml:"partitions"`
}

type queueEntry struct {
	Team          field[string]      `yaml:"team"`
	Class         field[Class]       `yaml:"class"`
	WaitObjective field[objective]   `yaml:"wait_objective"`
	Alerts        field[alertsEntry] `yaml:"alerts"`
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Class) UnmarshalText(text []byte) error {
	if *c = Class(text); !slices.Contains([]Class{Normal, BestEffort, Critical}, *c) {
		return errors.New("use normal, best_effort or critical")
	}
	return nil
}

// objective is a time, or 0 for the word none.
type objective yamlfile.Span

func (o *objective) UnmarshalText(text []byte) error {
	if string(text) == "none" {
		return nil
	}
	return (*yamlfile.Span)(o).UnmarshalText(text)
}

func format() yamlfile.Format {
	return yamlfile.Format{Name: "policy", MaxBytes: 16 << 20, MaxWords: 2_000_000}
}

// Load reads a policy file.
func Load(path string) (*Policy, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(content, path)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return format().ReadAll(file, path)
}

// Parse reads the text of a policy file. Errors name it by the path.
func Parse(content []byte, path string) (*Policy, error) {
	decoded, err := yamlfile.Read[document](format(), bytes.NewReader(content), path)
	if err != nil {
		return nil, err
	}
	queues, policy := decoded.Value.Queues.Value, &Policy{entries: map[string]queueEntry{}, lines: map[string]int{}}
	policy.currency = decoded.Value.Currency.Value
	if policy.prices, err = readPrices(decoded.Value.Prices.Value, path); err != nil {
		return nil, err
	}
	byLine := func(a, b field[string]) int { return cmp.Compare(a.Line, b.Line) }
	for _, name := range slices.SortedFunc(maps.Keys(queues), byLine) {
		if err := checkPath(name.Value); err != nil {
			return nil, yamlfile.Position{File: path, Line: name.Line}.Wrap(err)
		}
		policy.entries[name.Value], policy.lines[name.Value] = queues[name].Value, name.Line
	}
	return policy, policy.readAlerts(&decoded.Value, path)
}

func checkPath(path string) error {
	switch parts := strings.Split(path, "."); {
	case strings.Contains(path, "*"):
		return fmt.Errorf("the queue %q has a wildcard: name its parent, whose children inherit", path)
	case parts[0] != "root" || slices.Contains(parts, ""):
		return fmt.Errorf("the queue %q is not a full path, such as root.research.train", path)
	}
	return nil
}
