package report

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

type jsonHead struct {
	From     string              `json:"from"`
	To       string              `json:"to"`
	TimeZone string              `json:"time_zone"`
	By       string              `json:"by"`
	Where    map[string][]string `json:"where,omitempty"`
	Currency string              `json:"currency,omitempty"`
	Units    map[string]string   `json:"units"`
}

type jsonLine struct {
	// The hours are as in the table. The seconds are exact, and in base units as in the series.
	Hours            cluster.Amounts `json:"resource_hours"`
	PreemptedHours   cluster.Amounts `json:"preempted_resource_hours"`
	Seconds          cluster.Amounts `json:"resource_seconds"`
	PreemptedSeconds cluster.Amounts `json:"preempted_resource_seconds"`
	Cost             *Cents          `json:"cost,omitzero"`
	PreemptedCost    *Cents          `json:"preempted_cost,omitzero"`
	Jobs             int64           `json:"jobs"`
	Failed           int64           `json:"failed"`
	Killed           int64           `json:"killed"`
	WaitMedian       *float64        `json:"wait_median_seconds"`
	WaitP95          *float64        `json:"wait_p95_seconds"`
}

type jsonIdle struct {
	Partition  string          `json:"partition,omitempty"`
	Hours      cluster.Amounts `json:"resource_hours"`
	Cost       *Cents          `json:"cost,omitzero"`
	Partitions []*jsonIdle     `json:"partitions,omitempty"`
}

type jsonFoot struct {
	Total    *jsonLine       `json:"total"`
	Idle     *jsonIdle       `json:"idle,omitzero"`
	Unplaced cluster.Amounts `json:"unplaced_resource_hours,omitempty"`
	Unpriced cluster.Amounts `json:"unpriced_resource_hours,omitempty"`
	Gaps     []Gap           `json:"gaps"`
	Warnings []Warning       `json:"warnings"`
}

// namedHours leaves out the resources of which there is none.
func (r *Report) namedHours(seconds ledger.Amounts) cluster.Amounts {
	named := cluster.Amounts{}
	for i, amount := range seconds {
		if amount != 0 {
			named[r.Types[i].Name] = Hours(r.Types[i], amount)
		}
	}
	return named
}

func (r *Report) setJSON(out *jsonLine, line *Line) *jsonLine {
	for i, kind := range r.Types {
		consumed, preempted := line.Consumed.At(i), line.Preempted.At(i)
		out.Hours[kind.Name], out.PreemptedHours[kind.Name] = Hours(kind, consumed), Hours(kind, preempted)
		out.Seconds[kind.Name], out.PreemptedSeconds[kind.Name] = consumed, preempted
	}
	if r.Priced() {
		out.Cost, out.PreemptedCost = &line.Cost, &line.PreemptedCost
	}
	waits := line.Waits.Summary()
	out.Jobs, out.Failed, out.Killed, out.WaitMedian, out.WaitP95 = line.Jobs, line.Failed, line.Killed, waits.Median, waits.P95
	return out
}

func (r *Report) jsonFoot(total *jsonLine) jsonFoot {
	foot := jsonFoot{Total: total, Unplaced: r.namedHours(r.UnplacedUsage()), Gaps: r.Gaps, Warnings: r.Warnings}
	idle := func(line *Line) *jsonIdle {
		out := &jsonIdle{Partition: strings.Join(line.Labels, ""), Hours: r.namedHours(line.Consumed)}
		if r.Priced() {
			out.Cost = &line.Cost
		}
		return out
	}
	if len(r.Idle) > 0 {
		foot.Idle = idle(r.IdleTotal())
		for _, line := range r.Idle {
			foot.Idle.Partitions = append(foot.Idle.Partitions, idle(line))
		}
	}
	if r.Priced() {
		unpriced, _ := r.Unpriced()
		foot.Unpriced = r.namedHours(unpriced)
	}
	return foot
}

// WriteJSON writes one object, with each of the report's lines on a line of its own.
func (r *Report) WriteJSON(ctx context.Context, to io.Writer) error {
	buffered := bufio.NewWriter(to)
	options := json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	head := jsonHead{
		From: r.From.Format(time.DateOnly), To: r.To.Format(time.DateOnly), TimeZone: r.From.Location().String(),
		By: strings.Join(r.By, ","), Where: r.Where, Currency: r.Policy.Currency(), Units: map[string]string{},
	}
	for _, kind := range r.Types {
		head.Units[kind.Name] = hoursUnit(kind)
	}
	text, err := json.Marshal(head, options)
	if err != nil {
		return err
	}
	// The rows are streamed, so the object is written in three parts.
	fmt.Fprintf(buffered, `%s,"rows":[`, text[:len(text)-1])
	out := &jsonLine{Hours: cluster.Amounts{}, PreemptedHours: cluster.Amounts{}, Seconds: cluster.Amounts{}, PreemptedSeconds: cluster.Amounts{}}
	separator := "\n{"
	err = r.Lines(ctx, func(line *Line) error {
		text, separator = append(text[:0], separator...), ",\n{"
		for i, column := range r.columns {
			// Their only error is for invalid UTF-8, which they replace.
			text, _ = jsontext.AppendQuote(text, column)
			text, _ = jsontext.AppendQuote(append(text, ':'), line.Labels[i])
			text = append(text, ',')
		}
		values, err := json.Marshal(r.setJSON(out, line), options)
		if err == nil {
			text = append(text, values[1:]...)
			_, err = buffered.Write(text)
		}
		return err
	})
	if err == nil {
		text, err = json.Marshal(r.jsonFoot(r.setJSON(out, &r.Total)), options)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(buffered, "\n],%s\n", text[1:])
	return buffered.Flush()
}
