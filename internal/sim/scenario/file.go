package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// The structs below are the file's format, for reading and for writing.
type (
	field[T any] = yamlfile.Field[T]
	list[T any]  = field[[]field[T]]
	text         = field[string]
	flag         = field[yamlfile.Flag]
	resources    = field[map[string]field[Amount]]
)

type file struct {
	Version      field[yamlfile.Version] `yaml:"version" required:"true"`
	Description  text                    `yaml:"description,omitempty"`
	Duration     field[yamlfile.Time]    `yaml:"duration,omitempty"`
	Labels       list[labelEntry]        `yaml:"labels,omitempty"`
	Nodes        list[nodeEntry]         `yaml:"nodes,omitempty"`
	Steps        list[stepEntry]         `yaml:"steps,omitempty"`
	Unseen       list[string]            `yaml:"unseen,omitempty"`
	AutoCreated  list[queueEntry]        `yaml:"auto-created,omitempty"`
	Applications list[applicationEntry]  `yaml:"applications,omitempty"`
}

type labelEntry struct {
	Name      text `yaml:"name" required:"true"`
	Exclusive flag `yaml:"exclusive"`
}

type nodeEntry struct {
	Name      text          `yaml:"name" required:"true"`
	Count     field[copies] `yaml:"count,omitempty"`
	Label     text          `yaml:"label,omitempty"`
	Resources resources     `yaml:"resources" required:"true"`
}

type queueEntry struct {
	Path text `yaml:"path" required:"true"`
}

type named struct {
	Application text `yaml:"application" required:"true"`
}

type placed struct {
	named `yaml:",inline"`
	Queue text `yaml:"queue" required:"true"`
}

type owned struct {
	placed `yaml:",inline"`
	User   text `yaml:"user,omitempty"`
	Type   text `yaml:"type,omitempty"`
}

type applicationEntry struct {
	owned        `yaml:",inline"`
	Admission    field[Admission] `yaml:"admission,omitempty"`
	InactiveUser flag             `yaml:"inactive-user,omitempty"`
	Containers   list[setEntry]   `yaml:"containers,omitempty"`
}

type setEntry struct {
	Resources   resources           `yaml:"resources" required:"true"`
	Label       text                `yaml:"label,omitempty"`
	Master      flag                `yaml:"master,omitempty"`
	Running     list[string]        `yaml:"running,omitempty"`
	Pending     field[pendingCount] `yaml:"pending,omitempty"`
	Reserved    list[string]        `yaml:"reserved,omitempty"`
	Constrained flag                `yaml:"constrained,omitempty"`
}

type stepEntry struct {
	At      field[yamlfile.Time] `yaml:"at"`
	Every   field[yamlfile.Span] `yaml:"every"`
	Until   field[yamlfile.Span] `yaml:"until"`
	Join    *field[nodeEntry]    `yaml:"join"`
	Kill    *field[named]        `yaml:"kill"`
	Mark    *field[markEntry]    `yaml:"mark"`
	Move    *field[placed]       `yaml:"move"`
	Refresh *field[refreshEntry] `yaml:"refresh"`
	Relabel *field[relabelEntry] `yaml:"relabel"`
	Release *field[releaseEntry] `yaml:"release"`
	Request *field[requestEntry] `yaml:"request"`
	Submit  *field[submitEntry]  `yaml:"submit"`
}

type markEntry struct {
	Node  text             `yaml:"node" required:"true"`
	State field[NodeState] `yaml:"state" required:"true"`
}

type refreshEntry struct {
	File text `yaml:"file" required:"true"`
}

type relabelEntry struct {
	Node  text `yaml:"node" required:"true"`
	Label text `yaml:"label"`
}

type releaseEntry struct {
	named      `yaml:",inline"`
	Containers field[containerCount] `yaml:"containers"`
}

type requestEntry struct {
	named           `yaml:",inline"`
	containersEntry `yaml:",inline"`
}

type submitEntry struct {
	owned    `yaml:",inline"`
	Count    field[copies]         `yaml:"count"`
	Master   resources             `yaml:"master"`
	Requests list[containersEntry] `yaml:"requests"`
}

type containersEntry struct {
	Containers  field[containerCount] `yaml:"containers"`
	Resources   resources             `yaml:"resources" required:"true"`
	Label       text                  `yaml:"label"`
	Runs        field[yamlfile.Span]  `yaml:"runs"`
	Utilization field[share]          `yaml:"utilization"`
}

type (
	copies         int
	containerCount int
	pendingCount   int
)

func (c *copies) UnmarshalText(text []byte) error         { return parseCount(c, text, maxCount) }
func (c *containerCount) UnmarshalText(text []byte) error { return parseCount(c, text, maxContainers) }
func (c *pendingCount) UnmarshalText(text []byte) error   { return parseCount(c, text, MaxPending) }

func parseCount[T ~int](into *T, text []byte, limit int) error {
	count, err := strconv.Atoi(string(text))
	if *into = T(count); err != nil || count < 1 || count > limit {
		return fmt.Errorf("use a whole number from 1 to %d", limit)
	}
	return nil
}

// share is a part of a whole, written as 0.85 or as 85%.
type share float64

func (s *share) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(string(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		value /= 100
	}
	if *s = share(value); err != nil || !(value >= 0 && value <= 1) {
		return errors.New("use 0 to 1, or 0% to 100%")
	}
	return nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *NodeState) UnmarshalText(text []byte) error {
	if *s = NodeState(text); !slices.Contains([]NodeState{Running, Unhealthy, Lost, Shutdown}, *s) {
		return errors.New("use running, unhealthy, lost or shutdown")
	}
	return nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Admission) UnmarshalText(text []byte) error {
	if *a = Admission(text); !slices.Contains([]Admission{Active, Pending, NonRunnable}, *a) {
		return errors.New("use active, pending or non-runnable")
	}
	return nil
}
