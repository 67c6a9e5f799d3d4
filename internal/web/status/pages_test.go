package status

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const trainingID = "application_1772443800000_0042"

func withApplications(s *cluster.Snapshot) *cluster.Snapshot {
	s.Applications = cluster.Some([]cluster.Application{
		{ID: trainingID, Name: "<i>secret", User: "alice", Queue: "root.ml.train", State: "running", Containers: cluster.Some[int64](4)},
		{ID: "application_1772443800000_0043", Queue: "root.etl", State: "running"},
	})
	return s
}

func expectText(t *testing.T, document *html.Node, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if shown := text(document); !strings.Contains(shown, want) {
			t.Errorf("no %q in %q", want, shown)
		}
	}
}

func TestQueueAndApplicationPages(t *testing.T) {
	pages := New(fixed(withApplications(sample())), Options{})
	for _, c := range []struct {
		target string
		code   int
		says   []string
	}{
		{"/queue/root.ml.train", 200, []string{"At its maximum", "yarn.io/gpu Held 4 Waiting 1 Guarantee 2 Maximum 4", trainingID}},
		{"/queue/root.ml", 200, []string{"Guarantee unknown Maximum 8", "Queues below it", trainingID}},
		{"/queue/root.etl", 200, []string{"stopped", "Nothing waits", "Its maximum here is 0"}},
		{"/queue/train", 200, []string{"Work waits in root.ml.train"}},
		{"/queue/root.train", 404, []string{`no queue "root.train"`, "Did you mean root. ml. train"}},
		{"/application/" + trainingID, 200, []string{"running 4 containers", "is running in root.ml.train"}},
		{"/application/application_1", 400, []string{"is malformed: an application id looks like"}},
	} {
		document := get(t, pages, c.target, c.code)
		expectText(t, document, c.says...)
		if shown := text(document); strings.Contains(shown, "alice") || strings.Contains(shown, "secret") {
			t.Errorf("%s shows a name: %q", c.target, shown)
		}
		if c.target != "/queue/root.etl" && strings.Contains(text(document), "_0043") {
			t.Errorf("%s lists another queue's application", c.target)
		}
	}
	named := New(fixed(withApplications(sample())), Options{ShowUsers: true, ShowApplicationNames: true})
	expectText(t, get(t, named, "/application/"+trainingID, 200), "<i>secret by alice")
}

func TestWhatIsNotReadIsNotSaidToBeMissing(t *testing.T) {
	down := &cluster.Snapshot{ResourceManagers: []cluster.ResourceManager{{Address: "rm1", Err: errors.New("refused")}}}
	expectText(t, get(t, New(fixed(down), Options{}), "/queue/root.etl", 503), "is down", "Cannot read the queues")
	pages := New(fixed(sample()), Options{})
	expectText(t, get(t, pages, "/queue/root.etl", 200), "applications is not known")
	expectText(t, get(t, pages, "/application/"+trainingID, 503), "no answer just now")
}

func TestAnyQueuesLinkLeadsToItsPage(t *testing.T) {
	for _, name := range []string{"a/b", "a//b", "a/../b", "50%", "%2F", "a b?c#d", "größe", "a:b;c", `a\b`} {
		s := sample()
		s.Root.Children[0].Path = "root." + name
		pages := New(fixed(s), Options{})
		rows := having(get(t, pages, "/", 200), "data-queue")
		row := rows[slices.IndexFunc(rows, func(row *html.Node) bool { return attribute(row, "data-queue") == "root."+name })]
		expectText(t, get(t, pages, "/"+attribute(having(row, "href")[0], "href"), 200), "stopped")
	}
}

func TestTheFilterTakesAnApplicationID(t *testing.T) {
	response := request(New(fixed(sample()), Options{}), http.MethodGet, "/?queue="+url.QueryEscape(" "+trainingID+"\n"))
	if got := response.Header().Get("Location"); response.Code != http.StatusSeeOther || got != "application/"+trainingID {
		t.Errorf("status %d, to %q", response.Code, got)
	}
}

