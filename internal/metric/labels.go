package metric

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// maxValueLength limits a label's value, since every series of a thing repeats it.
const maxValueLength = 1024

// LabelValues are in the order of their table's labels.
type LabelValues [6]string

// labelSets are the labels of one table's things, which all its families share.
type labelSets struct {
	names []string
	// labels are those of all the Labeller's tables.
	labels *[]label
	sets   []labelSet
}

func (s *labelSets) label(number int32) *label { return &(*s.labels)[number] }

// labelSet has the number of a label for each name.
type labelSet [len(LabelValues{})]int32

type label struct {
	value string
	// text is name="value", as in the text format.
	text string
}

// appendText appends one thing's labels as in the text format, braces included.
func (s *labelSets) appendText(text []byte, thing int32) []byte {
	if len(s.names) == 0 {
		return text
	}
	separator := byte('{')
	for _, number := range s.sets[thing][:len(s.names)] {
		text, separator = append(append(text, separator), s.label(number).text...), ','
	}
	return append(text, '}')
}

// Labeller makes the label sets of a scrape's tables, one table after another.
// It keeps each distinct label once, since a queue's path is in dozens of sets of most tables.
type Labeller struct {
	labels  *[]label
	numbers map[string]map[string]int32
	escape  *strings.Replacer
	// expected are the sizes of the scrape before.
	expected, sizes Sizes

	// The rest is about the current table.
	table   *labelSets
	columns []column
	// seen stays empty for as long as each set is above the latest, as in most tables. None can be a duplicate then.
	seen   map[labelSet]struct{}
	latest labelSet
	// length is that of the latest set's text.
	length int
}

// column finds the labels of one name.
type column struct {
	name string
	// position is the name's place among the LabelValues.
	position int
	numbers  map[string]int32
	// The thing before often has the same value. Its number is -1 until there is one.
	lastValue  string
	lastNumber int32
}

// Sizes has the number of things in each table, by the name of its first metric.
type Sizes map[string]int

// NewLabeller has no labels yet. With the sizes of an earlier scrape, which can be nil, no table has to grow.
func NewLabeller(expected Sizes) *Labeller {
	return &Labeller{
		expected: expected,
		sizes:    Sizes{},
		labels:   new([]label),
		numbers:  map[string]map[string]int32{},
		escape:   strings.NewReplacer(`\`, `\\`, "\n", `\n`, `"`, `\"`),
		seen:     map[labelSet]struct{}{},
	}
}

// Sizes are those of the tables so far.
func (l *Labeller) Sizes() Sizes { return l.sizes }

// startTable returns the sets that add will fill.
func (l *Labeller) startTable(names []string, size int) *labelSets {
	size += size / 32 // Room for a few new things.
	l.table, l.columns = &labelSets{names: slices.Sorted(slices.Values(names)), labels: l.labels, sets: make([]labelSet, 0, size)}, nil
	clear(l.seen)
	for _, name := range l.table.names {
		if l.numbers[name] == nil {
			l.numbers[name] = map[string]int32{}
		}
		l.columns = append(l.columns, column{name: name, position: slices.Index(names, name), numbers: l.numbers[name], lastNumber: -1})
	}
	return l.table
}

// add returns the number of a thing's label set, or false if the table has been given the same values before.
func (l *Labeller) add(values LabelValues) (thing int32, isNew bool) {
	var set, asGiven labelSet
	l.length = 0
	for i := range l.columns {
		column := &l.columns[i]
		if value := values[column.position]; column.lastNumber < 0 || value != column.lastValue {
			column.lastValue, column.lastNumber = value, l.number(column, value)
		}
		set[i], asGiven[column.position] = column.lastNumber, column.lastNumber
		l.length += len(l.table.label(set[i]).text) + len(",")
	}
	inOrder := len(l.table.sets) == 0 || len(l.seen) == 0 && slices.Compare(asGiven[:], l.latest[:]) > 0
	if !inOrder && l.hasSeen(set) {
		return 0, false
	}
	l.table.sets, l.latest = append(l.table.sets, set), asGiven
	return int32(len(l.table.sets) - 1), true
}

func (l *Labeller) hasSeen(set labelSet) bool {
	for _, earlier := range l.table.sets[len(l.seen):] {
		l.seen[earlier] = struct{}{}
	}
	_, seen := l.seen[set]
	return seen
}

func (l *Labeller) number(column *column, value string) int32 {
	if number, known := column.numbers[value]; known {
		return number
	}
	// Two values can be the same once they are valid.
	clean := strings.ToValidUTF8(shorten(value), "\uFFFD")
	number, known := column.numbers[clean]
	if !known {
		number = int32(len(*l.labels))
		*l.labels = append(*l.labels, label{value: clean, text: column.name + `="` + l.escape.Replace(clean) + `"`})
	}
	column.numbers[value], column.numbers[clean] = number, number
	return number
}

// shorten ends a value that is too long with a hash of the whole, so that different values stay different.
func shorten(value string) string {
	if len(value) <= maxValueLength {
		return value
	}
	hash := sha256.Sum256([]byte(value))
	end := fmt.Sprintf("...%x", hash[:8])
	return strings.ToValidUTF8(value[:maxValueLength-len(end)], "") + end
}
