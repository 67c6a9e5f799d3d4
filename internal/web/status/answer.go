package status

import (
	"fmt"
	"html"
	"reflect"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
)

// answer is an Explanation, arranged for a page.
type answer struct {
	*explain.Explanation
	Cases []waitCase
	// Unknown counts the queue's leaves whose demand the ResourceManager does not give.
	Unknown int
	// Link is the page's own.
	Link        string
	NamesHidden bool
}

// waitCase is the requests of one leaf that meet the same obstacles, and have the same cure.
type waitCase struct {
	Queue    string
	Requests []explain.Request
	// Obstacles have no Request.
	Obstacles []explain.Wait
	// Cures has the one to take first, and then its alternatives.
	Cures []cure
}

// cure is an explain.Cure, arranged for a page.
type cure struct {
	explain.Cure
	Heading badge
	Edits   []edit
	// MoreEffects are folded away.
	MoreEffects []explain.Effect
}

// shownEffects is how many effects a cure shows before it folds the rest.
const shownEffects = 6

// edit is the settings that belong in one place.
type edit struct {
	Place    string
	Settings []explain.Setting
	// Copy is ready to paste there, and Button says what it is. It is empty if a setting lacks a name that is withheld.
	Copy, Button string
}

func newAnswer(explanation *explain.Explanation, link string, options Options) answer {
	shown := answer{Explanation: explanation, Link: link, NamesHidden: options.hidesNames()}
	for rest := explanation.Waits; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].SameRequest {
			count++
		}
		shown.add(rest[:count])
		rest = rest[count:]
	}
	return shown
}

// add takes the waits of one request.
func (a *answer) add(waits []explain.Wait) {
	obstacles := slices.Clone(waits)
	for i := range obstacles {
		obstacles[i].Request = explain.Request{}
	}
	i := slices.IndexFunc(a.Cases, func(c waitCase) bool { return reflect.DeepEqual(c.Obstacles, obstacles) })
	if i < 0 {
		i = len(a.Cases)
		cures := []cure{newCure(waits[0].Cure)}
		for _, other := range waits[0].Alternatives {
			cures = append(cures, newCure(other))
		}
		a.Cases = append(a.Cases, waitCase{Queue: waits[0].Queue, Obstacles: obstacles, Cures: cures})
	}
	a.Cases[i].Requests = append(a.Cases[i].Requests, waits[0].Request)
}

func newCure(given explain.Cure) cure {
	shown := cure{Cure: given, Heading: remedyHeading(given.Remedy), Edits: newEdits(slices.Concat(given.Settings, given.LaterSettings))}
	if len(given.Effects) > shownEffects {
		shown.Effects, shown.MoreEffects = given.Effects[:shownEffects], given.Effects[shownEffects:]
	}
	if given.Remedy == explain.RemedyTime && len(given.Blockers) > 0 {
		shown.Heading = badge{"Look at the work ahead of it", toneWarning}
	}
	if slices.ContainsFunc(given.Effects, explain.Effect.Harms) {
		shown.Heading.Tone = toneWarning
	}
	for i := range shown.Edits {
		switch edit := &shown.Edits[i]; {
		case given.InStore:
			edit.Place, edit.Copy, edit.Button = "the ResourceManager's store", given.Command, "Copy the command"
		case given.NeedsUserName:
			edit.Copy = ""
		}
	}
	return shown
}

func remedyHeading(remedy explain.Remedy) badge {
	switch remedy {
	case explain.RemedySettings:
		return badge{"Change the settings", toneGood}
	case explain.RemedyRequest:
		return badge{"Change the request", toneGood}
	case explain.RemedyTime:
		return badge{"Wait for other work to end", toneNeutral}
	case explain.RemedyNodes:
		return badge{"Add a node that is large enough", toneWarning}
	}
	return badge{"No cure is known", toneWarning}
}

func newEdits(settings []explain.Setting) (edits []edit) {
	for _, setting := range settings {
		place, xml := placeAndXML(setting)
		i := slices.IndexFunc(edits, func(e edit) bool { return e.Place == place })
		if i < 0 {
			i = len(edits)
			edits = append(edits, edit{Place: place, Button: "Copy as XML"})
		}
		edits[i].Settings = append(edits[i].Settings, setting)
		edits[i].Copy += xml
	}
	return edits
}

// placeAndXML can use HTML's escapes, because the five that html.EscapeString writes are XML's too.
func placeAndXML(setting explain.Setting) (place, xml string) {
	key, value := html.EscapeString(setting.Key), html.EscapeString(setting.Value)
	if setting.Element == "" {
		xml = fmt.Sprintf("<property>\n  <name>%s</name>\n  <value>%s</value>\n</property>\n", key, value)
		return "capacity-scheduler.xml", xml
	}
	xml = fmt.Sprintf("<%s>%s</%[1]s>\n", setting.Element, value)
	if setting.Queue == "" {
		return "user " + setting.User, xml
	}
	return "queue " + setting.Queue, xml
}
