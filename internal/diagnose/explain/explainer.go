package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// Sources are what an explanation is made from. A snapshot with fewer gives a poorer one.
const Sources = cluster.WholeCluster | cluster.ApplicationUsage | cluster.SourceRequests | cluster.ConfigurationStore

// The errors, besides cluster.ErrTooManyLookUps and those of the ResourceManager.
var (
	ErrMalformedID = errors.New("an application id looks like application_1700000000000_0042")
	ErrStandby     = errors.New("no ResourceManager is active")
)

// Options say which names an explanation may have. The zero value withholds them all.
// Hadoop's diagnostics can hold any name, so they need both.
type Options struct {
	ShowUsers, ShowApplications bool
	// Policy says which queues are critical, and has the prices. It can be nil.
	Policy *policy.Policy
	// Searcher has the applications that have ended.
	Searcher search.Searcher
}

func (o Options) showsText() bool { return o.ShowUsers && o.ShowApplications }

// Explainer explains waits on one cluster. It is safe for concurrent use.
type Explainer struct {
	finder  cluster.Finder
	options Options
}

// New returns an Explainer. Without a finder it answers only for the applications that a snapshot lists.
func New(finder cluster.Finder, options Options) *Explainer {
	return &Explainer{finder: finder, options: options}
}

// LooksLikeID reports whether a text is meant as an application id, be it well formed or not.
func LooksLikeID(text string) bool {
	const pattern = `(?i)^\s*(application_|(app|application|appattempt|attempt|container|job|task)?[-_ ]?(e\d+_)?\d{10,}[-_]\d|application-?\d{10})`
	_, found := cluster.FindApplicationID(text)
	return found || strings.Contains(text, "://") || regexp.MustCompile(pattern).MatchString(text)
}

// ParseID returns the id of the application that any of its ids or addresses names. Its error wraps ErrMalformedID.
func ParseID(text string) (string, error) {
	if id, ok := cluster.FindApplicationID(text); ok {
		return id, nil
	}
	if parts := regexp.MustCompile(`(\d{13})[-_](\d{4,9})(\D|$)`).FindStringSubmatch(text); parts != nil {
		return "", fmt.Errorf("%.80q is malformed: %w. Try application_%s_%s", text, ErrMalformedID, parts[1], parts[2])
	}
	return "", fmt.Errorf("%.80q is malformed: %w", text, ErrMalformedID)
}

// Explain reads a cluster, and answers for an application id, or else for a queue.
func (e *Explainer) Explain(ctx context.Context, provider cluster.Provider, subject string) (*Explanation, error) {
	if !LooksLikeID(subject) {
		return e.Queue(ctx, provider.Snapshot(ctx, Sources), subject)
	}
	// A slip of the hand should not have to wait for the cluster.
	if _, err := ParseID(subject); err != nil {
		return nil, err
	}
	return e.Application(ctx, provider.Snapshot(ctx, Sources), subject)
}

// Application answers for one application. That it has ended, is hidden or does not exist is an answer, and no error.
func (e *Explainer) Application(ctx context.Context, snapshot *cluster.Snapshot, id string) (*Explanation, error) {
	id, err := ParseID(id)
	if err != nil {
		return nil, err
	}
	return e.explainApplication(ctx, snapshot, id)
}

// Recorded answers for one application from the ledgers alone.
func (e *Explainer) Recorded(ctx context.Context, id string) (*Explanation, error) {
	id, err := ParseID(id)
	if err != nil {
		return nil, err
	}
	job, err := e.newJob(ctx, &cluster.Snapshot{Time: time.Now()}, id)
	if err != nil {
		return nil, err
	}
	answer := newExplanation(job.Snapshot)
	if job.Recorded == nil {
		answer.Status, answer.Application = StatusNotFound, &Application{ID: id}
		answer.Summary = fmt.Sprintf("The ledger has no application %s. To ask the ResourceManager too, pass --yarn.url.", id)
		return answer, nil
	}
	return e.fromLedger(answer, job), nil
}

