package demand

import (
	"fmt"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

func whyNoHistory(contents []ledger.Contents, period report.Period) error {
	first, last := report.Covered(contents)
	switch {
	case !slices.ContainsFunc(contents, func(own ledger.Contents) bool { return own.Format != 1 }):
		return fmt.Errorf("%w, because it is in format 1. The exporter migrates it when it starts, and records the queues from then on",
			ErrNoHistory)
	case !last.After(first):
		return fmt.Errorf("%w yet. Let the exporter keep it for a week", ErrNoHistory)
	case last.After(period.From) && first.Before(period.End()):
		return fmt.Errorf("%w from %s. The cluster was not read then, or the ledger was still in format 1", ErrNoHistory, period)
	}
	return fmt.Errorf("%w from %s. It covers %s", ErrNoHistory, period, report.PeriodOf(first, last, period.From.Location()))
}

func (h *History) addWarning(format string, arguments ...any) {
	h.Warnings = append(h.Warnings, fmt.Sprintf(format, arguments...))
}

func (h *History) warn() {
	switch observed := wording.Duration(h.Observed); {
	case h.Short:
		h.addWarning("The history is too short to say which queues are too small or too large. It has %s, and a week is best.", observed)
	case h.Observed < fullHistory-leastHistory:
		h.addWarning("The history is short. It has %s, so it can miss the peaks of a week. Take what follows as a hint.", observed)
	}
	if unread := h.To.Sub(h.From) - h.Observed; unread >= time.Second {
		h.addWarning("The history has gaps: for %s, or %s of the time, the cluster was not read. Demand and waits in them are not known.",
			wording.Duration(unread), Percent(unread.Seconds()/h.To.Sub(h.From).Seconds()))
	}
	h.warnOfGaps()
	if h.format1 > 0 {
		h.addWarning("Ledger format 1 recorded %s of this period. It has no demand and no whole waits, so they are left out.",
			wording.Plural(h.format1, "application"))
	}
	if h.partialWaits > 0 {
		h.addWarning("The waits may be too short for %s that ran while the cluster was not read.", wording.Plural(h.partialWaits, "application"))
	}
	h.warnOfQueues()
}

func (h *History) warnOfGaps() {
	var lost int64
	for _, gap := range h.Gaps {
		if lost += gap.Applications; gap.OfSeveralClusters() {
			h.addWarning("The ledgers are of different clusters, so the figures are a mixture. Plan each cluster apart.")
			return
		}
	}
	if lost > 0 {
		h.addWarning("The ledger lacks up to %s, which ACLs hid or the ResourceManager forgot. The report's gaps say when.",
			wording.Plural(int(lost), "application"))
	}
}

func (h *History) warnOfQueues() {
	var gone, changed []string
	exists := map[string]bool{}
	for _, q := range h.Queues {
		exists[q.Queue] = exists[q.Queue] || !q.Gone
	}
	for _, q := range h.Queues {
		average, last := q.Guarantee.At(q.Resource), q.LastGuarantee.At(q.Resource)
		switch {
		case !exists[q.Queue]:
			gone = append(gone, q.Queue)
		case !q.Gone && (last > average*1.1 || last < average*0.9):
			changed = append(changed, h.name(q))
		}
	}
	if len(gone) > 0 {
		h.addWarning("These queues no longer exist, and get no verdict: %s.", wording.Abridge(slices.Compact(gone)))
	}
	if len(changed) > 0 {
		h.addWarning("The guarantees of these queues changed in the period: %s. The table has the mean, and a verdict goes by the last.",
			wording.Abridge(changed))
	}
}
