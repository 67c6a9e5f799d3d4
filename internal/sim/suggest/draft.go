package suggest

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/demand"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
)

const (
	capacitySetting, maximumSetting = "capacity", "maximum-capacity"
	// keptShare of its guarantee stays with a queue however idle it was, since its work may come back.
	keptShare = 0.25
)

// seat is a queue of the files, on one partition.
type seat struct {
	*capacity.Queue
	partition string
}

func (s seat) key(setting string) string {
	return capacity.Prefix + s.Path + "." + capacity.PartitionKey(s.partition, setting)
}

func (s seat) family() (siblings []seat) {
	for _, q := range s.Parent.Children {
		siblings = append(siblings, seat{q, s.partition})
	}
	return siblings
}

// draft is a candidate's values while they are changed.
type draft struct {
	*search
	from   *candidate
	values map[string]string
}

func (s *search) newDraft(from *candidate) *draft {
	return &draft{search: s, from: from, values: maps.Clone(from.values)}
}

func (d *draft) original(key string) value { return parseValue(d.Config.Lookup(key).Value) }

func (d *draft) get(key string) value {
	return parseValue(cmp.Or(d.values[key], d.Config.Lookup(key).Value))
}

func (d *draft) set(key string, to value) {
	if d.values[key] = to.String(); d.values[key] == d.original(key).String() || !d.mayChange(key) {
		delete(d.values, key)
	}
}

// mayChange notes each key that it refuses.
func (s *search) mayChange(key string) bool {
	if s.Config.FinalOutside(key).IsSet() {
		s.final[key] = true
	}
	return !s.final[key]
}

// share is a queue's guarantee as a share of its partition, and need its load.
func (d *draft) share(q seat) float64 {
	return float64(d.from.entitled[q.Path].Partitions[q.partition].AbsoluteCapacity)
}

func (d *draft) need(q seat) float64 {
	return d.load[demand.Place{Queue: q.Path, Partition: q.partition}]
}

// donors are a queue's siblings that could give it some guarantee, the one with most to spare first.
func (d *draft) donors(to seat) []seat {
	donors := slices.DeleteFunc(to.family(), func(q seat) bool {
		for below := range q.All() {
			if d.Policy.Of(below.Path).Class == policy.Critical {
				return true
			}
		}
		return q == to || d.share(q) == 0
	})
	slices.SortStableFunc(donors, func(a, b seat) int { return cmp.Compare(d.need(a)-d.share(a), d.need(b)-d.share(b)) })
	return donors
}

// transfer moves guarantee between siblings, in round steps: about a share of the partition. It returns the share moved.
func (d *draft) transfer(from, to seat, share float64) (moved float64) {
	given, taken := d.get(from.key(capacitySetting)), d.get(to.key(capacitySetting))
	// The candidate's value stands for the candidate's share.
	whole := parseValue(d.from.config.Lookup(from.key(capacitySetting)).Value)
	least := d.original(from.key(capacitySetting))
	if !given.isLike(taken) || !given.isLike(whole) || !given.isLike(least) {
		return 0
	}
	family, all := from.family(), 0.0
	for _, q := range family {
		all += d.share(q)
	}
	for i := range given.numbers {
		perShare := whole.numbers[i] / d.share(from)
		grain := given.grain(i, perShare*all/float64(max(4*len(family), 20))*1.01)
		spare := math.Floor((given.numbers[i]-least.numbers[i]*keptShare)/grain + 1e-9)
		if amount := min(max(math.Round(share*perShare/grain), 1), spare) * grain; amount > 0 {
			given.numbers[i], taken.numbers[i] = given.numbers[i]-amount, taken.numbers[i]+amount
			moved = max(moved, amount/perShare)
		}
	}
	if moved == 0 || !d.mayChange(from.key(capacitySetting)) || !d.mayChange(to.key(capacitySetting)) {
		return 0
	}
	d.set(from.key(capacitySetting), given)
	d.set(to.key(capacitySetting), taken)
	if most := d.get(to.key(maximumSetting)); most.isLike(taken) {
		for i := range most.numbers {
			most.numbers[i] = max(most.numbers[i], taken.numbers[i])
		}
		d.set(to.key(maximumSetting), most)
	}
	return moved
}

// rebalance moves a queue's guarantee some of the way to its share of its family's load.
func (d *draft) rebalance(to seat, way float64, given map[seat]float64) {
	var shares, needs float64
	for _, q := range to.family() {
		shares, needs = shares+d.share(q), needs+d.need(q)
	}
	lacks := func(q seat) float64 { return way*(d.need(q)/needs*shares-d.share(q)) + given[q] }
	least := shares / float64(8*len(to.family()))
	for _, from := range d.donors(to) {
		if share := min(lacks(to), -lacks(from)); share > least {
			moved := d.transfer(from, to, share)
			given[from], given[to] = given[from]+moved, given[to]-moved
		}
	}
}

// scaleMaximum multiplies a maximum, within the queue's guarantee and its parent's maximum.
func (d *draft) scaleMaximum(q seat, factor float64) {
	key := q.key(maximumSetting)
	most, least := d.get(key), d.get(q.key(capacitySetting))
	if len(most.numbers) == 0 {
		if factor > 1 || q.Absolute {
			return
		}
		most = parseValue("100")
	}
	above := d.get(seat{q.Parent, q.partition}.key(maximumSetting))
	for i, number := range most.numbers {
		grain := most.grain(i, min(number/4, 5))
		if !most.isPercentage() {
			grain = most.grain(i, number/4)
		}
		number = math.Round(number*factor/grain) * grain
		switch {
		case most.isPercentage():
			number = min(number, 100)
		case most.isLike(above):
			number = min(number, above.numbers[i])
		}
		if most.isLike(least) {
			number = max(number, least.numbers[i])
		}
		most.numbers[i] = number
	}
	d.set(key, most)
}

// lift takes a maximum away as far as its form allows.
func (d *draft) lift(q seat) {
	if d.get(q.key(maximumSetting)).isPercentage() {
		d.set(q.key(maximumSetting), parseValue("100"))
	} else {
		d.scaleMaximum(q, 2)
	}
}
