package status

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func finding(find func() (cluster.Report, error)) Options {
	return Options{Find: func(context.Context, *cluster.Snapshot, string) (cluster.Report, error) { return find() }}
}

func TestEachAnswerHasItsStatusInEveryFormat(t *testing.T) {
	report := func(state string) cluster.Report {
		return cluster.Report{Application: cluster.Application{ID: "application_1_0001", State: state, Queue: "root.etl"}}
	}
	hidden := report("running")
	hidden.Masked = true
	running := report("running")
	running.Requests.Known = true
	for _, c := range []struct {
		id     string
		report cluster.Report
		err    error
		code   int
		says   string
	}{
		{"application_1_0001", running, nil, 200, "asks for nothing more"},
		{"application_1_1", report("killed"), nil, 200, "application_1_0001 was killed"},
		{"application_1_0001", hidden, nil, 200, "ACLs hide its requests"},
		{"application_1_0001", cluster.Report{}, cluster.ErrNoApplication, 404, "knows no application"},
		{"application_1_0001", cluster.Report{}, cluster.ErrTooManyLookUps, 429, "try again"},
		{"application_1_0001", cluster.Report{}, context.DeadlineExceeded, 503, "deadline exceeded"},
		{"job_1_0001", cluster.Report{}, nil, 400, "is malformed"},
	} {
		pages := New(fixed(withApplications(sample())), finding(func() (cluster.Report, error) { return c.report, c.err }))
		for name, mediaType := range map[string]string{"html": "text/html", "json": "application/json", "text": "text/plain"} {
			byHeader, asked := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/application/"+c.id, nil)
			asked.Header.Set("Accept", mediaType+", */*;q=0.1")
			pages.ServeHTTP(byHeader, asked)
			for _, got := range []*httptest.ResponseRecorder{byHeader, request(pages, http.MethodGet, "/application/"+c.id+"?format="+name)} {
				if got.Code != c.code || !strings.HasPrefix(got.Header().Get("Content-Type"), mediaType) || !strings.Contains(got.Body.String(), c.says) {
					t.Errorf("%s: got %d %v, want %d and %q", name, got.Code, got.Header(), c.code, c.says)
				}
			}
		}
	}
}

func TestAWaitWithNothingProvedMayLast(t *testing.T) {
	pages := New(fixed(wide(3)), Options{})
	expectText(t, get(t, pages, "/", 200), "proves no obstacle. The wait may last.")
	expectText(t, get(t, pages, "/queue/root.q1", 200), "No cure is known", "the wait may last")
}

func TestRequestsWithTheSameCauseAreShownTogether(t *testing.T) {
	waitOf := func(user string, reason wait.Reason, same bool) explain.Wait {
		return explain.Wait{Queue: "root.a", Reason: reason, Request: explain.Request{User: user}, SameRequest: same}
	}
	cases := newAnswer(&explain.Explanation{Waits: []explain.Wait{
		waitOf("ann", wait.ReasonQueueMax, false),
		waitOf("bob", wait.ReasonQueueMax, false), waitOf("bob", wait.ReasonUserLimit, true),
		waitOf("cyd", wait.ReasonQueueMax, false),
	}}, "", Options{}).Cases
	if len(cases) != 2 || len(cases[0].Requests) != 2 || cases[0].Requests[1].User != "cyd" || len(cases[1].Obstacles) != 2 {
		t.Errorf("the cases are %+v", cases)
	}
}

func TestSettingsAreCopiedAsXMLForTheirPlace(t *testing.T) {
	const key = `yarn.scheduler.capacity.root.R&D<'">.capacity`
	var property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	err := xml.Unmarshal([]byte(newEdits([]explain.Setting{{Key: key, Value: "50"}})[0].Copy), &property)
	if err != nil || property.Name != key || property.Value != "50" {
		t.Errorf("got %+v, error %v", property, err)
	}
	fair := newEdits([]explain.Setting{
		{Element: "maxAMShare", Value: "0.5", Queue: "root.a"},
		{Element: "maxRunningApps", Value: "3", User: "ann"},
		{Element: "maxRunningApps", Value: "4", Queue: "root.a"},
	})
	if len(fair) != 2 || fair[1].Place != "user ann" || fair[0].Copy != "<maxAMShare>0.5</maxAMShare>\n<maxRunningApps>4</maxRunningApps>\n" {
		t.Errorf("Fair's edits are %+v", fair)
	}
}

func TestASettingWithoutItsUsersNameIsNotCopied(t *testing.T) {
	for inStore, place := range map[bool]string{false: "capacity-scheduler.xml", true: "the ResourceManager's store"} {
		edit := newCure(explain.Cure{Settings: []explain.Setting{{Key: "user.USER.max-parallel-apps"}}, NeedsUserName: true, InStore: inStore}).Edits[0]
		if edit.Place != place || edit.Copy != "" {
			t.Errorf("%+v", edit)
		}
	}
}

