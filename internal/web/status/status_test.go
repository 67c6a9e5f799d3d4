package status

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/ha"
)

type providerFunc func(context.Context, cluster.Want) *cluster.Snapshot

func (f providerFunc) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	return f(ctx, want)
}

func fixed(s *cluster.Snapshot) cluster.Provider {
	return providerFunc(func(context.Context, cluster.Want) *cluster.Snapshot { return s })
}

func queuePartition(partition string, held, pending, limit resource.Vector) cluster.QueuePartition {
	return cluster.QueuePartition{Usage: cluster.Usage{Partition: partition, Allocated: held, Reserved: resource.Zero(), Pending: pending}, Max: limit}
}

// sample has GPUs on a100 only. There root.ml.train waits at its maximum of 4, and root.etl may not run.
func sample() *cluster.Snapshot {
	const plain = cluster.DefaultPartition
	none, size, gpuSize := resource.Zero(), resource.Vector{65536, 32}, resource.Vector{131072, 64, 8}
	idle, training := queuePartition(plain, none, none, size), queuePartition("a100", resource.Vector{8192, 4, 4}, resource.Vector{2048, 1, 1}, gpuSize)
	capped := training
	capped.Max, capped.Guaranteed = resource.Vector{65536, 32, 4}, resource.Vector{32768, 16, 2}
	now := time.Unix(1_000_000, 0)
	return &cluster.Snapshot{
		Time: now, Scheduler: cluster.Capacity, Types: resource.NewTypes(resource.Type{Name: "yarn.io/gpu"}),
		ResourceManagers: []cluster.ResourceManager{{Address: "rm1:8088", Active: true, Version: "3.4.2"}},
		Sources: []cluster.SourceStatus{
			{Source: cluster.SourceScheduler, Name: "scheduler", About: "Queues and their limits", Began: now.Add(-2 * time.Second), Took: 40 * time.Millisecond},
			{Source: cluster.SourceNodes, Name: "nodes", Began: now},
		},
		Partitions: []cluster.Partition{{Name: plain, Capacity: size}, {Name: "a100", Capacity: gpuSize, Exclusive: cluster.Some(true)}},
		Root: &cluster.Queue{Path: "root", Partitions: []cluster.QueuePartition{idle, training}, Children: []*cluster.Queue{
			{Path: "root.etl", Leaf: true, State: "stopped", Partitions: []cluster.QueuePartition{idle, queuePartition("a100", none, none, none)}},
			{Path: "root.ml", Partitions: []cluster.QueuePartition{idle, training}, Children: []*cluster.Queue{
				{Path: "root.ml.train", Leaf: true, State: "running", Partitions: []cluster.QueuePartition{idle, capped}},
			}},
		}},
	}
}

func request(handler http.Handler, method, target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(method, target, nil))
	return response
}

func render(t *testing.T, s *cluster.Snapshot, query string) *html.Node {
	t.Helper()
	return get(t, New(fixed(s), Options{Version: "1.2.3"}), "/?"+query, http.StatusOK)
}

func get(t *testing.T, pages *Pages, target string, code int) *html.Node {
	t.Helper()
	response := request(pages, http.MethodGet, target)
	document, err := html.Parse(response.Body)
	if response.Code != code || err != nil {
		t.Fatalf("%s: status %d, error %v", target, response.Code, err)
	}
	return document
}

func attribute(node *html.Node, name string) string {
	if i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return node.Attr[i].Val
	}
	return ""
}

// having finds the elements that have an attribute.
func having(top *html.Node, name string) []*html.Node {
	return slices.DeleteFunc(slices.Collect(top.Descendants()), func(node *html.Node) bool { return attribute(node, name) == "" })
}

