// Package yamlfile reads the exporter's own YAML files strictly, with errors that name the line and the fix.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
	return fmt.Errorf("%s:%d: %w", p.File, p.Line, err)
}

// Read returns the top node of a file's one document, with no aliases left in it. The path goes into errors.
func (f Format) Read(source io.Reader, path string) (*yaml.Node, error) {
	text, err := f.ReadAll(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	if err == nil {
		err = f.CheckSize(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	root, err := onlyDocument(text, path, f.Name)
	if err != nil {
		return nil, err
	}
	limit := min(max(freeWords, aliasFactor*countWords(text)), f.MaxWords)
	return root, (&expansion{path: path, limit: limit, anchored: map[*yaml.Node]int{}}).inline(root)
}

func onlyDocument(text []byte, path, kind string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf(`%s: the file is empty: a %s starts with "version: 1"`, path, kind)
	} else if err != nil {
		return nil, syntaxError(err, text, path)
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(err, text, path)
	}
	if len(second.Content) > 0 && !isNull(second.Content[0]) {
		return nil, Position{path, second.Line}.Wrap(fmt.Errorf("a second YAML document: a file holds one %s", kind))
	}
	return first.Content[0], nil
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
