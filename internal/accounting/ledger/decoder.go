package ledger

import (
	"iter"
	"strconv"
	"strings"
	"time"
)

// decoder reads what an encoder wrote, and each value's comma with it. After a fault it gives zeros, and is damaged.
type decoder struct {
	text    string
	at      int
	damaged bool
	names   []string
	// positions has the caller's position for each of the file's types, or -1. The caller has width types.
	positions []int
	width     int
	// room is where amounts go. Whoever is done with them may empty it, and so spare the next ones an allocation.
	room Amounts
}

func (d *decoder) start(text string) { d.text, d.at = text, 0 }

func (d *decoder) fail() { d.at, d.damaged = len(d.text), true }

func (d *decoder) done() bool { return d.at >= len(d.text) }

func (d *decoder) skip(c byte) bool {
	found := d.at < len(d.text) && d.text[d.at] == c
	if found {
		d.at++
	}
	return found
}

func (d *decoder) open() {
	if !d.skip('[') {
		d.fail()
	}
}

// more reports whether an array goes on.
func (d *decoder) more() bool { return d.at < len(d.text) && d.text[d.at] != ']' }

func (d *decoder) close() {
	if !d.skip(']') {
		d.fail()
	}
	d.skip(',')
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
		d.close()
	}
}

// whole reads the usual number, which is nothing but 1 to 18 digits. It leaves any other unread.
func (d *decoder) whole() (value int64, ok bool) {
	text, start := d.text, d.at
	for at := start; uint(at) < uint(len(text)); at++ {
		c := text[at]
		if c-'0' <= 9 {
			value = value*10 + int64(c-'0')
			continue
		}
		if c != ',' && c != ']' || uint(at-start-1) >= 18 {
			break
		}
		if c == ',' {
			at++
		}
		d.at = at
		return value, true
	}
	return 0, false
}

// token reads the text of any value but an array.
func (d *decoder) token() string {
	text := d.text[d.at:]
	if end := strings.IndexAny(text, ",]"); end >= 0 {
		text = text[:end]
	}
	d.at += len(text)
	d.skip(',')
	return text
}

func (d *decoder) number() int64 {
	if value, ok := d.whole(); ok {
		return value
	}
	value, err := strconv.ParseInt(d.token(), 10, 64)
	if err != nil {
		d.fail()
	}
	return value
}

func (d *decoder) amount() float64 {
	if value, ok := d.whole(); ok {
		return float64(value)
	}
	amount, err := strconv.ParseFloat(d.token(), 64)
	if err != nil {
		d.fail()
	}
	return amount
}

// null reads a value only if it is that.
func (d *decoder) null() bool {
	found := strings.HasPrefix(d.text[d.at:], null)
	if found {
		d.at += len(null)
		d.skip(',')
	}
	return found
}

func (d *decoder) time(since int64) time.Time {
	if d.null() {
		return time.Time{}
	}
	return time.UnixMilli(since + d.number())
}

func (d *decoder) duration() time.Duration { return time.Duration(d.number()) * time.Millisecond }

func (d *decoder) word() string {
	id, ok := d.whole()
	if !ok || id >= int64(len(d.names)) {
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
	if d.open(); d.more() {
		start := len(d.room)
		d.room = append(d.room, make(Amounts, d.width)...)
		amounts = d.room[start:len(d.room):len(d.room)]
	}
	for i := 0; d.more(); i++ {
		// A type that came after the reader began is left out.
		if amount := d.amount(); i < len(d.positions) && d.positions[i] >= 0 {
			amounts[d.positions[i]] = amount * storedUnit(i)
		}
	}
	d.close()
	return amounts
}
