package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// The reasons of the warnings that are about a mistake in the policy file.
const (
	UnknownQueue = "unknown_queue"
	UnknownPrice = "unknown_price"
)

// WarningSimulated is the reason of the warning that a ledger is of no real cluster.
const WarningSimulated = "simulated"

// Warning is something that the reader of a bill has to know.
type Warning struct {
	// Reason is one word for programs, and Text is for people.
	Reason string `json:"reason"`
	Text   string `json:"text"`
}

// seen is what the warnings need to know of the applications that were counted.
type seen struct {
	owners       map[ledger.Owner]bool
	partitions   map[string]bool
	hiddenQueues map[string]bool
	// queues are those that have existed, with their ancestors. They are read when first needed.
	queues map[string]bool

	applications, hidden, withoutQueue, format1, partialWaits int
}

func newSeen() seen {
	return seen{owners: map[ledger.Owner]bool{}, partitions: map[string]bool{}, hiddenQueues: map[string]bool{}}
}

func (s *seen) application(a *ledger.Application) {
	s.applications++
	if a.Hidden {
		s.hidden, s.hiddenQueues[a.Queue] = s.hidden+1, true
	}
	if a.DaysOnly {
		s.format1++
	}
	if a.Queue == "" {
		s.withoutQueue++
	}
}

func (s *seen) wait(a *ledger.Application) {
	if a.WaitPartial && !a.DaysOnly {
		s.partialWaits++
	}
}

// WasRejected reports whether no queue took an application. Format 1 has no cause, and shows only that it never ran.
func WasRejected(a *ledger.Application) bool {
	return failedUnstarted(a) && a.DaysOnly || len(a.Usage) == 0 && a.Cause.Rejected()
}

// failedUnstarted also holds for a rejection whose cause is not known, such as one that ACLs hide.
func failedUnstarted(a *ledger.Application) bool {
	return len(a.Usage) == 0 && a.FinalStatus == "failed" && a.Launched.IsZero()
}

func (r *Report) queueExisted(ctx context.Context, path string) (bool, error) {
	if r.seen.queues == nil {
		paths, err := r.reader.QueuePaths(ctx)
		if err != nil {
			return false, err
		}
		r.seen.queues = map[string]bool{}
		for _, own := range paths {
			addWithAncestors(r.seen.queues, own)
		}
	}
	return r.seen.queues[path], nil
}

func addWithAncestors(queues map[string]bool, path string) {
	for ; path != "" && !queues[path]; path = path[:max(strings.LastIndexByte(path, '.'), 0)] {
		queues[path] = true
	}
}

func (r *Report) addWarning(reason, format string, arguments ...any) {
	r.Warnings = append(r.Warnings, Warning{reason, fmt.Sprintf(format, arguments...)})
}

func (r *Report) warn(ctx context.Context) error {
	if r.reader.Simulated() {
		r.addWarning(WarningSimulated, "The ledger is of a simulation, and not of a real cluster.")
	}
	if err := r.warnOfQueues(ctx); err != nil {
		return err
	}
	r.warnOfPrices()
	r.warnOfUnplaced()
	count := func(n int) string { return wording.Plural(n, "application") }
	if r.seen.applications == 0 && len(r.filters) > 0 {
		r.addWarning("no_match", "Nothing in this period passes the filter. Names are exact, and a queue needs its full path.")
	}
	if r.seen.withoutQueue > 0 && slices.Contains(r.columns, ByQueue) {
		r.addWarning("rejected", "The line without a queue has %s that no queue took.", count(r.seen.withoutQueue))
	}
	if r.seen.format1 > 0 {
		r.addWarning("format_1", "Ledger format 1 recorded %s. It has no partition, type or tags, only whole days in UTC, "+
			"and only the wait for the ApplicationMaster.", count(r.seen.format1))
	}
	// A simulation is read at every event, however long the time between two.
	if r.seen.partialWaits > 0 && !r.reader.Simulated() {
		r.addWarning("partial_waits", "The waits may be too short for %s that ran while the cluster was not read.",
			count(r.seen.partialWaits))
	}
	return nil
}

