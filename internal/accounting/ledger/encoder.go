package ledger

import (
	"strconv"
	"time"
)

// The file's JSON is only arrays of numbers, and null for one that is not known. A year's report reads 40 million of them,
// which a general decoder cannot do in its time.

const null = "null"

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

func (e *encoder) optional(number int64, known bool) {
	if known {
		e.numbers(number)
	} else {
		e.separate()
		e.text = append(e.text, null...)
	}
}

// time writes the milliseconds since another time, which take half the digits.
func (e *encoder) time(t time.Time, since int64) { e.optional(milliseconds(t)-since, !t.IsZero()) }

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
