package plan

import (
	"io"
	"math"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

type jsonPlan struct {
	From     string       `json:"from"`
	To       string       `json:"to"`
	TimeZone string       `json:"time_zone"`
	Observed float64      `json:"observed_seconds"`
	Warnings []string     `json:"warnings"`
	Findings []string     `json:"findings"`
	Queues   []jsonQueue  `json:"queues"`
	Gaps     []report.Gap `json:"gaps"`

	Partitions []Partition `json:"partitions,omitzero"`
	Suggestion *Suggestion `json:"suggestion,omitzero"`
}

type jsonQueue struct {
	Queue     string        `json:"queue"`
	Partition string        `json:"partition"`
	Recorded  *jsonRecorded `json:"recorded"`
	Replayed  *Outcome      `json:"replayed,omitzero"`
	Changed   *Outcome      `json:"changed,omitzero"`
	Effect    string        `json:"effect,omitzero"`
	Unseen    *Unseen       `json:"unseen,omitzero"`
}

type jsonRecorded struct {
	report.WaitSummary
	Verdict    demand.Verdict          `json:"verdict,omitzero"`
	Gone       bool                    `json:"gone,omitzero"`
	Observed   float64                 `json:"observed_seconds"`
	Resource   string                  `json:"resource"`
	Guarantee  cluster.Amounts         `json:"guarantee"`
	Unused     cluster.Amounts         `json:"unused_guarantee"`
	DemandMean cluster.Amounts         `json:"demand_mean"`
	DemandP95  cluster.Amounts         `json:"demand_p95"`
	DemandPeak cluster.Amounts         `json:"demand_peak"`
	Waiting    float64                 `json:"waiting_share"`
	Reasons    map[wait.Reason]float64 `json:"waiting_share_by_reason"`
}

// rounded drops the digits that the ledger does not have.
func rounded(value float64) float64 { return math.Round(value*1e4) / 1e4 }

func (p *Plan) jsonRecorded(q *demand.Queue) *jsonRecorded {
	named := func(amounts ledger.Amounts) cluster.Amounts {
		all := cluster.Amounts{}
		for i := range amounts {
			all[p.History.Types[i].Name] = rounded(amounts[i])
		}
		return all
	}
	out := &jsonRecorded{
		WaitSummary: q.Waits, Verdict: q.Verdict, Gone: q.Gone, Observed: q.Observed.Seconds(), Resource: p.History.Types[q.Resource].Name,
		Guarantee: named(q.Guarantee), Unused: named(q.Unused),
		DemandMean: named(q.DemandMean), DemandP95: named(q.DemandP95), DemandPeak: named(q.DemandPeak),
		Waiting: rounded(q.WaitingShare()), Reasons: map[wait.Reason]float64{},
	}
	for reason, share := range q.Waiting {
		out.Reasons[reason] = rounded(share)
	}
	return out
}

// recorded is empty for a row that only a replay has.
func (q *Queue) recorded() *demand.Queue {
	if q.Recorded == nil {
		return &demand.Queue{}
	}
	return q.Recorded
}

// WriteJSON writes the plan as one object.
func (p *Plan) WriteJSON(to io.Writer) error {
	out := jsonPlan{
		From: p.Period.From.Format(time.DateOnly), To: p.Period.To.Format(time.DateOnly), TimeZone: p.Period.From.Location().String(),
		Observed: p.History.Observed.Seconds(), Warnings: p.Warnings, Findings: p.Findings, Gaps: p.History.Gaps,
		Partitions: p.Partitions, Suggestion: p.Suggestion,
	}
	for _, q := range p.Queues {
		out.Queues = append(out.Queues, jsonQueue{q.Queue, q.Partition, p.jsonRecorded(q.recorded()), q.Replayed, q.Changed, q.Effect, q.Unseen})
	}
	text, err := json.Marshal(out, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  "))
	if err == nil {
		_, err = to.Write(append(text, '\n'))
	}
	return err
}
