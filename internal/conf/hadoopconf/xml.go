package hadoopconf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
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

// definition is one <property> element. An empty value defines nothing, but can still make the key final.
type definition struct {
	Property
	hasValue, final bool
}

// document reads one file and its includes into a flat list of definitions.
type document struct {
	source      Source
	definitions []definition
	// open lists the files being read, outermost first.
	open            []string
	bytes, includes int
}

// fileParser is the state within a single file.
type fileParser struct {
	*document
	name    string
	content []byte
	decoder *xml.Decoder
	// line is where the current token starts.
	line, depth int
	hasRoot     bool
	text        strings.Builder
	current     definition
	// missing is the target of the enclosing include, while it still needs a fallback.
	missing string
}

func parseDocument(source Source, name string, content []byte) ([]definition, error) {
	d := document{source: source}
	err := d.parse(name, content)
	return d.definitions, err
}

func (d *document) parse(name string, content []byte) error {
	if err := d.spend(len(content)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	text, err := decode(name, content)
	if err != nil {
		return err
	}
	p := fileParser{document: d, name: name, content: text, decoder: newDecoder(text)}
	d.open = append(d.open, name)
	defer func() { d.open = d.open[:len(d.open)-1] }()
	if err := p.run(); err != nil {
		return locate(name, p.line, err)
	}
	return nil
}

func (d *document) spend(size int) error {
	d.bytes += size
	if d.bytes > maxBytes {
		return fmt.Errorf("larger than the limit of %d MiB, which counts includes and entities", maxBytes>>20)
	}
	return nil
}

func (p *fileParser) run() error {
	for {
		p.line, _ = p.decoder.InputPos()
		start := p.decoder.InputOffset()
		token, err := p.decoder.Token()
		if errors.Is(err, io.EOF) {
			if !p.hasRoot {
				return errors.New("no <configuration> element: the file is empty")
			}
			return nil
		}
		if err != nil {
			return err
		}
		if err := checkMarkup(token, p.content[start:p.decoder.InputOffset()], start == 0); err != nil {
			return err
		}
		if err := p.handle(token); err != nil {
			return err
		}
	}
}

func (p *fileParser) handle(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		return p.start(token)
	case xml.EndElement:
		return p.end(token)
	case xml.CharData:
		if p.depth == 0 && Trim(string(token)) != "" {
			return errors.New("not well-formed XML: text outside the <configuration> element")
		}
		p.text.Write(token)
	case xml.Directive:
		return p.declareEntities(string(token))
	}
	return nil
}

func (p *fileParser) start(element xml.StartElement) error {
	if p.depth == 0 && p.hasRoot {
		return errors.New("not well-formed XML: an element after the end of <configuration>")
	}
	p.hasRoot = true
	p.depth++
	if p.depth > maxNesting {
		return fmt.Errorf("elements are nested deeper than the limit of %d", maxNesting)
	}
	// Go's decoder leaves an undeclared prefix in place of the namespace, which is a URI.
	if element.Name.Space == "xi" {
		return errors.New(`not well-formed XML: the prefix xi is not declared: ` +
			`add xmlns:xi="http://www.w3.org/2001/XInclude" to <configuration>`)
	}
	switch element.Name.Local {
	case "property":
		p.current = definition{Property: Property{File: p.name, Line: p.line}}
		for _, attribute := range element.Attr {
			p.setField(attribute.Name.Local, attribute.Value)
		}
	case "name":
		p.current.Line = p.line
		p.text.Reset()
	case "value", "final":
		p.text.Reset()
	case "include":
		return p.include(element)
	case "fallback":
		if p.missing == "" {
			p.depth--
			return p.decoder.Skip()
		}
		p.missing = ""
	}
	return nil
}

func (p *fileParser) end(element xml.EndElement) error {
	p.depth--
	switch field := element.Name.Local; field {
	case "name", "value", "final":
		if p.text.Len() > 0 {
			p.setField(field, p.text.String())
		}
	case "property":
		if p.current.Key != "" {
			p.definitions = append(p.definitions, p.current)
		}
	case "include":
		if p.missing != "" {
			return fmt.Errorf("the included file %q does not exist, and the include has no fallback", p.missing)
		}
	}
	return nil
}

func (p *fileParser) setField(field, text string) {
	switch field {
	case "name":
		p.current.Key = Trim(text)
	case "value":
		p.current.Value, p.current.hasValue = text, true
	case "final":
		p.current.final = text == "true"
	}
}
