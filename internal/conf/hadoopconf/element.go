package hadoopconf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Element is an element of an XML file that does not hold properties, as a DOM parser without namespaces sees it.
type Element struct {
	Name       string
	Attributes map[string]string
	Children   []*Element
	// Text is the first node within the element, comments aside. HasText is false if that is not text.
	Text    string
	HasText bool
	// Empty is true if the element holds nothing but comments.
	Empty bool
	File  string
	Line  int
}

// ParseElements returns the top element of a file, which errors call by the given name.
// It follows XMLUtils.newSecureDocumentBuilderFactory, which takes no DOCTYPE and no includes.
func ParseElements(name string, content []byte) (*Element, error) {
	if len(content) > maxBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, maxBytes>>20)
	}
	text, err := decode(name, content)
	if err != nil {
		return nil, err
	}
	document := &Element{}
	p := elementParser{name: name, open: []*Element{document}}
	decoder := newDecoder(text)
	for {
		p.line, _ = decoder.InputPos()
		start := decoder.InputOffset()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = p.handle(token, text[start:decoder.InputOffset()], start == 0)
		}
		if err != nil {
			return nil, locate(name, p.line, err)
		}
	}
	if last := p.open[len(p.open)-1]; last != document {
		return nil, fmt.Errorf("%s:%d: not well-formed XML: <%s> is never closed", name, last.Line, last.Name)
	}
	if len(document.Children) == 0 {
		return nil, fmt.Errorf("%s:1: not well-formed XML: the file is empty", name)
	}
	return document.Children[0], nil
}

type elementParser struct {
	name           string
	line, elements int
	// open starts with the document itself.
	open []*Element
	// firstText gathers an element's first text, which comments can interrupt. It is nil elsewhere.
	firstText *strings.Builder
}

func (p *elementParser) handle(token xml.Token, raw []byte, first bool) error {
	if err := checkMarkup(token, raw, first); err != nil {
		return err
	}
	current := p.open[len(p.open)-1]
	switch token := token.(type) {
	case xml.Comment:
		return nil
	case xml.Directive:
		return errors.New("a DOCTYPE, which Hadoop refuses in this file: remove it, and write its entities out")
	case xml.CharData:
		if len(p.open) == 1 && Trim(string(raw)) != "" {
			return errors.New("not well-formed XML: text outside the top element")
		}
		p.addText(current, string(token), bytes.HasPrefix(raw, []byte("<![CDATA[")))
		return nil
	case xml.EndElement:
		if name := fullName(token.Name); name != current.Name {
			return fmt.Errorf("not well-formed XML: </%s> does not close the element that is open", name)
		}
		p.open, p.firstText = p.open[:len(p.open)-1], nil
		return nil
	case xml.StartElement:
		current.Empty, p.firstText = false, nil
		return p.start(current, token)
	}
	current.Empty, p.firstText = false, nil
	return nil
}

func (p *elementParser) addText(element *Element, text string, isCDATA bool) {
	switch {
	case element.Empty && isCDATA:
		element.Text, element.HasText = text, true
	case element.Empty:
		p.firstText = &strings.Builder{}
	case isCDATA:
		p.firstText = nil
	}
	if p.firstText != nil {
		p.firstText.WriteString(text)
		element.Text, element.HasText = p.firstText.String(), true
	}
	element.Empty = false
}

func (p *elementParser) start(parent *Element, token xml.StartElement) error {
	if len(p.open) == 1 && len(parent.Children) > 0 {
		return fmt.Errorf("not well-formed XML: an element after the end of <%s>", parent.Children[0].Name)
	}
	if len(p.open) > maxNesting {
		return fmt.Errorf("elements are nested deeper than the limit of %d", maxNesting)
	}
	if p.elements++; p.elements > maxElements {
		return fmt.Errorf("more elements than the limit of %d", maxElements)
	}
	element := &Element{Name: fullName(token.Name), Empty: true, File: p.name, Line: p.line}
	if len(token.Attr) > 0 {
		element.Attributes = make(map[string]string, len(token.Attr))
	}
	for _, attribute := range token.Attr {
		element.Attributes[fullName(attribute.Name)] = attribute.Value
	}
	parent.Children = append(parent.Children, element)
	p.open = append(p.open, element)
	return nil
}

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
