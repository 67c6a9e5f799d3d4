package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/report"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/sim/suggest"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// fewestJobs are needed to search on some and judge on the rest.
const fewestJobs = 15

// ErrTooShort is for a history from which no suggestion would mean anything.
var ErrTooShort = errors.New("the history is too short for a suggestion")

// ErrNotWritten is for a suggestion that the plan has, and its folder does not.
var ErrNotWritten = errors.New("the suggestion could not be written")

// Suggestion is what a search has found.
type Suggestion struct {
	// Folder is empty if nothing was written.
	Folder  string                `json:"folder,omitzero"`
	Changes []capacityconf.Change `json:"changes"`
	// UnseenFrom is when the jobs begin that the search did not see. Gains is true if those are better off.
	UnseenFrom time.Time           `json:"unseen_from"`
	Gains      bool                `json:"gains"`
	Shortfalls []suggest.Shortfall `json:"shortfalls"`
	CutShort   bool                `json:"cut_short,omitzero"`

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
	request := suggest.Request{Workload: r.workload, Config: r.Today, Added: r.Added, Policy: r.Policy, Before: before,
		Deadline: r.Deadline, Progress: r.Progress}
	found, err := suggest.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(found.Final) > 0 {
		first := r.Today.FinalOutside(found.Final[0])
		r.doubt("The search could not change %s, because a file outside the directory says final (%s:%d). A better split may need that file changed.",
			wording.Abridge(found.Final), first.File, first.Line)
	}
	r.Suggestion = &Suggestion{UnseenFrom: r.workload.Start.Add(found.Unseen).In(r.Period.From.Location()),
		CutShort: found.CutShort, heldBack: found.HeldBack}
	if r.Suggestion.Shortfalls, err = suggest.Shortfalls(ctx, request, found); err != nil || len(found.Values) == 0 {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(found.Values)) {
		r.Suggestion.Changes = append(r.Suggestion.Changes, capacityconf.Change{Key: key, Today: hadoopconf.Trim(r.Today.Lookup(key).Value), New: found.Values[key]})
	}
	after := found.Result.WaitsFrom(found.Unseen)
	for place, waits := range before.WaitsFrom(found.Unseen) {
		if after[place].Jobs > 0 {
			r.Queue(place).Unseen = &Unseen{waits.WaitSummary, after[place].WaitSummary}
		}
	}
	if err := r.Today.WriteCopy(r.SuggestInto, found.Values); err != nil {
		r.unwritten = fmt.Errorf("%w: %w", ErrNotWritten, err)
	} else {
		r.Suggestion.Folder = r.SuggestInto
	}
	return found.Result, nil
}

func (r *replayer) judgeSuggestion() {
	s := r.Suggestion
	if s == nil {
		return
	}
	if s.CutShort {
		r.doubt("The search ran out of time, so a better split may exist. It gets further on a shorter period: pass --from.")
	}
	switch {
	case len(s.Changes) > 0:
		where := "is in " + s.Folder
		if s.Folder == "" {
			where = "could not be written"
		}
		r.find("The suggestion changes %s, and %s.", wording.Plural(len(s.Changes), "setting"), where)
		r.judgeOnUnseenDays()
		r.judgeTemplates()
	case s.heldBack:
		r.find("There is no suggestion: what the search found makes a critical queue worse, or has jobs rejected. Nothing was written.")
	case s.CutShort:
		r.find("There is no suggestion: the search found nothing better in the time that it had. Nothing was written.")
	default:
		r.find("There is no suggestion: the search gains nothing over today's guarantees and maximums. Nothing was written.")
	}
	for _, own := range s.Shortfalls {
		r.find("No split that was tried meets the wait objective of %s. %s", wording.Abridge(own.Queues), r.cureOf(own))
		if held := slices.DeleteFunc(slices.Clone(own.Queues), func(queue string) bool {
			reason := r.Queue(demand.Place{Queue: queue, Partition: own.Partition}).recorded().MainReason().Name
			return reason != wait.ReasonUserLimit && reason != wait.ReasonAMLimit
		}); len(held) > 0 {
			r.find("The search changes no limit on users or ApplicationMasters, and %s mostly waited at one. Before you add nodes, try a higher limit with --compare.",
				wording.Abridge(held))
		}
	}
	if len(s.Shortfalls) == 0 {
		r.judgeObjectives()
	}
}

// judgeTemplates names the price of a larger guarantee in a legacy template, which no replay of the past shows.
func (r *replayer) judgeTemplates() {
	for _, change := range r.Suggestion.Changes {
		parent, setting, isTemplate := strings.Cut(strings.TrimPrefix(change.Key, capacity.Prefix), ".leaf-queue-template.")
		if percent, err := strconv.ParseFloat(change.New, 64); err == nil && isTemplate && !strings.HasSuffix(setting, "maximum-capacity") {
			r.find("With %s%% each, %s has room for %s at once. A further one gets no guarantee until another is idle.",
				change.New, parent, wording.Plural(int(100/percent), "auto-created queue"))
		}
	}
}

// judgeObjectives is for when no replayed wait misses one. That says nothing of a queue whose jobs were rejected.
func (r *replayer) judgeObjectives() {
	var unknown []string
	met := false
	for _, q := range r.Queues {
		switch outcome := cmp.Or(q.Changed, q.Replayed); {
		case r.Policy.Of(q.Queue).WaitObjective == 0:
		case outcome != nil && outcome.Rejected == 0:
			met = true
		case q.recorded().Waits.Jobs > 0:
			unknown = append(unknown, r.name(q))
		}
	}
	if len(unknown) > 0 {
		r.find("The wait objective of %s cannot be judged, since these files have its jobs rejected.", wording.Abridge(unknown))
	} else if met {
		r.find("Every wait objective is met.")
	}
}

func (r *replayer) cureOf(own suggest.Shortfall) string {
	switch {
	case own.Nodes == 0 && own.CutShort:
		return fmt.Sprintf("There was no time left to count how many more nodes it needs. Try --add-nodes %s=N.", own.Partition)
	case own.Nodes == 0:
		return fmt.Sprintf("Nor do %d times as many nodes in %s, so another limit blocks the jobs.", suggest.MostGrowth+1, own.Partition)
	}
	add := "add"
	if len(r.Suggestion.Changes) > 0 || len(r.Added) > 0 {
		add = "also add"
	}
	_, cost := r.costOfNodes(own.Partition, own.Nodes)
	cure := fmt.Sprintf("To meet it, %s %s to %s.%s", add, r.nodesInWords(own.Partition, own.Nodes), own.Partition, cost)
	if own.CutShort {
		cure += " Fewer may do, but the time ran out."
	}
	return cure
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
