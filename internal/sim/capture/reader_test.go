package capture

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	listedApplication = `{"id":"application_1_%04d","state":"RUNNING","queue":"root.ann","startedTime":1,` +
		`"elapsedTime":9,"resourceInfo":` +
		`{"resourceUsagesByPartition":[{"partitionName":"","used":{"memory":2048,"vCores":1}}]}}`
	// Hadoop 3.4.2 gives a lone container as an object, with its numbers as strings.
	loneContainer = `{"container":{"containerId":"c","assignedNodeId":"host-a","priority":"1","startedTime":"2",` +
		`"allocatedResources":{"entry":[{"key":"memory-mb","value":"2048"},{"key":"vcores","value":"1"}]}}}`
)

// readFive reads five applications at 100 requests a second, from a server whose answer about each is given.
func readFive(t *testing.T, answer http.HandlerFunc) (applications []*application, requests int64, err error) {
	var count atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		if r.URL.Path != appsPath {
			answer(w, r)
			return
		}
		var entries []string
		for _, number := range []int{10000, 9999, 3, 2, 1} {
			entries = append(entries, fmt.Sprintf(listedApplication, number))
		}
		fmt.Fprintf(w, `{"apps":{"app":[%s]}}`, strings.Join(entries, ","))
	}))
	defer server.Close()
	base, err := url.Parse(server.URL)
	harness.Must(t, err)
	client, err := hadoophttp.NewClient(base, hadoophttp.Config{})
	harness.Must(t, err)
	r := &reader{Options: Options{Rate: 100, Timeout: time.Minute}, client: client, snapshot: twoNodes(4, 1)}
	applications, err = r.applications(t.Context(), appsPath)
	return applications, count.Load(), err
}

func TestRequestsKeepToTheRateAndFindALaterAttempt(t *testing.T) {
	began := time.Now()
	applications, requests, err := readFive(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.URL.Path, "appattempt_1_0002_000001"):
			http.NotFound(w, r)
		case strings.HasSuffix(r.URL.Path, "/appattempts"):
			fmt.Fprint(w, `{"appAttempts":{"appAttempt":[{"id":3},{"id":4}]}}`)
		default:
			fmt.Fprint(w, loneContainer)
		}
	})
	harness.Must(t, err)
	if took := time.Since(began); requests != 8 || took < 70*time.Millisecond {
		t.Errorf("%d requests in %s", requests, took)
	}
	for _, app := range applications {
		if len(app.listed) != 1 || !equal(app.listed[0].Resources, small(1)) {
			t.Errorf("%s has %v", app.ID, app.listed)
		}
	}
	if last := applications[4].ID; last != "application_1_10000" {
		t.Errorf("the youngest is %s", last)
	}
}

func TestAFailingResourceManagerIsLeftAlone(t *testing.T) {
	_, requests, err := readFive(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	if err == nil || requests != 1+mostFailures {
		t.Errorf("%d requests, and the error %v", requests, err)
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(`{"apps":{"app":`+fmt.Sprintf(listedApplication, 1)+`}}`, loneContainer)
	f.Fuzz(func(t *testing.T, workload, containers string) {
		listed, err := reply.DecodeWorkload(strings.NewReader(workload))
		if err != nil {
			return
		}
		snapshot := twoNodes(1, 2)
		var applications []*application
		for _, attempt := range reconcile.Workload(listed, snapshot) {
			app := &application{Attempt: attempt}
			if decoded, err := reply.DecodeContainers(strings.NewReader(containers)); err == nil {
				app.listed = reconcile.Containers(decoded, snapshot)
			}
			applications = append(applications, app)
		}
		harness.Must(t, build(snapshot, applications, reply.LastReservation{}).Write(&strings.Builder{}))
	})
}
