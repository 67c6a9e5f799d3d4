//go:build integration

package waits

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

const (
	capacityPrefix = "yarn.scheduler.capacity."
	patience       = 15 * time.Second
)

var release = flag.String("hadoop", lab.DefaultVersion, "the Hadoop release on which the advice is followed")

// stuck is a cluster on which one application waits. Its queues are root.team.a, root.team.b and root.other.
type stuck struct {
	name string
	// settings lack the Capacity Scheduler's prefix. Under Fair a key is a queue's path, or user.NAME, and an element.
	settings map[string]string
	// nodes have no label, labelled have the exclusive label x, and lent have a non-exclusive one.
	nodes, labelled, lent []size
	first                 []placedJob
	waiter                placedJob
	// then are settings that are made once the waiter has asked.
	then map[string]string
	// lost is a node, counted from 1, that goes once the waiter has asked.
	lost int
	// want has the reasons in order, and remedy the kind of cure.
	want, remedy string
	// binds is a key that the advice has to have, and spares one that it must not.
	binds, spares string
	// only is all that the settings may be, as keys and values.
	only keys
	// alternative, counted from 1, is followed in place of the first cure.
	alternative int
	// preempts is a queue that has to lose a container to the cure.
	preempts string
	// defaultFlags takes the cure from a page that shows no names.
	defaultFlags bool
}

func (s stuck) status() string {
	if s.settings[capacityACL]+s.settings[fairACL] != "" {
		return "hidden"
	}
	return "waiting"
}

// placedJob is a job with a label, or tied to one of the nodes, counted from 1. There is no node -1.
type placedJob struct {
	job
	label string
	node  int
}

// advice is what a program reads of the JSON.
type advice struct {
	Status string
	Waits  []struct {
		Reason, Queue, Partition string
		Holders                  []struct{ Application string }
		cure
	}
	text string
}

type cure struct {
	Remedy, Command      string
	NeedsRoom            bool `json:"needs_room"`
	NeedsUserName        bool `json:"needs_user_name"`
	Contested, Uncertain bool
	Settings             []setting
	LaterSettings        []setting `json:"later_settings"`
	Blockers             []struct{ Application string }
	RequestChange        *struct {
		Label         *string
		RelaxLocality bool `json:"relax_locality"`
		Resources     []amount
	} `json:"request_change"`
	Effects      []effect
	Alternatives []cure
}

type setting struct{ Key, Value string }

type amount struct {
	Resource, Unit string
	Value          int64
}

func (a advice) reasons() string {
	var reasons []string
	for _, w := range a.Waits {
		reasons = append(reasons, w.Reason)
	}
	return strings.Join(reasons, " ")
}

// explain asks about an application through a provider of its own, as the command does.
func (c *clinic) explain(t *testing.T, name string) advice {
	t.Helper()
	provider := newProvider(t, c.URL)
	c.names = map[string]string{}
	id := ""
	for _, application := range provider.Snapshot(t.Context(), cluster.SourceApps).Applications.Value {
		c.names[application.ID] = application.Name
		if application.Name == name {
			id = application.ID
		}
	}
	return ask(t, provider, id)
}

func ask(t *testing.T, provider exporter.Cluster, subject string) advice {
	t.Helper()
	answer, err := explain.New(provider.FindApplication, explain.Options{ShowUsers: true, ShowApplications: true}).Explain(t.Context(), provider, subject)
	if err != nil {
		t.Fatal(err)
	}
	var encoded, text bytes.Buffer
	var given advice
	if err := cmp.Or(answer.WriteJSON(&encoded), answer.WriteText(&text), json.Unmarshal(encoded.Bytes(), &given)); err != nil {
		t.Fatal(err)
	}
	given.text = text.String()
	return given
}

// eventually settles the cluster until a condition holds. On a busy machine Fair's update thread can miss one settling,
// and the sources can be read too far apart to prove anything together.
func (c *clinic) eventually(t *testing.T, holds func() bool) bool {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); c.settle(t) {
		if time.Now().After(deadline) {
			return holds()
		}
	}
	return true
}

// cureAll checks the answer for each case, and follows its advice.
func (c *clinic) cureAll(t *testing.T, cases ...stuck) {
	for _, s := range cases {
		t.Run(s.name, func(t *testing.T) {
			defer c.clear(t)
			name, err := c.arrange(t, s)
			if err != nil {
				t.Fatal(err)
			}
			var given advice
			right := c.eventually(t, func() bool {
				given = c.explain(t, name)
				return given.Status == s.status() && given.reasons() == s.want && given.Waits[0].Remedy == s.remedy
			})
			t.Log(given.text)
			if !right {
				t.Fatalf("want %s for %s, cured by %s", s.status(), s.want, s.remedy)
			}
			chosen := append([]cure{given.Waits[0].cure}, given.Waits[0].Alternatives...)[s.alternative]
			has := func(key string) bool { return asKeys(chosen.Settings)[key] != "" }
			if s.binds != "" && !has(s.binds) || has(s.spares) {
				t.Errorf("want %q and not %q among the settings", s.binds, s.spares)
			}
			if s.only != nil && !maps.Equal(s.only, asKeys(chosen.Settings)) {
				t.Errorf("want only %v", s.only)
			}
			if !c.follow(t, s, name, given, chosen) {
				t.Fatalf("no container started:\n%s", c.explain(t, c.applications[len(c.applications)-1]).text)
			}
			allStarted := func() bool { return len(c.explain(t, name).Waits) == 0 }
			if chosen.Remedy == "settings" && !chosen.NeedsRoom && !c.eventually(t, allStarted) {
				t.Errorf("some still wait:\n%s", c.explain(t, name).text)
			}
		})
	}
}

// testPlainAnswers asks about what does not wait, as a caller who may view no application.
func testPlainAnswers(t *testing.T, c *clinic) {
	defer c.clear(t)
	name, err := c.arrange(t, stuck{settings: closed(percentages(nil)), nodes: []size{{64, 64}}, waiter: asks("team.a", 1, size{1, 1})})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(subject, status, text string) {
		t.Helper()
		if given := ask(t, newProvider(t, c.URL), subject); given.Status != status || len(given.Waits) > 0 || !strings.Contains(given.text, text) {
			t.Errorf("want %s and %q for %s, got %s:\n%s", status, text, subject, given.Status, given.text)
		}
	}
	c.explain(t, name)
	id := slices.Collect(maps.Keys(c.names))[0]
	expect(id, "hidden", "ACLs hide its requests")
	expect("team", "idle", "Nothing waits in root.team.")
	expect(id+"999", "not_found", "knows no application")
	c.end(t, name)
	expect(id, "ended", "KILLED")
}