func TestAPathWithSlashesKeepsItsLinks(t *testing.T) {
	pages := New(fixed(sample()), Options{})
	for target, want := range map[string]string{"/queue/root%2Fml%2Ftrain": "../", "/queue/ml/train": "../../", "/queue/root/ml/train/": "../../../../"} {
		document := get(t, pages, target, 404)
		expectText(t, document, "Did you mean root. ml. train")
		if base := having(document, "href")[0]; base.Data != "base" || attribute(base, "href") != want {
			t.Errorf("%s has the base %q, want %q", target, attribute(base, "href"), want)
		}
	}
}

func TestLongAndManyNamesLeaveAPageSmall(t *testing.T) {
	long := strings.Repeat("é<", 50_000)
	s := sample()
	s.Applications.Known = true
	for i := range 2000 {
		s.Applications.Value = append(s.Applications.Value, cluster.Application{
			ID: fmt.Sprintf("application_1_%04d", i), Name: long, User: long, Type: long, Queue: "root.ml.train", State: "running",
			Requests: cluster.Some([]cluster.Request{{Partition: "a100", Containers: 1, Size: resource.Vector{1024, 1, 1}}}),
		})
	}
	pages := New(fixed(s), Options{ShowUsers: true, ShowApplicationNames: true})
	for _, target := range []string{"/queue/root", "/application/application_1_0001", "/?partition=" + long, "/?waiting=" + long, "/queue/" + long} {
		if size := request(pages, http.MethodGet, target).Body.Len(); size > 150<<10 {
			t.Errorf("%.40s has %d bytes", target, size)
		}
	}
	s.Root.Children[0].Path = "root." + strings.Repeat("x", 16_000) + ".end"
	if shown := text(get(t, pages, "/", 200)); len(shown) > 5000 || !strings.Contains(shown, "x. end") {
		t.Errorf("with a long path, the page shows %d bytes of text", len(shown))
	}
}

func TestViewersShareSnapshotsAndASlowLookUpHoldsUpNoPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reads atomic.Int64
		pages := New(
			providerFunc(func(context.Context, cluster.Want) *cluster.Snapshot {
				reads.Add(1)
				time.Sleep(time.Second)
				return sample()
			}),
			finding(func() (cluster.Report, error) {
				time.Sleep(time.Minute)
				return cluster.Report{}, cluster.ErrNoApplication
			}),
		)
		var viewers sync.WaitGroup
		for range 50 {
			viewers.Go(func() { request(pages, http.MethodGet, "/application/"+trainingID) })
		}
		time.Sleep(2 * time.Second)
		began := time.Now()
		get(t, pages, "/queue/root.etl", 200)
		if reads.Load() != 2 || time.Since(began) != time.Second {
			t.Errorf("%d snapshots, and the last page took %s", reads.Load(), time.Since(began))
		}
		viewers.Wait()
	})
}

func TestPagesWaitForABuilderAndNoneIsBuiltForAReaderWhoLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pages, began := New(fixed(sample()), Options{}), time.Now()
		view := func(ctx context.Context) {
			pages.serve(httptest.NewRecorder(), httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil), pages.brief,
				func(*cluster.Snapshot) response {
					time.Sleep(time.Second)
					return errorResponse(http.StatusOK, formatText, io.EOF)
				})
		}
		var viewers sync.WaitGroup
		for range 5 * maxBuilders {
			viewers.Go(func() { view(t.Context()) })
		}
		synctest.Wait()
		for range 10 {
			impatient, leave := context.WithCancel(t.Context())
			viewers.Go(func() { view(impatient) })
			synctest.Wait()
			leave()
		}
		viewers.Wait()
		if took := time.Since(began); took != 5*time.Second {
			t.Errorf("five rounds of a second took %s", took)
		}
	})
}

// stalled is a reader who takes nothing until released.
type stalled struct {
	http.ResponseWriter
	arrived chan<- struct{}
	release <-chan struct{}
}

func (s stalled) Write([]byte) (int, error) {
	s.arrived <- struct{}{}
	<-s.release
	return 0, http.ErrHandlerTimeout
}

func TestStalledReadersPinLittle(t *testing.T) {
	const readers, target = 5, "/?partition=_default&rows=all"
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The second empties the pools.
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	pages := New(fixed(wide(1020)), Options{})
	size := request(pages, http.MethodGet, target).Body.Len()
	before, arrived, release := heap(), make(chan struct{}), make(chan struct{})
	defer close(release)
	for range readers {
		go pages.ServeHTTP(stalled{httptest.NewRecorder(), arrived, release}, httptest.NewRequest(http.MethodGet, target, nil))
		<-arrived
	}
	each := (heap() - before) / readers
	runtime.KeepAlive(pages)
	t.Logf("a reader of a page of %d bytes pins %d", size, each)
	if each > size/4 {
		t.Error("that is over a quarter")
	}
}
