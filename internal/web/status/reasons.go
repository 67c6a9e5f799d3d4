package status

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// tone is how alarming something should look. It is a class of the style sheet.
type tone string

const (
	toneGood    tone = "good"
	toneNeutral tone = "neutral"
	toneNote    tone = "note"
	toneWarning tone = "warning"
	toneBad     tone = "bad"
)

// reason is a wait reason with its tone on the page.
type reason struct {
	Name               wait.Reason
	Title, Description string
	Tone               tone
	// Permanent is true if the demand can never start as things are.
	Permanent bool
	// rank is its place in the order of precedence.
	rank int
}

// reasons lists them in order of precedence.
func reasons() []reason {
	var all []reason
	for rank, row := range wait.Reasons() {
		shown := reason{
			Name: row.Name, Title: row.Title, Description: row.Description,
			Tone: toneWarning, Permanent: row.Permanent, rank: rank,
		}
		switch {
		case row.Permanent:
			shown.Tone = toneBad
		case row.Name == wait.ReasonUnknown:
			shown.Description += " The wait may last."
		}
		all = append(all, shown)
	}
	return all
}

// reasonOf picks a wait's reason from the known ones. One that usually passes can be permanent for this wait.
func reasonOf(w wait.Wait, known []reason) reason {
	shown := known[slices.IndexFunc(known, func(r reason) bool { return r.Name == w.Reason })]
	if w.Permanent && !shown.Permanent {
		shown.Permanent, shown.Tone = true, toneBad
		shown.Description += " The demand cannot start even when all other work ends."
		if w.Reason.Is(wait.ClassMaximum) {
			shown.Description = "One container alone exceeds the maximum, so it cannot start even when other work ends."
		}
	}
	return shown
}

// urgency is lowest for what needs a person most.
func (r reason) urgency() int {
	return slices.Index([]tone{toneBad, toneWarning}, r.Tone)
}
