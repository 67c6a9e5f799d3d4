package report

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

type jsonLine struct {
	Application *string `json:"application,omitzero"`
	Name        *string `json:"name,omitzero"`
	User        *string `json:"user,omitzero"`
	Queue       *string `json:"queue,omitzero"`
	Team        *string `json:"team,omitzero"`
	// The hours are as in the table. The seconds are exact, and in base units as in the series.
	Hours            cluster.Amounts `json:"resource_hours"`
	PreemptedHours   cluster.Amounts `json:"preempted_resource_hours"`
	Seconds          cluster.Amounts `json:"resource_seconds"`
	PreemptedSeconds cluster.Amounts `json:"preempted_resource_seconds"`
	Jobs             int64           `json:"jobs"`
	Failed           int64           `json:"failed"`
	Killed           int64           `json:"killed"`
	WaitMedian       *float64        `json:"wait_median_seconds"`
	WaitP95          *float64        `json:"wait_p95_seconds"`
}

func (r *Report) setJSON(out *jsonLine, line *Line) {
	out.Application, out.Name, out.User, out.Queue, out.Team = nil, nil, nil, nil, nil
	for i, column := range r.Columns()[:len(line.Labels)] {
		switch label := &line.Labels[i]; column {
		case ByApplication:
			out.Application = label
		case ByUser:
			out.User = label
		case ByQueue:
			out.Queue = label
		case ByTeam:
			out.Team = label
		default:
			out.Name = label
		}
	}
	for _, kind := range r.Types {
		out.Hours[kind.Name], out.PreemptedHours[kind.Name] = hours(kind, line.Consumed), hours(kind, line.PreemptedSeconds)
		out.Seconds[kind.Name], out.PreemptedSeconds[kind.Name] = line.Consumed[kind.Name], line.PreemptedSeconds[kind.Name]
	}
	out.Jobs, out.Failed, out.Killed = line.Jobs, line.Failed, line.Killed
	out.WaitMedian, out.WaitP95 = nil, nil
	if median, p95 := line.Waits(); median.Known {
		out.WaitMedian, out.WaitP95 = &median.Value, &p95.Value
	}
}

// WriteJSON writes one object, with each of the report's lines on a line of its own.
func (r *Report) WriteJSON(ctx context.Context, to io.Writer) error {
	buffered := bufio.NewWriter(to)
	options := json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	out := &jsonLine{
		Hours: cluster.Amounts{}, PreemptedHours: cluster.Amounts{},
		Seconds: cluster.Amounts{}, PreemptedSeconds: cluster.Amounts{},
	}
	writeLine := func(before string, line *Line) error {
		fmt.Fprint(buffered, before)
		r.setJSON(out, line)
		return json.MarshalWrite(buffered, out, options)
	}
	units := map[string]string{}
	for _, kind := range r.Types {
		units[kind.Name] = hoursUnit(kind)
	}
	fmt.Fprintf(buffered, `{"from":%q,"to":%q,"by":%q,"units":`, r.From.Format(time.DateOnly), r.To.Format(time.DateOnly), r.By)
	if err := json.MarshalWrite(buffered, units, options); err != nil {
		return err
	}
	fmt.Fprint(buffered, `,"rows":[`)
	separator := "\n"
	err := r.Lines(ctx, func(line *Line) error {
		before := separator
		separator = ",\n"
		return writeLine(before, line)
	})
	if err != nil {
		return err
	}
	if err := writeLine("\n],\"total\":", &r.Total); err != nil {
		return err
	}
	fmt.Fprint(buffered, ",\n\"gaps\":")
	if err := json.MarshalWrite(buffered, r.Gaps, options); err != nil {
		return err
	}
	fmt.Fprintln(buffered, "}")
	return buffered.Flush()
}
