package policy

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

type alertsEntry struct {
	NeverStarts  field[yamlfile.Flag] `yaml:"never_starts"`
	Starved      field[yamlfile.Flag] `yaml:"starved"`
	NoProgress   field[yamlfile.Flag] `yaml:"no_progress"`
	Late         field[yamlfile.Flag] `yaml:"late"`
	FreeGPUs     field[yamlfile.Flag] `yaml:"free_gpus"`
	NoGuarantee  field[yamlfile.Flag] `yaml:"no_guarantee"`
	Preemption   field[yamlfile.Flag] `yaml:"preemption"`
	Unusual      field[yamlfile.Flag] `yaml:"unusual"`
	Refusing     field[yamlfile.Flag] `yaml:"refusing"`
	Failing      field[yamlfile.Flag] `yaml:"failing"`
	IdleGPUs     field[yamlfile.Flag] `yaml:"idle_gpus"`
	AboveMaximum field[yamlfile.Flag] `yaml:"above_maximum"`

	StarvedBelow   field[share]         `yaml:"starved_below"`
	LimitWait      field[yamlfile.Span] `yaml:"limit_wait"`
	StartWait      field[yamlfile.Span] `yaml:"start_wait"`
	FreeGPUShare   field[share]         `yaml:"free_gpu_share"`
	IdleGPUBelow   field[share]         `yaml:"idle_gpu_below"`
	FailedShare    field[share]         `yaml:"failed_share"`
	PreemptedShare field[share]         `yaml:"preempted_share"`
	UnusualFactor  field[factor]        `yaml:"unusual_factor"`
}

type teamEntry struct {
	Alerts field[alertsEntry] `yaml:"alerts"`
}

type partitionEntry struct {
	ExpectedNodes field[nodeCount] `yaml:"expected_nodes"`
}

// readAlerts refuses a team that owns no queue, since it is misspelt in one place or the other.
func (p *Policy) readAlerts(file *document, path string) error {
	p.teams, p.expectedNodes = map[string]teamEntry{}, map[string]int{}
	owners := map[string]bool{}
	for _, queue := range p.entries {
		owners[queue.Team.Value] = true
	}
	for name, team := range file.Teams.Value {
		if !owners[name.Value] {
			return yamlfile.Position{File: path, Line: name.Line}.Wrap(fmt.Errorf("no queue has the team %q", name.Value))
		}
		p.teams[name.Value] = team.Value
	}
	for name, partition := range file.Partitions.Value {
		if expected := partition.Value.ExpectedNodes; expected.Given() {
			p.expectedNodes[name.Value] = int(expected.Value)
		}
	}
	return nil
}

// applyTo overrides the keys that the entry gives.
func (e *alertsEntry) applyTo(a *Alerts) {
	set := func(to *bool, given field[yamlfile.Flag]) { *to = bool(given.Or(yamlfile.Flag(*to))) }
	set(&a.NeverStarts, e.NeverStarts)
	set(&a.Starved, e.Starved)
	set(&a.NoProgress, e.NoProgress)
	set(&a.Late, e.Late)
	set(&a.FreeGPUs, e.FreeGPUs)
	set(&a.NoGuarantee, e.NoGuarantee)
	set(&a.Preemption, e.Preemption)
	set(&a.Unusual, e.Unusual)
	set(&a.Refusing, e.Refusing)
	set(&a.Failing, e.Failing)
	set(&a.IdleGPUs, e.IdleGPUs)
	set(&a.AboveMaximum, e.AboveMaximum)

	a.StarvedBelow = float64(e.StarvedBelow.Or(share(a.StarvedBelow)))
	a.LimitWait = e.LimitWait.Or(yamlfile.Span{Duration: a.LimitWait}).Duration
	a.StartWait = e.StartWait.Or(yamlfile.Span{Duration: a.StartWait}).Duration
	a.FreeGPUShare = float64(e.FreeGPUShare.Or(share(a.FreeGPUShare)))
	a.IdleGPUBelow = float64(e.IdleGPUBelow.Or(share(a.IdleGPUBelow)))
	a.FailedShare = float64(e.FailedShare.Or(share(a.FailedShare)))
	a.PreemptedShare = float64(e.PreemptedShare.Or(share(a.PreemptedShare)))
	a.UnusualFactor = float64(e.UnusualFactor.Or(factor(a.UnusualFactor)))
}

// share is written as 0.25 or 25%.
type share float64

func (s *share) UnmarshalText(text []byte) error {
	number, isPercent := strings.CutSuffix(string(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercent {
		value /= 100
	}
	if *s = share(value); err != nil || math.IsNaN(value) || value <= 0 || value > 1 {
		return errors.New("use a share above 0 and up to 1, such as 0.25 or 25%")
	}
	return nil
}

type factor float64

func (f *factor) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if *f = factor(value); err != nil || math.IsNaN(value) || value <= 1 || value > 1000 {
		return errors.New("use a number above 1 and up to 1000")
	}
	return nil
}

type nodeCount int

func (n *nodeCount) UnmarshalText(text []byte) error {
	value, err := strconv.Atoi(string(text))
	if *n = nodeCount(value); err != nil || value < 1 {
		return errors.New("use a whole number above 0")
	}
	return nil
}
