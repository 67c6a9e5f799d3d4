// Package replay serves a recording as if it were a ResourceManager, and lets a test tamper with it.
package replay

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Sources names the replies of a recording, as the exporter's source label does.
func Sources() []string { return []string{"info", "scheduler", "jmx", "labels", "nodes", "apps"} }

// Recordings lists the folders of testdata/recorded.
func Recordings(tb testing.TB) []string {
	tb.Helper()
	entries, err := os.ReadDir(Dir(""))
	if err != nil {
		tb.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Dir is the folder of a recording.
func Dir(recording string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "testdata", "recorded", recording)
}

// RM answers as a ResourceManager did. Its methods are safe to call while it serves.
type RM struct {
	// URL is set by Start.
	URL string

	mutex    sync.Mutex
	bodies   map[string][]byte
	handlers map[string]http.HandlerFunc
	requests map[string][]*http.Request
}

// Start serves a recording on loopback until the test ends.
func Start(tb testing.TB, recording string) *RM {
	tb.Helper()
	rm, err := Load(Dir(recording))
	if err != nil {
		tb.Fatal(err)
	}
	server := httptest.NewServer(rm)
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	rm.URL = server.URL
	return rm
}

// Load reads a folder of replies: SOURCE.json, SOURCE.json.gz, or SOURCE.http for one that was not 200.
func Load(dir string) (*RM, error) {
	rm := &RM{bodies: map[string][]byte{}, handlers: map[string]http.HandlerFunc{}, requests: map[string][]*http.Request{}}
	for _, source := range Sources() {
		file := filepath.Join(dir, source)
		if recorded, err := os.ReadFile(file + ".http"); err == nil {
			rm.handlers[source] = recordedStatus(string(recorded))
			continue
		}
		body, err := os.ReadFile(file + ".json")
		if errors.Is(err, fs.ErrNotExist) {
			body, err = readGzip(file + ".json.gz")
		}
		if err != nil {
			return nil, fmt.Errorf("no reply for %s: %w", source, err)
		}
		rm.bodies[source] = body
	}
	return rm, nil
}

func readGzip(file string) ([]byte, error) {
	packed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// recordedStatus plays a status line, headers, an empty line and a body.
func recordedStatus(recorded string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		head, body, _ := strings.Cut(recorded, "\n\n")
		lines := strings.Split(head, "\n")
		for _, line := range lines[1:] {
			name, value, _ := strings.Cut(line, ": ")
			w.Header().Set(name, value)
		}
		status, _ := strconv.Atoi(lines[0])
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// ServeHTTP answers by the last part of the path, so it also works under a prefix. It ignores the query.
func (rm *RM) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	source := strings.TrimPrefix(path.Base(r.URL.Path), "get-node-")
	rm.mutex.Lock()
	rm.requests[source] = append(rm.requests[source], r)
	handler, body := rm.handlers[source], rm.bodies[source]
	rm.mutex.Unlock()
	switch {
	case handler != nil:
		handler(w, r)
	case body == nil:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	}
}

// Body returns a source's reply.
func (rm *RM) Body(source string) []byte {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	return rm.bodies[source]
}

// SetBody replaces a source's reply.
func (rm *RM) SetBody(source, body string) {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	rm.bodies[source] = []byte(body)
}

// Edit replaces every occurrence of some text in a source's reply. There has to be one.
func (rm *RM) Edit(tb testing.TB, source, old, replacement string) {
	tb.Helper()
	body := string(rm.Body(source))
	if !strings.Contains(body, old) {
		tb.Fatalf("the %s reply has no %q", source, old)
	}
	rm.SetBody(source, strings.ReplaceAll(body, old, replacement))
}

// Handle lets a handler answer for a source, or with nil, the recording again.
func (rm *RM) Handle(source string, handler http.HandlerFunc) {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	rm.handlers[source] = handler
}

// Requests returns the requests that a source has had.
func (rm *RM) Requests(source string) []*http.Request {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	return rm.requests[source]
}
