package main

import (
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/bargauge"
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

// Grafana's names for units.
const (
	unitBytes     = "bytes"
	unitCount     = "short"
	unitRatio     = "percentunit"
	unitSeconds   = "s"
	unitPerSecond = "ops"
)

// unitOfResource asks bars for an amount query.
const unitOfResource = "$resource"

// inBytes matches the names that amount gives to series in bytes.
const inBytes = `/.*\(bytes\)$/`

type query struct{ legend, expr string }

// amount is a query in the chosen resource's own unit. A panel's unit cannot follow a variable, so the unit goes into
// the series' name, where an override finds it. The expression must keep the resource label.
func amount(legend, expr string) query {
	seen := "present_over_time(" + series("yarn_resource_info", ofResource) + "[$__range] @ end())"
	units := "topk(1, group by (resource, unit) (" + seen + "))"
	return query{legend + " ({{unit}})", fmt.Sprintf("(%s) * on (resource) group_left (unit) %s", expr, units)}
}

func (q query) target(index int) *prometheus.DataqueryBuilder {
	target := prometheus.NewDataqueryBuilder().Datasource(datasource()).RefId(string(rune('A' + index))).Expr(q.expr).LegendFormat(q.legend)
	if strings.Contains(q.expr, "$__rate_interval") {
		target.Interval("1m") // A large cluster's counters move once a minute. A shorter window would draw spikes.
	}
	return target
}

func property(id string, value any) []dashboard.DynamicConfigValue {
	return []dashboard.DynamicConfigValue{{Id: id, Value: value}}
}

func fixedColor(color string) []dashboard.DynamicConfigValue {
	return property("color", dashboard.FieldColor{Mode: dashboard.FieldColorModeIdFixed, FixedColor: &color})
}

// colors starts from the color of text, because Grafana paints "No data" in the base color.
func colors(steps ...dashboard.Threshold) *dashboard.ThresholdsConfigBuilder {
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).
		Steps(append([]dashboard.Threshold{{Color: "text"}}, steps...))
}

func from(value float64, color string) dashboard.Threshold {
	return dashboard.Threshold{Value: &value, Color: color}
}

func latest() *common.ReduceDataOptionsBuilder {
	return common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})
}

func rangeTargets(queries ...query) []cog.Builder[variants.Dataquery] {
	var targets []cog.Builder[variants.Dataquery]
	for i, q := range queries {
		targets = append(targets, q.target(i).Range())
	}
	return targets
}

// graph draws queries over time, in half a line. Limits are dashed lines.
func graph(title, description, unit string, queries ...query) *timeseries.PanelBuilder {
	dashed := common.LineStyle{Fill: new(common.LineStyleFillDash), Dash: []float64{10, 10}}
	return timeseries.NewPanelBuilder().Title(title).Description(description).Datasource(datasource()).Span(12).Height(9).
		Targets(rangeTargets(queries...)).Unit(unit).AxisSoftMin(0).FillOpacity(8).LineWidth(1).ShowPoints(common.VisibilityModeNever).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).
			Placement(common.LegendPlacementBottom)).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending)).
		OverrideByRegexp(`/^(Guarantee|Maximum|Limit|Objective|Partition size)( \(.*)?$/`,
			append(property("custom.lineStyle", dashed), property("custom.fillOpacity", 0)...))
}

// amountGraph is a graph of amount queries.
func amountGraph(title, description string, queries ...query) *timeseries.PanelBuilder {
	return graph(title, description, unitCount, queries...).OverrideByRegexp(inBytes, property("unit", unitBytes))
}

// timeline has a band for each series, colored for as long as the series is there, in half a line.
func timeline(title, description string, q query) *statetimeline.PanelBuilder {
	return statetimeline.NewPanelBuilder().Title(title).Description(description).Datasource(datasource()).
		Span(12).Height(9).Targets(rangeTargets(q)).ShowValue(common.VisibilityModeNever).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdThresholds)).
		Thresholds(colors(from(0, "blue"), from(1, "orange"))).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(false))
}

