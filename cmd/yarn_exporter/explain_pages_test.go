package main

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// In the recording gpu-3.4.2, this application of the user bi waits in root.research.etl.
const waitingApplication = "application_1798198587707_0003"

// startWaiting replays gpu-3.4.2 with that application's request, as in the scenario. Recordings leave requests out.
func startWaiting(t *testing.T) *replay.RM {
	t.Helper()
	manager := replay.Start(t, "gpu-3.4.2")
	manager.Edit(t, "apps", `"name":"report"`, `"name":"report","resourceRequests":[{"resourceName":"*","numContainers":1,
		"capability":{"resourceInformations":{"resourceInformation":[{"name":"memory-mb","units":"Mi","value":2048},
		{"name":"vcores","value":1},{"name":"yarn.io/gpu","value":2}]}}}]`)
	return manager
}

func viewPage(t *testing.T, url string) (code int, body string) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return response.StatusCode, string(text)
}

func TestThePagesGiveTheCommandsAnswer(t *testing.T) {
	clock, tags := regexp.MustCompile(`"time": ".*"`), regexp.MustCompile(`<[^>]*>`)
	for manager, pages := range map[*replay.RM][]string{
		startWaiting(t):               {"queue/root", "queue/research.etl", "queue/root.prod", "queue/gone", "application/" + waitingApplication},
		replay.Start(t, "fair-3.4.2"): {"queue/root"},
	} {
		exporter := startServing(t, "--yarn.url", manager.URL, "--web.show-names")
		for _, page := range pages {
			_, subject, _ := strings.Cut(page, "/")
			var printed strings.Builder
			for _, format := range []string{"text", "json"} {
				printed.Reset()
				if status := run(t.Context(), []string{"explain", subject, "--yarn.url", manager.URL, "--format", format}, &printed, io.Discard); status != 0 {
					t.Fatalf("explain %s: exit status %d", subject, status)
				}
				_, got := viewPage(t, exporter.url+"/"+page+"?format="+format)
				if clock.ReplaceAllString(got, "") != clock.ReplaceAllString(printed.String(), "") {
					t.Errorf("%s: the page says\n%s\nand the command\n%s", page, got, &printed)
				}
			}
			var answer explain.Explanation
			harness.Must(t, json.Unmarshal([]byte(printed.String()), &answer))
			parts := append(answer.Notes, answer.Summary, answer.Diagnostics)
			for _, w := range answer.Waits {
				parts = append(parts, w.Request.Text, w.Obstacle, w.Advice)
				for _, setting := range append(w.Settings, w.LaterSettings...) {
					parts = append(parts, setting.Value, setting.Why)
				}
			}
			_, shown := viewPage(t, exporter.url+"/"+page)
			shown = html.UnescapeString(tags.ReplaceAllString(shown, ""))
			for _, part := range parts {
				if !strings.Contains(shown, part) {
					t.Errorf("%s: the HTML lacks %q", page, part)
				}
			}
		}
	}
}

func TestAnswersHaveNamesOnlyWhereAllowed(t *testing.T) {
	manager := startWaiting(t)
	manager.Edit(t, "apps", `"user":"bi"`, `"user":"zelda"`)
	manager.Edit(t, "scheduler", `"username":"bi"`, `"username":"zelda"`)
	manager.Edit(t, "apps", `"name":"report"`, `"name":"takeover"`)
	manager.Edit(t, "apps", `"diagnostics":"`, `"diagnostics":"takeover by zelda`)
	for flag, want := range map[string]struct{ user, name bool }{
		"--no-web.show-names":         {},
		"--collector.per-user":        {user: true},
		"--collector.per-application": {name: true},
		"--web.show-names":            {user: true, name: true},
	} {
		exporter := startServing(t, "--yarn.url", manager.URL, flag)
		for _, format := range []string{"html", "json", "text"} {
			_, application := viewPage(t, exporter.url+"/application/"+waitingApplication+"?format="+format)
			_, queue := viewPage(t, exporter.url+"/queue/root?format="+format)
			user, name := strings.Contains(application+queue, "zelda"), strings.Contains(application+queue, "takeover")
			diagnostics := strings.Contains(application, "takeover by zelda")
			if user != want.user || name != want.name || diagnostics != (want.user && want.name) {
				t.Errorf("%s as %s shows the user: %t, the name: %t, the diagnostics: %t", flag, format, user, name, diagnostics)
			}
		}
	}
}

func TestAFloodOfViewsDoesNotReachTheResourceManager(t *testing.T) {
	manager := startWaiting(t)
	exporter := startServing(t, "--yarn.url", manager.URL, "--yarn.max-duty-cycle=1")
	began := time.Now()
	for range 10 {
		viewPage(t, exporter.url+"/application/"+waitingApplication)
	}
	if count := len(manager.Requests("app")); count > 1+int(time.Since(began)/(3*time.Second)) {
		t.Errorf("ten views of one application made %d look-ups, where one is shared for 3 s", count)
	}
	var viewers sync.WaitGroup
	for viewer := range 10 {
		viewers.Go(func() {
			for view := range 20 {
				viewPage(t, fmt.Sprintf("%s/application/application_%d_%04d?format=json", exporter.url, viewer, view))
			}
		})
	}
	viewers.Wait()
	// A burst of 20, then 2 a second, and a few that the exporter makes by itself.
	most := 25 + int(2*time.Since(began).Seconds())
	for _, source := range []string{"app", "info", "scheduler", "nodes"} {
		count := len(manager.Requests(source))
		t.Logf("210 views made %d requests for %s", count, source)
		if count == 0 || count > most {
			t.Errorf("want from 1 to %d", most)
		}
	}
	code, page := viewPage(t, exporter.url+"/application/"+waitingApplication+"?format=text")
	if code != http.StatusOK || !strings.Contains(page, "In the way (fragmented)") {
		t.Errorf("after the flood, a waiting application gets status %d: %s", code, page)
	}
}

func TestThePagesExplainASimulation(t *testing.T) {
	exporter := startServing(t, "simulate")
	// The built-in cluster's second application asks for a label on which its queue has no capacity.
	harness.Eventually(t, func() error {
		_, page := viewPage(t, exporter.url+"/application/application_0_0002?format=text")
		if !strings.Contains(page, "root.sandbox.accessible-node-labels.a100.capacity = ") {
			return fmt.Errorf("the answer is %s", page)
		}
		return nil
	})
	if code, _ := viewPage(t, exporter.url+"/application/application_0_9999"); code != http.StatusNotFound {
		t.Errorf("an application that does not exist gets status %d", code)
	}
}
