package status

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const maxApplicationRows = 50

// application is a live application, without the names that the options keep back.
type application struct {
	ID, Name, User, Type, Queue string
	State                       badge
	Age                         string
	Containers                  cluster.Optional[int64]
}

func newApplication(a *cluster.Application, options Options) application {
	shown := application{
		ID: a.ID, Type: shortName(a.Type), Queue: a.Queue, State: badge{a.State, toneNeutral}, Containers: a.Containers,
	}
	switch {
	case a.Masked:
		shown.State.Text += ", details hidden by ACLs"
	case a.HeldByAppLimit:
		shown.State = badge{"blocked by the application limit", toneWarning}
	case a.HeldByAMLimit:
		shown.State = badge{"blocked by the AM limit", toneWarning}
	case a.Waiting:
		shown.State = badge{"waits for its AM", toneWarning}
	case len(a.Requests.Value) > 0:
		shown.State = badge{"waits for containers", toneWarning}
	}
	if a.Age.Known {
		shown.Age = wording.Duration(a.Age.Value)
	}
	if options.ShowUsers {
		shown.User = shortName(a.User)
	}
	if options.ShowApplicationNames {
		shown.Name = shortName(a.Name)
	}
	return shown
}

// applicationList is the applications in a queue and below it.
type applicationList struct {
	// Queue has the scheduler's own counts and limits.
	Queue *cluster.Queue
	// Read is false without the list of applications.
	Read  bool
	Rows  []application
	Total int
}

func newApplicationList(s *cluster.Snapshot, queue *cluster.Queue, options Options) applicationList {
	paths := map[string]bool{}
	for member := range queue.All() {
		paths[member.Path] = true
	}
	var found []*cluster.Application
	for i := range s.Applications.Value {
		if a := &s.Applications.Value[i]; paths[a.Queue] || queue == s.Root {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b *cluster.Application) int {
		return cmp.Or(cmp.Compare(progress(a), progress(b)), compareNames(a.ID, b.ID))
	})
	list := applicationList{Queue: queue, Read: s.Applications.Known, Total: len(found)}
	for _, a := range found[:min(len(found), maxApplicationRows)] {
		list.Rows = append(list.Rows, newApplication(a, options))
	}
	return list
}

// progress is lowest for an application that has not started, and highest for one that is not known to wait.
func progress(a *cluster.Application) int {
	switch {
	case a.Waiting:
		return 0
	case len(a.Requests.Value) > 0:
		return 1
	}
	return 2
}

// applicationPage is the content of /application/ID.
type applicationPage struct {
	application
	Answer answer
}

func (p *Pages) serveApplication(w http.ResponseWriter, r *http.Request) {
	page := explained{subject: r.PathValue("id"), ask: (*explain.Explainer).Application, view: p.applicationView}
	p.serveExplained(w, r, page)
}

func (p *Pages) applicationView(_ context.Context, s *cluster.Snapshot, explanation *explain.Explanation) view {
	found := explanation.Application
	page := applicationPage{
		application: application{
			ID: found.ID, Name: shortName(found.Name), User: shortName(found.User), State: stateBadge(outcome.State(found.State, found.FinalStatus)),
		},
		Answer: newAnswer(explanation, applicationLink(found.ID), p.options),
	}
	// The list can be older than the look-up, so it adds its facts only while the two agree.
	for i := range s.Applications.Value {
		if listed := &s.Applications.Value[i]; listed.ID == found.ID && listed.State == found.State && explanation.Outcome == nil {
			page.application = newApplication(listed, p.options)
		}
	}
	return view{template: "application", Content: page, Subject: found.ID}
}

func stateBadge(state string) badge {
	tones := map[string]tone{"succeeded": toneGood, "failed": toneBad, "killed": toneWarning}
	return badge{state, cmp.Or(tones[state], toneNeutral)}
}
