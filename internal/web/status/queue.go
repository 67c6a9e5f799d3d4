package status

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// queuePage is the content of /queue/PATH.
type queuePage struct {
	Path         string
	Ancestors    []ancestor
	Facts        []string
	Answer       answer
	Partitions   []queueOnPartition
	Demand       queueDemand
	Limits       []limit
	Children     []table
	Applications applicationList
	Failures     *recentFailures
}

type ancestor struct{ Path, Name string }

type queueOnPartition struct {
	Name      string
	Facts     []string
	Resources []queueResource
}

// queueResource is a queue's usage and limits in one resource.
type queueResource struct {
	Bar    bar
	Limits []limit
	Chart  *chart
}

func (p *Pages) serveQueue(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	queueView := func(ctx context.Context, s *cluster.Snapshot, explanation *explain.Explanation) view {
		if explanation.Status == explain.StatusNotFound {
			return noSuchQueue(s.Root, name, explanation)
		}
		page := p.newQueuePage(s, explanation)
		page.Demand = p.demandOfQueue(r.Context(), page.Path)
		page.Failures = p.recentFailures(ctx, s, page.Path)
		return view{template: "queue", Content: page, Subject: page.Path}
	}
	p.serveExplained(w, r, explained{subject: name, ask: (*explain.Explainer).Queue, view: queueView})
}

func noSuchQueue(root *cluster.Queue, path string, explanation *explain.Explanation) view {
	const maxSimilar = 5
	content := problem{
		Title: "No such queue", Text: explanation.Summary + " An auto-created queue can be removed once it is idle.",
	}
	// A path that is typed by hand can have slashes for its dots.
	path = strings.Trim(path, "/.")
	name := path[strings.LastIndexAny(path, "/.")+1:]
	for queue := range root.All() {
		if len(content.Queues) < maxSimilar && strings.EqualFold(splitPath(queue.Path).Name, name) {
			content.Queues = append(content.Queues, queue.Path)
		}
	}
	return content.view()
}

func (p *Pages) newQueuePage(s *cluster.Snapshot, explanation *explain.Explanation) queuePage {
	line := s.Root.Lineage(explanation.Queue)
	queue, waits := line[len(line)-1], wait.Analyze(s)
	// The filter makes the links to all rows, which lead to /.
	below := filter{Queue: queue.Path}
	if !queue.Leaf {
		below.Queue += "."
	}
	page := queuePage{
		Path: queue.Path, Facts: queueFacts(queue), Limits: queueLimits(queue),
		Answer:       newAnswer(explanation, queueLink(queue.Path), p.options),
		Applications: newApplicationList(s, queue, p.options),
	}
	for leaf := range queue.Leaves() {
		if demandUnknown(leaf, filter{}) {
			page.Answer.Unknown++
		}
	}
	for _, above := range line[:len(line)-1] {
		page.Ancestors = append(page.Ancestors, ancestor{above.Path, splitPath(above.Path).Name})
	}
	partitions := partitionNames(s, waits)
	var idle []queueOnPartition
	for _, name := range partitions {
		switch part := queue.Partition(name); {
		case part == nil:
		case part.Idle():
			idle = append(idle, p.newQueueOnPartition(s, queue, part, waits))
		default:
			page.Partitions = append(page.Partitions, p.newQueueOnPartition(s, queue, part, waits))
		}
	}
	page.Partitions = append(page.Partitions, idle...)
	if !queue.Leaf {
		page.Children = newTables(s, queue, partitions, waits, below)
	}
	return page
}

func queueFacts(queue *cluster.Queue) []string {
	facts := []string{"parent queue"}
	if queue.Leaf {
		facts = []string{"leaf queue"}
	}
	if queue.State != "" {
		facts = append(facts, queue.State)
	}
	if queue.AutoCreated {
		facts = append(facts, "auto-created")
	}
	if queue.Preemptable.Known {
		facts = append(facts, map[bool]string{true: "preemptable", false: "not preemptable"}[queue.Preemptable.Value])
	}
	return facts
}

func (p *Pages) newQueueOnPartition(
	s *cluster.Snapshot, queue *cluster.Queue, part *cluster.QueuePartition, waits []wait.Wait,
) queueOnPartition {
	shown := queueOnPartition{Name: part.Partition, Facts: partitionFacts(s, part.Partition)}
	if part.Max.IsZero() && part.Idle() {
		return shown
	}
	for position, kind := range s.Types {
		if !s.Involves(&part.Usage, position) {
			continue
		}
		drawn := newBar(part, position, kind)
		drawn.Limiting = slices.ContainsFunc(waits, func(w wait.Wait) bool {
			return w.Queue == queue.Path && w.Partition == part.Partition && w.LimitingResource == kind.Name
		})
		points := p.history.points(seriesKey{queue.Path, part.Partition, kind}, s.Time)
		limits := resourceLimits(queue, part, position, kind.Unit)
		if kind.Name == cluster.GPUResource {
			limits = append(atWork(s, queue, part.Partition), limits...)
		}
		shown.Resources = append(shown.Resources, queueResource{
			Bar:    drawn,
			Limits: limits,
			Chart:  newChart(points, s.Time, kind.Unit, drawn),
		})
	}
	return shown
}
