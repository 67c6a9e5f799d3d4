package scenario

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

const version1 = "testdata/version1.yaml"

func TestVersion1KeepsItsMeaning(t *testing.T) {
	s, err := Load(version1)
	if err != nil {
		t.Fatal(err)
	}
	node := Amounts{"memory": {64, "Gi"}, "vcores": {32, ""}}
	event := func(line int, at time.Duration, action Action) Event {
		return Event{Position{File: version1, Line: line}, at, action}
	}
	job := func(at time.Duration, name string) Event {
		return event(24, at, Submit{Application: name, Queue: "root.adhoc", User: "user", Type: "SPARK"})
	}
	want := []Event{
		event(6, 0, AddLabel{"a100", true}),
		event(7, 0, AddLabel{"spot", false}),
		event(9, 0, Join{"d1", "", node}),
		event(9, 0, Join{"d2", "", node}),
		event(13, 0, Join{"g1", "a100", Amounts{"memory": {1024, ""}, "vcores": {8, ""}, "yarn.io/gpu": {4, ""}}}),
		event(14, 90*time.Second, Submit{
			"load", "root.etl", "first.last", "TEZ", Amounts{"memory": {2, "Gi"}}, "",
			[]Containers{{Count: 3, Resources: Amounts{"disk.1": {500, "m"}}, Label: "a100", Runs: 10 * time.Minute}},
		}),
		event(23, 90*time.Second, Request{"load", Containers{Count: 1, Resources: node}}),
		job(time.Hour, "job-1"),
		job(time.Hour, "job-2"),
		event(28, time.Hour, Release{"load", 2}),
		event(29, time.Hour, Move{"job-2", "root.etl"}),
		job(2*time.Hour, "job-3"),
		job(2*time.Hour, "job-4"),
		event(30, 2*time.Hour, Kill{"load"}),
		event(32, 2*time.Hour, Relabel{[]string{"d1", "d2"}, "spot"}),
		event(33, 2*time.Hour, Relabel{[]string{"g1"}, ""}),
		event(34, 2*time.Hour, Mark{[]string{"d2"}, Lost}),
		event(35, 2*time.Hour, Refresh{filepath.Join("testdata", "next.xml")}),
	}
	var got []Event
	timeline := s.Timeline()
	for next, ok := timeline.Next(yamlfile.MaxTime); ok; next, ok = timeline.Next(yamlfile.MaxTime) {
		got = append(got, next)
	}
	if diff := cmp.Diff(want, got); diff != "" || s.Duration != 3*time.Hour {
		t.Errorf("duration %s, events (-want +got):\n%s", s.Duration, diff)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean, err := os.ReadFile(version1)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := Load(version1)
	crlf := bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	for name, text := range map[string][]byte{
		"BOM": append([]byte("\ufeff"), clean...), "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big,
		"no final newline": bytes.TrimSpace(clean), "final separator": append(bytes.Clone(clean), "---\n"...),
	} {
		got, err := Read(bytes.NewReader(text), version1)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	const (
		head   = "version: 1\n"
		node   = head + "nodes:\n- {name: d, count: 2, resources: {memory: 1Gi, vcores: 1}}\n"
		submit = head + "steps:\n- submit: {application: a, queue: q}\n"
	)
	for text, want := range map[string]string{
		"":                                       "s.yaml: the file is empty",
		"- 1":                                    "s.yaml:1: a scenario must be a mapping",
		"nodes: []":                              `s.yaml:1: a scenario needs "version"`,
		"racks: []\nversion: 2":                  `s.yaml:2: version is "2"`,
		head + "\tsteps: []":                     "s.yaml:2: not valid YAML: indent with spaces",
		head + "steps:\u00a0[]\nnodes: []":       "s.yaml:2: not valid YAML: replace the no-break space",
		"```yaml\n" + head:                       "s.yaml:1: not valid YAML: remove the Markdown fence",
		head + "steps: a: b":                     "s.yaml:2: not valid YAML: mapping values",
		head + "step: []":                        `s.yaml:2: a scenario has the unknown key "step"`,
		head + "steps: []\nsteps: []":            `s.yaml:3: the key "steps" is given twice`,
		head + "steps:\n-\n":                     `s.yaml:3: an entry of "steps" must be a mapping`,
		head + "steps:\n- kill:\n":               `s.yaml:3: "kill" must be a mapping`,
		head + "steps:\n- kill: {}":              `s.yaml:3: "kill" needs "application"`,
		head + "labels:\n- name: a\n  open: 1":   `s.yaml:4: an entry of "labels" has the unknown key "open": use name, exclusive`,
		head + "nodes:\n- name: a\n  resources:": "s.yaml:4: the resources are missing",
		head + "steps: {}":                       `s.yaml:2: "steps" must be a list`,
		head + "---\n" + head:                    "s.yaml:2: a second YAML document",
		head + "duration: 10":                    `s.yaml:2: "duration" is "10": use a time`,
		head + "labels: [{name: _x}]":            `s.yaml:2: Hadoop refuses the label "_x"`,
		head + "steps: [{at: 1s}]":               "s.yaml:2: a step needs exactly one of",
		head + "steps: &a [*a]":                  "s.yaml:2: the alias *a is inside its own anchor",
		submit + "  every: 1m":                   `s.yaml:1: the scenario needs "duration"`,
		submit + "  until: 1m":                   `s.yaml:4: "until" needs "every"`,
		submit + "  at: 1m\nduration: 1s":        "s.yaml:5: the duration, 1s, ends before",
		submit + "- kill: {application: b}":      `s.yaml:4: no application named "b"`,

		submit + "- submit: {application: a, queue: q}":                       "s.yaml:4: the application name \"a\" clashes with the submit on line 3",
		submit + "  at: 2s\n- {at: 1s, kill: {application: a}}":               "s.yaml:5: this step, at 1s, follows one at 2s",
		submit + "- {every: 1s, kill: {application: a}}":                      "s.yaml:4: only a submit can recur",
		submit + "- release: {application: a, containers: 0}":                 `s.yaml:4: "containers" is "0"`,
		submit + "- request: {application: a, label: x, resources: {}}":       `s.yaml:4: label "x" is not listed`,
		submit + "- request: {application: a, resources: {memory: 1.5Gi}}":    `s.yaml:4: "memory" is "1.5Gi": use a whole amount`,
		submit + "- request: {application: a, resources: {memory: -1}}":       `s.yaml:4: "memory" is "-1": use a whole amount`,
		submit + "- request: {application: a, resources: {memory: 4GB}}":      `s.yaml:4: "memory" is "4GB": unknown unit "GB"`,
		submit + "- kill: {application: a}\n- release: {application: a}":      `s.yaml:5: application "a" has been killed`,
		node + "- {name: d2, resources: {memory: 1Gi, vcores: 1}}":            `s.yaml:4: there already is a node named "d2"`,
		node + "- {name: e, resources: {memory: 1Gi}}":                        `s.yaml:4: node "e" needs memory and vcores`,
		node + "- {name: e, resources: {vcores: 99999999999999999999}}":       "s.yaml:4: \"vcores\" is \"99999999999999999999\": that overflows",
		node + "- {name: e, count: 99999, resources: {memory: 1, vcores: 1}}": "s.yaml:4: more than the limit of 100000 nodes",
		node + "steps:\n- mark: {node: d3, state: lost}":                      `s.yaml:5: no node named "d3"`,
		node + "steps:\n- mark: {node: d, state: sick}":                       `s.yaml:5: "state" is "sick": use running`,
	} {
		if _, err := Read(strings.NewReader(text), "s.yaml"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
}

func TestAmountsConvertExactlyOrNotAtAll(t *testing.T) {
	types := resource.NewTypes(resource.Type{Name: "ssd", Unit: "Gi"})
	got, err := Amounts{"memory": {2, "Gi"}, "ssd": {7, ""}}.Vector(types)
	if diff := cmp.Diff(resource.Vector{2048, 0, 7}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for want, amounts := range map[string]Amounts{
		"not declared": {"gpu": {1, ""}}, "not a whole number": {"ssd": {1500, "Mi"}},
		"overflows": {"memory": {1 << 40, "Pi"}}, "more than the limit": {"vcores": {1 << 43, ""}},
	} {
		if _, err := amounts.Vector(types); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", amounts, err, want)
		}
	}
}
