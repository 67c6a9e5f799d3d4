package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Cents are a whole number of hundredths of the currency.
type Cents float64

func (c Cents) String() string { return strconv.FormatFloat(float64(c)/100, 'f', 2, 64) }

// MarshalJSON writes units of the currency.
func (c Cents) MarshalJSON() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalJSON reads units of the currency.
func (c *Cents) UnmarshalJSON(text []byte) error {
	amount, err := strconv.ParseFloat(string(text), 64)
	*c = toCents(amount)
	return err
}

// exactCents drops the noise of floating point, which must not decide which way half a cent goes.
func exactCents(amount float64) float64 { return math.Round(amount*1e8) / 1e6 }

func toCents(amount float64) Cents { return Cents(math.Round(exactCents(amount))) }

func (r *Report) money(amount Cents) string {
	return strings.TrimSpace(amount.String() + " " + r.Policy.Currency())
}

// Cost prices resource-seconds on a partition and a day. A resource without a price costs nothing.
func Cost(prices *policy.Policy, types resource.Types, partition string, day time.Time, seconds ledger.Amounts) float64 {
	return newTariff(prices, types, partition, day).cost(seconds)
}

// tariff has the prices of one partition on one day, and the usage that they were applied to.
type tariff struct {
	perSecond []float64
	priced    []bool
	used      ledger.Amounts
}

func newTariff(prices *policy.Policy, types resource.Types, partition string, day time.Time) *tariff {
	t := &tariff{}
	for _, kind := range types {
		perHour, priced := prices.PerHour(kind.Name, partition, day)
		t.perSecond, t.priced = append(t.perSecond, perHour*Hours(kind, 1)), append(t.priced, priced)
	}
	return t
}

func (t *tariff) cost(seconds ledger.Amounts) (cost float64) {
	for i, amount := range seconds {
		cost += amount * t.perSecond[i]
	}
	return cost
}

// day is a day of the report's zone.
type day struct {
	from, to time.Time
	date     string
	tariffs  map[string]*tariff
	// first and end are from and to in milliseconds, which are quicker to compare.
	first, end int64
	// estimated is true if an estimate may need the times of its usage.
	inPeriod, estimated bool
}

// dayOf is quick for times that are close to the one before, as most are.
func (r *Report) dayOf(t time.Time) *day {
	if at := t.UnixMilli(); r.lastDay != nil && at >= r.lastDay.first && at < r.lastDay.end {
		return r.lastDay
	}
	local := t.In(r.From.Location())
	number := local.Year()*1000 + local.YearDay()
	if r.days[number] == nil {
		from, to := addDays(local, 0), addDays(local, 1)
		r.days[number] = &day{
			from: from, to: to, date: local.Format(time.DateOnly), tariffs: map[string]*tariff{}, first: from.UnixMilli(), end: to.UnixMilli(),
			inPeriod: !from.Before(r.From) && from.Before(r.end), estimated: r.shortfalls.needTimes(from, to),
		}
	}
	r.lastDay = r.days[number]
	return r.lastDay
}

func (r *Report) tariffOf(e *entry) *tariff {
	t := e.day.tariffs[e.partition]
	if t == nil {
		t = newTariff(r.Policy, r.Types, e.partition, e.day.from)
		e.day.tariffs[e.partition] = t
	}
	return t
}

// settle rounds the costs of lines, in order of labels, that have been added to a total since it was last settled.
// Only the total is rounded. It is the same sum whatever the lines are, and they share out its cents.
func settle(lines []*Line, total *Line) {
	for _, part := range [...]costOf{
		func(l *Line) (float64, *Cents) { return l.cost, &l.Cost },
		func(l *Line) (float64, *Cents) { return l.preemptedCost, &l.PreemptedCost },
	} {
		if exact, rounded := part(total); exact > 0 && len(lines) > 0 {
			shareOut(lines, part, toCents(exact)-*rounded, 0)
			*rounded = toCents(exact)
		}
	}
}

type costOf func(*Line) (exact float64, rounded *Cents)

// shareOut divides cents among the values of one label by the largest remainder, and then goes on with the next label.
// So a further key divides a line's cost without changing it.
func shareOut(lines []*Line, part costOf, cents Cents, label int) {
	if len(lines) == 1 {
		_, rounded := part(lines[0])
		*rounded = cents
		return
	}
	type group struct {
		lines     []*Line
		cents     Cents
		remainder float64
	}
	var groups []group
	for start, end, sum := 0, 1, 0.0; start < len(lines); end++ {
		exact, _ := part(lines[end-1])
		if sum += exact; end == len(lines) || lines[end].Labels[label] != lines[start].Labels[label] {
			whole, remainder := math.Modf(exactCents(sum))
			groups = append(groups, group{lines[start:end], Cents(whole), math.Round(remainder * 1e4)})
			start, sum, cents = end, 0, cents-Cents(whole)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.remainder, a.remainder) })
	for i, g := range groups {
		more := Cents(math.Ceil(float64(cents) / float64(len(groups)-i)))
		shareOut(g.lines, part, g.cents+more, label+1)
		cents -= more
	}
}
