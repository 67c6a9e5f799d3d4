package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestAWrittenStateReadsBackTheSame(t *testing.T) {
	size := Amounts{"memory": {Value: 2048}, "vcores": {Value: 2}, "example.com/ssd": {Value: 100, Unit: "Gi"}}
	state := &State{
		Description: "From rm:8088", Unseen: []string{"Two things: this, and # that."},
		Labels: []AddLabel{{Name: "007", Exclusive: false}},
		Nodes:  []Join{{Name: "[::1]:8041", Resources: size}, {Name: "null", Label: "007", Resources: size}},
		Queues: []CreateQueue{{Path: "root.users.ann"}},
	}
	for _, text := range []string{"a: b", "- {x}", "true", "line\nbreak", "*alias", "Zoë \x1b[31m", `"'`} {
		state.Applications = append(state.Applications, Recover{
			Application: text, Queue: text, User: text, Type: text, Admission: Active,
			Containers: []ContainerSet{
				{Resources: size, AM: true, Running: []string{"null"}},
				{Resources: size, Label: "007", Running: []string{"[::1]:8041", "null"}, Pending: 3_000_000,
					Reserved: []string{"null"}, Constrained: true},
			},
		})
	}
	state.Applications = append(state.Applications,
		Recover{Application: "held", Queue: "root.a", User: "ann", Type: "SPARK", Admission: NonRunnable,
			InactiveUser: true})
	var file strings.Builder
	if err := state.Write(&file); err != nil {
		t.Fatal(err)
	}
	got, err := Read(strings.NewReader(file.String()), "s.yaml")
	if err != nil {
		t.Fatal(err, "\n", file.String())
	}
	if diff := cmp.Diff(state.Scenario(), got, cmpopts.IgnoreTypes(Position{})); diff != "" {
		t.Error(diff)
	}
}

func TestAFaultyApplicationIsNamedWithItsLine(t *testing.T) {
	const head = "version: 1\nnodes: [{name: n, count: 2, resources: {memory: 8Gi, vcores: 8}}]\napplications:\n" +
		"- {application: a, queue: q, "
	const size = "resources: {memory: 1Gi}"
	for rest, want := range map[string]string{
		"admission: running}":                                              `"admission" is "running"`,
		"containers: [{" + size + "}]}":                                    `needs "running" or "pending"`,
		"containers: [{running: [n3], " + size + "}]}":                     `no node named "n3"`,
		"containers: [{running: [n], " + size + "}]}":                      `such as "n1"`,
		"containers: [{running: 2, " + size + "}]}":                        `"running" must be a list`,
		"containers: [{running: [[n1]], " + size + "}]}":                   `needs a single value`,
		"containers: [{master: true, pending: 2, " + size + "}]}":          "the ApplicationMaster must be",
		"admission: pending, containers: [{running: [n1], " + size + "}]}": "only an active application",
		"containers: [{pending: 1, label: x, " + size + "}]}":              `label "x" is not listed`,
	} {
		_, err := Read(strings.NewReader(head+rest), "s.yaml")
		if err == nil || !strings.HasPrefix(err.Error(), "s.yaml:4: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rest, err, want)
		}
	}
}
