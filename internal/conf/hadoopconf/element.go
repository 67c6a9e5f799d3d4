package hadoopconf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Element is an element of an XML file.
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

	// allText is all the text within the element, its children's included.
	allText string
}

// ParseElements returns the top element of a file that does not hold properties. Errors call it by the given name.
// It follows XMLUtils.newSecureDocumentBuilderFactory, which takes no DOCTYPE and no includes.
func ParseElements(name string, content []byte) (*Element, error) {
	return (&parser{name: name, budget: &budget{}}).parse(content)
}

// parser reads one file into a tree.
type parser struct {
	*budget
	name string
	// forProperties allows a DOCTYPE and includes.
	forProperties bool

	content  []byte
	wasUTF16 bool
	decoder  *xml.Decoder
	// line is where the current token starts.
	line    int
	text    strings.Builder
	hasRoot bool
}

func (p *parser) parse(content []byte) (*Element, error) {
	if err := p.spend(len(content)); err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	p.wasUTF16 = !bytes.HasSuffix(content, text)
	// Go counts only line feeds as lines. It also refuses XML 1.1, which differs from 1.0 only in rare characters.
	text = regexp.MustCompile(`\r\n?`).ReplaceAll(text, []byte("\n"))
	p.content = regexp.MustCompile(`^(<\?xml\s+version\s*=\s*["']1\.)1`).ReplaceAll(text, []byte("${1}0"))
	p.decoder = xml.NewDecoder(bytes.NewReader(p.content))
	p.decoder.CharsetReader = p.decodeRest
	document := &Element{}
	err = p.fill(document, 0)
	switch syntax, isSyntax := errors.AsType[*xml.SyntaxError](err); {
	case isSyntax && strings.Contains(syntax.Msg, "entity"):
		syntax.Msg += " (write & as &amp;; only entities declared in the file as plain text are expanded)"
		fallthrough
	case isSyntax:
		return nil, fmt.Errorf("%s:%d: not well-formed XML: %s", p.name, syntax.Line, syntax.Msg)
	case !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s:%d: %w", p.name, p.line, err)
	case !p.hasRoot:
		return nil, fmt.Errorf("%s:%d: not well-formed XML: the file is empty", p.name, p.line)
	}
	return document.Children[0], nil
}

// decodeRest follows a declared encoding. It changes the content too, so that the decoder's offsets stay true.
func (p *parser) decodeRest(encoding string, rest io.Reader) (io.Reader, error) {
	if p.wasUTF16 {
		return rest, nil
	}
	rest, err := charset.NewReaderLabel(encoding, rest)
	if err != nil {
		return nil, err
	}
	decoded, err := io.ReadAll(rest)
	p.content = slices.Concat(p.content[:p.decoder.InputOffset()], decoded)
	return bytes.NewReader(decoded), err
}

// fill reads up to the end of an element. The document has depth 0, and ends with io.EOF.
func (p *parser) fill(e *Element, depth int) error {
	from := p.text.Len()
	// A comment does not end a text node, but a CDATA section does, and arrives as a token of its own.
	inFirstText, afterComment := true, true
	for {
		token, err := p.next(depth)
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.Comment:
			afterComment = true
			continue
		case xml.EndElement:
			e.allText = p.text.String()[from:]
			return nil
		case xml.CharData:
			p.text.Write(token)
			if inFirstText = inFirstText && afterComment; inFirstText {
				e.Text, e.HasText = p.text.String()[from:], true
			}
		case xml.StartElement:
			child, err := p.newElement(token, depth)
			if err == nil {
				err = p.fill(child, depth+1)
			}
			if err != nil {
				return err
			}
			e.Children, inFirstText = append(e.Children, child), false
		default:
			inFirstText = false
		}
		e.Empty, afterComment = false, false
	}
}

