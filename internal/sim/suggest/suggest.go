// Package suggest searches for guarantees and maximums under which a replay's jobs wait less. See docs/reference/plan.md.
//
// It is a greedy search. Its effort is counted in replays, so it is deterministic unless it runs into its deadline.
package suggest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits/entitlement"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
)

const (
	// effort is how many containers a search may replay in all. It makes from fewestReplays to mostReplays.
	effort                     = 6_000_000
	fewestReplays, mostReplays = 16, 240
	// atOnce is how many changes are tried before the best is taken.
	atOnce = 4
	// mostSteps is how far the search steps back from a result that hurts a critical queue on the days it did not see.
	mostSteps = 4
)

// Request is what a search starts from.
type Request struct {
	Workload *replay.Workload
	Config   *capacityconf.Config
	Added    replay.Added
	Policy   *policy.Policy
	// Before is the whole workload's replay under Config, with the added nodes.
	Before *replay.Result
	// Deadline is when to settle for what has been found.
	Deadline time.Time
	// Progress is told what is being done, and how much of it is.
	Progress func(doing string, share float64)
}

// Suggestion is what a search has found.
type Suggestion struct {
	// Values has the new value of each key. It is empty if nothing better was found.
	Values map[string]string
	Config *capacityconf.Config
	// Result is the whole workload's replay. The search did not see the jobs that came from Unseen on.
	Result *replay.Result
	Unseen time.Duration
	// HeldBack is true if a better result was dropped, as it made a critical queue worse on those days.
	HeldBack bool
	// CutShort is true if the time ran out before the search did.
	CutShort bool
}

// candidate is a configuration, and how the jobs that the search sees fare under it.
type candidate struct {
	values   map[string]string
	config   *capacityconf.Config
	entitled map[string]*entitlement.Queue
	*standing
}

type search struct {
	Request
	seen  *replay.Workload
	sizes map[string]resource.Vector
	// load is by leaf and by each of its ancestors.
	load        map[demand.Place]float64
	today       *candidate
	tried       map[string]bool
	done, limit int
	cutShort    bool
}

// Search sees the first two thirds of the jobs, and replays them all under what it finds.
func Search(ctx context.Context, request Request) (*Suggestion, error) {
	unseen := split(request.Workload)
	s := &search{Request: request, seen: request.Workload.Until(unseen), tried: map[string]bool{},
		sizes: request.Workload.Sizes(request.Config.Types, request.Added)}
	s.limit = min(max(effort/max(s.seen.Containers(), 1), fewestReplays), mostReplays)
	s.load = withAncestors(s.seen.Load(s.Config.Types, s.Added))
	unchanged, err := s.Config.WithValues(nil)
	if err != nil {
		return nil, err
	}
	s.today = &candidate{values: map[string]string{}, config: unchanged, entitled: s.entitle(s.Config)}
	path, found := []*candidate{s.today}, &Suggestion{Config: s.Config, Result: s.Before, Unseen: unseen}
	// Each stage leaves time for those after it, and for Shortfalls.
	err = s.within(ctx, 0.45, func(ctx context.Context) error {
		if err := s.play(ctx, s.today); err != nil {
			return err
		}
		return s.descend(ctx, &path, s.limit*3/4, s.improvements)
	})
	if err == nil && len(path) > 1 {
		err = s.within(ctx, 0.3, func(ctx context.Context) error { return s.descend(ctx, &path, s.limit, s.simplifications) })
	}
	if err == nil {
		err = s.within(ctx, 1, func(ctx context.Context) error { return s.conclude(ctx, path[1:], found) })
	}
	found.CutShort = s.cutShort
	return found, err
}

// within gives a stage a share of the time that is left. To run out of it is no error.
func (s *search) within(ctx context.Context, share float64, stage func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, time.Duration(share*float64(time.Until(s.Deadline))))
	defer cancel()
	err := stage(limited)
	if errors.Is(err, context.DeadlineExceeded) {
		s.cutShort = true
		return ctx.Err()
	}
	return err
}