// statPanel shows one current value, in a sixth of a line.
func statPanel(title, description, unit string, q query) *stat.PanelBuilder {
	return stat.NewPanelBuilder().Title(title).Description(description).Datasource(datasource()).Span(4).Height(4).
		WithTarget(q.target(0).Instant()).Unit(unit).ReduceOptions(latest()).
		Orientation(common.VizOrientationAuto).GraphMode(common.BigValueGraphModeNone).ColorMode(common.BigValueColorModeValue).
		Thresholds(colors())
}

func amountStat(title, description, expr string) *stat.PanelBuilder {
	return statPanel(title, description, unitCount, amount(title, expr)).OverrideByRegexp(inBytes, property("unit", unitBytes))
}

// bars ranks the values of a label, in half a line. Without a display name of its own, a lone bar would show none.
func bars(label, title, description, unit, expr string) *bargauge.PanelBuilder {
	q := query{"{{" + label + "}}", expr}
	if unit == unitOfResource {
		q, unit = amount(q.legend, q.expr), unitCount
	}
	q.expr = "sort_desc(" + q.expr + ")"
	return bargauge.NewPanelBuilder().Title(title).Description(description).Datasource(datasource()).Span(12).Height(9).
		WithTarget(q.target(0).Instant()).Unit(unit).Min(0).ReduceOptions(latest()).
		Orientation(common.VizOrientationHorizontal).DisplayMode(common.BarGaugeDisplayModeBasic).
		Sizing(common.BarGaugeSizingManual).MinVizHeight(16).MaxVizHeight(32).NamePlacement(common.BarGaugeNamePlacementLeft).
		Thresholds(colors(from(0, "blue"))).OverrideByRegexp(inBytes, property("unit", unitBytes)).
		OverrideByQuery("A", property("displayName", "${__field.labels."+label+"}"))
}

func queueBars(title, description, unit, expr string) *bargauge.PanelBuilder {
	return bars("queue", title, description, unit, expr).DataLinks(queueLinks())
}

// list shows a query's labels as a table, in half a line. The value gets a column only if it has a heading.
func list(title, description, valueHeading, expr string) *table.PanelBuilder {
	columns := struct {
		Exclude map[string]bool   `json:"excludeByName"`
		Rename  map[string]string `json:"renameByName"`
		Order   map[string]int    `json:"indexByName"`
	}{map[string]bool{"Time": true, "Value": valueHeading == ""}, map[string]string{"Value": valueHeading}, map[string]int{}}
	for i, label := range []string{"alertname", "severity", "queue", "partition", "reason", "limiting_resource", "state", "team"} {
		columns.Order[label] = i
	}
	return table.NewPanelBuilder().Title(title).Description(description).Datasource(datasource()).Span(12).Height(9).
		WithTarget(query{expr: expr}.target(0).Instant().Format(prometheus.PromQueryFormatTable)).Filterable(true).
		WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: columns})
}

// Where a link to a queue's dashboard takes the partition from. An empty one would match no series, so a list in which
// a row can lack it passes none.
const (
	rowPartition    = "&var-partition=${__data.fields.partition:percentencode}"
	chosenPartition = "&${partition:queryparam}"
	noPartition     = ""
)

// queueList is a list of queues, each a link to its own dashboard.
func queueList(title, description, valueHeading, partition, expr string) *table.PanelBuilder {
	link := struct {
		Title string `json:"title"`
		URL   string `json:"url"`
	}{"Open the queue", queueURL("${__data.fields.queue:percentencode}", partition)}
	return list(title, description, valueHeading, expr).OverrideByName("queue", property("links", []any{link}))
}

// queueLinks leads from a series with a queue label to that queue's dashboard.
func queueLinks() []cog.Builder[dashboard.DashboardLink] {
	url := queueURL("${__field.labels.queue:percentencode}", chosenPartition)
	return []cog.Builder[dashboard.DashboardLink]{dashboard.NewDashboardLinkBuilder("Open the queue").
		Type(dashboard.DashboardLinkTypeLink).Url(url)}
}

func queueURL(queue, partition string) string {
	return "/d/" + queueUID + "?${datasource:queryparam}&${cluster:queryparam}&${resource:queryparam}&${__url_time_range}" +
		"&var-queue=" + queue + partition
}
