package hadoopconf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// newDecoder reads text that decode has returned.
func newDecoder(text []byte) *xml.Decoder {
	// Hadoop takes XML 1.1 and Go does not. The two differ only in rare characters.
	text = regexp.MustCompile(`^(<\?xml\s+version\s*=\s*["']1\.)1`).ReplaceAll(text, []byte("${1}0"))
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}

// checkMarkup finds the faults in a token that Java's parsers refuse and Go's lets pass.
func checkMarkup(token xml.Token, raw []byte, first bool) error {
	switch token := token.(type) {
	case xml.StartElement:
		return checkAttributes(token, raw)
	case xml.ProcInst:
		if strings.EqualFold(token.Target, "xml") {
			return checkDeclaration(raw, first)
		}
	}
	return nil
}

func checkDeclaration(raw []byte, first bool) error {
	if !first {
		return errors.New("not well-formed XML: nothing may come before <?xml, not even a blank line or a comment")
	}
	const value = `\s*=\s*("[^"]*"|'[^']*')`
	if !regexp.MustCompile(`^<\?xml\s+version` + value + `(\s+encoding` + value +
		`)?(\s+standalone\s*=\s*["'](yes|no)["'])?\s*\?>$`).Match(raw) {
		return errors.New(`not well-formed XML: write the declaration as <?xml version="1.0" encoding="UTF-8"?>`)
	}
	return nil
}

func checkAttributes(element xml.StartElement, raw []byte) error {
	seen := map[xml.Name]bool{}
	for _, attribute := range element.Attr {
		if seen[attribute.Name] {
			return fmt.Errorf("not well-formed XML: the attribute %s is given twice", attribute.Name.Local)
		}
		seen[attribute.Name] = true
		opening := bytes.IndexAny(raw, `"'`)
		_, raw, _ = bytes.Cut(raw[opening+1:], raw[opening:opening+1])
		if !strings.ContainsRune(" \t\n/>", rune(raw[0])) {
			return fmt.Errorf("not well-formed XML: no space follows the attribute %s", attribute.Name.Local)
		}
	}
	return nil
}

// locate puts the file and line before an error.
func locate(name string, line int, err error) error {
	if syntax, ok := err.(*xml.SyntaxError); ok { //nolint:errorlint // An included file's error is located already.
		hint := ""
		if strings.Contains(syntax.Msg, "entity") {
			hint = " (write & as &amp;; only entities declared in the file as plain text are expanded)"
		}
		return fmt.Errorf("%s:%d: not well-formed XML: %s%s", name, syntax.Line, syntax.Msg, hint)
	}
	return fmt.Errorf("%s:%d: %w", name, line, err)
}
