package hadoopconf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// Property is a key, its value, and where it was set. Line is that of the name, or 0 if no file sets the key.
type Property struct {
	Key, Value string
	File       string
	Line       int
}

// IsSet reports whether a file sets the property.
func (p Property) IsSet() bool { return p.Line > 0 }

// properties is the outcome of reading files one after another.
type properties struct {
	source Source
	values map[string]Property
	// final holds the definition that made each key final.
	final map[string]Property
	// shadowed reports the definitions that have no effect.
	shadowed []Problem
}

// readSite reads what every daemon reads.
func readSite(source Source, files ...string) (*properties, error) {
	if err := source.checkDirectory(); err != nil {
		return nil, err
	}
	site := &properties{source: source, values: map[string]Property{}, final: map[string]Property{}}
	for _, name := range files {
		var err error
		if site, err = site.withFile(name); err != nil {
			return nil, err
		}
	}
	return site, nil
}

// withFile returns the properties after reading one more file of the directory, if it exists.
func (p *properties) withFile(name string) (*properties, error) {
	content, err := p.source.readFile(p.source.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err != nil {
		return nil, err
	}
	return p.withContent(p.source.path(name), content)
}

func (p *properties) withContent(name string, content []byte) (*properties, error) {
	definitions, err := parseDocument(p.source, name, content)
	if err != nil {
		return nil, err
	}
	next := &properties{source: p.source, values: maps.Clone(p.values), final: maps.Clone(p.final), shadowed: slices.Clone(p.shadowed)}
	for _, d := range definitions {
		next.define(d)
	}
	return next, nil
}

func (p *properties) define(d definition) {
	earlier := p.values[d.Key]
	differs := d.hasValue && trim(earlier.Value) != trim(d.Value)
	if final, isFinal := p.final[d.Key]; isFinal {
		if differs {
			p.shadow(d.Property, fmt.Sprintf("%s:%d made the key final", final.File, final.Line))
		}
		return
	}
	if differs && earlier.IsSet() {
		p.shadow(earlier, fmt.Sprintf("%s:%d sets the key again", d.File, d.Line))
	}
	if d.hasValue {
		p.values[d.Key] = d.Property
	}
	if d.final {
		p.final[d.Key] = d.Property
	}
}

func (p *properties) shadow(loser Property, reason string) {
	if concernsScheduling(loser.Key) || strings.HasPrefix(loser.Key, nodeAmountPrefix) {
		p.shadowed = append(p.shadowed, Problem{loser, "overridden-key", "This value has no effect: " + reason + ".", "Keep one of the two definitions."})
	}
}

// matching returns the properties whose key passes a test, unexpanded, in the order of file and line.
func (p *properties) matching(test func(key string) bool) []Property {
	var found []Property
	for key, property := range p.values {
		if test(key) {
			found = append(found, property)
		}
	}
	slices.SortFunc(found, func(a, b Property) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Key, b.Key))
	})
	return found
}

func (p *properties) withPrefix(prefix string) []Property {
	return p.matching(func(key string) bool { return strings.HasPrefix(key, prefix) })
}