func (r *Report) warnOfQueues(ctx context.Context) error {
	var withoutTeam, unrecorded []string
	for owner := range r.seen.owners {
		if owner.Team == "" && slices.Contains(r.By, ByTeam) {
			withoutTeam = append(withoutTeam, owner.Queue)
		} else if owner.Team != "" && owner.Team == r.teams[owner.Queue] && r.uses(ByTeam) && !r.CurrentTeams {
			unrecorded = append(unrecorded, owner.Queue)
		}
	}
	if slices.Sort(unrecorded); len(unrecorded) > 0 {
		r.addWarning("team_not_recorded", "Some usage of %s was recorded without a team, so it follows today's policy file. "+
			"A reorganisation would change this bill: keep a copy of the file with it.", wording.Abridge(unrecorded))
	}
	if r.Policy != nil {
		if _, err := r.queueExisted(ctx, ""); err != nil {
			return err
		}
		for owner := range r.seen.owners {
			addWithAncestors(r.seen.queues, owner.Queue)
		}
		if unknown := slices.DeleteFunc(r.Policy.Paths(), func(path string) bool { return r.seen.queues[path] }); len(unknown) > 0 {
			r.addWarning(UnknownQueue, "The policy file names %s that the ledger has never seen: %s. "+
				"If a name is misspelt, its team is not billed for it.", wording.Plural(len(unknown), "queue"), strings.Join(unknown, ", "))
		}
	}
	if slices.Sort(withoutTeam); len(withoutTeam) > 0 {
		r.addWarning("no_team", "No team is billed for %s. Teams come from --queues.policy-file.", wording.Abridge(withoutTeam))
	}
	return nil
}

// eachTariff goes in order of day and partition, so that sums do not vary from run to run.
func (r *Report) eachTariff(visit func(d *day, partition string, t *tariff)) {
	for _, number := range slices.Sorted(maps.Keys(r.days)) {
		d := r.days[number]
		for _, partition := range slices.Sorted(maps.Keys(d.tariffs)) {
			visit(d, partition, d.tariffs[partition])
		}
	}
}

// Unpriced returns the resource-seconds of the Total to which no price applied, and their partitions.
func (r *Report) Unpriced() (seconds ledger.Amounts, partitions [][]string) {
	seconds, partitions = make(ledger.Amounts, len(r.Types)), make([][]string, len(r.Types))
	r.eachTariff(func(_ *day, partition string, t *tariff) {
		for i, used := range t.used {
			if used > 0 && !t.priced[i] {
				if seconds[i] += used; !slices.Contains(partitions[i], partition) {
					partitions[i] = append(partitions[i], partition)
				}
			}
		}
	})
	return seconds, partitions
}

func (r *Report) warnOfPrices() {
	if !r.Priced() {
		return
	}
	unpriced, partitions := r.Unpriced()
	var names []string
	for i, kind := range r.Types {
		if unpriced[i] > 0 && unpriced[i] < r.Total.Consumed.At(i)*(1-1e-9) {
			r.addWarning("no_price", "The cost leaves out %s on %s, for which no price is set.",
				HoursInWords(r.Types[i:i+1], unpriced[i:]), wording.Abridge(partitions[i]))
		} else if unpriced[i] > 0 {
			names = append(names, kind.Name)
		}
	}
	if len(names) > 0 {
		r.addWarning("no_price", "The cost leaves out what has no price: %s.", strings.Join(names, ", "))
	}
	unknown := map[string]bool{}
	for _, price := range r.Policy.Prices() {
		if _, known := r.Types.Index(price.Resource); !known {
			unknown["the resource "+price.Resource] = true
		} else if price.Partition != "" && len(r.seen.partitions) > 0 && !r.seen.partitions[price.Partition] {
			unknown["the partition "+price.Partition] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unknown)) {
		r.addWarning(UnknownPrice, "The policy file has a price for %s, which the cluster did not have in this period. Is it misspelt?", name)
	}
}

// UnplacedUsage returns the resource-seconds of the Total that have no partition.
func (r *Report) UnplacedUsage() (seconds ledger.Amounts) {
	r.eachTariff(func(_ *day, partition string, t *tariff) {
		if partition == Unplaced {
			seconds = seconds.Plus(t.used)
		}
	})
	return seconds
}

// warnOfUnplaced says what such usage would cost on the dearest partition, if that is more than it was billed at.
func (r *Report) warnOfUnplaced() {
	var billed, dearest float64
	r.eachTariff(func(d *day, partition string, t *tariff) {
		if partition != Unplaced {
			return
		}
		highest := &tariff{perSecond: slices.Clone(t.perSecond)}
		for _, price := range r.Policy.Prices() {
			for i, own := range newTariff(r.Policy, r.Types, price.Partition, d.from).perSecond {
				highest.perSecond[i] = max(highest.perSecond[i], own)
			}
		}
		billed, dearest = billed+t.cost(t.used), dearest+highest.cost(t.used)
	})
	words := HoursInWords(r.Types, r.UnplacedUsage())
	switch {
	case words == "" || !r.Priced() && !r.byPartition:
	case r.Priced() && toCents(dearest) > toCents(billed):
		r.addWarning("unplaced", "The partition is unknown for %s. At the general prices, that costs %s. "+
			"On the dearest it would be %s.", words, r.money(toCents(billed)), r.money(toCents(dearest)))
	case r.Priced():
		r.addWarning("unplaced", "The partition is unknown for %s. At the general prices, that costs %s.", words, r.money(toCents(billed)))
	default:
		r.addWarning("unplaced", "The partition is unknown for %s.", words)
	}
}
