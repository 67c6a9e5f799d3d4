package jsonstream

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Bytes returns the text of the string, number or boolean at the cursor, valid until the next call.
// Anything else is empty. A string of more than 32 KiB has lost its middle.
func (r *Reader) Bytes() []byte {
	switch r.peek() {
	case '"':
		raw := r.raw()
		if r.err != nil {
			return nil
		}
		if bytes.IndexByte(raw, '\\') < 0 {
			return raw[1 : len(raw)-1]
		}
		if bytes.HasPrefix(raw, []byte(shortStart)) {
			return nil // It is a block, and so not text.
		}
		if !utf8.Valid(raw) {
			raw = []byte(spellInvalid(raw, `\\x`)) // Unquoting would make all invalid bytes the same.
		}
		return appendUnquoted(nil, raw)
	case '0', 't', 'f':
		return r.raw()
	}
	r.skip()
	return nil
}

func appendUnquoted(to, quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return append(to, quoted[1:len(quoted)-1]...)
	}
	// The tokenizer has checked the escapes. What is left to go wrong is invalid UTF-8, which comes out as U+FFFD.
	to, _ = jsontext.AppendUnquote(to, quoted)
	return to
}

// Int returns the whole number at the cursor, and whether there is one that fits.
func (r *Reader) Int() (int64, bool) {
	text := r.Bytes()
	if len(text) == 1 && '0' <= text[0] && text[0] <= '9' {
		return int64(text[0] - '0'), true
	}
	if number, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return number, true
	}
	// Beyond 2^53 a float no longer says which whole number was meant.
	number, ok := r.parseFloat(text)
	if !ok || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return 0, false
	}
	return int64(number), true
}

// Float returns the finite number at the cursor, and whether there is one.
func (r *Reader) Float() (float64, bool) { return r.parseFloat(r.Bytes()) }

// IsNonFinite reports whether the value at the cursor is an infinite or NaN number.
func (r *Reader) IsNonFinite() bool {
	before := r.nonFiniteTotal
	r.Float()
	return r.nonFiniteTotal > before
}

func (r *Reader) parseFloat(text []byte) (float64, bool) {
	// A number too large for a float comes back as an infinity along with its error.
	number, err := strconv.ParseFloat(string(text), 64)
	if math.IsInf(number, 0) || math.IsNaN(number) {
		if r.nonFinite == nil {
			r.nonFinite = map[string]int{}
		}
		r.nonFinite[r.Intern(r.key)]++
		r.nonFiniteTotal++
		return 0, false
	}
	return number, err == nil
}

// Bool returns the boolean at the cursor, and whether there is one.
func (r *Reader) Bool() (value, ok bool) {
	text := r.Bytes()
	return string(text) == "true", string(text) == "true" || string(text) == "false"
}
