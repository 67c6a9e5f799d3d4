package search

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

// DefaultLimit is how many applications a search gives unless it says otherwise.
const DefaultLimit = 100

// The states that stand for several.
const (
	Live  = "live"
	Ended = "ended"
	// Unsuccessful is any end but success.
	Unsuccessful = "unsuccessful"
)

// States are the values of Filter.State.
func States() []string {
	return []string{
		Live, cluster.ApplicationSaving, cluster.ApplicationAccepted, cluster.ApplicationRunning,
		Ended, "succeeded", Unsuccessful, "failed", "killed",
	}
}

// Filter says which applications to find. An empty field lets all through.
type Filter struct {
	// Queue includes the queues below it. It is a full path, or the end of one.
	Queue        string
	State, Cause string
	// User is exact. Name is any part of the name, and Tag one whole tag. Case does not count in those two.
	User, Name, Tag string
	// Those are found that were alive at some time from From until just before To.
	From, To time.Time
	Limit    int
}

// NeedsNames reports whether the results would give away a name.
func (f Filter) NeedsNames() bool { return f.User+f.Name+f.Tag != "" }

// SetDays sets the period from its first and its last day, as YYYY-MM-DD in UTC. Either can be empty.
func (f *Filter) SetDays(first, last string) error {
	for i, text := range []string{first, last} {
		day, err := time.Parse(time.DateOnly, text)
		switch {
		case text == "":
		case err != nil:
			return fmt.Errorf("%.80q is no day: write it as 2027-01-31", text)
		case i == 0:
			f.From = day
		default:
			f.To = day.AddDate(0, 0, 1)
		}
	}
	return nil
}

// Validate names what cannot be searched for.
func (f Filter) Validate() error {
	var causes []string
	for _, row := range outcome.Causes() {
		causes = append(causes, string(row.Cause))
	}
	switch {
	case f.State != "" && !slices.Contains(States(), strings.ToLower(f.State)):
		return fmt.Errorf("%.80q is no state: use one of %s", f.State, strings.Join(States(), ", "))
	case f.Cause != "" && !slices.Contains(causes, f.Cause):
		return fmt.Errorf("%.80q is no cause: use one of %s", f.Cause, strings.Join(causes, ", "))
	case !f.To.IsZero() && !f.To.After(f.From):
		return fmt.Errorf("the period ends before it begins on %s", f.From.Format(time.DateOnly))
	case f.Limit < 0:
		return fmt.Errorf("the limit is %d: use 1 or more", f.Limit)
	}
	return nil
}

// onlyLive reports whether no ended application can match.
func (f Filter) onlyLive() bool {
	state := strings.ToLower(f.State)
	return state != "" && slices.Index(States(), state) < slices.Index(States(), Ended)
}

func (f Filter) matches(r *Row) bool {
	return f.matchesState(r) && f.matchesTime(r) &&
		(f.Queue == "" || f.Queue == "root" || strings.Contains("."+r.Queue+".", "."+f.Queue+".")) &&
		(f.Cause == "" || f.Cause == string(r.Cause)) && (f.User == "" || f.User == r.User) &&
		strings.Contains(strings.ToLower(r.Name), strings.ToLower(f.Name)) &&
		(f.Tag == "" || slices.ContainsFunc(r.Tags, func(tag string) bool { return strings.EqualFold(tag, f.Tag) }))
}

func (f Filter) matchesState(r *Row) bool {
	switch state := strings.ToLower(f.State); state {
	case "":
		return true
	case Live:
		return r.Cause == "" && r.State != StateUnknown
	case Ended:
		return r.Cause != ""
	case Unsuccessful:
		return r.Cause != "" && r.Cause != outcome.Succeeded
	default:
		return r.State == state
	}
}

// matchesTime lets an application through whose times ACLs hide.
func (f Filter) matchesTime(r *Row) bool {
	return (f.To.IsZero() || r.Submitted.Before(f.To)) && (r.Ended.IsZero() || !r.Ended.Before(f.From))
}
