package rules

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/prometheus/common/model"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

type field[T any] = yamlfile.Field[T]

// Settings is the settings file. The chart's prometheusRule has the same keys. The zero value changes nothing.
type Settings struct {
	Version field[yamlfile.Version] `yaml:"version" required:"true"`
	Job     field[string]           `yaml:"job"`
	// ReplicaLabels are the target labels, besides instance and pod, in which the sidecars of one cluster differ.
	ReplicaLabels field[[]field[labelName]]                `yaml:"replicaLabels"`
	Links         field[links]                             `yaml:"links"`
	Alerts        field[map[field[string]]field[override]] `yaml:"alerts"`
}

type links struct {
	Runbook   field[link] `yaml:"runbook"`
	Dashboard field[link] `yaml:"dashboard"`
	Status    field[link] `yaml:"status"`
}

type override struct {
	Enabled   field[yamlfile.Flag] `yaml:"enabled"`
	For       field[duration]      `yaml:"for"`
	Severity  field[string]        `yaml:"severity"`
	Threshold field[threshold]     `yaml:"threshold"`
}

// LoadSettings reads a settings file.
func LoadSettings(path string) (Settings, error) {
	file, err := os.Open(path)
	if err != nil {
		return Settings{}, err
	}
	defer file.Close()
	decoded, err := yamlfile.Read[Settings](yamlfile.Format{Name: "settings file", MaxBytes: 1 << 20, MaxWords: 100_000}, file, path)
	if err != nil {
		return Settings{}, err
	}
	alerts := Alerts(Default())
	for name, given := range decoded.Value.Alerts.Value {
		position := slices.IndexFunc(alerts, func(r Rule) bool { return r.Alert == name.Value })
		switch {
		case position < 0:
			err = fmt.Errorf("there is no alert %q", name.Value)
		case given.Value.Threshold.Given() && alerts[position].Threshold == "":
			err = fmt.Errorf("%s has no threshold here: those of a queue are in the policy file", name.Value)
		case given.Value.Threshold.Value > 1 && strings.HasPrefix(alerts[position].Threshold, "The share"):
			err = fmt.Errorf("the threshold of %s is a share: write 25%% as 0.25", name.Value)
		}
		if err != nil {
			return Settings{}, yamlfile.Position{File: path, Line: name.Line}.Wrap(err)
		}
	}
	return decoded.Value, nil
}

func (s *Settings) override(alert string) override {
	for name, given := range s.Alerts.Value {
		if name.Value == alert {
			return given.Value
		}
	}
	return override{}
}

// duration keeps the text, as the chart does.
type duration string

func (d *duration) UnmarshalText(text []byte) error {
	*d = duration(text)
	return new(yamlfile.Time).UnmarshalText(text)
}

type link string

// UnmarshalText checks the template, since Prometheus refuses the whole file for a bad one.
func (l *link) UnmarshalText(text []byte) error {
	*l = link(text)
	const variables = "{{ $labels := 0 }}{{ $externalLabels := 0 }}{{ $externalURL := 0 }}{{ $value := 0 }}"
	tree := &parse.Tree{Mode: parse.SkipFuncCheck}
	if _, err := tree.Parse(variables+string(text), "", "", map[string]*parse.Tree{}); err != nil {
		return errors.New("write a label as in https://yarn-{{ $labels.cluster }}.example.com")
	}
	return nil
}

type threshold float64

func (t *threshold) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || value < 0 {
		return errors.New("use a number that is not negative, such as 0.25")
	}
	*t = threshold(value)
	return nil
}

type labelName string

func (l *labelName) UnmarshalText(text []byte) error {
	if *l = labelName(text); !model.LegacyValidation.IsValidLabelName(string(text)) || *l == "cluster" {
		return errors.New("use the name of a target label other than cluster")
	}
	return nil
}
