// Package web is the exporter's own web server.
package web

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	toolkit "github.com/prometheus/exporter-toolkit/web"
)

// shutdownGrace is how long the scrapes under way get to finish.
const shutdownGrace = 3 * time.Second

// Routes returns the handler for every path. At most maxRequests scrapes and page views are served at once.
func Routes(metrics, statusPages http.Handler, maxRequests int) http.Handler {
	limited := http.NewServeMux()
	limited.Handle("GET /metrics", metrics)
	limited.Handle("GET /{$}", statusPages)
	limited.Handle("GET /usage", statusPages)
	limited.Handle("GET /applications", statusPages)
	limited.Handle("GET /queue/", statusPages)
	limited.Handle("GET /application/", statusPages)

	mux := http.NewServeMux()
	mux.Handle("/", limit(limited, maxRequests))
	// Neither depends on the ResourceManager or on the load: a sidecar must never take its pod out of service.
	mux.HandleFunc("GET /-/healthy", answer("Healthy.\n"))
	mux.HandleFunc("GET /-/ready", answer("Ready.\n"))
	return mux
}

func answer(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

// Serve listens until the context ends, and then shuts down cleanly.
func Serve(ctx context.Context, handler http.Handler, flags *toolkit.FlagConfig, logger *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		WriteTimeout:      maxScrapeTimeout + time.Minute,
		IdleTimeout:       5 * time.Minute,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- toolkit.ListenAndServe(server, flags, logger) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	logger.Info("Shutting down")
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
