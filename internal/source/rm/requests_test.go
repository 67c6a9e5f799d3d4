package rm_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

const withRequests = cluster.SourceScheduler | cluster.SourceApps | cluster.SourceRequests

// waitingLeaves serves ten leaves with an application each, of which the first few wait for a container of 2 GiB.
func waitingLeaves(t *testing.T, waiting int, dutyCycle float64) (*replay.RM, *rm.Provider) {
	t.Helper()
	var queues, applications []string
	for i := range 10 {
		pending, request := 0, ""
		if i < waiting {
			pending, request = 2048, `{"resourceName":"*","numContainers":1,"capability":{"memory":2048,"vCores":1}}`
		}
		queues = append(queues, fmt.Sprintf(`{"queueName":"q%d","numActiveApplications":1,"numPendingApplications":0,
			"resources":{"resourceUsagesByPartition":[{"partitionName":"","pending":{"memory":%d,"vCores":0}}]}}`, i, pending))
		applications = append(applications, fmt.Sprintf(
			`{"id":"application_1_000%d","queue":"root.q%[1]d","state":"RUNNING","startedTime":1,"resourceRequests":[%s]}`, i, request))
	}
	server := replay.Start(t, "gpu-3.4.2")
	server.SetBody("scheduler", `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root","queues":{"queue":[`+strings.Join(queues, ",")+`]}}}}`)
	server.SetBody("apps", `{"apps":{"app":[`+strings.Join(applications, ",")+`]}}`)
	provider, err := rm.New(rm.Config{URLs: []string{server.URL}, Cache: cache.Policy{MaxDutyCycle: dutyCycle}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(provider.Close)
	return server, provider
}

// listsWithRequests gives the queue of each such request, or "all".
func listsWithRequests(server *replay.RM) (queues []string) {
	for _, request := range server.Requests("apps") {
		query := request.URL.Query()
		switch {
		case strings.Contains(query.Get("deSelects"), "resourceRequests"):
		case query.Has("queue"):
			queues = append(queues, query.Get("queue"))
		default:
			queues = append(queues, "all")
		}
	}
	return queues
}

func countRequests(snapshot *cluster.Snapshot) (count int) {
	for _, application := range snapshot.Applications.Value {
		count += len(application.Requests.Value)
	}
	return count
}

func TestRequestsAreReadOnlyForLeavesThatWaitAndAreReused(t *testing.T) {
	for waiting, want := range map[int][]string{0: nil, 2: {"root.q0", "root.q1"}, 5: {"all"}} {
		server, provider := waitingLeaves(t, waiting, 1e-9)
		for range 3 {
			if got := countRequests(provider.Snapshot(t.Context(), withRequests)); got != waiting {
				t.Errorf("with %d waiting, the snapshot has %d requests", waiting, got)
			}
		}
		if got := listsWithRequests(server); !slices.Equal(got, want) {
			t.Errorf("with %d waiting, it asked for %q", waiting, got)
		}
	}
}

func TestAListOverTheBudgetGivesWayToTheFirstLeaves(t *testing.T) {
	server, provider := waitingLeaves(t, 6, 1)
	server.Edit(t, "apps", `"queue":"root.q5","state":"RUNNING","startedTime":1,"resourceRequests":[`,
		`"queue":"root.q5","state":"RUNNING","startedTime":1,"resourceRequests":[`+
			strings.Repeat(`{"resourceName":"`+strings.Repeat("h", 200)+`","numContainers":1},`, 40_000))
	first, second := provider.Snapshot(t.Context(), withRequests), provider.Snapshot(t.Context(), withRequests)
	if !first.Has(withRequests) || countRequests(first) != 0 || countRequests(second) != 4 {
		t.Errorf("got %d and then %d requests: %+v", countRequests(first), countRequests(second), first.Sources)
	}
	if got := listsWithRequests(server); !slices.Equal(got, []string{"all", "root.q0", "root.q1", "root.q2", "root.q3"}) {
		t.Errorf("it asked for %q", got)
	}
}

func TestAGatewayThatDropsQueriesIsAskedForTheRequestsOnce(t *testing.T) {
	server, provider := waitingLeaves(t, 4, 1)
	list := server.Body("apps")
	server.Handle("apps", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(list) })
	if got := countRequests(provider.Snapshot(t.Context(), withRequests)); got != 4 || len(listsWithRequests(server)) != 1 {
		t.Errorf("%d requests from the lists of %q", got, listsWithRequests(server))
	}
}

func TestALeafsShortNameIsNoSignOfSuchAGateway(t *testing.T) {
	server, provider := waitingLeaves(t, 2, 1)
	server.Edit(t, "apps", `"queue":"root.q9"`, `"queue":"q0"`)
	if got := countRequests(provider.Snapshot(t.Context(), withRequests)); got != 2 {
		t.Errorf("%d requests from the lists of %q", got, listsWithRequests(server))
	}
}

func TestLookUpsOfOneApplicationAreShared(t *testing.T) {
	server, provider := waitingLeaves(t, 1, 1)
	snapshot := provider.Snapshot(t.Context(), withRequests)
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() {
			report, err := provider.FindApplication(t.Context(), snapshot, "application_1_0000")
			if err != nil || report.Queue != "root.q0" || len(report.Requests.Value) != 1 {
				t.Errorf("got %+v, %v", report, err)
			}
		})
	}
	callers.Wait()
	// A machine that stalls can outlast the time for which one is shared.
	if got := len(server.Requests("app")); got > 3 {
		t.Errorf("50 callers made %d requests", got)
	}
}

func TestLookUpsOfManyApplicationsAreLimited(t *testing.T) {
	server, provider := waitingLeaves(t, 1, 1)
	server.Handle("app", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, `{"RemoteException":{"exception":"NotFoundException","message":"app not found"}}`)
	})
	snapshot := provider.Snapshot(t.Context(), withRequests)
	missing, refused := 0, 0
	for i := range 1000 {
		switch _, err := provider.FindApplication(t.Context(), snapshot, fmt.Sprintf("application_2_%04d", i)); {
		case errors.Is(err, cluster.ErrNoApplication):
			missing++
		case errors.Is(err, cluster.ErrTooManyLookUps):
			refused++
		}
	}
	if made := len(server.Requests("app")); made != missing || made < 20 || refused < 900 || missing+refused != 1000 {
		t.Errorf("%d requests, %d not found, %d refused", made, missing, refused)
	}
}

func TestAGatewaysNotFoundIsNoAnswer(t *testing.T) {
	server, provider := waitingLeaves(t, 1, 1)
	server.Handle("app", http.NotFound)
	_, err := provider.FindApplication(t.Context(), provider.Snapshot(t.Context(), withRequests), "application_1_0000")
	if err == nil || errors.Is(err, cluster.ErrNoApplication) {
		t.Errorf("got %v", err)
	}
}
