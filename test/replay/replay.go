// Package replay serves a recording as if it were a ResourceManager, and lets a test tamper with it.
package replay

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// Sources names the replies that every recording has, as the exporter's source label does.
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
	return filepath.Join(harness.Top(), "testdata", "recorded", recording)
}

// RM answers as a ResourceManager did. Its methods are safe to call while it serves.
type RM struct {
	// URL is set by Start.
	URL string

	mutex    sync.Mutex
	bodies   map[string][]byte
	handlers map[string]http.HandlerFunc
	requests map[string][]*http.Request
	filtered map[string][]byte // By path and query.
}

// maxFiltered bounds the cache of filtered replies, because a query with a time in it never repeats.
const maxFiltered = 32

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

// Load reads whatever replies a folder has: SOURCE.json, SOURCE.json.gz, or SOURCE.http for one that was not 200.
func Load(dir string) (*RM, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	rm := &RM{
		bodies: map[string][]byte{}, handlers: map[string]http.HandlerFunc{},
		requests: map[string][]*http.Request{}, filtered: map[string][]byte{},
	}
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		switch source, extension, _ := strings.Cut(entry.Name(), "."); extension {
		case "json":
			rm.bodies[source], err = os.ReadFile(file)
		case "json.gz":
			rm.bodies[source], err = readGzip(file)
		case "http":
			var recorded []byte
			recorded, err = os.ReadFile(file)
			rm.handlers[source] = recordedStatus(string(recorded))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	// A recording names NodeManagers that are long gone. Whatever listens at their addresses now must not be polled.
	if nodes, recorded := rm.bodies["nodes"]; recorded {
		rm.bodies["nodes"] = regexp.MustCompile(`("nodeHTTPAddress":\s*)"[^"]*"`).ReplaceAll(nodes, []byte(`$1""`))
	}
	if len(rm.bodies)+len(rm.handlers) == 0 {
		return nil, fmt.Errorf("%s has no replies", dir)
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

// ServeHTTP answers by the last part of the path, so it also works under a prefix, and with 404 if there is no such
// reply. It applies qry to jmx, states to nodes, and states, queue, deSelects and the time filters to apps; a handler's
// reply is not filtered. /apps/ID is the source "app", and without a reply of its own is taken from that of apps.
func (rm *RM) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	source := strings.TrimPrefix(path.Base(r.URL.Path), "get-node-")
	if strings.HasSuffix(path.Dir(r.URL.Path), "/cluster/apps") {
		source = "app"
	}
	rm.mutex.Lock()
	rm.requests[source] = append(rm.requests[source], r)
	handler := rm.handlers[source]
	if handler == nil && source == "app" && rm.bodies["apps"] == nil {
		handler = rm.handlers["apps"] // A standby redirects both.
	}
	rm.mutex.Unlock()
	if handler != nil {
		handler(w, r)
		return
	}
	body, err := rm.reply(source, r.URL)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case body == nil:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	}
}

// reply returns what the recording has for a request, or nil.
func (rm *RM) reply(source string, target *url.URL) (body []byte, err error) {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	if cached, ok := rm.filtered[target.RequestURI()]; ok {
		return cached, nil
	}
	if source == "app" && rm.bodies["app"] == nil {
		body, err = selectApp(rm.bodies["apps"], path.Base(target.Path), target.Query())
	} else {
		body, err = applyQuery(source, rm.bodies[source], target.Query())
	}
	if err != nil {
		return nil, err
	}
	if len(rm.filtered) >= maxFiltered {
		clear(rm.filtered)
	}
	rm.filtered[target.RequestURI()] = body
	return body, nil
}

// Body returns a source's whole reply.
func (rm *RM) Body(source string) []byte {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	return rm.bodies[source]
}

// SetBody replaces a source's reply, or adds a source.
func (rm *RM) SetBody(source, body string) {
	rm.mutex.Lock()
	defer rm.mutex.Unlock()
	rm.bodies[source] = []byte(body)
	clear(rm.filtered)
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
