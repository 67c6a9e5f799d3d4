package capture

import (
	"fmt"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// unseen counts what a capture could not see.
type unseen struct {
	// These count applications.
	masked, unlisted, failed, moved, queueless int
	// reservations counts containers, and unknownLabels requests.
	reservations, unknownLabels int
}

// count notes why an application holds more than its listed containers.
func (u *unseen) count(app *application) {
	switch {
	case app.standIn:
	case app.Masked:
		u.masked++
	case app.failed:
		u.failed++
	case app.hasUnplaced():
		u.moved++
	}
}

func (app *application) hasUnplaced() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(app.unplaced)), positive)
}

// notes name no application, user or node, so that they can be shared as they are.
func (u *unseen) notes(applications []*application) (notes []string) {
	var constrained, prioritized, homeless int
	priorities := map[string]int64{}
	for _, app := range applications {
		if slices.ContainsFunc(app.Requests, func(r cluster.Request) bool { return r.Strict || r.Constraint != "" }) {
			constrained++
		}
		if app.hasUnplaced() {
			homeless++
		}
		if first, seen := priorities[app.Queue]; !seen {
			priorities[app.Queue] = app.Priority
		} else if first != app.Priority && !app.standIn {
			prioritized++
		}
	}
	const guessed = "Their amounts are right, but the sizes and nodes of their containers are guessed."
	const asAdmin = " To see them, capture as a user in yarn.admin.acl."
	for _, note := range []struct {
		what        string
		count       int
		consequence string
	}{
		{"Applications that the caller may not view", u.masked, guessed + asAdmin},
		{"Applications that a queue counts and the list lacks", u.unlisted,
			"They are hidden from the caller, or have just ended. One stands in for those of each queue."},
		{"Applications whose containers could not be read", u.failed, guessed},
		{"Applications with containers that ended during the capture", u.moved, guessed},
		{"Applications whose queue could not be told", u.queueless, "They are left out."},
		{"Applications that hold more than the listed nodes have room for", homeless, "The excess is left out."},
		{"Applications that wait for particular nodes", constrained, "They are taken to go on waiting."},
		{"Applications with another priority than the oldest in their queue", prioritized, "Priorities are left out."},
		{"Requests for a label that the cluster lacks", u.unknownLabels, "They are left out."},
		{"Reserved containers whose nodes the ResourceManager does not name", u.reservations, "Those are guessed."},
	} {
		if note.count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d. %s", note.what, note.count, note.consequence))
		}
	}
	return notes
}
