package explain

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// addAmounts names the guarantees and maximums that a draft changes. Where the modes that Hadoop may be in disagree,
// it gives the larger change, and says "may".
func (l *effectList) addAmounts(d *draft) {
	unedited := *d
	unedited.edited = nil
	var before, after []entitlements
	for _, legacy := range d.modes {
		before, after = append(before, unedited.divide(legacy, true)), append(after, d.divide(legacy, true))
	}
	for queue := range l.Root.All() {
		part, here := on(queue, d.partition), place{queue, d.partition}
		var guarantees, maximums []resource.Vector
		for mode := range d.modes {
			guaranteed, maximum := afterEdit(part, before[mode][queue], after[mode][queue])
			if queue == l.Root { // It has nothing on a label until some key names that.
				guaranteed, maximum = after[mode][queue].Guaranteed, after[mode][queue].Max
			}
			guarantees, maximums = append(guarantees, guaranteed), append(maximums, maximum)
		}
		l.guarantees[here] = l.least(guarantees[0], guarantees[len(guarantees)-1])
		if queue == l.leaf {
			continue
		}
		if shift, sure := l.widestShift(part.Guaranteed, guarantees); shift != nil {
			l.add(here, "Its guarantee on %s %s %s.", l.partitionName(d.partition), shift.verb(sure), shift).Guarantee = shift
		}
		if shift, sure := l.widestShift(part.Max, maximums); shift != nil {
			// Hadoop does not publish whether such a maximum is the queue's own, which would stay.
			mayBeOwn := (part.Max.IsZero() || hasAmounts(queue)) && !slices.Contains(l.lineage, queue)
			l.add(here, "Its maximum on %s %s %s.", l.partitionName(d.partition), shift.verb(sure && !mayBeOwn), shift).Maximum = shift
		}
	}
}

// widestShift takes each amount from one or two outcomes: the lowest if that is a fall, and else the highest.
func (v *leafView) widestShift(from resource.Vector, outcomes []resource.Vector) (_ *Shift, sure bool) {
	first, last := outcomes[0], outcomes[len(outcomes)-1]
	return v.shift(from, v.each(func(position int) int64 {
		if lowest := min(at(first, position), at(last, position)); lowest < at(from, position) {
			return lowest
		}
		return max(at(first, position), at(last, position))
	})), v.same(first, last)
}

// shift returns nil if no enforced amount differs.
func (v *leafView) shift(from, to resource.Vector) *Shift {
	var shift Shift
	for _, position := range slices.Sorted(slices.Values(v.inspector.Enforced())) {
		if before, known := from.At(position); known && before != at(to, position) {
			shift.From, shift.To = append(shift.From, v.amount(position, before)), append(shift.To, v.amount(position, at(to, position)))
		}
	}
	if shift.From == nil {
		return nil
	}
	return &shift
}

func (s *Shift) falls() bool {
	return s != nil && !slices.EqualFunc(s.From, s.To, func(from, to Amount) bool { return to.Value > from.Value })
}

func (s *Shift) verb(sure bool) string {
	verb := "rise"
	if s.falls() {
		verb = "fall"
	}
	if !sure {
		return "may " + verb
	}
	return verb + "s"
}

// String gives both sides, as in "from 8 GiB memory to 4 GiB memory".
func (s *Shift) String() string {
	words := func(amounts []Amount) string {
		if len(amounts) > 1 && !slices.ContainsFunc(amounts, func(amount Amount) bool { return amount.Value != 0 }) {
			return "nothing"
		}
		return joinAmounts(amounts)
	}
	return "from " + words(s.From) + " to " + words(s.To)
}
