// Package hadoopconf reads Hadoop's XML properties as org.apache.hadoop.conf.Configuration of release 3.4.2 does,
// and finds the ResourceManager's address in them.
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

// Override is a definition that has no effect, because of another one.
type Override struct {
	Property
	// Reason names the other definition.
	Reason string
}

// Properties is the outcome of reading files one after another. It never changes once it has been returned.
type Properties struct {
	source Source
	values map[string]Property
	// final holds the definition that made each key final.
	final     map[string]Property
	overrides []Override
	included  []Include
	// expanded has the values that hold variables. Every queue that inherits one shares it.
	expanded map[string]expansion
}

// ReadSite reads files of a directory in order, and skips those that do not exist.
func ReadSite(source Source, files ...string) (*Properties, error) {
	if err := source.checkDirectory(); err != nil {
		return nil, err
	}
	site := &Properties{source: source, values: map[string]Property{}, final: map[string]Property{}}
	for _, name := range files {
		next, err := site.WithFile(name)
		if err != nil {
			return nil, err
		}
		site = next
	}
	return site, nil
}

// WithFile returns the properties after reading one more file of the directory, if it exists.
func (p *Properties) WithFile(name string) (*Properties, error) {
	content, err := p.source.readFile(p.source.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	}
	if err != nil {
		return nil, err
	}
	return p.WithContent(p.source.path(name), content)
}

// WithContent returns the properties after reading one more document, which errors call by the given name.
func (p *Properties) WithContent(name string, content []byte) (*Properties, error) {
	parsed := document{source: p.source}
	if err := parsed.read(name, content); err != nil {
		return nil, err
	}
	next := &Properties{source: p.source, values: maps.Clone(p.values), final: maps.Clone(p.final),
		overrides: slices.Clone(p.overrides), included: slices.Concat(p.included, parsed.included)}
	for _, d := range parsed.definitions {
		next.define(d)
	}
	if err := next.expandAll(); err != nil {
		return nil, err
	}
	return next, nil
}

// Included lists the files that were read through an include.
func (p *Properties) Included() []Include { return p.included }

func (p *Properties) define(d definition) {
	earlier := p.values[d.Key]
	differs := d.hasValue && Trim(earlier.Value) != Trim(d.Value)
	if final, isFinal := p.final[d.Key]; isFinal {
		if differs {
			p.overrides = append(p.overrides,
				Override{d.Property, fmt.Sprintf("%s:%d made the key final", final.File, final.Line)})
		}
		return
	}
	if differs && earlier.IsSet() {
		p.overrides = append(p.overrides, Override{earlier, fmt.Sprintf("%s:%d sets the key again", d.File, d.Line)})
	}
	if d.hasValue {
		p.values[d.Key] = d.Property
	}
	if d.final {
		p.final[d.Key] = d.Property
	}
}

// Matching returns the properties whose key passes a test, unexpanded, in the order of file and line.
func (p *Properties) Matching(test func(key string) bool) []Property {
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

// WithPrefix returns the properties whose key starts with a prefix, as Matching does.
func (p *Properties) WithPrefix(prefix string) []Property {
	return p.Matching(func(key string) bool { return strings.HasPrefix(key, prefix) })
}

// Get returns a property with its variables expanded. If they cannot be, it has the value as written, and an error.
func (p *Properties) Get(key string) (Property, error) {
	property, set := p.values[key]
	if !set {
		return Property{Key: key}, nil
	}
	result, hasVariables := p.expanded[key]
	if hasVariables {
		property.Value = result.value
	}
	return property, result.err
}

// Lookup is Get for a caller that does not report variables that cannot be expanded.
func (p *Properties) Lookup(key string) Property {
	property, _ := p.Get(key)
	return property
}

// Overrides lists the definitions that have no effect, in the order in which that was found.
func (p *Properties) Overrides() []Override { return slices.Clone(p.overrides) }

// Path is the full name of a file of the directory.
func (p *Properties) Path(name string) string { return p.source.path(name) }
