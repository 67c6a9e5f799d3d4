package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// fault answers in place of a source, whose true reply it is given. Its cause has to appear in the log.
type fault struct {
	name, cause string
	answer      func(w http.ResponseWriter, whole []byte)
}

func faults() []fault {
	says := func(status int, body string) func(http.ResponseWriter, []byte) {
		return func(w http.ResponseWriter, _ []byte) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	const exception = `{"RemoteException":{"exception":"NullPointerException","message":"no\nnode"}}`
	return []fault{
		{"dropped", "EOF", func(http.ResponseWriter, []byte) { panic(http.ErrAbortHandler) }},
		{"cut short", "unexpected EOF", func(w http.ResponseWriter, whole []byte) { _, _ = w.Write(whole[:len(whole)*9/10]) }},
		{"short of its length", "unexpected EOF", func(w http.ResponseWriter, whole []byte) {
			w.Header().Set("Content-Length", strconv.Itoa(len(whole)+1))
			_, _ = w.Write(whole)
		}},
		{"unauthenticated", "401", says(http.StatusUnauthorized, "<html>")},
		{"refused", "403", says(http.StatusForbidden, "")},
		{"redirected to nowhere", "307", says(http.StatusTemporaryRedirect, "Can not find any active RM")},
		{"standby's text", "plain text", says(http.StatusOK, "This is standby RM.")},
		{"login page", "login page", says(http.StatusOK, "\n<!DOCTYPE html><title>Sign in</title>")},
		{"error status", "NullPointerException", says(http.StatusServiceUnavailable, exception)},
		{"error object", "NullPointerException", says(http.StatusOK, exception)},
		{"other JSON", "another kind", says(http.StatusOK, `{"error":"gateway"}`)},
		{"error in place of the list", "another kind", says(http.StatusOK, `{"nodes":"denied","apps":{"error":"denied"},"beans":"denied","scheduler":"denied","clusterInfo":"denied"}`)},
		{"nothing", "empty", says(http.StatusOK, "")},
		{"deep nesting", "nested 10000 deep", says(http.StatusOK, strings.Repeat(`{"a":`, 20000))},
		{"huge token in little gzip", "single value", func(w http.ResponseWriter, _ []byte) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = io.WriteString(packed, `{"a":`+strings.Repeat("1", 9<<20))
			_ = packed.Close()
		}},
	}
}

// losses has, for each source, a series that cannot do without it, and the collectors that fail with it.
func losses() map[string]struct{ series, collectors string } {
	return map[string]struct{ series, collectors string }{
		"info":      {"yarn_resourcemanager_info", "queues containers partitions nodes applications accounting wait-reasons conditions health"},
		"scheduler": {heldOnA100, "queues containers partitions applications accounting wait-reasons conditions"},
		"jmx":       {"yarn_queue_applications_submitted_total queue=root", "containers health"},
		"labels":    {"yarn_partition_info partition=a100", "partitions"},
		"nodes":     {"yarn_nodes partition=a100 state=running", "nodes"},
		"apps":      {"yarn_queue_live_applications queue=root", "applications accounting"},
	}
}

// expectLoss checks that a scrape lacks what one source gives and nothing else, and that every value left is right.
func expectLoss(t *testing.T, source string, got, healthy harness.Series) {
	t.Helper()
	loss := losses()[source]
	got.ExpectAbsent(t, loss.series)
	for _, success := range healthy.Select("yarn_scrape_collector_success") {
		name, want := success.Labels["collector"], 1.0
		if slices.Contains(strings.Fields(loss.collectors), name) {
			want = 0
		}
		got.Expect(t, harness.Expected{"yarn_scrape_collector_success collector=" + name: want})
	}
	for other, kept := range losses() {
		needsSource := source == "info" || source == "scheduler" && (other == "jmx" || other == "apps")
		if other != source && !needsSource && len(got.Select(kept.series)) != 1 {
			t.Errorf("%s is lost too", kept.series)
		}
	}
	right := healthy.Values()
	for _, sample := range slices.Concat(got.Select("yarn_queue*"), got.Select("yarn_partition*"), got.Select("yarn_nodes")) {
		if want, ok := right[sample.String()]; (!ok || want != sample.Value) && sample.Labels["reason"] != "unknown" && sample.Labels["reason"] != "reserved" {
			t.Errorf("%s is %v, but %v on a healthy cluster", sample, sample.Value, want)
		}
	}
}

