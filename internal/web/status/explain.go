package status

import (
	"context"
	"errors"
	"net/http"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
)

// explained is a page that shows the answer of the explain command.
type explained struct {
	subject string
	ask     func(*explain.Explainer, context.Context, *cluster.Snapshot, string) (*explain.Explanation, error)
	view    func(context.Context, *cluster.Snapshot, *explain.Explanation) view
}

func (p *Pages) serveExplained(w http.ResponseWriter, r *http.Request, page explained) {
	as, err := parseFormat(r)
	if err != nil {
		errorResponse(http.StatusBadRequest, formatText, err).send(w)
		return
	}
	p.serve(w, r, p.detailed, func(s *cluster.Snapshot) response {
		ctx, cancel := context.WithTimeout(r.Context(), p.options.Timeout)
		defer cancel()
		answer, err := page.ask(p.explainer(), ctx, s, page.subject)
		if err != nil {
			code, title := describeError(err)
			if as != formatHTML {
				return errorResponse(code, as, err)
			}
			return p.draw(r, s, code, problem{Title: title, Text: sentence(err)}.view())
		}
		if !p.detailed.sources.Contains(explain.Sources) {
			answer.Notes = append(answer.Notes, "This exporter runs without the wait-reasons collector, and so reads less "+
				"than the explain command. Some obstacles may go unseen.")
		}
		code := http.StatusOK
		if answer.Status == explain.StatusNotFound {
			code = http.StatusNotFound
		}
		if as != formatHTML {
			return answerResponse(code, as, answer)
		}
		return p.draw(r, s, code, page.view(ctx, s, answer))
	})
}

func describeError(err error) (code int, title string) {
	switch {
	case errors.Is(err, explain.ErrMalformedID):
		return http.StatusBadRequest, "The application id is wrong"
	case errors.Is(err, cluster.ErrTooManyLookUps):
		return http.StatusTooManyRequests, "Too many look-ups"
	}
	return http.StatusServiceUnavailable, "There is no answer just now"
}

// explainer is for a caller who has a place among the builders.
func (p *Pages) explainer() *explain.Explainer {
	options := explain.Options{
		ShowUsers: p.options.ShowUsers, ShowApplications: p.options.ShowApplicationNames, Policy: p.policy(), Searcher: *p.searcher(),
	}
	if p.options.Find == nil {
		return explain.New(nil, options)
	}
	return explain.New(func(ctx context.Context, s *cluster.Snapshot, id string) (cluster.Report, error) {
		defer p.stepAside()()
		report, err := p.options.Find(ctx, s, id)
		return report, p.options.withhold(err)
	}, options)
}

// searcher is for a caller who has a place among the builders.
func (p *Pages) searcher() *search.Searcher {
	searcher := p.options.Searcher
	if retained := searcher.Retained; retained != nil {
		searcher.Retained = func(ctx context.Context, s *cluster.Snapshot) ([]cluster.Account, error) {
			defer p.stepAside()()
			return retained(ctx, s)
		}
	}
	return &searcher
}

// stepAside gives up the caller's place among the builders, so that a slow request holds up no other page.
func (p *Pages) stepAside() (comeBack func()) {
	<-p.builders
	return func() { p.builders <- struct{}{} }
}
