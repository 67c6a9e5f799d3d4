package web

import (
	"bufio"
	"compress/gzip"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
	"github.com/yarnexporter/yarn_exporter/test/seriestest"
)

var recording = flag.String("recording", replay.Dir("gpu-3.4.2"), "folder of replies for BenchmarkScrape")

func newHandler(tb testing.TB, url string) http.Handler {
	provider, err := rm.New(rm.Config{URLs: []string{url}})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(provider.Close)
	yarn := seriestest.Of(tb, provider, series.Options{})
	return Metrics(yarn, slog.New(slog.DiscardHandler))
}

func TestFetchTimeLeavesAMarginThatGrowsWithTheOutput(t *testing.T) {
	fetchTime := func(margin *replyMargin, header string) time.Duration {
		return margin.fetchTime(scrapeTimeout(&http.Request{Header: http.Header{timeoutHeader: {header}}}))
	}
	var margin replyMargin
	if got := fetchTime(&margin, "10"); got != 5*time.Second {
		t.Errorf("before the output's size is known, it waits %s", got)
	}
	margin.observe(time.Millisecond)
	for header, want := range map[string]time.Duration{
		"10": 9 * time.Second, "2.5": 2 * time.Second, "0.2": 100 * time.Millisecond, "1e30": 9 * time.Minute,
		"": 9 * time.Second, "soon": 9 * time.Second, "-1": 9 * time.Second, "NaN": 9 * time.Second,
	} {
		if got := fetchTime(&margin, header); got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
	for _, step := range []struct{ cost, want time.Duration }{
		{time.Second, 6 * time.Second}, {0, 6200 * time.Millisecond}, {time.Minute, time.Second},
	} {
		margin.observe(step.cost)
		if got := fetchTime(&margin, "10"); got != step.want {
			t.Errorf("after a reply that took %s, it waits %s, want %s", step.cost, got, step.want)
		}
	}
}

func TestEachFormatAndEncodingHasEverySeries(t *testing.T) {
	handler := newHandler(t, replay.Start(t, "gpu-3.4.2").URL)
	scrape := func(query string, format expfmt.FormatType, encoding string, zipped bool) harness.Series {
		request, response := httptest.NewRequest(http.MethodGet, "/metrics"+query, nil), httptest.NewRecorder()
		request.Header.Set("Accept", string(expfmt.NewFormat(format)))
		request.Header.Set("Accept-Encoding", encoding)
		handler.ServeHTTP(response, request)
		answered, body := expfmt.ResponseFormat(response.Header()), io.Reader(response.Body)
		if answered.FormatType() != format || (response.Header().Get("Content-Encoding") == "gzip") != zipped {
			t.Fatalf("asked for %v and %q, and got %v", format, encoding, response.Header())
		}
		if zipped {
			unpacked, err := gzip.NewReader(body)
			harness.Must(t, err)
			body = unpacked
		}
		var families []*dto.MetricFamily
		decoder := expfmt.NewDecoder(bufio.NewReader(body), answered)
		for family := new(dto.MetricFamily); decoder.Decode(family) == nil; family = new(dto.MetricFamily) {
			families = append(families, family)
		}
		return harness.FromFamilies(families)
	}
	want := harness.Expected{"yarn_exporter_build_info": 1, "yarn_up": 1, "yarn_queue_allocated_containers queue=root": 7}
	for _, format := range []expfmt.FormatType{expfmt.TypeTextPlain, expfmt.TypeProtoDelim} {
		for encoding, zipped := range map[string]bool{"": false, "br, GZIP;q=0.5": true, "gzip;q=0, identity": false} {
			scrape("", format, encoding, zipped).Expect(t, want)
		}
		some := scrape("?name[]=yarn_exporter_build_info&name[]=yarn_up&name[]=yarn_queue_allocated_containers", format, "gzip", true)
		some.Expect(t, want)
		if others := len(some) - len(some.Select("yarn_queue_allocated_containers")); others != 2 {
			t.Errorf("name[] leaves %d other series, want 2", others)
		}
	}
}

// BenchmarkScrape is one whole scrape in this process, for profiles. Its replies never change, which spares most decoding.
func BenchmarkScrape(b *testing.B) {
	recorded, err := replay.Load(*recording)
	if err != nil {
		b.Fatal(err)
	}
	server := httptest.NewServer(recorded)
	defer server.Close()
	handler := newHandler(b, server.URL)
	request := httptest.NewRequest(http.MethodGet, "/metrics", nil)
	request.Header.Set("Accept-Encoding", "gzip")
	b.ReportAllocs()
	for b.Loop() {
		handler.ServeHTTP(&httptest.ResponseRecorder{}, request)
	}
}
