package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/common/expfmt"

	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

type metricsHandler struct {
	yarn    *series.Collector
	process prometheus.Gatherer
	logger  *slog.Logger
	margin  replyMargin
}

// Metrics returns the handler that serves a collector's series, and those of the exporter's own process.
func Metrics(yarn *series.Collector, logger *slog.Logger) http.Handler {
	process := prometheus.NewRegistry()
	process.MustRegister(
		version.NewCollector("yarn_exporter"),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &metricsHandler{yarn: yarn, process: process, logger: logger}
}

func (h *metricsHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	yarn := h.yarn
	if wanted := r.URL.Query()["collect[]"]; len(wanted) > 0 {
		var err error
		yarn, err = yarn.Only(wanted...)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
	}
	ctx, cancel := context.WithTimeout(r.Context(), h.margin.fetchTime(scrapeTimeout(r)))
	defer cancel()
	scrape := yarn.Scrape(ctx, scraper(r))

	format, names := expfmt.NegotiateAccept(r.Header, expfmt.DefaultAcceptedFormats()...), r.URL.Query()["name[]"]
	body, bodyErr := scrape.Body(format, names)
	tail, tailErr := h.tail(scrape.Own, format, names)
	if err := errors.Join(bodyErr, tailErr); err != nil {
		http.Error(w, "The metrics could not be encoded: "+err.Error(), http.StatusInternalServerError)
		return
	}
	if scrape.Complete {
		h.margin.observe(scrape.Shared.RenderTime + body.EncodeTime)
	}

	w.Header().Set("Content-Type", string(format))
	w.Header().Set("Vary", "Accept-Encoding")
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = io.Copy(w, body.Gzip(tail)) // An error means that the client has gone.
		return
	}
	_, _ = io.Copy(w, body.Plain(tail))
}

// scraper is the host of a Prometheus server, and empty for a client such as curl, which may never come back.
func scraper(r *http.Request) string {
	if r.Header.Get(timeoutHeader) == "" {
		return ""
	}
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}

// tail encodes the series that differ at each scrape.
func (h *metricsHandler) tail(own metric.Families, format expfmt.Format, names []string) ([]byte, error) {
	var tail bytes.Buffer
	if err := own.Named(names).Encode(&tail, format); err != nil {
		return nil, err
	}
	process, err := h.process.Gather()
	if err != nil {
		h.logger.Debug("Some of the process's own metrics are missing", "err", err)
	}
	encoder := expfmt.NewEncoder(&tail, format)
	for _, family := range process {
		if len(names) > 0 && !slices.Contains(names, family.GetName()) {
			continue
		}
		if err := encoder.Encode(family); err != nil {
			return nil, err
		}
	}
	return tail.Bytes(), nil
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if name, parameters, _ := mime.ParseMediaType(coding); name == "gzip" {
			quality, err := strconv.ParseFloat(parameters["q"], 64)
			return err != nil || quality > 0
		}
	}
	return false
}
