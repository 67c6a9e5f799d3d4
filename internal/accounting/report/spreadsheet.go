package report

import (
	"regexp"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// SpreadsheetGuard keeps a name text in a spreadsheet, whichever separator that splits a line on.
// Quotes do not: they count only at the start of a cell, and another separator gives other cells.
type SpreadsheetGuard struct {
	notText, afterSeparator, afterSpace *regexp.Regexp
}

// NewSpreadsheetGuard compiles its patterns.
func NewSpreadsheetGuard() SpreadsheetGuard {
	const (
		sign    = `[-=+@＝＋－＠]`
		formula = `[\p{Z}"]*` + sign
		number  = `[\s(\p{Sc}]*\.?\d[\d.,:/ e%+-]*([ap]m)?[\s)\p{Sc}]*$|(true|false)$`
		month   = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)`
		date    = `\s*(\d+[ /-]?` + month + `|` + month + `[ /-]?\d)[\d ,/-]*$`
	)
	return SpreadsheetGuard{
		notText:        regexp.MustCompile(`(?i)^('|` + formula + `|` + number + `|` + date + `)`),
		afterSeparator: regexp.MustCompile(`([,;|])(` + formula + `)`),
		// Names are full of dashes and flags, so a word counts only if it could compute or call something.
		afterSpace: regexp.MustCompile(` ("*([=＝][^ ]|` + sign + `[^ ]*[(|!]))`),
	}
}

// Text returns the cell for a name.
func (g SpreadsheetGuard) Text(name string) string {
	name = wording.WithoutControls(name)
	if strings.ContainsAny(name, ",;| ") {
		name = g.afterSpace.ReplaceAllString(g.afterSeparator.ReplaceAllString(name, "$1'$2"), " '$1")
	}
	if g.notText.MatchString(name) {
		return "'" + name
	}
	return name
}
