package status

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// overview is the content of /.
type overview struct {
	// HasQueues is false if there is nothing to filter.
	HasQueues bool
	GPUs      []gpuPartition
	GPUUsage  []gpuUsage
	Waits     waitSummary
	// PartitionChoices and WaitChoices are the links that change the filter.
	PartitionChoices, WaitChoices []choice
	Tables                        []table
	// Mismatch says why there are no tables.
	Mismatch mismatch
}

// choice is one link of a group, of which one is chosen.
type choice struct {
	Label, Link, Count string
	Chosen             bool
	Tone               tone
}

// mismatch says which part of a filter lets nothing through, and links to the view without it.
type mismatch struct{ Text, Way, Link string }

// A browser draws a few hundred rows at once, and nobody reads more.
const (
	rowsPerPage     = 240
	minRowsPerTable = 30
)

func (p *Pages) serveOverview(w http.ResponseWriter, r *http.Request) {
	f, err := parseFilter(r.URL.Query())
	id, notAnID := explain.ParseID(f.Queue)
	if err == nil && notAnID == nil {
		// http.Redirect would make the link absolute, and so drop a proxy's prefix.
		w.Header().Set("Location", applicationLink(id))
		w.WriteHeader(http.StatusSeeOther)
		return
	}
	p.serve(w, r, p.brief, func(s *cluster.Snapshot) response {
		if err != nil {
			return p.draw(r, s, http.StatusBadRequest, problem{Title: "The filter is wrong", Text: err.Error() + "."}.view())
		}
		content := newOverview(s, f)
		content.GPUUsage = newGPUUsage(s, f, p.options)
		return p.draw(r, s, http.StatusOK, view{template: "overview", Content: content, Filter: f})
	})
}

func newOverview(s *cluster.Snapshot, f filter) overview {
	if s.Root == nil {
		return overview{}
	}
	waits := wait.Analyze(s)
	partitions := partitionNames(s, waits)
	shown := slices.DeleteFunc(slices.Clone(partitions), func(name string) bool { return !f.matchesPartition(name) })
	o := overview{
		HasQueues:        true,
		Waits:            newWaitSummary(s, waits, f),
		PartitionChoices: partitionChoices(partitions, f),
		Tables:           newTables(s, s.Root, shown, waits, f),
	}
	// What somebody has asked for by name needs the first screen more.
	if f.Queue == "" {
		o.GPUs = gpuPartitions(s, shown, f)
	}
	o.WaitChoices = waitChoices(waits, f, o.Waits.Unknown > 0)
	if len(o.Tables) == 0 {
		o.Mismatch = newMismatch(s, partitions, f, o.Waits.Unknown > 0)
	}
	return o
}

func newMismatch(s *cluster.Snapshot, partitions []string, f filter, demandUnknown bool) mismatch {
	named := false
	for queue := range s.Root.All() {
		named = named || f.matchesName(queue.Path)
	}
	var m mismatch
	switch {
	case f.Partition != "" && !slices.Contains(partitions, f.Partition):
		m.Text = fmt.Sprintf("There is no partition “%s”. The cluster has %s.", f.Partition, strings.Join(partitions, ", "))
		m.Way, f.Partition = "Show all partitions", ""
	case !named && explain.LooksLikeID(f.Queue):
		_, err := explain.ParseID(f.Queue)
		m.Text = sentence(err)
		m.Way, f.Queue = "Clear the text", ""
	case !named:
		m.Text = fmt.Sprintf("No queue has “%s” in its path.", f.Queue)
		m.Way, f.Queue = "Clear the text", ""
	case f.Waiting != "":
		m.Text = "None of the chosen queues waits"
		if demandUnknown {
			m.Text = "None of the chosen queues is known to wait"
		}
		if f.Waiting != anyReason {
			m.Text += " for this reason"
		}
		m.Text += "."
		m.Way, f.Waiting = "Show them whether they wait or not", ""
	default:
		m.Text = "None of the chosen queues may run on this partition."
		m.Way, f.Partition = "Show all partitions", ""
	}
	m.Link = f.link()
	return m
}

func partitionChoices(names []string, f filter) []choice {
	if len(names) == 1 && f.Partition == "" {
		return nil
	}
	choose := func(label, name string) choice {
		next := f
		next.Partition = name
		return choice{Label: label, Link: next.link(), Chosen: name == f.Partition}
	}
	choices := []choice{choose("All partitions", "")}
	for _, name := range names {
		choices = append(choices, choose(name, name))
	}
	return choices
}

// waitChoices offers the reasons that occur among the chosen queues and partitions.
func waitChoices(waits []wait.Wait, f filter, demandUnknown bool) []choice {
	counts := map[wait.Reason]int{}
	for _, w := range waits {
		if f.matchesName(w.Queue) && f.matchesPartition(w.Partition) {
			counts[w.Reason]++
			counts[anyReason]++
		}
	}
	choose := func(r reason) choice {
		next := f
		next.Waiting = r.Name
		c := choice{Label: r.Title, Link: next.link(), Chosen: r.Name == f.Waiting, Tone: r.Tone}
		switch {
		case r.Name == "":
		case !demandUnknown:
			c.Count = strconv.Itoa(counts[r.Name])
		case counts[r.Name] == 0:
			c.Count = "unknown"
		default:
			c.Count = "at least " + strconv.Itoa(counts[r.Name])
		}
		return c
	}
	choices := []choice{choose(reason{Title: "All queues"}), choose(reason{Name: anyReason, Title: "Waiting"})}
	for _, r := range reasons() {
		if counts[r.Name] > 0 || r.Name == f.Waiting {
			choices = append(choices, choose(r))
		}
	}
	return choices
}
