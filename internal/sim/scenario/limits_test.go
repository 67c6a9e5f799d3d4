package scenario

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// aliased has a list of requests on line 3, and then a submit on each line that names the list.
func aliased(requests, submits int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "version: 1\nsteps:\n- submit: {application: a, queue: q, requests: &all [&r {resources: {vcores: 1}}%s]}\n",
		strings.Repeat(", *r", requests-1))
	for i := range submits {
		fmt.Fprintf(&text, "- submit: {application: a%d, queue: q, requests: *all}\n", i)
	}
	return text.String()
}

func TestAliasesWithinTheLimitAreExpanded(t *testing.T) {
	s, err := Read(strings.NewReader(aliased(500, 100)), "s.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if last := s.Steps[100].Action.(Submit).Requests; len(last) != 500 || last[499].Resources["vcores"].Value != 1 {
		t.Errorf("the last submit has %d requests, want 500 of one vcore", len(last))
	}
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	const head = "version: 1\n"
	long := strings.Repeat("x", 1<<20)
	var labels strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&labels, "- {name: l%d}\n", i)
	}
	for want, text := range map[string]string{
		// Each submit stands for 50,000 words, so the 20th passes a million.
		"s.yaml:22: aliases such as *all expand the file past the limit of 1000000 words": aliased(10_000, 1000),

		"s.yaml:2: aliases such as *long":               head + "unseen: [&long " + long + strings.Repeat(", *long", 100) + "]",
		"s.yaml: more than the limit of 8000000 words":  head + "unseen: [" + strings.Repeat("a,", 8_000_000) + "]",
		"s.yaml:10003: more than the limit of 10000 la": head + "labels:\n" + labels.String(),
		"s.yaml:2: the name of counted nodes is longer": head + "nodes: [{count: 100000, resources: {memory: 1, vcores: 1}, name: " + long + "}]",
		"s.yaml:2: the names of a counted or recurring": head + "steps: [{submit: {count: 100000, queue: q, application: " + long + "}}]",
	} {
		if _, err := Read(strings.NewReader(text), "s.yaml"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
}

func TestALargeCaptureReadsBack(t *testing.T) {
	size := Amounts{"memory": {Value: 1024}, "vcores": {Value: 1}}
	node := strings.Repeat("a-long-host-name.", 14) + "example.com:8041"
	state := &State{Nodes: []Join{{Name: node, Resources: size}}}
	for i := range 70 {
		state.Applications = append(state.Applications, Recover{Application: fmt.Sprint("app", i), Queue: "root.a",
			Admission: Active, Containers: []ContainerSet{{Resources: size, Running: slices.Repeat([]string{node}, 1000)}}})
	}
	var file bytes.Buffer
	if err := state.Write(&file); err != nil || file.Len() <= 16<<20 {
		t.Fatalf("%d bytes, %v", file.Len(), err)
	}
	got, err := Read(&file, "s.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if len(got.Steps) != 71 || len(got.Steps[70].Action.(Recover).Containers[0].Running) != 1000 {
		t.Errorf("%d steps, want a node and 70 applications of 1,000 containers", len(got.Steps))
	}

	state.Labels = make([]AddLabel, maxLabels+1)
	state.Applications = nil
	if err := state.Write(io.Discard); err == nil || !strings.Contains(err.Error(), "10001 labels") {
		t.Errorf("a state that cannot be read back gives %v", err)
	}
}
