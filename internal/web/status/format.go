package status

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// amount is a quantity of one resource.
type amount struct {
	Known    bool
	declared int64
	unit     resource.Unit
	// value is in base units.
	value float64
}

func amountOf(amounts resource.Vector, position int, unit resource.Unit) amount {
	declared, known := amounts.At(position)
	value, understood := unit.Base(declared)
	return amount{Known: known && understood, declared: declared, unit: unit, value: value}
}

// Positive reports whether there is something to draw.
func (a amount) Positive() bool { return a.value > 0 }

// IsZero is also true for an unknown amount.
func (a amount) IsZero() bool { return a.value == 0 }

// length is the amount as drawn. Hadoop's values can drift below zero, which only the text shows.
func (a amount) length() float64 { return max(a.value, 0) }

func (a amount) String() string {
	if !a.Known {
		return "–"
	}
	return a.unit.Words(a.declared)
}

// Before leaves out the unit if the amount that follows has the same one.
func (a amount) Before(next amount) string {
	text := a.String()
	if number, unit, found := strings.Cut(text, " "); found && strings.HasSuffix(next.String(), unit) {
		return number
	}
	return text
}

// The most characters that a page shows of a name that a user chose, and of a sentence that can contain such names.
const (
	maxName  = 120
	maxProse = 1000
)

func shortName(name string) string { return shorten(name, maxName) }

func shorten(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}

// sentence writes an error for a page.
func sentence(err error) string {
	text := shorten(err.Error(), maxProse)
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:] + "."
}
