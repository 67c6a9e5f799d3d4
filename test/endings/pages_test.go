package endings

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func TestAnyIDOrAddressLeadsToTheApplication(t *testing.T) {
	s := open(t, startRM(t, "end-am-exit-127"), false)
	for _, text := range []string{
		"container_1798678821984_0003_02_000001", "container_e17_1798678821984_0003_02_000001", "appattempt_1798678821984_0003_000002",
		"job_1798678821984_0003", "attempt_1798678821984_0003_m_000000_0", " application_1798678821984_3\n",
		"http://rm:8088/cluster/app/application_1798678821984_0003", "https://rm/proxy/application_1798678821984_0003/jobs/?id=1",
	} {
		if answer := s.answer("/application/" + url.PathEscape(text)); answer.Outcome == nil || answer.Application.ID != "application_1798678821984_0003" {
			t.Errorf("%q gives %+v", text, answer)
		}
	}
}

func TestAJobThatReportsFailureHasThatBadge(t *testing.T) {
	page := open(t, startRM(t, "end-finished-failed-executors"), false).get("/application/application_1798678924895_0016")
	expect(t, page, `<span class="badge bad">failed</span>`, "!>finished<")
}

func TestDiagnosticsStayText(t *testing.T) {
	manager := startRM(t, "end-localization-missing-file")
	app := strings.NewReplacer("gone.jar", `<script>x</script>\u001b[2J\u202e\u009b`, "http://localhost:0/node", "javascript:alert(1)//").
		Replace(string(manager.Body("app")))
	manager.Handle("app", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, app) })
	s, page := open(t, manager, true), "/application/application_1798678821984_0009"
	expect(t, s.get(page), "&lt;script&gt;x", "!<script>x", "!javascript:")
	expect(t, s.get(page+"?format=text"), `\x1b[2J\u202e`, "!\x1b", "!\u202e")
	expect(t, s.get(page+"?format=json"), `\u001b[2J\u202e\u009b`, "!\u202e", "!\u009b")
}

func TestTheResourceManagersMessagesAreBehindTheRuleOnNames(t *testing.T) {
	for _, source := range []string{"app", "nodes", "scheduler", "info"} {
		manager := startRM(t, "running-second-attempt")
		manager.Handle(source, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `{"RemoteException":{"exception":"AuthorizationException","message":"mallory may not view payroll"}}`)
		})
		all := func(s site) (pages string) {
			const page = "/application/application_1798678924895_0018"
			for _, target := range []string{"/", "/queue/root.etl", "/applications", page, page + "?format=json", page + "?format=text"} {
				pages += s.get(target)
			}
			return pages
		}
		if public := all(open(t, manager, false)); strings.Contains(public, "mallory") || !strings.Contains(public, "withheld without --web.show-names") {
			t.Errorf("a failure of %s is shown wrongly by default", source)
		}
		if !strings.Contains(all(open(t, manager, true)), "mallory may not view payroll") {
			t.Errorf("a failure of %s is not shown with names", source)
		}
	}
}

func TestAHungStateStoreIsNamedAndExported(t *testing.T) {
	s := open(t, startRM(t, "stuck-new-saving"), false)
	expect(t, s.get("/queue/root.high?format=text"), "Submissions to root.high hang", "state store", "!Nothing waits")
	expect(t, s.get("/queue/root.low?format=text"), "Note: The ResourceManager's state store")
	expect(t, s.get("/"), "Submissions hang.")
	expect(t, s.get("/metrics"), "\nyarn_applications_new_saving 2\n", "\nyarn_oldest_new_saving_application_age_seconds 12.")
}

func TestFullDisksAreNamedForTheQueueToo(t *testing.T) {
	expect(t, open(t, startRM(t, "stuck-all-nodes-unhealthy"), false).get("/queue/root.etl?format=text"),
		"no node can take it", "/data/nm-local-dir", "Free the disk", "!rejoining")
}

