package report

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// The keys that a report can have its lines by, and be filtered by. A tag's key is TagPrefix and its name.
const (
	ByQueue       = "queue"
	ByTeam        = "team"
	ByUser        = "user"
	ByApplication = "application"
	ByType        = "type"
	ByPartition   = "partition"
	ByCause       = "cause"
	ByDay         = "day"
	ByMonth       = "month"
	TagPrefix     = "tag:"
)

// Unplaced is the partition of usage that could not be placed. No node label can have this name.
const Unplaced = "_unplaced"

// Keys lists the keys, with one that stands for the tags.
func Keys() []string {
	return []string{ByQueue, ByTeam, ByUser, ByApplication, ByType, ByPartition, ByCause, ByDay, ByMonth, TagPrefix + "NAME"}
}

// Query says what to report.
type Query struct {
	Period
	By []string
	// Where has the values that a key may have.
	Where map[string][]string
	// Policy gives the prices, and the team where the ledger has none. It may be nil.
	Policy *policy.Policy
	// CurrentTeams takes every team from the Policy, whatever it was at the time.
	CurrentTeams bool
	Now          time.Time
}

// Request is a query as a person typed it. Any part may be empty.
type Request struct {
	From, To, Period, Zone, By string
	// Where has entries of the form KEY=VALUE.
	Where []string
}

// Query reads the request. Its errors name the flags of the report command.
func (r Request) Query(now time.Time) (Query, error) {
	q := Query{Where: map[string][]string{}, Now: now}
	zone, err := time.LoadLocation(strings.TrimSpace(r.Zone))
	if err != nil {
		return q, flagError("--time-zone", r.Zone, errors.New("use an IANA name, such as Europe/Berlin, Asia/Kolkata or UTC"))
	}
	now = now.In(zone)
	if q.Period, err = r.period(now); err != nil {
		return q, err
	}
	for text := range strings.SplitSeq(cmp.Or(r.By, ByQueue), ",") {
		key, err := parseKey(text)
		if err != nil {
			return q, flagError("--by", r.By, err)
		}
		if !slices.Contains(q.By, key) {
			q.By = append(q.By, key)
		}
	}
	for _, text := range r.Where {
		if err := q.addFilter(text, now); err != nil {
			return q, flagError("--where", text, err)
		}
	}
	// A filter on last month would find nothing in the default period.
	if dates := slices.Concat(q.Where[ByDay], q.Where[ByMonth]); len(dates) > 0 && r.From+r.To+r.Period == "" {
		q.Period, err = Request{From: slices.Min(dates), To: slices.Max(dates)}.period(now)
	}
	return q, err
}

func parseKey(text string) (string, error) {
	text = strings.TrimSpace(text)
	key := strings.ToLower(text)
	if name, isTag := strings.CutPrefix(key, TagPrefix); isTag && name != "" {
		return TagPrefix + text[len(TagPrefix):], nil
	}
	if !slices.Contains(Keys(), key) {
		return "", errors.New("the keys are " + strings.Join(Keys(), ", "))
	}
	return key, nil
}

func (q *Query) addFilter(text string, now time.Time) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("use KEY=VALUE, such as team=research")
	}
	key, err := parseKey(name)
	if err != nil {
		return err
	}
	value = strings.TrimSpace(value)
	if key == ByDay || key == ByMonth {
		p, err := parsePeriod(value, now)
		switch {
		case err != nil:
			return err
		case key == ByDay && p.From.Equal(p.To):
			value = p.From.Format(time.DateOnly)
		case key == ByMonth && p.From.Before(p.To) && p.From.Month() == p.To.Month():
			value = p.From.Format(monthLayout)
		default:
			return errors.New("that is not one " + key)
		}
	}
	q.Where[key] = append(q.Where[key], value)
	return nil
}

// uses reports whether a line or a filter needs one of the keys.
func (q *Query) uses(keys ...string) bool {
	matches := func(own string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(own, key) })
	}
	for key := range q.Where {
		if matches(key) {
			return true
		}
	}
	return slices.ContainsFunc(q.By, matches)
}

// filtersOnly reports whether there is no filter on any other key.
func (q *Query) filtersOnly(keys ...string) bool {
	for key := range q.Where {
		if !slices.Contains(keys, key) {
			return false
		}
	}
	return true
}
