// Package status serves the status pages: the queue tree as bars, why queues wait, and the health of each source.
//
// A page is a route in New, a function that builds its view from a snapshot, and a template that defines "content".
// assets/layout.html gives each the same header, age, notices and refresh.
package status

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

const (
	defaultTimeout = 10 * time.Second
	// maxTimeout stays under the minute for which a browser waits for a refresh.
	maxTimeout = 50 * time.Second
	// maxBuilders is how many pages are built at once. That takes only the CPU, so more would just cost memory.
	maxBuilders = 2
)

// Options configure the pages. All are optional.
type Options struct {
	// Sources are those that a page may ask for, so that it loads no source that is switched off. The default is all.
	Sources cluster.Want
	// Timeout is how long a page waits for its snapshot, unless the scrapes wait longer. The default is 10 s.
	Timeout time.Duration
	// Find looks up an application that the list does not have.
	Find cluster.Finder
	// Searcher finds ended applications, in the scheduler and in the ledger.
	Searcher search.Searcher
	// Policy returns the policy file's present content, or nil.
	Policy func() *policy.Policy
	// Version is the exporter's.
	Version string
	// ShowUsers and ShowApplicationNames let the pages show names that /metrics gives only on request.
	ShowUsers, ShowApplicationNames bool
}

func (o Options) hidesNames() bool { return !o.ShowUsers || !o.ShowApplicationNames }

// Pages serves /, /queue/PATH, /applications, /application/ID and /usage. All of their links are relative.
type Pages struct {
	options Options
	// brief serves /. detailed adds each application's usage, from which an answer names the holders.
	brief, detailed *sharedSnapshots
	// builders has an element for each page that is being built.
	builders chan struct{}
	reports  ledgerTurns
	routes   *http.ServeMux
	renderer renderer
	history  history
	demands  keptDemands
	failures lastFailures
}

// New returns the pages of one cluster.
func New(provider cluster.Provider, options Options) *Pages {
	options.Sources = cmp.Or(options.Sources, cluster.WholeCluster|cluster.SourceRequests)
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	detailed := options.Sources | cluster.ConfigurationStore
	if detailed.Contains(cluster.SourceApps) {
		detailed |= cluster.ApplicationUsage
	}
	p := &Pages{
		options: options, routes: http.NewServeMux(), renderer: newRenderer(),
		brief:    newSharedSnapshots(provider, options.Sources, options.Timeout),
		detailed: newSharedSnapshots(provider, detailed, options.Timeout),
		builders: make(chan struct{}, maxBuilders), reports: newLedgerTurns(),
	}
	p.routes.HandleFunc("/{$}", p.serveOverview)
	p.routes.HandleFunc("/applications", p.serveSearch)
	p.routes.HandleFunc("/usage", p.serveUsage)
	p.routes.HandleFunc("/queue/{path...}", p.serveQueue)
	p.routes.HandleFunc("/application/{id...}", p.serveApplication)
	return p
}

func (p *Pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The status page takes only GET and HEAD.", http.StatusMethodNotAllowed)
		return
	}
	w.Header().Set("Content-Security-Policy", p.renderer.policy)
	p.routes.ServeHTTP(w, r)
}

// Observe keeps a snapshot's usage and errors, so that the pages can show the past without requests of their own.
func (p *Pages) Observe(s *cluster.Snapshot) {
	p.history.record(s)
	p.failures.record(p.options.withholdErrors(s))
}

// WaitAtLeast makes the pages wait as long as a scrape does, so that both find a slow ResourceManager up.
func (p *Pages) WaitAtLeast(timeout time.Duration) {
	p.brief.waitAtLeast(min(timeout, maxTimeout))
	p.detailed.waitAtLeast(min(timeout, maxTimeout))
}

// serve answers with what build makes of a fresh snapshot.
func (p *Pages) serve(
	w http.ResponseWriter, r *http.Request, from *sharedSnapshots, build func(*cluster.Snapshot) response,
) {
	snapshot := from.get(r.Context())
	if r.Context().Err() != nil {
		return // The reader has typed on, or left.
	}
	if page, built := p.buildInTurn(r.Context(), snapshot, build); built {
		page.send(w)
	}
}

// buildInTurn builds nothing if the context ends first.
func (p *Pages) buildInTurn(
	ctx context.Context, s *cluster.Snapshot, build func(*cluster.Snapshot) response,
) (page response, built bool) {
	select {
	case p.builders <- struct{}{}:
	case <-ctx.Done():
		return response{}, false
	}
	defer func() { <-p.builders }()
	p.Observe(s)
	return build(p.options.withholdErrors(s)), true
}

// draw puts a view of a snapshot into the layout.
func (p *Pages) draw(r *http.Request, s *cluster.Snapshot, code int, content view) response {
	return p.drawLayout(r, code, layout{
		view: content, Live: true, Time: s.Time.UTC(), Health: newHealth(s, p.options.Sources, p.failures.all()),
	})
}

func (p *Pages) drawLayout(r *http.Request, code int, page layout) response {
	parts := strings.Split(r.URL.EscapedPath(), "/")[1:]
	page.Page, page.Base, page.Version = cmp.Or(parts[0], "overview"), strings.Repeat("../", len(parts)-1), p.options.Version
	return newResponse(code, formatHTML, func(to io.Writer) error {
		return p.renderer.templates[page.template]().Execute(to, page)
	})
}
