package hadoopconf

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode returns a file as UTF-8 with line feeds. It refuses what Hadoop's parser does and Go's would let pass:
// a declaration that contradicts the bytes, and a bad character even in a comment.
func decode(name string, content []byte) ([]byte, error) {
	// XML's first character gives UTF-16 away even without a byte order mark.
	unmarked := encoding.Nop
	if bytes.HasPrefix(content, []byte("<\x00")) {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	} else if bytes.HasPrefix(content, []byte("\x00<")) {
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), content)
	if err == nil {
		text, err = applyDeclaration(text, !bytes.HasSuffix(content, text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", name, err)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for rest, line := text, 1; len(rest) > 0; {
		character, size := utf8.DecodeRune(rest)
		switch {
		case character == '\n':
			line++
		case character == utf8.RuneError && size == 1:
			return nil, fmt.Errorf("%s:%d: invalid UTF-8: save the file as UTF-8, or declare its encoding", name, line)
		case character < ' ' && character != '\t':
			return nil, fmt.Errorf("%s:%d: not well-formed XML: the control character %U", name, line, character)
		}
		rest = rest[size:]
	}
	return text, nil
}

func applyDeclaration(text []byte, wasUTF16 bool) ([]byte, error) {
	match := regexp.MustCompile(`^<\?xml\s[^>]*encoding\s*=\s*["']([^"']*)`).FindSubmatch(text)
	if match == nil {
		return text, nil
	}
	label := string(match[1])
	declared, name := charset.Lookup(label)
	switch {
	case declared == nil:
		return nil, fmt.Errorf("unknown encoding %q", label)
	case wasUTF16 != strings.HasPrefix(name, "utf-16"):
		return nil, fmt.Errorf("the file declares the encoding %s but was saved in another, which Hadoop refuses: "+
			"save it as declared", label)
	case wasUTF16 || name == "utf-8":
		return text, nil
	case strings.HasSuffix(strings.ToLower(label), "ascii") &&
		bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }):
		return nil, fmt.Errorf("the file declares the encoding %s but has other characters: declare the encoding "+
			"that it was saved in", label)
	}
	return declared.NewDecoder().Bytes(text)
}
