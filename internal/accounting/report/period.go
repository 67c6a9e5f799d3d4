package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // The image has no zoneinfo.
)

const monthLayout = "2006-01"

// Period is whole days in the time zone of From. From and To are the first moments of its first and its last day.
type Period struct {
	From, To time.Time
}

// End is the first moment after the period.
func (p Period) End() time.Time { return addDays(p.To, 1) }

// Days lists the first moment of each day.
func (p Period) Days() (days []time.Time) {
	for day := p.From; !day.After(p.To); day = addDays(day, 1) {
		days = append(days, day)
	}
	return days
}

// PeriodOf returns the days in a zone that have some of the time from one moment until just before another.
func PeriodOf(from, end time.Time, zone *time.Location) Period {
	return Period{addDays(from.In(zone), 0), addDays(end.Add(-time.Nanosecond).In(zone), 0)}
}

func (p Period) String() string {
	return fmt.Sprintf("%s to %s (%s)", p.From.Format(time.DateOnly), p.To.Format(time.DateOnly), p.From.Location())
}

// addDays returns the first moment of a day, counted from that of a time.
func addDays(t time.Time, days int) time.Time {
	return startOfDay(t.Year(), t.Month(), t.Day()+days, t.Location())
}

// startOfDay allows for the zones that change their clocks at midnight, and so skip it or have it twice.
func startOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	began, ends := start.ZoneBounds()
	if start.Hour() > 12 {
		return ends
	}
	if before := began.Add(-time.Nanosecond); !began.IsZero() && before.YearDay() == start.YearDay() && start.Equal(began) {
		return time.Date(year, month, day-1, 12, 0, 0, 0, zone).Add(12 * time.Hour)
	}
	return start
}

func monthOf(year int, month time.Month, zone *time.Location) Period {
	return Period{startOfDay(year, month, 1, zone), startOfDay(year, month+1, 0, zone)}
}

// parsePeriod reads a day, a month, a quarter or a year, in the zone of now. It refuses 01/02/2026, which has two meanings.
func parsePeriod(text string, now time.Time) (Period, error) {
	zone := now.Location()
	words := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" \t\u00a0,-–‑/_", r) }), " ")
	words = strings.Replace(regexp.MustCompile(`(\d)(st|nd|rd|th)\b`).ReplaceAllString(words, "$1"), "sept ", "sep ", 1)
	switch words {
	case "today", "now":
		return Period{addDays(now, 0), addDays(now, 0)}, nil
	case "yesterday":
		return Period{addDays(now, -1), addDays(now, -1)}, nil
	case "this month":
		return monthOf(now.Year(), now.Month(), zone), nil
	case "last month":
		return monthOf(now.Year(), now.Month()-1, zone), nil
	}
	monthFirst, okMonthFirst := parseAny(words, time.UTC, "1 2 2006")
	if dayFirst, ok := parseAny(words, time.UTC, "2 1 2006"); ok && okMonthFirst && !dayFirst.Equal(monthFirst) {
		return Period{}, errors.New("the day and the month could be either way round: put the year first, as in 2026-01-31")
	}
	if t, ok := parseAny(words, time.UTC, "2006 1 2", "2006.1.2", "20060102", "2.1.2006", "1 2 2006", "2 1 2006",
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"); ok {
		day := startOfDay(t.Year(), t.Month(), t.Day(), zone)
		return Period{day, day}, nil
	}
	// The layout's month stands for the number of the quarter.
	if t, ok := parseAny(words, time.UTC, "2006 q1", "2006q1", "q1 2006"); ok && t.Month() <= 4 {
		return Period{startOfDay(t.Year(), 3*t.Month()-2, 1, zone), startOfDay(t.Year(), 3*t.Month()+1, 0, zone)}, nil
	}
	if t, ok := parseAny(words, time.UTC, "2006 1", "1 2006", "Jan 2006", "January 2006"); ok {
		return monthOf(t.Year(), t.Month(), zone), nil
	}
	if t, ok := parseAny(words, time.UTC, "2006"); ok {
		return Period{startOfDay(t.Year(), 1, 1, zone), startOfDay(t.Year(), 12, 31, zone)}, nil
	}
	if regexp.MustCompile(`^\d{4} (0?[2469]|11) (29|3[01])$`).MatchString(words) {
		return Period{}, errors.New("that month has no such day: for the whole month, leave the day out")
	}
	return Period{}, errors.New("use a day such as 2026-01-31, a month such as 2026-01, today, yesterday or last-month")
}

// parseBound also reads a moment between two days. From is then the day after it, and To the day before.
func parseBound(text string, now time.Time) (Period, error) {
	moment, ok := parseAny(strings.Replace(strings.TrimSpace(text), " ", "T", 1), now.Location(),
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04")
	if !ok {
		return parsePeriod(text, now)
	}
	// People write the end of a day as 23:59.
	midnight := addDays(moment.In(now.Location()).Add(time.Minute), 0)
	if moment.After(midnight) {
		return Period{}, fmt.Errorf("a period is whole days in %s: leave the time out", now.Location())
	}
	return Period{midnight, addDays(midnight, -1)}, nil
}

func parseAny(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil && t.Year() >= 1970 {
			return t, true
		}
	}
	return time.Time{}, false
}

// period fills in what the request leaves open: it ends today, and begins with the month of its end.
func (r Request) period(now time.Time) (p Period, _ error) {
	if r.Period != "" {
		if r.From != "" || r.To != "" {
			return p, errors.New("--period stands for both --from and --to: give one or the others")
		}
		p, err := parsePeriod(r.Period, now)
		return p, flagError("--period", r.Period, err)
	}
	last, err := parseBound(cmp.Or(r.To, "today"), now)
	if err != nil {
		return p, flagError("--to", r.To, err)
	}
	first := monthOf(last.To.Year(), last.To.Month(), now.Location())
	if r.From != "" {
		if first, err = parseBound(r.From, now); err != nil {
			return p, flagError("--from", r.From, err)
		}
	} else if last.From.Before(first.From) {
		first = last
	}
	if first.From.After(last.To) {
		return p, fmt.Errorf("--from %s is after --to %s", first.From.Format(time.DateOnly), last.To.Format(time.DateOnly))
	}
	return Period{first.From, last.To}, nil
}

func flagError(flag, text string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s is %q: %w", flag, text, err)
}
