package status

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

const (
	defaultDays = 30
	// A longer period than mostDays is drawn by month.
	mostDays  = 92
	mostYears = 10
)

// errNames is the error of a view that would show what the options keep back.
var errNames = errors.New("this exporter shows no such names unless it runs with --web.show-names")

// usageQuery is what the address of /usage asks for. The report's first key makes the rows, and its second is the time.
type usageQuery struct {
	report.Query
	address address
}

func (q usageQuery) key() string  { return q.By[0] }
func (q usageQuery) step() string { return q.By[1] }

// parseUsage takes the names of the report command's flags. Each of its keys is also a filter.
func parseUsage(a address, teams *policy.Policy, options Options, now time.Time) (usageQuery, error) {
	request := report.Request{
		From: a.Get("from"), To: a.Get("to"), Period: a.Get("period"), Zone: a.Get("time-zone"), By: a.Get("by"),
		Where: slices.Clone(a.Values["where"]),
	}
	for _, name := range slices.Sorted(maps.Keys(a.Values)) {
		if slices.Contains(report.Keys(), name) || strings.HasPrefix(name, report.TagPrefix) {
			for _, value := range a.Values[name] {
				request.Where = append(request.Where, name+"="+value)
			}
		}
	}
	query, err := request.Query(now)
	if err != nil {
		flags := strings.NewReplacer("--period", "period", "--from", "from", "--to", "to", "--time-zone", "time-zone", "--by", "by", "--where", "a filter")
		return usageQuery{}, errors.New(flags.Replace(err.Error()))
	}
	if request.From+request.To+request.Period == "" && query.Where[report.ByDay] == nil && query.Where[report.ByMonth] == nil {
		query.Period = report.PeriodOf(now.In(query.From.Location()).AddDate(0, 0, 1-defaultDays), now, query.From.Location())
	}
	if query.From.AddDate(mostYears, 0, 0).Before(query.To) {
		return usageQuery{}, fmt.Errorf("the page shows at most %d years: choose a shorter period", mostYears)
	}
	for _, key := range slices.AppendSeq(slices.Clone(query.By), maps.Keys(query.Where)) {
		if !options.allowsKey(key) {
			return usageQuery{}, fmt.Errorf("the key %.80q names people or their jobs, and %w", key, errNames)
		}
	}
	key, step := query.By[0], report.ByDay
	if request.By == "" && len(teamsOf(teams)) > 0 && query.Where[report.ByTeam] == nil && query.Where[report.ByQueue] == nil {
		key = report.ByTeam
	}
	if len(query.By) > 1 || key == report.ByDay || key == report.ByMonth {
		return usageQuery{}, errors.New("the page always divides by time, so by takes one other key, such as team or queue")
	}
	if len(query.Days()) > mostDays {
		step = report.ByMonth
	}
	query.By, query.Policy = []string{key, step}, teams
	return usageQuery{query, a}, nil
}

// allowsKey treats a tag as it treats diagnostics: it can hold the name of either a user or a job.
func (o Options) allowsKey(key string) bool {
	if key == report.ByApplication || strings.HasPrefix(key, report.TagPrefix) {
		return !o.hidesNames()
	}
	return key != report.ByUser || o.ShowUsers
}

func teamsOf(teams *policy.Policy) (names []string) {
	if teams == nil {
		return nil
	}
	for _, path := range teams.Paths() {
		names = append(names, teams.Of(path).Team)
	}
	return sortedNames(names)
}

// sortedNames has each name once, and not the empty one.
func sortedNames(names []string) []string {
	slices.SortFunc(names, compareNames)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// periodChoices are the usual periods. Any other is typed into the form.
func (q usageQuery) periodChoices() (choices []choice) {
	year := q.Now.In(q.From.Location()).Format("2006")
	for _, c := range [][2]string{{"Last 30 days", ""}, {"This month", "this-month"}, {"Last month", "last-month"}, {year, year}} {
		chosen := q.address.Get("period") == c[1] && !q.address.Has("from") && !q.address.Has("to")
		choices = append(choices, choice{Label: c[0], Link: q.address.with("period", c[1], "from", "", "to", ""), Chosen: chosen})
	}
	return choices
}

func (q usageQuery) keyChoices(options Options) (choices []choice) {
	keys := []string{report.ByTeam, report.ByQueue, report.ByPartition, report.ByType, report.ByCause, report.ByUser, report.ByApplication}
	if !slices.Contains(keys, q.key()) {
		keys = append(keys, q.key())
	}
	for _, key := range keys {
		if options.allowsKey(key) {
			choices = append(choices, choice{Label: "By " + key, Link: q.address.with("by", key), Chosen: key == q.key()})
		}
	}
	return choices
}

// otherFilters are those that the form has no field for, each with the link that removes it.
func (q usageQuery) otherFilters() (choices []choice) {
	for _, name := range slices.Sorted(maps.Keys(q.address.Values)) {
		if name == "where" || q.Where[name] != nil && name != report.ByTeam && name != report.ByQueue {
			label := strings.TrimPrefix(name+"=", "where=") + strings.Join(q.address.Values[name], ", ")
			choices = append(choices, choice{Label: shortName(label), Link: q.address.with(name, "")})
		}
	}
	return choices
}

// narrowedTo links to the view of one row, divided by something that tells more about it.
func (q usageQuery) narrowedTo(label string, options Options) string {
	next := report.ByQueue
	switch {
	case label == "" && q.key() == report.ByTeam:
		return q.address.with("where", "team=", "by", next)
	case label == "":
		return ""
	case q.key() == report.ByApplication:
		return applicationLink(label)
	case q.key() == report.ByQueue && options.ShowUsers:
		next = report.ByUser
	case q.key() == report.ByQueue:
		next = report.ByPartition
	}
	return q.address.with(q.key(), label, "by", next)
}

// rowName says what an empty label stands for.
func rowName(key, label string) string {
	none := map[string]string{report.ByCause: "(not ended)", report.ByQueue: "(rejected)"}[key]
	if key == report.ByPartition && label == report.Unplaced {
		return "(not placed)"
	}
	return cmp.Or(label, none, "(no "+key+")")
}