func TestEveryFaultOfEverySourceCostsOnlyItsOwnSeries(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for _, source := range replay.Sources() {
		t.Run(source, func(t *testing.T) {
			rm := replay.Start(t, "gpu-3.4.2")
			exporter := startServing(t, "--yarn.url", rm.URL, "--yarn.max-duty-cycle=1")
			healthy := exporter.scrape(t, "")
			for _, fault := range faults() {
				t.Run(fault.name, func(t *testing.T) {
					logged := len(exporter.log.String())
					rm.Handle(source, func(w http.ResponseWriter, _ *http.Request) { fault.answer(w, rm.Body(source)) })
					expectLoss(t, source, exporter.scrape(t, ""), healthy)
					if log := exporter.log.String()[logged:]; !strings.Contains(log, fault.cause) || !strings.Contains(log, "source="+source) {
						t.Errorf("the log does not name %q:\n%s", fault.cause, log)
					}
					rm.Handle(source, nil)
					exporter.scrape(t, "").Expect(t, harness.Expected{"yarn_scrape_source_success source=" + source: 1, heldOnA100: 10})
				})
			}
		})
	}
}

func TestAStalledSourceDoesNotHoldUpTheScrape(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	t.Run("sources", func(t *testing.T) {
		for _, source := range replay.Sources() {
			t.Run(source, func(t *testing.T) {
				t.Parallel()
				rm := replay.Start(t, "gpu-3.4.2")
				healthy, _, _ := runOnce(t, "--yarn.url", rm.URL)
				resume := make(chan struct{})
				rm.Handle(source, func(w http.ResponseWriter, r *http.Request) {
					whole := rm.Body(source)
					_, _ = w.Write(whole[:len(whole)/2])
					w.(http.Flusher).Flush()
					select {
					case <-resume:
						_, _ = w.Write(whole[len(whole)/2:])
					case <-r.Context().Done():
					}
				})
				// The fetch would go on for an hour, so only the scrape's own deadline can end the wait.
				exporter := startServing(t, "--yarn.url", rm.URL, "--yarn.timeout=1h")
				request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, exporter.url+"/metrics", nil)
				request.Header.Set("X-Prometheus-Scrape-Timeout-Seconds", "2")
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					t.Fatal(err)
				}
				defer response.Body.Close()
				text, _ := io.ReadAll(response.Body)
				got, err := harness.Parse(string(text))
				if err != nil || !strings.Contains(exporter.log.String(), "timeout") {
					t.Fatalf("%s, %v; the log:\n%s", response.Status, err, &exporter.log)
				}
				expectLoss(t, source, got, healthy)
				close(resume)
				exporter.scrape(t, "").Expect(t, harness.Expected{"yarn_scrape_source_success source=" + source: 1})
			})
		}
	})
}

func TestASmallReplyThatDescribesTooMuchIsRefused(t *testing.T) {
	for source, c := range map[string]struct{ start, entry string }{
		"scheduler": {`{"scheduler":{"schedulerInfo":{"queues":[`, `{"queueName":"q%d"},`},
		"nodes":     {`{"nodes":[`, `{"id":"n%d"},`},
		"apps":      {`{"apps":[`, `{"id":"a%d","state":"RUNNING"},`},
		"labels":    {`{"nodeLabelInfo":[`, `{"name":"l%d"},`},
		"jmx":       {`{"beans":[{`, `"PendingResource.r%d":1,`},
	} {
		rm := replay.Start(t, "fifo-3.4.2")
		rm.Handle(source, func(w http.ResponseWriter, _ *http.Request) {
			_, err := io.WriteString(w, c.start)
			for i := 0; err == nil; i++ {
				_, err = fmt.Fprintf(w, c.entry, i)
			}
		})
		if _, log, status := runOnce(t, "--yarn.url", rm.URL); status != 1 || !strings.Contains(log, "over a limit") {
			t.Errorf("%s: status %d\n%s", source, status, log)
		}
	}
}