// next refuses the slips that Go's decoder lets pass and that would stop a ResourceManager.
func (p *parser) next(depth int) (xml.Token, error) {
	p.line, _ = p.decoder.InputPos()
	start := p.decoder.InputOffset()
	token, err := p.decoder.Token()
	switch token := token.(type) {
	case xml.StartElement:
		tag := p.content[start:p.decoder.InputOffset()]
		for _, attribute := range token.Attr {
			quote := bytes.IndexAny(tag, `"'`)
			if _, tag, _ = bytes.Cut(tag[quote+1:], tag[quote:quote+1]); bytes.IndexAny(tag, " \t\n/>") != 0 {
				return nil, fmt.Errorf("not well-formed XML: no space follows the attribute %s", attribute.Name.Local)
			}
		}
	case xml.Directive:
		err = p.declareEntities(string(token))
	case xml.CharData:
		if depth == 0 && Trim(string(token)) != "" {
			err = errors.New("not well-formed XML: text outside the top element")
		}
	case xml.Comment:
		if !utf8.Valid(token) {
			err = errors.New("invalid UTF-8: save the file as UTF-8, or declare its encoding")
		}
	case xml.ProcInst:
		switch declared := strings.ToLower(string(token.Inst)); {
		case !strings.EqualFold(token.Target, "xml"):
		case start > 0:
			err = errors.New("not well-formed XML: nothing may come before <?xml, not even a blank line or a comment")
		case !regexp.MustCompile(`^version\s*=\s*["'][^"']*["'](\s+(encoding|standalone)\s*=\s*["'][^"']*["'])*\s*$`).Match(token.Inst):
			err = errors.New(`not well-formed XML: write the declaration as <?xml version="1.0" encoding="UTF-8"?>`)
		case strings.Contains(declared, "encoding") && strings.Contains(declared, "utf-16") != p.wasUTF16:
			err = errors.New("the file declares one encoding but was saved in another, which Hadoop refuses: save it as declared")
		}
	}
	return token, err
}

func (p *parser) newElement(token xml.StartElement, depth int) (*Element, error) {
	p.elements++
	switch {
	case depth == 0 && p.hasRoot:
		return nil, errors.New("not well-formed XML: an element after the end of the top element")
	case depth == maxNesting:
		return nil, fmt.Errorf("elements are nested deeper than the limit of %d", maxNesting)
	case p.elements > maxElements:
		return nil, fmt.Errorf("more elements than the limit of %d", maxElements)
	// Go's decoder leaves an undeclared prefix in place of the namespace, which is a URI.
	case p.forProperties && token.Name.Space == "xi":
		return nil, errors.New(`not well-formed XML: the prefix xi is not declared: ` +
			`add xmlns:xi="http://www.w3.org/2001/XInclude" to <configuration>`)
	}
	p.hasRoot = true
	e := &Element{Name: token.Name.Local, Empty: true, File: p.name, Line: p.line}
	if len(token.Attr) > 0 {
		e.Attributes = make(map[string]string, len(token.Attr))
	}
	for _, attribute := range token.Attr {
		name := strings.TrimPrefix(attribute.Name.Space+":"+attribute.Name.Local, ":")
		if _, given := e.Attributes[name]; given {
			return nil, fmt.Errorf("not well-formed XML: the attribute %s is given twice", attribute.Name.Local)
		}
		e.Attributes[name] = attribute.Value
	}
	return e, nil
}

// declareEntities takes the plain-text entities from a DOCTYPE. An external entity, or one that holds
// markup or other entities, stays undeclared, so that using it is an error.
func (p *parser) declareEntities(directive string) error {
	if !p.forProperties {
		return errors.New("a DOCTYPE, which Hadoop refuses in this file: remove it, and write its entities out")
	}
	declaration := regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+(?:"([^"<&%]*)"|'([^'<&%]*)')\s*>`)
	if p.hasRoot || p.decoder.Entity != nil || !strings.HasPrefix(directive, "DOCTYPE") {
		return errors.New("not well-formed XML: <! starts neither a comment nor the file's one DOCTYPE")
	}
	p.decoder.Entity = map[string]string{}
	matches := declaration.FindAllStringSubmatch(directive, maxEntities+1)
	if len(matches) > maxEntities {
		return fmt.Errorf("more entities than the limit of %d", maxEntities)
	}
	// The first declaration of a name is the one that counts.
	for _, match := range slices.Backward(matches) {
		name, text := match[1], match[2]+match[3]
		if err := p.spend(len(text) * bytes.Count(p.content, []byte("&"+name+";"))); err != nil {
			return err
		}
		p.decoder.Entity[name] = text
	}
	return nil
}