// split is when two thirds of the jobs have come: the midnight before, if that leaves the search a day.
func split(w *replay.Workload) time.Duration {
	const day = 24 * time.Hour
	if len(w.Jobs) == 0 {
		return w.To
	}
	at := w.Jobs[len(w.Jobs)*2/3].At
	if midnight := w.Start.Add(at).Truncate(day).Sub(w.Start); midnight >= w.From+day && midnight > w.Jobs[len(w.Jobs)/2].At {
		return midnight
	}
	return at
}

// descend adds to a path for as long as one of the changes to its last candidate does better.
func (s *search) descend(ctx context.Context, path *[]*candidate, limit int, changes func(context.Context, *candidate) []map[string]string) error {
	last := (*path)[len(*path)-1]
	for untried := changes(ctx, last); len(untried) > 0 && s.done < limit; {
		var batch []*candidate
		for ; len(untried) > 0 && len(batch) < atOnce && ctx.Err() == nil; untried = untried[1:] {
			if next := s.prepare(untried[0]); next != nil {
				batch = append(batch, next)
			}
		}
		if err := s.playAll(ctx, batch); err != nil {
			return err
		}
		batch = slices.DeleteFunc(batch, func(c *candidate) bool { return c.harms(s.today.standing, s.Policy) })
		slices.SortStableFunc(batch, func(a, b *candidate) int { return cmp.Compare(a.score(), b.score()) })
		if len(batch) > 0 && batch[0].score() < last.score()-leastGain {
			last = batch[0]
			*path, untried = append(*path, last), changes(ctx, last)
		}
	}
	return ctx.Err()
}

// prepare returns nil for values that have been tried, that Hadoop would refuse, or that take what must not be taken.
func (s *search) prepare(values map[string]string) *candidate {
	key := fmt.Sprint(values)
	if s.tried[key] || len(values) == 0 {
		return nil
	}
	s.tried[key] = true
	config, err := s.Config.WithValues(values)
	if err != nil || len(config.Warnings) > len(s.today.config.Warnings) {
		return nil
	}
	next := &candidate{values: values, config: config, entitled: s.entitle(config)}
	for path, was := range s.today.entitled {
		critical := s.Policy.Of(path).Class == policy.Critical
		for partition, old := range was.Partitions {
			now := next.entitled[path].Partitions[partition]
			if critical && (old.Guaranteed.Exceeds(now.Guaranteed) || old.Max.Exceeds(now.Max)) || losesAll(old.Guaranteed, now.Guaranteed) {
				return nil
			}
		}
	}
	return next
}

func (s *search) entitle(config *capacityconf.Config) map[string]*entitlement.Queue {
	division, all := entitlement.NewDivision(&config.Settings, s.sizes), map[string]*entitlement.Queue{}
	for q := range config.Root.All() {
		all[q.Path] = division.Of(q)
	}
	return all
}

func losesAll(before, after resource.Vector) bool {
	for i := range before {
		if before[i] > 0 && after[i] == 0 {
			return true
		}
	}
	return false
}

func (s *search) playAll(ctx context.Context, batch []*candidate) error {
	var playing sync.WaitGroup
	errs := make([]error, len(batch))
	for i, c := range batch {
		playing.Go(func() { errs[i] = s.play(ctx, c) })
	}
	playing.Wait()
	s.done += len(batch)
	s.Progress("Searching", min(float64(s.done)/float64(s.limit), 1))
	return cmp.Or(ctx.Err(), errors.Join(errs...))
}

func (s *search) play(ctx context.Context, c *candidate) error {
	result, err := s.seen.Play(ctx, c.config, s.Added, nil)
	if err == nil {
		c.standing = newStanding(result, 0, s.Policy)
	}
	return err
}

// conclude takes the last of the steps that harms nobody on the unseen days either.
func (s *search) conclude(ctx context.Context, steps []*candidate, found *Suggestion) error {
	for _, c := range slices.Backward(steps[max(len(steps)-mostSteps, 0):]) {
		result, err := s.Workload.Play(ctx, c.config, s.Added, func(share float64) { s.Progress("Replaying under the suggestion", share) })
		if err != nil {
			return err
		}
		harms := func(from time.Duration) bool {
			return newStanding(result, from, s.Policy).harms(newStanding(s.Before, from, s.Policy), s.Policy)
		}
		if !harms(0) && !harms(found.Unseen) {
			found.Values, found.Config, found.Result = c.values, c.config, result
			return nil
		}
		found.HeldBack = true
	}
	return nil
}
