package plan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/sim/suggest"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// fewestJobs are needed to search on some and judge on the rest.
const fewestJobs = 15

// ErrTooShort is for a history from which no suggestion would mean anything.
var ErrTooShort = errors.New("the history is too short for a suggestion")

// Suggestion is what a search has found.
type Suggestion struct {
	// Folder is empty if nothing better was found, and so nothing written.
	Folder  string                `json:"folder,omitzero"`
	Changes []capacityconf.Change `json:"changes"`
	// UnseenFrom is when the jobs begin that the search did not see. Gains is true if those are better off.
	UnseenFrom time.Time           `json:"unseen_from"`
	Gains      bool                `json:"gains"`
	Shortfalls []suggest.Shortfall `json:"shortfalls"`

	heldBack bool
}

// Unseen is a queue's waits on the days that the search did not see.
type Unseen struct {
	Replayed report.WaitSummary `json:"replayed"`
	Changed  report.WaitSummary `json:"changed"`
}

// suggest returns the replay under what it has found, or nil if that is nothing.
func (r *replayer) suggest(ctx context.Context, before *replay.Result) (*replay.Result, error) {
	if r.History.Short || len(r.workload.Jobs) < fewestJobs {
		return nil, fmt.Errorf("%w: it has %s in %s, and a week or more is best", ErrTooShort,
			wording.Plural(len(r.workload.Jobs), "job"), wording.Duration(r.History.Observed))
	}
	request := suggest.Request{Workload: r.workload, Config: r.Today, Added: r.Added, Policy: r.Policy, Before: before, Progress: r.Progress}
	found, err := suggest.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	r.Suggestion = &Suggestion{UnseenFrom: r.workload.Start.Add(found.Unseen).In(r.Period.From.Location()), heldBack: found.HeldBack}
	if r.Suggestion.Shortfalls, err = suggest.Shortfalls(ctx, request, found); err != nil || len(found.Values) == 0 {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(found.Values)) {
		r.Suggestion.Changes = append(r.Suggestion.Changes, capacityconf.Change{Key: key, Today: hadoopconf.Trim(r.Today.Lookup(key).Value), New: found.Values[key]})
	}
	after := found.Result.Waits(found.Unseen)
	for place, waits := range before.Waits(found.Unseen) {
		if len(after[place]) > 0 {
			r.Queue(place).Unseen = &Unseen{waits.Summary(), after[place].Summary()}
		}
	}
	r.Suggestion.Folder = r.SuggestInto
	return found.Result, r.Today.WriteCopy(r.SuggestInto, found.Values)
}

func (r *replayer) judgeSuggestion() {
	s := r.Suggestion
	switch {
	case s == nil:
		return
	case s.Folder != "":
		r.find("The suggestion changes %s, and is in %s.", wording.Plural(len(s.Changes), "setting"), s.Folder)
		r.judgeOnUnseenDays()
	case s.heldBack:
		r.find("There is no suggestion: what the search found makes a critical queue worse, or has jobs rejected, on the days that it did not see. Nothing was written.")
	default:
		r.find("There is no suggestion: the search gains nothing over today's guarantees and maximums. Nothing was written.")
	}
	for _, own := range s.Shortfalls {
		missed := "No split that was tried meets the wait objective of " + wording.Abridge(own.Queues) + "."
		if own.Nodes == 0 {
			r.find("%s Nor do %d times as many nodes in %s, so another limit holds the jobs back.", missed, suggest.MostGrowth+1, own.Partition)
			continue
		}
		_, cost := r.costOfNodes(own.Partition, own.Nodes)
		add := "add"
		if s.Folder != "" || len(r.Added) > 0 {
			add = "also add"
		}
		r.find("%s To meet it, %s %s to %s.%s", missed, add, r.nodesInWords(own.Partition, own.Nodes), own.Partition, cost)
	}
	if len(s.Shortfalls) == 0 && slices.ContainsFunc(r.Queues, func(q *Queue) bool { return q.Replayed != nil && r.Policy.Of(q.Queue).WaitObjective > 0 }) {
		r.find("Every wait objective is met.")
	}
}

// judgeOnUnseenDays goes by the objectives that are missed there, and then by the worst wait.
func (r *replayer) judgeOnUnseenDays() {
	var worst [2]float64
	var missed [2]int
	for _, q := range r.Queues {
		if q.Unseen == nil {
			continue
		}
		objective := r.Policy.Of(q.Queue).WaitObjective.Seconds()
		for side, waits := range [...]report.WaitSummary{q.Unseen.Replayed, q.Unseen.Changed} {
			if worst[side] = max(worst[side], *waits.P95); objective > 0 && *waits.P95 > objective {
				missed[side]++
			}
		}
	}
	r.Suggestion.Gains = missed[1] < missed[0] || missed[1] == missed[0] && worst[0]-worst[1] > max(clearShare*worst[0], clearSeconds)
	figures := fmt.Sprintf("The search did not see the jobs from %s on. For those, the worst queue's 95th-percentile wait goes from %s to %s.",
		r.Suggestion.UnseenFrom.Format("2006-01-02 15:04"), waitInWords(&worst[0]), waitInWords(&worst[1]))
	if missed[0] != missed[1] {
		figures += fmt.Sprintf(" The queues that miss their objective go from %d to %d.", missed[0], missed[1])
	}
	if r.find("%s", figures); !r.Suggestion.Gains {
		r.doubt("The suggestion gains nothing on the days that the search did not see. It may fit only the past.")
	}
}
