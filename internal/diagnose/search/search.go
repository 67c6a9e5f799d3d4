// Package search finds applications among the live ones, those that the scheduler retains, and those in the ledgers.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// StateUnknown is that of an application whose end the ledger has missed.
const StateUnknown = "unknown"

// Searcher knows where ended applications are. Both fields are optional.
type Searcher struct {
	Retained cluster.Retainer
	// Ledgers are files, which are opened for each search.
	Ledgers []string
}

// Row is one application. Whoever shows it decides about Name, User and Tags.
type Row struct {
	ID    string   `json:"id"`
	Name  string   `json:"name,omitempty"`
	User  string   `json:"user,omitempty"`
	Type  string   `json:"type,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	Queue string   `json:"queue"`
	// State is how an ended application fared, and not just "finished".
	State string `json:"state"`
	// Cause is empty until it has ended. The times are zero where they are not known.
	Cause     outcome.Cause `json:"cause,omitempty"`
	Submitted time.Time     `json:"submitted,omitzero"`
	Ended     time.Time     `json:"ended,omitzero"`
}

// Result has the newest applications first.
type Result struct {
	Applications []Row `json:"applications"`
	// More is true if the limit has left some out.
	More bool `json:"more"`
	// Notes say where the search could not look. They name nobody.
	Notes []string `json:"notes,omitempty"`
}

// Find returns the applications that a filter lets through. A place that cannot be read gives a note, and no error.
func (s *Searcher) Find(ctx context.Context, snapshot *cluster.Snapshot, f Filter) (Result, error) {
	if err := f.Validate(); err != nil {
		return Result{}, err
	}
	result, limit := Result{Applications: []Row{}}, cmp.Or(f.Limit, DefaultLimit)
	known := s.current(ctx, snapshot, f, &result)
	for _, row := range known {
		if f.matches(&row) {
			result.Applications = append(result.Applications, row)
		}
	}
	if len(s.Ledgers) > 0 && (!f.onlyLive() || !snapshot.Accounts.Known) {
		switch err := s.addRecorded(ctx, f, known, snapshot.Applications.Known, &result); {
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			result.Notes = append(result.Notes, "The search of the ledger took too long, so older applications are missing. Choose a shorter period.")
		case err != nil && snapshot.Root == nil:
			return Result{}, err
		case err != nil:
			result.Notes = append(result.Notes, fmt.Sprintf("The ledger could not be read: %s.", err))
		}
	}
	slices.SortFunc(result.Applications, newestFirst)
	result.More = len(result.Applications) > limit
	result.Applications = result.Applications[:min(len(result.Applications), limit)]
	return result, nil
}

// current returns by ID all that the scheduler knows, which is newer than what a ledger has.
func (s *Searcher) current(ctx context.Context, snapshot *cluster.Snapshot, f Filter, result *Result) map[string]Row {
	known := map[string]Row{}
	for _, a := range slices.Concat(snapshot.Saving, snapshot.Applications.Value) {
		known[a.ID] = Row{ID: a.ID, Name: a.Name, User: a.User, Type: a.Type, Queue: a.Queue, State: a.State, Submitted: a.Submitted.Value.UTC()}
	}
	for _, a := range snapshot.Accounts.Value {
		if row, listed := known[a.ID]; listed {
			row.Tags, row.Submitted = a.Tags, a.Submitted.UTC()
			known[a.ID] = row
		}
	}
	if s.Retained == nil {
		return known
	}
	if !snapshot.Applications.Known {
		result.Notes = append(result.Notes, "The ResourceManager's live applications could not be read.")
	}
	if f.onlyLive() {
		return known
	}
	ended, err := s.Retained(ctx, snapshot)
	if err != nil {
		result.Notes = append(result.Notes, "The ResourceManager's ended applications could not be read.")
	}
	for _, a := range ended {
		known[a.ID] = Row{
			ID: a.ID, Name: a.Name, User: a.User, Type: a.Type, Tags: a.Tags, Queue: a.Queue,
			State: outcome.State(a.State, a.FinalStatus), Cause: a.Cause, Submitted: a.Submitted.UTC(), Ended: a.Time.UTC(),
		}
	}
	return known
}

// addRecorded adds one more than the limit, which shows that there are more.
func (s *Searcher) addRecorded(ctx context.Context, f Filter, known map[string]Row, liveKnown bool, result *Result) error {
	limit := cmp.Or(f.Limit, DefaultLimit)
	return s.read(ctx, func(reader *ledger.Reader) error {
		added := 0
		for a, err := range reader.Applications(ctx, ledger.Selection{From: f.From, To: f.To, Names: true, NewestFirst: true}) {
			if err != nil {
				return err
			}
			row := Row{
				ID: a.ID, Name: a.Name, User: a.User, Type: a.Type, Tags: a.Tags, Queue: a.Queue,
				State: outcome.State(a.State, a.FinalStatus), Cause: a.Cause, Submitted: a.Submitted.UTC(), Ended: a.Ended.UTC(),
			}
			if a.FinalStatus == "" && (liveKnown || row.State == "") {
				row.State = StateUnknown
			}
			if _, newer := known[a.ID]; newer || !f.matches(&row) {
				continue
			}
			if a.DaysOnly { // Its times only stand for their days.
				row.Submitted, row.Ended = time.Time{}, time.Time{}
			}
			result.Applications = append(result.Applications, row)
			if added++; added > limit {
				break
			}
		}
		return nil
	})
}

// Recorded returns what the ledgers have of one application, or nil, and the types of its amounts.
func (s *Searcher) Recorded(ctx context.Context, id string) (found *ledger.Application, types resource.Types, err error) {
	if len(s.Ledgers) == 0 {
		return nil, nil, nil
	}
	err = s.read(ctx, func(reader *ledger.Reader) (err error) {
		types = reader.Types
		found, err = reader.Application(ctx, id)
		return err
	})
	return found, types, err
}

// Check returns the error that reading the ledgers would give.
func (s *Searcher) Check(ctx context.Context) error {
	return s.read(ctx, func(*ledger.Reader) error { return nil })
}

func (s *Searcher) read(ctx context.Context, use func(*ledger.Reader) error) error {
	var ledgers []*ledger.Ledger
	for _, path := range s.Ledgers {
		l, err := ledger.Open(ctx, path)
		if err != nil {
			return err
		}
		defer l.Close()
		ledgers = append(ledgers, l)
	}
	reader, err := ledger.NewReader(ctx, ledgers)
	if err != nil {
		return err
	}
	return use(reader)
}
