// Package wording writes values for people: plurals, and names that are safe on a terminal.
package wording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Printable escapes what would break a line, steer the terminal, or pass for a plain space.
func Printable(text string) string {
	return escape(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// WithoutControls escapes only what breaks a line, steers a terminal or reorders text.
// Other scripts' spaces and joiners stay, for a file in which names are looked up.
func WithoutControls(text string) string {
	return escape(text, func(r rune) bool {
		return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	})
}

// WriteJSON writes indented JSON that is safe on a terminal. The encoder alone lets C1 controls and reordering through.
func WriteJSON[T any](to io.Writer, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var safe bytes.Buffer
	for _, r := range string(text) + "\n" {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err = safe.WriteTo(to)
	return err
}

func escape(text string, unwanted func(rune) bool) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	for _, r := range text {
		if unwanted(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Plural writes a count and its noun, as in "1 error" or "2 errors".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// Abridge lists the first few names, and says how many more there are.
func Abridge(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Duration writes a time in one unit, rounded down, as in "90 s", "5 min" or "12 days".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	whole := func(unit time.Duration) string { return strconv.FormatInt(int64(max(d, 0)/unit), 10) }
	switch {
	case d < time.Second:
		return whole(time.Millisecond) + " ms"
	case d < 10*time.Second:
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + " s"
	case d < 2*time.Minute:
		return whole(time.Second) + " s"
	case d < 2*time.Hour:
		return whole(time.Minute) + " min"
	case d < 4*day:
		return whole(time.Hour) + " h"
	}
	return whole(day) + " days"
}
