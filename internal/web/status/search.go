package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
)

const maxFound = 1000

// searchPage is the content of /applications.
type searchPage struct {
	Filter search.Filter
	// From and To are the first and the last day, or empty.
	From, To, AsOf string
	States         []choice
	Causes         []outcome.Cause
	Queues         []string
	Kept           [][2]string
	// These say which fields the form has.
	Users, Names, Tags bool

	Rows  []foundApplication
	Notes []string
	// More is true if some are left out. MoreLink is empty if the page cannot show more.
	More      bool
	MoreLink  string
	HasLedger bool
}

// foundApplication is a row, without the names that the options keep back.
type foundApplication struct {
	ID, Name, User, Type, Queue string
	Tags                        []string
	State                       badge
	Cause, CauseLink            string
	Submitted, Lasted           string
}

// serveSearch does not refresh its page, because a search can read much of the ledger.
func (p *Pages) serveSearch(w http.ResponseWriter, r *http.Request) {
	refuse := func(code int, content problem) {
		content.Back = "applications"
		p.drawLayout(r, code, layout{view: content.view()}).send(w)
	}
	asked := newAddress("applications", r.URL.Query())
	f, zone, err := parseSearch(asked, p.options)
	if err != nil {
		refuse(describeAddressError(err))
		return
	}
	s := p.brief.get(r.Context())
	if s == nil {
		return
	}
	var page response
	err = p.reports.take(r.Context(), func() error {
		ctx, cancel := context.WithTimeout(r.Context(), p.options.Timeout)
		defer cancel()
		found, err := p.options.Searcher.Find(ctx, s, f)
		if err != nil {
			return err
		}
		content := newSearchPage(s, asked, f, p.options)
		content.addRows(found, asked, s.Time.In(zone))
		notices := presentHealth(p.options.withholdErrors(s), p.options.Sources).Notices
		if s.Simulated {
			notices = []notice{madeUpNotice()}
		}
		page = p.drawLayout(r, http.StatusOK, layout{
			view: view{template: "search", Content: content, Subject: "Applications"}, Health: health{Notices: notices},
		})
		return nil
	})
	if err != nil {
		refuse(describeLedgerError(err))
		return
	}
	page.send(w)
}

func parseSearch(a address, options Options) (f search.Filter, zone *time.Location, err error) {
	f = search.Filter{
		Queue: a.Get("queue"), State: strings.ToLower(a.Get("state")), Cause: a.Get("cause"),
		User: a.Get("user"), Name: a.Get("name"), Tag: a.Get("tag"),
	}
	if f.User != "" && !options.ShowUsers || f.Name != "" && !options.ShowApplicationNames || f.Tag != "" && options.hidesNames() {
		return f, nil, fmt.Errorf("a search by user, name or tag would give those away, and %w", errNames)
	}
	if a.Has("limit") {
		if f.Limit, err = strconv.Atoi(a.Get("limit")); err != nil || f.Limit < 1 || f.Limit > maxFound {
			return f, nil, fmt.Errorf("limit=%.80q: use a number from 1 to %d", a.Get("limit"), maxFound)
		}
	}
	// Each bound is read on its own, since a search can be open at either end.
	for _, name := range []string{"period", "from", "to"} {
		q, err := report.Request{Period: a.Get(name), Zone: a.Get("time-zone")}.Query(time.Now())
		if err != nil {
			return f, nil, errors.New(strings.NewReplacer("--period", name, "--time-zone", "time-zone").Replace(err.Error()))
		}
		if zone = q.From.Location(); a.Has(name) && name != "to" {
			f.From = q.From
		}
		if a.Has(name) && name != "from" {
			f.To = q.End()
		}
	}
	return f, zone, f.Validate()
}

func newSearchPage(s *cluster.Snapshot, a address, f search.Filter, options Options) *searchPage {
	page := &searchPage{
		Filter: f, Users: options.ShowUsers, Names: options.ShowApplicationNames, Tags: !options.hidesNames(),
		Kept: a.without("queue", "cause", "user", "name", "tag", "period", "from", "to", "limit"), HasLedger: options.ledger() != "",
	}
	if !f.From.IsZero() {
		page.From = f.From.Format(time.DateOnly)
	}
	if !f.To.IsZero() {
		page.To = f.To.Add(-time.Second).Format(time.DateOnly)
	}
	states := []string{"", search.Live, cluster.ApplicationAccepted, cluster.ApplicationRunning, search.Ended, "succeeded", "failed", "killed"}
	if !slices.Contains(states, f.State) {
		states = append(states, f.State)
	}
	for _, state := range states {
		label := "All"
		if state != "" {
			label = strings.ToUpper(state[:1]) + state[1:]
		}
		page.States = append(page.States, choice{Label: label, Link: a.with("state", state), Chosen: state == f.State})
	}
	for _, row := range outcome.Causes() {
		page.Causes = append(page.Causes, row.Cause)
	}
	if s.Root != nil {
		for queue := range s.Root.All() {
			page.Queues = append(page.Queues, queue.Path)
		}
		page.Queues = sortedNames(page.Queues)[:min(len(page.Queues), maxOfferedQueues)]
	}
	return page
}

func (p *searchPage) addRows(found search.Result, a address, now time.Time) {
	p.Notes, p.More, p.AsOf = found.Notes, found.More, now.Format("2006-01-02 15:04:05 MST")
	if p.Filter.Limit < maxFound {
		p.MoreLink = a.with("limit", strconv.Itoa(maxFound))
	}
	tones := map[string]tone{"succeeded": toneGood, "failed": toneBad, "killed": toneWarning, cluster.ApplicationRunning: toneNote}
	for _, row := range found.Applications {
		shown := foundApplication{
			ID: row.ID, Type: shortName(row.Type), Queue: row.Queue, State: badge{row.State, cmp.Or(tones[row.State], toneNeutral)},
		}
		if row.Cause != "" && row.Cause != outcome.Succeeded {
			shown.Cause, shown.CauseLink = string(row.Cause), a.with("cause", string(row.Cause))
		}
		if !row.Submitted.IsZero() {
			shown.Submitted = row.Submitted.In(now.Location()).Format("2006-01-02 15:04")
			if !row.Ended.IsZero() {
				shown.Lasted = formatWait(new(row.Ended.Sub(row.Submitted).Seconds()))
			} else if row.Cause == "" && row.State != search.StateUnknown {
				shown.Lasted = formatWait(new(now.Sub(row.Submitted).Seconds())) + " so far"
			}
		}
		if p.Users {
			shown.User = shortName(row.User)
		}
		if p.Names {
			shown.Name = shortName(row.Name)
		}
		if p.Tags {
			shown.Tags = row.Tags
		}
		p.Rows = append(p.Rows, shown)
	}
}