// The recording's 11 failures end only after the first scrape.
func TestFailuresAreCountedAndListedByCause(t *testing.T) {
	manager := startRM(t, "report-failures-by-cause")
	ended := string(manager.Body("apps"))
	manager.SetBody("apps", `{"apps":null}`)
	s := open(t, manager, false)
	expect(t, s.get("/metrics"), "yarn_up 1", "!yarn_queue_application_failures_total{")
	manager.SetBody("apps", strings.ReplaceAll(ended, `"finishedTime":`, fmt.Sprintf(`"finishedTime":%d,"was":`, time.Now().UnixMilli()+1)))
	counts := map[string]int{"exit_code": 2, "command_not_found": 1, "not_unregistered": 3, "signal": 2, "localization": 2, "am_timeout": 1}
	harness.Eventually(t, func() error {
		scrape := s.get("/metrics")
		for cause, count := range counts {
			if line := fmt.Sprintf(`failures_total{cause="%s",kind="failed",leaf="true",queue="root.etl"} %d`, cause, count); !strings.Contains(scrape, line+"\n") {
				return fmt.Errorf("no %s", line)
			}
		}
		if got := strings.Count(scrape, "\nyarn_queue_application_failures_total{"); got != 2*len(counts) {
			return fmt.Errorf("%d series, for root and one leaf", got)
		}
		return nil
	})
	if further := len(manager.Requests("app")) + len(manager.Requests("appattempts")); further > 0 {
		t.Errorf("the scrapes made %d requests about single applications", further)
	}
	page := s.get("/queue/root.etl")
	expect(t, page, "11 known in 24 h", "!alice")
	for cause, count := range counts {
		expect(t, page, fmt.Sprintf(">%d %s</a>", count, cause))
	}
}

func TestSearchesShareTheListOfEndedApplications(t *testing.T) {
	manager := startRM(t, "report-failures-by-cause")
	provider, err := rm.New(rm.Config{URLs: []string{manager.URL}})
	harness.Must(t, err)
	defer provider.Close()
	snapshot, start := provider.Snapshot(t.Context(), cluster.SourceScheduler), time.Now()
	for range 20 {
		if ended, err := provider.Retained(t.Context(), snapshot); err != nil || len(ended) < 11 {
			t.Fatalf("got %d applications, %v", len(ended), err)
		}
	}
	if got := len(manager.Requests("apps")); got > 1+int(time.Since(start)/(3*time.Second)) {
		t.Errorf("20 searches made %d requests", got)
	}
}

func TestALiveApplicationShowsTheLifetimeThatIsLeft(t *testing.T) {
	// It was submitted at 01:02:43.699, and is read 6.444 s later.
	manager := startRM(t, "end-lifetime")
	manager.Edit(t, "app", `"state":"KILLED","finalStatus":"KILLED"`, `"state":"RUNNING","finalStatus":"UNDEFINED"`)
	manager.Edit(t, "app", "2026-12-31T01:02:47.685+0000", "2026-12-31T02:32:51.000+0100")
	expect(t, open(t, manager, false).get("/application/application_1798678924895_0014?format=text"), "01:32:51  Its lifetime ends in 30 min")
}

func TestAWaitingApplicationShowsHowLongTheHoldersHaveRun(t *testing.T) {
	manager := replay.Start(t, "am_limit-3.4.2")
	// Every application was launched 10 s after its submission, an hour ago.
	manager.SetBody("apps", regexp.MustCompile(`"(startedTime|launchTime|elapsedTime)":-?\d+`).ReplaceAllStringFunc(string(manager.Body("apps")),
		func(member string) string {
			name, _, _ := strings.Cut(member, ":")
			return name + map[string]string{`"startedTime"`: ":1000000", `"launchTime"`: ":1010000", `"elapsedTime"`: ":3610000"}[name]
		}))
	expect(t, open(t, manager, true).get("/queue/root?format=text"), ", running for 60 min")
}
