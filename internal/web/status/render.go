package status

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// A page carries its own style and script, so that it needs no other route.
var (
	//go:embed assets/*.html assets/partials/*.html
	templateFiles embed.FS
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/charts.css
	chartStyle string
	//go:embed assets/reports.css
	reportStyle string
	//go:embed assets/patch.js
	patchScript string
	//go:embed assets/place.js
	placeScript string
	//go:embed assets/page.js
	pageScript string
)

const refreshSeconds = 10

// view is what sets one page apart from the others.
type view struct {
	// template names the file in assets that defines "content". That is executed on Content.
	template string
	Content  any
	// Subject goes into the title.
	Subject string
	Filter  filter
}

// layout is what assets/layout.html shows.
type layout struct {
	view
	// Page is the first part of the address, or "overview".
	Page string
	// Base leads from a page below / back to it.
	Base    string
	Version string
	// Live is false for a page that needs no snapshot, and so has no age and does not refresh.
	Live   bool
	Time   time.Time
	Health health
}

// Navigation lists the pages that every page links to.
func (l layout) Navigation() []choice {
	return []choice{
		{Label: "Overview", Link: "./", Chosen: l.Page == "overview" || l.Page == "queue"},
		{Label: "Applications", Link: "applications", Chosen: l.Page == "applications" || l.Page == "application"},
		{Label: "Usage", Link: "usage", Chosen: l.Page == "usage"},
	}
}

// problem is the content of a page whose address is wrong.
type problem struct {
	Title, Text string
	// Queues are the paths that may have been meant.
	Queues []string
	// Back leads to a view that works. The default is the overview.
	Back string
}

func (p problem) view() view {
	return view{template: "problem", Content: p, Subject: p.Title}
}

type renderer struct {
	templates map[string]func() *template.Template
	policy    string
}

func newRenderer() renderer {
	style, script := pageStyle+chartStyle+reportStyle, patchScript+placeScript+pageScript
	functions := template.FuncMap{
		"style":           func() template.CSS { return template.CSS(style) },
		"script":          func() template.JS { return template.JS(script) },
		"refreshSeconds":  func() int { return refreshSeconds },
		"queueLink":       queueLink,
		"applicationLink": applicationLink,
		"splitPath":       splitPath,
		"name":            shortName,
		"splitProse":      splitProse,
		"plural":          wording.Plural,
		"splitAfter":      strings.SplitAfter,
	}
	r := renderer{
		templates: map[string]func() *template.Template{},
		policy: "default-src 'none'; style-src " + digest(style) + "; script-src " + digest(script) +
			"; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'self'",
	}
	for _, name := range []string{"overview", "queue", "application", "search", "usage", "noledger", "problem"} {
		files := []string{"assets/layout.html", "assets/partials/*.html", "assets/" + name + ".html"}
		// A parsed page is thousands of objects for each collection of garbage to visit, and most pages are seldom opened.
		r.templates[name] = sync.OnceValue(func() *template.Template {
			return template.Must(template.New("layout.html").Funcs(functions).ParseFS(templateFiles, files...))
		})
	}
	return r
}

// digest names an inline style or script in a Content-Security-Policy.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Every link is relative to /, which a nested page names as its base.
func queueLink(path string) string     { return "queue/" + url.PathEscape(path) }
func applicationLink(id string) string { return "application/" + url.PathEscape(id) }

// pathParts is a queue's path, cut where a line may break.
type pathParts struct {
	// Ancestors each end in their dot.
	Ancestors []string
	Name      string
}

func splitPath(path string) pathParts {
	// The end of a long path tells most about it.
	if letters := []rune(path); len(letters) > 2*maxName {
		path = string(letters[:maxName]) + "…" + string(letters[len(letters)-maxName:])
	}
	parts := strings.SplitAfter(path, ".")
	return pathParts{Ancestors: parts[:len(parts)-1], Name: parts[len(parts)-1]}
}

// phrase is either plain text, or one word with dots or hyphens in it, cut after its dots.
type phrase struct {
	Plain string
	Parts []string
}

// splitProse sets apart paths and options. A browser would break the first in mid-name, and the second after its hyphen.
func splitProse(text string) (phrases []phrase) {
	var plain strings.Builder
	for spaced := range strings.SplitAfterSeq(shorten(text, maxProse), " ") {
		word := strings.TrimSuffix(spaced, " ")
		if !strings.ContainsAny(strings.TrimSuffix(word, "."), ".-") {
			plain.WriteString(spaced)
			continue
		}
		phrases = append(phrases, phrase{Plain: plain.String()}, phrase{Parts: strings.SplitAfter(word, ".")})
		plain.Reset()
		plain.WriteString(spaced[len(word):])
	}
	return append(phrases, phrase{Plain: plain.String()})
}
