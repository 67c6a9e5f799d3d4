package yamlfile

import (
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Aliases may expand any file to freeWords, and a larger one by aliasFactor.
	freeWords   = 1_000_000
	aliasFactor = 10
	// longWord is how many bytes of a text count as a word wherever an alias repeats it.
	longWord = 64
	// maxKeys limits one mapping, because the library compares every pair of its keys.
	maxKeys = 20_000

	nullTag = "!!null"
)

// Format is a kind of file.
type Format struct {
	// Name is what errors call it, as in "scenario".
	Name string
	// MaxWords is the limit that bounds memory: the parser keeps about 200 bytes for each key and value.
	MaxBytes, MaxWords int
}

// ReadAll reads a file, unless it is too large to parse. The path goes into errors.
func (f Format) ReadAll(source io.Reader, path string) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), int64(f.MaxBytes)+1))
	if err == nil {
		err = f.CheckSize(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// CheckSize refuses a text that is too large to parse.
func (f Format) CheckSize(text []byte) error {
	if len(text) > f.MaxBytes {
		return fmt.Errorf("larger than the limit of %d MiB", f.MaxBytes>>20)
	}
	if countWords(text) > f.MaxWords {
		return fmt.Errorf("more than the limit of %d words", f.MaxWords)
	}
	return nil
}

// countWords counts an opening bracket as a word too, since it starts a value.
func countWords(text []byte) (words int) {
	inWord := false
	for _, character := range text {
		switch character {
		case '[', '{':
			words++
			inWord = false
		case ' ', '\t', '\r', '\n', ',', ']', '}':
			inWord = false
		default:
			if !inWord {
				words++
			}
			inWord = true
		}
	}
	return words
}

// expansion measures a document as if its aliases were written out.
type expansion struct {
	words, limit int
	// anchored has the size of each anchor that has ended.
	anchored map[*yaml.Node]int
}

// prepare replaces each alias below a node with what it stands for, which takes no memory. The library's own limit on
// aliases goes by their share of the file, and would refuse sound ones.
func (e *expansion) prepare(node *yaml.Node) error {
	before := e.words
	e.words += 1 + len(node.Value)/longWord
	// The library would pass over a null in silence, but hands a blank text to its Field.
	if node.ShortTag() == nullTag {
		node.Tag, node.Value = "!!str", ""
	}
	for i, child := range node.Content {
		if child.Kind != yaml.AliasNode {
			if err := e.prepare(child); err != nil {
				return err
			}
			continue
		}
		size, ended := e.anchored[child.Alias]
		if !ended {
			return &fault{line: child.Line, text: fmt.Sprintf("the alias *%s is inside its own anchor", child.Value)}
		}
		if e.words += size; e.words > e.limit {
			return &fault{line: child.Line,
				text: fmt.Sprintf("aliases such as *%s expand the file past the limit of %d words", child.Value, e.limit)}
		}
		node.Content[i] = child.Alias
	}
	if node.Anchor != "" {
		e.anchored[node] = e.words - before
	}
	return checkMapping(node)
}

// checkMapping finds a repeated key before the library does, which would make an error of every pair of them.
func checkMapping(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	if len(node.Content) > 2*maxKeys {
		return &fault{line: node.Line, text: fmt.Sprintf("a mapping has more than the limit of %d keys", maxKeys)}
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.Kind != yaml.ScalarNode {
			return &fault{line: key.Line, text: "a key must be a single value"}
		}
		if seen[key.Value] {
			return &fault{line: key.Line, text: fmt.Sprintf("the key %q is given twice", key.Value)}
		}
		seen[key.Value] = true
	}
	return nil
}
