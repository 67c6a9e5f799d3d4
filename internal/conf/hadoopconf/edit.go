package hadoopconf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// WithValues returns the properties as they would be after an edit of some values, final ones too.
// A key that is not set counts as added to a file.
func (p *Properties) WithValues(file string, values map[string]string) (*Properties, error) {
	next := *p
	next.values = maps.Clone(p.values)
	for key, value := range values {
		own := p.values[key]
		if !own.IsSet() {
			own = Property{Key: key, File: p.Path(file), Line: 1}
		}
		own.Value = value
		next.values[key] = own
	}
	// Other values may name these as variables.
	return &next, next.expandAll()
}

// Final returns the definition that made a key final. It is not set if none did.
func (p *Properties) Final(key string) Property { return p.final[key] }

// Edit returns a file with other values, and every other byte as it was. A property with a line is changed where it
// is defined. One without is added at the end.
func Edit(content []byte, changes []Property) ([]byte, error) {
	form := encoding.Nop
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(content, []byte(mark)) {
			form = unicode.UTF16(order, unicode.ExpectBOM)
		}
	}
	text, err := form.NewDecoder().Bytes(content)
	if err != nil {
		return nil, err
	}
	splices, err := splicesFor(text, changes)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return a.from - b.from })
	for _, own := range slices.Backward(splices) {
		text = slices.Concat(text[:own.from], []byte(own.text), text[own.to:])
	}
	return form.NewEncoder().Bytes(text)
}

// splice puts a text in place of some bytes.
type splice struct {
	from, to int
	text     string
}

func splicesFor(text []byte, changes []Property) (splices []splice, _ error) {
	lineEnd := regexp.MustCompile(`\r\n?|\n`)
	lineEnds := lineEnd.FindAllIndex(text, -1)
	lineAt := func(offset int) int {
		before, _ := slices.BinarySearchFunc(lineEnds, offset, func(end []int, offset int) int { return end[0] - offset })
		return before + 1
	}
	bare := regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllFunc(text, func(comment []byte) []byte {
		return bytes.Repeat([]byte(" "), len(comment))
	})
	name, value := fieldPattern("name"), fieldPattern("value")
	definitions := map[string][][]int{}
	for _, at := range regexp.MustCompile(`(?s)<property\b[^>]*/>|<property\b.*?</property\s*>`).FindAllIndex(bare, -1) {
		if from, to, found := field(name, bare, at); found {
			key := html.UnescapeString(string(bare[from:to]))
			definitions[key] = append(definitions[key], at)
		}
	}
	for _, change := range changes {
		if !change.IsSet() {
			newline := cmp.Or(string(lineEnd.Find(text)), "\n")
			end := bytes.LastIndex(bare, []byte("</"))
			if end < 0 {
				return nil, errors.New("the file has no closing tag")
			}
			splices = append(splices, splice{end, end, fmt.Sprintf("  <property>%[1]s    <name>%[2]s</name>%[1]s    <value>%[3]s</value>%[1]s  </property>%[1]s",
				newline, html.EscapeString(change.Key), html.EscapeString(change.Value))})
			continue
		}
		var last *splice
		for _, at := range definitions[change.Key] {
			if from, to, found := field(value, bare, at); found && lineAt(at[0]) <= change.Line && change.Line <= lineAt(at[1]) {
				last = &splice{from, to, html.EscapeString(change.Value)}
			}
		}
		if last == nil {
			return nil, fmt.Errorf("line %d: %s is written in a form that cannot be edited", change.Line, change.Key)
		}
		splices = append(splices, *last)
	}
	return splices, nil
}

// fieldPattern matches a field of a property, as an element or an attribute. One of its groups is the text, unpadded.
func fieldPattern(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)<` + name + `\s*>\s*(?:<!\[CDATA\[\s*)?(.*?)\s*(?:\]\]>\s*)?</` + name + `\s*>|\s` +
		name + `\s*=\s*["']\s*([^"']*?)\s*["']`)
}

func field(pattern *regexp.Regexp, text []byte, within []int) (from, to int, found bool) {
	at := pattern.FindSubmatchIndex(text[within[0]:within[1]])
	if at == nil {
		return 0, 0, false
	}
	return within[0] + max(at[2], at[4]), within[0] + max(at[3], at[5]), true
}