// text is what a reader sees.
func text(top *html.Node) string {
	var words []string
	for node := range top.Descendants() {
		switch {
		case node.Type != html.TextNode || node.Parent.Data == "script" || node.Parent.Data == "style":
		case attribute(node.Parent, "class") == "word" && node.PrevSibling != nil:
			words[len(words)-1] += node.Data
		default:
			words = append(words, strings.Fields(node.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func rows(document *html.Node) (found []string) {
	for _, section := range having(document, "data-partition") {
		for _, row := range having(section, "data-queue") {
			found = append(found, attribute(section, "data-partition")+"/"+attribute(row, "data-queue"))
		}
	}
	return found
}

func TestRowsShowValuesAndReasons(t *testing.T) {
	var got []string
	for _, row := range having(render(t, sample(), "queue=t"), "data-queue") {
		if path := attribute(row, "data-queue"); path == "root.etl" || path == "root.ml.train" {
			got = append(got, text(row))
		}
	}
	want := []string{
		"root. ml. train At its maximum: yarn.io/gpu 8 +2 GiB 32 / 64 GiB 4 +1 16 / 32 4 +1 2 / 4",
		"root. etl stopped 0 – / 64 GiB 0 – / 32",
		"root. ml. train 0 – / 64 GiB 0 – / 32",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Hadoop lists siblings by their usage, which would make the rows jump at each refresh.
func TestSiblingsAreInOrderOfName(t *testing.T) {
	s := sample()
	want := rows(render(t, s, ""))
	slices.Reverse(s.Root.Children)
	if diff := cmp.Diff(want, rows(render(t, s, ""))); diff != "" || s.Root.Children[0].Path != "root.ml" {
		t.Errorf("the rows moved, or the snapshot did (-want +got):\n%s", diff)
	}
}

func TestFilters(t *testing.T) {
	waiting := "a100/root a100/root.ml a100/root.ml.train"
	for query, want := range map[string]string{
		"":                                   waiting + " _default/root _default/root.etl _default/root.ml _default/root.ml.train",
		"queue=+ETL+":                        "_default/root _default/root.etl",
		"partition=a100":                     waiting,
		"waiting=any":                        waiting,
		"waiting=queue_max&queue=root.ml.":   waiting,
		"waiting=fragmented":                 "",
		"waiting=any&partition=_default":     "",
		"partition=gone":                     "",
		"queue=" + url.QueryEscape(".*etl("): "",
	} {
		document := render(t, sample(), query)
		if got := strings.Join(rows(document), " "); got != want {
			t.Errorf("?%s shows %q, want %q", query, got, want)
		}
		if saysNone := strings.Contains(text(document), "No queue matches"); saysNone != (want == "") {
			t.Errorf("?%s: says that none matches: %t", query, saysNone)
		}
	}
}

func TestBadRequests(t *testing.T) {
	handler := New(fixed(sample()), Options{})
	for _, c := range []struct {
		method, target, says string
		code                 int
	}{
		{http.MethodGet, "/?waiting=full", "partition_full", http.StatusBadRequest},
		{http.MethodGet, "/?rows=7", "the only value is all", http.StatusBadRequest},
		{http.MethodGet, "/queue/root?format=xml", "use html, json or text", http.StatusBadRequest},
		{http.MethodPost, "/", "only GET", http.StatusMethodNotAllowed},
	} {
		if response := request(handler, c.method, c.target); response.Code != c.code || !strings.Contains(response.Body.String(), c.says) {
			t.Errorf("%s %s: %d %q", c.method, c.target, response.Code, response.Body)
		}
	}
}

func TestStates(t *testing.T) {
	refused := errors.New("connection refused")
	empty := func(s *cluster.Snapshot, managers ...cluster.ResourceManager) {
		*s = cluster.Snapshot{ResourceManagers: managers}
	}
	notices := []string{"simulated", "is down", "is on standby.", "No active", "in time.", "sources failed", "More than one", "old."}
	for name, c := range map[string]struct {
		change         func(*cluster.Snapshot)
		notice, detail string
	}{
		"healthy":   {func(*cluster.Snapshot) {}, "", "scheduler Queues and their limits OK 2.0 s 40 ms none"},
		"simulated": {func(s *cluster.Snapshot) { s.Simulated = true }, "simulated", "no real cluster"},
		"down":      {func(s *cluster.Snapshot) { empty(s, cluster.ResourceManager{Address: "rm1", Err: refused}) }, "is down", "rm1: connection refused"},
		"slow":      {func(s *cluster.Snapshot) { empty(s, cluster.ResourceManager{Address: "rm1", Err: ha.ErrTimeout}) }, "in time.", "Timed out"},
		"standby":   {func(s *cluster.Snapshot) { empty(s, cluster.ResourceManager{Address: "rm1"}) }, "is on standby.", "cannot tell whether another is active"},
		"the active of a pair is down": {
			func(s *cluster.Snapshot) {
				empty(s, cluster.ResourceManager{Address: "rm1"}, cluster.ResourceManager{Address: "rm2", Err: refused})
			},
			"No active", "rm2: connection refused",
		},
		"two active": {func(s *cluster.Snapshot) {
			s.ResourceManagers = append(s.ResourceManagers, cluster.ResourceManager{Address: "rm2", Active: true})
		}, "More than one", "rm1:8088 rm2"},
		"no queues": {func(s *cluster.Snapshot) { s.Root, s.Sources[0].Err = nil, refused }, "sources failed", "scheduler: connection refused"},
		"reused":    {func(s *cluster.Snapshot) { s.Time = s.Time.Add(time.Minute) }, "old.", "62 s old"},
		"recovered": {func(s *cluster.Snapshot) {
			s.Sources[1].LastFailure = cluster.Some(cluster.Failure{Err: refused, Time: s.Time.Add(-5 * time.Minute)})
		}, "", "OK 0 ms 0 ms 5 min ago connection refused"},
	} {
		s := sample()
		c.change(s)
		shown := text(render(t, s, ""))
		for _, notice := range notices {
			if strings.Contains(shown, notice) != (notice == c.notice) {
				t.Errorf("%s: wrong about %q in %q", name, notice, shown)
			}
		}
		if !strings.Contains(shown, c.detail) || !strings.Contains(shown, "yarn_exporter 1.2.3") {
			t.Errorf("%s: no %q, or no version, in %q", name, c.detail, shown)
		}
	}
}

func TestAsksOnlyForItsSourcesAndNotForEver(t *testing.T) {
	var asked cluster.Want
	slow := providerFunc(func(ctx context.Context, want cluster.Want) *cluster.Snapshot {
		asked = want
		<-ctx.Done()
		return &cluster.Snapshot{ResourceManagers: []cluster.ResourceManager{{Active: true}}}
	})
	response := request(New(slow, Options{Sources: cluster.SourceNodes, Timeout: time.Millisecond}), http.MethodGet, "/")
	if asked != cluster.SourceNodes || !strings.Contains(response.Body.String(), "Queues are not being read") {
		t.Errorf("asked for %b, and answered %q", asked, response.Body)
	}
}

func TestEveryNameStaysTextAndEveryLinkRelative(t *testing.T) {
	const name = `<marquee title="a&b">`
	s := sample()
	s.Root.Children[1].Path, s.Root.Children[0].State, s.Types[2].Name, s.ResourceManagers[0].Address = "root."+name, name, name, name
	s.Sources[1].Err = errors.New(name)
	s.Partitions[1].Name = name
	for queue := range s.Root.All() {
		queue.Partitions[1].Partition = name
	}
	for _, query := range []string{"", url.Values{"queue": {name}, "partition": {name}}.Encode()} {
		document := render(t, s, query)
		if !slices.Contains(rows(document), name+"/root."+name) {
			t.Errorf("?%s: the rows are %q", query, rows(document))
		}
		for node := range document.Descendants() {
			link := attribute(node, "href") + attribute(node, "src")
			if node.Type == html.ElementNode && node.Data == "marquee" || strings.HasPrefix(link, "/") || strings.Contains(link, ":") && !strings.HasPrefix(link, "data:") {
				t.Errorf("?%s: the page has <%s> with link %q", query, node.Data, link)
			}
		}
	}
}

// wide has idle leaves, but for the last three: one busy, one waiting, and one that can never start.
func wide(leaves int) *cluster.Snapshot {
	s, none, one := sample(), resource.Zero(), resource.Vector{1024, 1}
	size := s.Partitions[0].Capacity
	s.Root.Children = nil
	for i := range leaves {
		parts := []cluster.QueuePartition{queuePartition(cluster.DefaultPartition, none, none, size)}
		s.Root.Children = append(s.Root.Children, &cluster.Queue{Path: fmt.Sprintf("root.q%d", i), Leaf: true, Partitions: parts})
	}
	last := s.Root.Children[leaves-3:]
	last[0].Partitions[0].Allocated, last[1].Partitions[0].Pending = one, one
	last[2].Partitions[0].Pending, last[2].Partitions[0].Max = one, none
	return s
}

func TestALargeTreeKeepsWhatMatters(t *testing.T) {
	document := render(t, wide(1000), "partition=_default")
	shown := rows(document)
	if len(shown) != rowsPerPage || !slices.Equal(shown[rowsPerPage-3:], []string{"_default/root.q997", "_default/root.q998", "_default/root.q999"}) {
		t.Errorf("%d rows, which end in %q", len(shown), shown[len(shown)-3:])
	}
	if !strings.Contains(text(document), "240 of 1001 queues") {
		t.Error("the page does not say that it is cut short")
	}
	if all := rows(render(t, wide(1000), "partition=_default&rows=all")); len(all) != 1001 {
		t.Errorf("all is %d rows", len(all))
	}
}

func BenchmarkPage(b *testing.B) {
	handler := New(fixed(wide(1000)), Options{})
	for b.Loop() {
		request(handler, http.MethodGet, "/")
	}
}
