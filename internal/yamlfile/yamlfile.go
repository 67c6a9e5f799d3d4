// Package yamlfile reads the exporter's own YAML files into tagged structs, with errors that name the line and the fix.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// version is the one that this release reads, of every format.
const version = "1"

// Position is a place in a file.
type Position struct {
	File string
	Line int
}

// Wrap says where an error arose. At the zero Position, the error stays as it is.
func (p Position) Wrap(err error) error {
	if err == nil || p.File == "" {
		return err
	}
	return &Error{p, err}
}

// Error is an error at a line of a file.
type Error struct {
	Position
	Cause error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause) }

func (e *Error) Unwrap() error { return e.Cause }

// Read decodes a file's one document into a struct of Fields. The path goes into errors.
func Read[T any](format Format, source io.Reader, path string) (Field[T], error) {
	text, err := format.ReadAll(source, path)
	if err != nil {
		return Field[T]{}, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	first := document[T]{maxWords: min(max(freeWords, aliasFactor*countWords(text)), format.MaxWords)}
	var second yaml.Node
	if err = decoder.Decode(&first); err == nil {
		err = decoder.Decode(&second)
	}
	switch found, isFault := errors.AsType[*fault](err); {
	case isFault:
		err = Position{path, found.line}.Wrap(errors.New(found.describe(first.root, "a "+format.Name)))
	case err != nil && !errors.Is(err, io.EOF):
		err = syntaxError(err, text, path)
	case first.root == nil:
		err = fmt.Errorf(`%s: the file is empty: a %s starts with "version: %s"`, path, format.Name, version)
	case len(second.Content) > 0 && second.Content[0].ShortTag() != nullTag:
		err = Position{path, second.Line}.Wrap(fmt.Errorf("a second YAML document: a file may have only one %s", format.Name))
	default:
		err = nil
	}
	return first.top, err
}

// document checks the parsed file as a whole before it is decoded.
type document[T any] struct {
	maxWords int
	root     *yaml.Node
	top      Field[T]
}

func (d *document[T]) UnmarshalYAML(decode decodeFunc) error {
	d.root = nodeOf(decode)
	if err := (&expansion{limit: d.maxWords, anchored: map[*yaml.Node]int{}}).prepare(d.root); err != nil {
		return err
	}
	// A later version may have keys that this one does not know, so its number is the first thing to object to.
	var head struct{ Version yaml.Node }
	if d.root.Decode(&head) == nil && !head.Version.IsZero() && head.Version.Value != version {
		return &fault{line: head.Version.Line,
			text: fmt.Sprintf("version is %q, and this release reads version %s", head.Version.Value, version)}
	}
	return decode(&d.top)
}

// syntaxError first looks for what editors and copying leave behind, which cannot be seen and which YAML's own errors
// do not name.
func syntaxError(err error, text []byte, path string) error {
	for _, slip := range [...]struct{ pattern, advice string }{
		{`(?m)^ *\t[ \t]*[^\s#]`, "indent with spaces, not tabs"},
		{`(?m)^[^#\n]*(^|[ :,-])\x{A0}`, "replace the no-break space with a plain one"},
		{"(?m)^```", "remove the Markdown fence"},
	} {
		if found := regexp.MustCompile(slip.pattern).FindIndex(text); found != nil {
			return Position{path,
				1 + bytes.Count(text[:found[0]], []byte("\n"))}.Wrap(fmt.Errorf("not valid YAML: %s", slip.advice))
		}
	}
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`).FindStringSubmatch(err.Error())
	if line, err := strconv.Atoi(parts[1]); err == nil {
		return Position{path, line}.Wrap(fmt.Errorf("not valid YAML: %s", parts[2]))
	}
	return fmt.Errorf("%s: not valid YAML: %s", path, parts[2])
}
