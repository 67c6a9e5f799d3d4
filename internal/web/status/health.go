package status

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/ha"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// health says where the values come from, and how far to trust them.
type health struct {
	State     badge
	Scheduler string
	Notices   []notice
	Sources   []source
	// Age is that of the oldest value shown, if the page HasValues.
	HasValues bool
	Age       time.Duration
}

type badge struct {
	Text string
	Tone tone
}

// notice is something to know before reading the values.
type notice struct {
	Title, Text string
	Tone        tone
	Details     []string
}

// source is a ResourceManager, or one thing that is read from it.
type source struct {
	Name, About string
	State       badge
	Age, Took   string
	// Error is the present one, or else the last. ErrorAge is empty for a present one.
	Error, ErrorAge string
}

// staleAfter is the age from which reused values deserve a word.
const staleAfter = 30 * time.Second

func newHealth(s *cluster.Snapshot, wanted cluster.Want, last failures) health {
	h := presentHealth(s, wanted)
	for i := range h.Sources {
		kept := last.sources
		if i < len(s.ResourceManagers) {
			kept = last.managers
		}
		h.Sources[i].recall(kept[h.Sources[i].Name], s.Time)
	}
	for _, name := range slices.Sorted(maps.Keys(last.sources)) {
		if !slices.ContainsFunc(h.Sources, func(shown source) bool { return shown.Name == name }) {
			unread := source{Name: name, State: badge{"Not read", toneNeutral}}
			unread.recall(last.sources[name], s.Time)
			h.Sources = append(h.Sources, unread)
		}
	}
	return h
}

// recall shows an earlier failure, unless there is a present one.
func (s *source) recall(last cluster.Failure, now time.Time) {
	if s.Error == "" && last.Err != nil {
		s.Error, s.ErrorAge = last.Err.Error(), wording.Duration(now.Sub(last.Time))
	}
}

func presentHealth(s *cluster.Snapshot, wanted cluster.Want) health {
	h := health{Scheduler: schedulerName(s.Scheduler), HasValues: s.Root != nil}
	if s.Simulated {
		h.Scheduler = "Embedded scheduler"
		h.State = badge{"Simulated", toneNote}
		h.Notices = []notice{{
			Title: "These metrics are simulated.",
			Text:  "They come from the embedded scheduler, and describe no real cluster.",
			Tone:  toneNote,
		}}
		return h
	}
	for _, manager := range s.ResourceManagers {
		h.Sources = append(h.Sources, managerSource(manager))
	}
	if s.Up() && !s.Standby() {
		h.addActive(s, wanted)
		return h
	}
	state, why := whyNoneIsActive(s)
	why.Details = errorsOf(h.Sources)
	h.State, h.Notices = badge{state, why.Tone}, []notice{why}
	return h
}

func whyNoneIsActive(s *cluster.Snapshot) (state string, why notice) {
	late := slices.ContainsFunc(s.ResourceManagers, func(m cluster.ResourceManager) bool { return errors.Is(m.Err, ha.ErrTimeout) })
	switch {
	case !s.Up() && late:
		return "Timed out", notice{
			Title: "The ResourceManager does not answer in time.", Tone: toneBad,
			Text: "It may be down, or only very slow. This page waits for it as long as a scrape does.",
		}
	case !s.Up():
		return "Down", notice{
			Title: "The ResourceManager is down.", Tone: toneBad,
			Text: "The exporter gets no usable answer, so there are no metrics to show.",
		}
	case len(s.ResourceManagers) > 1:
		return "None active", notice{
			Title: "No active ResourceManager answers.", Tone: toneBad,
			Text: "Each one is on standby or gives no answer. Nothing is scheduled until one takes over.",
		}
	}
	return "Standby", notice{
		Title: "The ResourceManager is on standby.", Tone: toneWarning,
		Text: "This exporter reads only this ResourceManager, so it cannot tell whether another is active. Open the page beside the other " +
			"ResourceManager: if that is not active either, nothing is being scheduled.",
	}
}

func (h *health) addActive(s *cluster.Snapshot, wanted cluster.Want) {
	h.State = badge{"Active", toneGood}
	if wanted&cluster.SourceScheduler == 0 {
		h.Notices = append(h.Notices, notice{
			Title: "Queues are not being read.", Text: "No enabled collector needs them.", Tone: toneNeutral,
		})
	}
	if s.NodesRejoining {
		h.Notices = append(h.Notices, notice{
			Title: "Nodes may still be rejoining.", Tone: toneNeutral,
			Text: "The ResourceManager has just started or taken over, so sizes and limits can be too low.",
		})
	}
	if slow := explain.SlowSaves(s.Saving); slow != "" {
		h.Notices = append(h.Notices, notice{Title: "Submissions hang.", Text: slow + " " + explain.StoreAdvice, Tone: toneBad})
	}
	var sources []source
	for _, status := range s.Sources {
		sources = append(sources, statusSource(status, s.Time))
		if status.Err == nil {
			h.Age = max(h.Age, s.Time.Sub(status.Began))
		}
	}
	h.Sources = append(h.Sources, sources...)
	if h.Age >= staleAfter {
		h.Notices = append(h.Notices, notice{
			Title: "Some values are " + wording.Duration(h.Age) + " old.",
			Text:  "The exporter reuses values while the ResourceManager is slow to give them.", Tone: toneNeutral,
		})
	}
	if failed := errorsOf(sources); len(failed) > 0 {
		h.State = badge{"Incomplete", toneWarning}
		title := fmt.Sprintf("%d of %d sources failed.", len(failed), len(sources))
		h.Notices = append(h.Notices, notice{title, "What depends on them is left out.", toneWarning, failed})
	}
	var active []string
	for _, manager := range s.ResourceManagers {
		if manager.Active {
			active = append(active, manager.Address)
		}
	}
	if len(active) > 1 {
		h.State = badge{"Several active", toneBad}
		h.Notices = append(h.Notices, notice{
			"More than one ResourceManager is active.", "They may be handing out the same nodes.", toneBad, active,
		})
	}
}

func managerSource(manager cluster.ResourceManager) source {
	found := source{
		Name:  manager.Address,
		About: strings.TrimSpace("ResourceManager " + manager.Version),
		State: badge{"Standby", toneNeutral},
	}
	switch {
	case errors.Is(manager.Err, ha.ErrTimeout):
		found.State, found.Error = badge{"Timed out", toneBad}, manager.Err.Error()
	case manager.Err != nil:
		found.State, found.Error = badge{"Down", toneBad}, manager.Err.Error()
	case manager.Active:
		found.State = badge{"Active", toneGood}
	}
	return found
}

func statusSource(status cluster.SourceStatus, now time.Time) source {
	found := source{Name: status.Name, About: status.About, State: badge{"OK", toneGood}, Took: wording.Duration(status.Took)}
	if status.Err != nil {
		found.State, found.Error = badge{"Failed", toneBad}, status.Err.Error()
		return found
	}
	found.Age = wording.Duration(now.Sub(status.Began))
	return found
}

// errorsOf lists the present errors.
func errorsOf(sources []source) []string {
	var found []string
	for _, s := range sources {
		if s.State.Tone == toneBad {
			found = append(found, s.Name+": "+s.Error)
		}
	}
	return found
}

func schedulerName(scheduler cluster.Scheduler) string {
	return map[cluster.Scheduler]string{
		cluster.Capacity: "Capacity Scheduler", cluster.Fair: "Fair Scheduler",
		cluster.FIFO: "FIFO scheduler",
	}[scheduler]
}
