package status

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
)

const (
	maxGaps          = 200
	maxOfferedQueues = 2000
)

// serveUsage reads only the ledger, so it works while the ResourceManager is down.
func (p *Pages) serveUsage(w http.ResponseWriter, r *http.Request) {
	if p.options.ledger() == "" {
		p.drawLayout(r, http.StatusOK, layout{view: view{template: "noledger", Subject: "Usage"}}).send(w)
		return
	}
	asked := r.URL.Query()
	isCSV, totalsOnly := asked.Get("format") == "csv", asked.Get("rows") == "totals"
	refuse := func(code int, content problem) {
		if content.Back = "usage"; isCSV {
			errorResponse(code, formatText, errors.New(content.Text)).send(w)
		} else {
			p.drawLayout(r, code, layout{view: content.view()}).send(w)
		}
	}
	q, err := parseUsage(newAddress("usage", asked), p.policy(), p.options, time.Now())
	if name := asked.Get("format"); err == nil && name != "" && name != "html" && !isCSV {
		err = fmt.Errorf("format=%.80q is no format: use html or csv", name)
	}
	if err != nil {
		refuse(describeAddressError(err))
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), maxTimeout)
	defer cancel()
	var page response
	err = p.reports.take(ctx, func() error {
		return p.withLedger(ctx, func(file *ledger.Ledger) (err error) {
			if isCSV {
				page, err = usageCSV(ctx, file, q, totalsOnly)
			} else {
				page, err = p.drawUsage(ctx, r, file, q)
			}
			return err
		})
	})
	if err != nil {
		refuse(describeLedgerError(err))
		return
	}
	page.send(w)
}

func describeAddressError(err error) (code int, content problem) {
	if errors.Is(err, errNames) {
		return http.StatusForbidden, problem{Title: "Names are left out", Text: sentence(err)}
	}
	return http.StatusBadRequest, problem{Title: "The filter is wrong", Text: sentence(err)}
}

// usageCSV is what the report command writes. It has days, however long the period is.
func usageCSV(ctx context.Context, file *ledger.Ledger, q usageQuery, totalsOnly bool) (response, error) {
	if q.By = []string{q.key(), report.ByDay}; totalsOnly {
		q.By = q.By[:1]
	}
	lines, err := report.New(ctx, []*ledger.Ledger{file}, q.Query)
	if err != nil {
		return response{}, err
	}
	simulated, err := file.Simulated(ctx)
	if err != nil {
		return response{}, err
	}
	page := newResponse(http.StatusOK, formatCSV, func(to io.Writer) error {
		err = lines.WriteCSV(ctx, to)
		return err
	})
	page.fileName = "usage-" + q.From.Format(time.DateOnly) + "-to-" + q.To.Format(time.DateOnly) + ".csv"
	if simulated {
		page.fileName = "made-up-" + page.fileName
	}
	return page, err
}

func (p *Pages) drawUsage(ctx context.Context, r *http.Request, file *ledger.Ledger, q usageQuery) (response, error) {
	lines, err := report.New(ctx, []*ledger.Ledger{file}, q.Query)
	if err != nil {
		return response{}, err
	}
	var sums *usageSums
	var demand []titledPlot
	both, reading := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		sums, err = sumUsage(reading, lines, q)
		return err
	})
	if view, drawn := demandOfUsage(q); drawn {
		both.Go(func() error {
			return p.withLedger(reading, func(own *ledger.Ledger) (err error) {
				demand, err = view.plots(reading, own)
				return err
			})
		})
	}
	if err := both.Wait(); err != nil {
		return response{}, err
	}
	content := newUsagePage(sums, q, p.options)
	content.Demand = demand
	reader, err := ledger.NewReader(ctx, []*ledger.Ledger{file})
	if err != nil {
		return response{}, err
	}
	if content.Form.Queues, err = offeredQueues(ctx, reader); err != nil {
		return response{}, err
	}
	page := layout{view: view{template: "usage", Content: content, Subject: "Usage"}}
	simulated, err := file.Simulated(ctx)
	if simulated {
		page.Health.Notices = []notice{madeUpNotice()}
	}
	return p.drawLayout(r, http.StatusOK, page), err
}

func offeredQueues(ctx context.Context, reader *ledger.Reader) ([]string, error) {
	paths, err := reader.QueuePaths(ctx)
	paths = sortedNames(paths)
	return paths[:min(len(paths), maxOfferedQueues)], err
}