// Queue answers for a queue and those below it. The name is a full path, or the end of only one.
func (e *Explainer) Queue(ctx context.Context, snapshot *cluster.Snapshot, name string) (*Explanation, error) {
	if err := Unusable(snapshot); err != nil {
		return nil, err
	}
	answer := e.explainQueue(ctx, snapshot, strings.TrimSpace(name))
	addRunTimes(answer.Waits, snapshot)
	addUnhealthyNodes(answer, snapshot)
	addSaving(answer, snapshot)
	return answer, nil
}

// ErrUnreadable wraps the cause for which a ResourceManager gave no queues.
var ErrUnreadable = errors.New("cannot read the queues")

// Unusable says why a snapshot has no queues.
func Unusable(s *cluster.Snapshot) error {
	switch {
	case s.Root != nil:
		return nil
	case s.Standby():
		return ErrStandby
	}
	var causes []error
	for _, source := range s.Sources {
		if source.Source == 0 || source.Source == cluster.SourceScheduler {
			causes = append(causes, source.Err)
		}
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, cmp.Or(append(causes, errors.New("there are none"))...))
}

var errNoLookUps = errors.New("applications cannot be looked up here")

func (e *Explainer) find(ctx context.Context, s *cluster.Snapshot, id string) (cluster.Report, error) {
	if e.finder == nil {
		return cluster.Report{}, errNoLookUps
	}
	return e.finder(ctx, s, id)
}

// newExplanation starts an answer with the notes that hold for the whole snapshot.
func newExplanation(s *cluster.Snapshot) *Explanation {
	answer := &Explanation{Time: s.Time, Waits: []Wait{}}
	for _, source := range s.Sources {
		if source.Err != nil {
			answer.note("The source %s could not be read, so some obstacles may go unseen.", source.Name)
		}
	}
	if late := s.OutOfStep(cluster.SourceApps|cluster.SourceNodes|cluster.SourceRequests, cluster.SourceScheduler); len(late) > 0 {
		answer.note("The queues were read more than %s apart from the %s, so some obstacles may go unseen. That happens while the ResourceManager is slow.",
			cluster.MaxReadGap, strings.Join(late, " and "))
	}
	return answer
}

func (x *Explanation) note(format string, values ...any) {
	x.Notes = append(x.Notes, fmt.Sprintf(format, values...))
}

func (e *Explainer) setDiagnostics(answer *Explanation, diagnostics string) {
	diagnostics = strings.TrimSpace(diagnostics)
	if e.options.showsText() {
		answer.Diagnostics = diagnostics
	} else if diagnostics != "" {
		answer.note("Hadoop's diagnostics are withheld, because they can name users and applications. " +
			"The explain command shows them, and so does an exporter that runs with --web.show-names.")
	}
}

// summarise says in one clause why something waits.
func summarise(waits []Wait) string { return titles(waits) + "." + outlook(waits) }

func titles(waits []Wait) string {
	var titles []string
	for _, w := range waits {
		title := strings.ToLower(w.Title[:1]) + w.Title[1:]
		if strings.HasPrefix(w.Title, "ApplicationMaster") {
			title = w.Title
		}
		titles = appendNew(titles, title)
	}
	return strings.Join(titles, "; ")
}

// outlook is a further sentence, or nothing.
func outlook(waits []Wait) string {
	switch {
	case slices.ContainsFunc(waits, func(w Wait) bool { return w.Permanent }):
		return " As things are, some of what is asked for can never start."
	case slices.ContainsFunc(waits, func(w Wait) bool { return len(w.Blockers) > 0 && w.Reason != wait.ReasonBehind }):
		return " Other work that cannot start may be blocking it."
	}
	return ""
}

func plural(count int64, noun string) string { return wording.Plural(int(count), noun) }
