package series

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

// DefaultMaxSeries is the default limit on a scrape. 10,000 queues on three partitions stay below it.
const DefaultMaxSeries = 2_000_000

// maxRenderings is how many choices of collectors keep their series between scrapes, as for a few jobs with collect[].
const maxRenderings = 4

// rendering is the collectors' series for one set of replies.
type rendering struct {
	collectors string
	inputs     inputs
	shared     *metric.Shared
	outcomes   []outcome
}

// inputs identifies all that the collectors' series are made from.
type inputs struct {
	sources string
	policy  *policy.Policy
	totals  *accounting.Totals
}

// renderings lets scrapes share their series while the replies behind them are reused. A Collector and those that
// Only makes from it have one together, and render one at a time, so memory does not grow with the scrapers.
type renderings struct {
	maxSeries int
	logger    *slog.Logger
	sizes     atomic.Pointer[metric.Sizes]

	mutex sync.Mutex
	// refused has the collectors that were over the limit when last rendered.
	refused map[string]bool
	// latest has the most recently used last.
	latest []*rendering
}

func newRenderings(options Options) *renderings {
	r := &renderings{maxSeries: cmp.Or(options.MaxSeries, DefaultMaxSeries), logger: options.Logger, refused: map[string]bool{}}
	r.sizes.Store(&metric.Sizes{})
	return r
}

// of also returns a way to the families, which builds them again unless this scrape is the first.
func (r *renderings) of(s *scrape, specs []collectorSpec) (*rendering, func() metric.Families) {
	wanted := &rendering{
		collectors: strings.Join(names(specs), ","),
		inputs:     inputs{sources: s.Fingerprint(), policy: s.policyFile.policy, totals: s.totals},
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if i := slices.IndexFunc(r.latest, func(old *rendering) bool { return old.collectors == wanted.collectors }); i >= 0 {
		if r.latest[i].inputs == wanted.inputs {
			wanted = r.latest[i]
		}
		r.latest = slices.Delete(r.latest, i, i+1)
	}
	render := func() metric.Families {
		families, _ := r.render(s, specs)
		return families
	}
	if wanted.shared == nil {
		began := time.Now()
		families, outcomes := r.render(s, specs)
		for _, result := range outcomes {
			r.logRefusal(result)
		}
		wanted.shared, wanted.outcomes = metric.NewShared(time.Since(began)), outcomes
		render = func() metric.Families { return families }
	}
	r.latest = append(r.latest, wanted)
	if len(r.latest) > maxRenderings {
		r.latest = slices.Delete(r.latest, 0, 1)
	}
	return wanted, render
}

func (r *renderings) render(s *scrape, specs []collectorSpec) (families metric.Families, outcomes []outcome) {
	if s.Standby() {
		specs = nil
	}
	labeller, budget := metric.NewLabeller(*r.sizes.Load()), metric.NewBudget(r.maxSeries)
	for _, spec := range specs {
		left := budget
		own, result := s.collect(spec, labeller, &left)
		if left.Exceeded() {
			result.success = false
			result.err = fmt.Errorf("it would take the scrape past the limit of %d series, or their usual size", r.maxSeries)
		} else {
			families, budget = append(families, own...), left
		}
		outcomes = append(outcomes, result)
	}
	r.sizes.Store(new(labeller.Sizes()))
	return families.Sorted(), outcomes
}

func (r *renderings) logRefusal(result outcome) {
	if result.err != nil && !r.refused[result.name] {
		r.logger.Error("A collector has no series", "collector", result.name, "err", result.err,
			"try", "fold or filter the queues, or raise the limit: see docs/reference/metrics.md")
	}
	r.refused[result.name] = result.err != nil
}
