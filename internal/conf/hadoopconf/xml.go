package hadoopconf

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
)

// The limits on one file together with everything that it includes.
const (
	maxBytes        = 32 << 20
	maxElements     = 2_000_000
	maxNesting      = 64
	maxIncludeDepth = 16
	maxIncludes     = 1000
	maxEntities     = 100
)

// budget is what a file and its includes have used of the limits.
type budget struct{ bytes, elements, includes int }

func (b *budget) spend(size int) error {
	if b.bytes += size; b.bytes > maxBytes {
		return fmt.Errorf("larger than the limit of %d MiB, which counts includes and entities", maxBytes>>20)
	}
	return nil
}

// definition is one <property> element. An empty value defines nothing, but can still make the key final.
type definition struct {
	Property
	hasValue, final bool
}

func (d *definition) set(field, text string) {
	switch field {
	case "name":
		d.Key = Trim(text)
	case "value":
		d.Value, d.hasValue = text, true
	case "final":
		d.final = text == "true"
	}
}

// document reads one file and its includes into a flat list of definitions.
type document struct {
	budget
	source      Source
	definitions []definition
	// open lists the files being read, outermost first.
	open     []string
	included []Include
}

// Include is a file that another one includes.
type Include struct {
	// Href is as written, and File where it led.
	Href, File string
}

func (d *document) read(name string, content []byte) error {
	top, err := (&parser{name: name, budget: &d.budget, forProperties: true}).parse(content)
	if err != nil {
		return err
	}
	d.open = append(d.open, name)
	defer func() { d.open = d.open[:len(d.open)-1] }()
	return d.collect([]*Element{top}, &definition{})
}

// collect takes properties at any depth, as Hadoop does. The fields that it meets go into the current one.
func (d *document) collect(elements []*Element, current *definition) error {
	for _, e := range elements {
		within := e.Children
		switch e.Name {
		case "property":
			*current = definition{Property: Property{File: e.File, Line: e.Line}}
			for field, text := range e.Attributes {
				current.set(field, text)
			}
		case "name":
			current.Line = e.Line
		case "fallback":
			continue
		case "include":
			var err error
			if within, err = d.include(e); err != nil {
				return fmt.Errorf("%s:%d: %w", e.File, e.Line, err)
			}
		}
		if err := d.collect(within, current); err != nil {
			return err
		}
		if e.allText != "" {
			current.set(e.Name, e.allText)
		}
		if e.Name == "property" && current.Key != "" {
			d.definitions = append(d.definitions, *current)
		}
	}
	return nil
}

// include reads the file that an element names. If there is none, it returns the content of the fallback.
func (d *document) include(e *Element) (fallback []*Element, err error) {
	href, given := e.Attributes["href"]
	if !given {
		return nil, nil
	}
	candidates, err := d.includeCandidates(href, e.File)
	if err != nil {
		return nil, err
	}
	if d.includes++; d.includes > maxIncludes {
		return nil, fmt.Errorf("more includes than the limit of %d", maxIncludes)
	}
	for _, name := range candidates {
		content, err := d.source.readFile(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return nil, err
		case slices.Contains(d.open, name):
			return nil, fmt.Errorf("include cycle: %s -> %s", strings.Join(d.open, " -> "), name)
		case len(d.open) > maxIncludeDepth:
			return nil, fmt.Errorf("includes are nested deeper than the limit of %d", maxIncludeDepth)
		}
		d.included = append(d.included, Include{href, name})
		return nil, d.read(name, content)
	}
	for _, child := range e.Children {
		if child.Name == "fallback" {
			return child.Children, nil
		}
	}
	return nil, fmt.Errorf("the included file %q does not exist, and the include has no fallback", href)
}

// includeCandidates lists where Hadoop would look: on its class path, which starts with the
// configuration directory, and then beside the including file.
func (d *document) includeCandidates(href, from string) ([]string, error) {
	if target, err := url.Parse(href); err == nil && target.Scheme != "" {
		if target.Scheme != "file" || (target.Host != "" && target.Host != "localhost") {
			return nil, fmt.Errorf("the include of a %s URL is never fetched: copy the file here and include it "+
				"by its path", target.Scheme)
		}
		href = target.Path + target.Opaque
	}
	if path.IsAbs(href) {
		return []string{path.Clean(href)}, nil
	}
	return []string{d.source.path(href), path.Join(path.Dir(from), href)}, nil
}
