//go:build integration

package churn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// recorder stands between the exporters and a ResourceManager, and keeps the replies of the latest scrape.
type recorder struct {
	url   string
	mutex sync.Mutex
	// files are by name. The one named requests.txt has each reply's address.
	files map[string]string
}

func newRecorder(t *testing.T, address string) *recorder {
	target, err := url.Parse(address)
	harness.Must(t, err)
	r := &recorder{files: map[string]string{}}
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(target)
			request.Out.Header.Set("Accept-Encoding", "identity")
		},
		ModifyResponse: r.record,
	})
	t.Cleanup(proxy.Close)
	r.url = proxy.URL
	return r
}

func (r *recorder) record(response *http.Response) error {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	r.mutex.Lock()
	defer r.mutex.Unlock()
	name := fmt.Sprintf("%d-%s.json", len(r.files), path.Base(response.Request.URL.Path))
	r.files[name] = string(body)
	r.files["requests.txt"] += name + " " + response.Request.URL.RequestURI() + "\n"
	return err
}

func (r *recorder) forget() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	clear(r.files)
}

// save writes the replies, the faults and the truth into a new folder.
func (r *recorder) save(t *testing.T, j *judge, report string, scrape int) {
	dir := filepath.Join(*keep, fmt.Sprintf("%s-%d-%d", strings.ReplaceAll(path.Base(t.Name()), "_", "-"), *seed, scrape))
	harness.Must(t, os.MkdirAll(dir, 0o755))
	truth, err := json.Marshal(j.window)
	harness.Must(t, err)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.files["truth.json"], r.files["faults.txt"] = string(truth), report+"\n"
	for name, content := range r.files {
		harness.WriteFile(t, dir, name, content)
	}
}