func TestUnknownDemandIsNotCountedAsNone(t *testing.T) {
	s := sample()
	s.Root.Children[0].Partitions[0].Pending = nil
	expectText(t, render(t, s, ""), "Waiting at least 1", "The demand of 1 queue is not known.", "stopped 0 +?")
	expectText(t, render(t, s, "partition=_default"), "Waiting unknown")
	expectText(t, render(t, s, "partition=_default&waiting=any"), "is known to wait")
	pages := New(fixed(s), Options{})
	expectText(t, get(t, pages, "/queue/root.etl", 200), "Whether anything waits in root.etl is not known")
	expectText(t, get(t, pages, "/queue/root.etl?format=json", 200), `"unknown"`, "is not known")
	expectText(t, get(t, pages, "/queue/root", 200), "Below root, work waits in", "The demand of 1 queue is not known.")
	expectText(t, render(t, sample(), "partition=_default"), "Waiting 0", "Nothing waits")
}

func TestLastErrorsSurviveAChangeOfHAState(t *testing.T) {
	s := sample()
	pages := New(fixed(s), Options{})
	s.Sources[1].Err = errors.New("status 503")
	pages.Observe(s)
	unanswered := errors.New("refused")
	pages.Observe(&cluster.Snapshot{
		Time: s.Time.Add(time.Minute), ResourceManagers: []cluster.ResourceManager{{Address: "rm1:8088", Err: unanswered}},
		Sources: []cluster.SourceStatus{{Name: "nodes", Err: unanswered}},
	})
	*s = cluster.Snapshot{Time: s.Time.Add(5 * time.Minute), ResourceManagers: []cluster.ResourceManager{{Address: "rm1:8088"}}}
	expectText(t, get(t, pages, "/", 200), "Standby 4 min ago refused", "nodes Not read 5 min ago status 503")
}

func TestNumbersInNamesSortByValue(t *testing.T) {
	want := []string{"", "q", "q0", "q01", "q1", "q1a", "q2", "q2.a9", "q2.a10", "q10", "q99999999999999999999", "qa", "é"}
	for i, a := range want {
		for _, b := range want[i+1:] {
			if compareNames(a, b) >= 0 || compareNames(b, a) <= 0 {
				t.Errorf("%q is not before %q", a, b)
			}
		}
	}
	if diff := cmp.Diff([]string{"_default/root.q9", "_default/root.q10"}, rows(render(t, wide(12), "partition=_default"))[10:12]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAQueuesOtherLimits(t *testing.T) {
	s := sample()
	s.Root.Children[0].MaxApplications = cluster.Some[int64](40)
	s.Root.Children[0].Settings = cluster.QueueSettings{
		MaximumAllocation: resource.Vector{8192, math.MaxInt64},
		UserLimitFactor:   cluster.Some(-1.0), MinimumUserLimitPercent: cluster.Some(25.0),
	}
	document := get(t, New(fixed(s), Options{}), "/queue/root.etl", 200)
	expectText(t, document, "Maximum 64 GiB Container limit 8 GiB", "Maximum 32 No sample",
		"Other limits Applications 40 User limit factor no limit Minimum user limit 25%")
}

func TestTheSummaryIsShortAndLeadsToTheRest(t *testing.T) {
	s := wide(20)
	for _, leaf := range s.Root.Children {
		leaf.Partitions[0].Pending, leaf.Partitions[0].Max = resource.Vector{1024, 1}, resource.Zero()
	}
	expectText(t, render(t, s, "partition=_default"), "q2 +1 GiB memory on _default and 17 more The queue")
	expectText(t, render(t, s, "waiting=zero_max"), "q11 +1 GiB memory on _default and 8 more")
}

// The last of 300 queues waits for the most.
func TestTheLargestWaitsAreListed(t *testing.T) {
	s := wide(300)
	for i, leaf := range s.Root.Children {
		leaf.Partitions[0].Pending, leaf.Partitions[0].Max = resource.Vector{int64(i+1) * 1024}, resource.Zero()
	}
	document := render(t, s, "waiting=zero_max")
	expectText(t, document, "Maximum is 0 root. q299 +300 GiB memory on _default root. q298", "and 288 more")
	if shown := rows(document); !slices.Contains(shown, "_default/root.q299") || slices.Contains(shown, "_default/root.q0") {
		t.Errorf("the table has %q", shown)
	}
	if !slices.ContainsFunc(having(document, "href"), func(link *html.Node) bool {
		return text(link) == "and 288 more" && attribute(link, "href") == "?rows=all&waiting=zero_max"
	}) {
		t.Error("no link leads to the other waits")
	}
	expectText(t, render(t, s, "rows=all&waiting=zero_max"), "q1 +2 GiB memory on _default root. q0 +1 GiB")
}
