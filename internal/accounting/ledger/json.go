package ledger

import (
	"iter"
	"strconv"
	"time"
)

// The file's JSON is only arrays of numbers. A year's report reads 30 million of them, which a general decoder
// cannot do in its time.

// encoder writes such arrays.
type encoder struct {
	text []byte
	// name gives a word its number, and positions has the caller's position for each of the file's types.
	name      func(string) int64
	positions []int
}

func (e *encoder) separate() {
	if len(e.text) > 0 && e.text[len(e.text)-1] != '[' {
		e.text = append(e.text, ',')
	}
}

func (e *encoder) array(members func()) {
	e.separate()
	e.text = append(e.text, '[')
	members()
	e.text = append(e.text, ']')
}

// take returns what has been written, and starts anew.
func (e *encoder) take() string {
	text := string(e.text)
	e.text = e.text[:0]
	return text
}

func (e *encoder) numbers(numbers ...int64) {
	for _, number := range numbers {
		e.separate()
		e.text = strconv.AppendInt(e.text, number, 10)
	}
}

func (e *encoder) words(words ...string) {
	for _, word := range words {
		e.numbers(e.name(word))
	}
}

// amounts leaves out the zeros at the end.
func (e *encoder) amounts(amounts Amounts) {
	positions := e.positions
	for len(positions) > 0 && amounts.At(positions[len(positions)-1]) == 0 {
		positions = positions[:len(positions)-1]
	}
	e.array(func() {
		for _, position := range positions {
			e.separate()
			e.text = strconv.AppendFloat(e.text, amounts.At(position)/storedUnit(position), 'f', -1, 64)
		}
	})
}

func encodeList[T any](e *encoder, items []T, fields func(*encoder, *T)) {
	e.array(func() {
		for i := range items {
			e.array(func() { fields(e, &items[i]) })
		}
	})
}

// flags packs truth values, the first into the lowest bit.
func flags(values ...bool) (packed int64) {
	for i, value := range values {
		if value {
			packed |= 1 << i
		}
	}
	return packed
}

func milliseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func timeOf(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}

// decoder reads such arrays. After a fault it gives zeros, and is damaged.
type decoder struct {
	text    string
	damaged bool
	names   []string
	// positions has the caller's position for each of the file's types, or -1. The caller has width types.
	positions []int
	width     int
	room      *room
}

func (d *decoder) fail() { d.text, d.damaged = "", true }

func (d *decoder) skip(c byte) bool {
	found := d.text != "" && d.text[0] == c
	if found {
		d.text = d.text[1:]
	}
	return found
}

func (d *decoder) open() {
	if d.skip(','); !d.skip('[') {
		d.fail()
	}
}

// more reports whether an array goes on, and otherwise reads its end.
func (d *decoder) more() bool {
	if d.text == "" {
		d.fail()
	}
	return !d.damaged && !d.skip(']')
}

func (d *decoder) close() {
	if d.more() {
		d.fail()
	}
}

// list yields once within each array of an array.
func (d *decoder) list() iter.Seq[int] {
	return func(yield func(int) bool) {
		d.open()
		for i := 0; d.more(); i++ {
			d.open()
			if !yield(i) {
				return
			}
			d.close()
		}
	}
}

// digits reads a number's text. If that is a whole number of at most 18 digits, it also gives the value.
func (d *decoder) digits() (text string, value int64, whole bool) {
	if text = d.text; text != "" && text[0] == ',' {
		text = text[1:]
	}
	end := 0
	for ; end < len(text) && text[end]-'0' <= 9; end++ {
		value = value*10 + int64(text[end]-'0')
	}
	whole = end > 0 && end <= 18
	for ; end < len(text) && text[end] != ',' && text[end] != ']'; end++ {
		whole = false
	}
	d.text = text[end:]
	return text[:end], value, whole
}

func (d *decoder) number() int64 {
	text, value, whole := d.digits()
	if whole {
		return value
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		d.fail()
	}
	return value
}

func (d *decoder) amount() float64 {
	text, value, whole := d.digits()
	if whole {
		return float64(value)
	}
	amount, err := strconv.ParseFloat(text, 64)
	if err != nil {
		d.fail()
	}
	return amount
}

func (d *decoder) time() time.Time { return timeOf(d.number()) }

func (d *decoder) duration() time.Duration { return time.Duration(d.number()) * time.Millisecond }

func (d *decoder) word() string {
	id := d.number()
	if id < 0 || id >= int64(len(d.names)) {
		d.fail()
		return ""
	}
	return d.names[id]
}

func (d *decoder) flags(values ...*bool) {
	packed := d.number()
	for i, value := range values {
		*value = packed&(1<<i) != 0
	}
}

func (d *decoder) amounts() (amounts Amounts) {
	d.open()
	for i := 0; d.more(); i++ {
		if amounts == nil {
			amounts = d.room.newAmounts(d.width)
		}
		// A type that came after the reader began is left out.
		if amount := d.amount(); i < len(d.positions) && d.positions[i] >= 0 {
			amounts[d.positions[i]] = amount * storedUnit(i)
		}
	}
	return amounts
}
