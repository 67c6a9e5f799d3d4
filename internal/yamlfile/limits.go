package yamlfile

import (
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

const (
	// Aliases may expand any file to freeWords, and a larger one by aliasFactor.
	freeWords   = 1_000_000
	aliasFactor = 10
	// longWord is how many bytes of a text count as a word wherever an alias repeats it.
	longWord = 64
)

// Format is a kind of file.
type Format struct {
	// Name is what errors call it, as in "scenario".
	Name string
	// MaxWords is the limit that bounds memory: the parser keeps about 200 bytes for each key and value.
	MaxBytes, MaxWords int
}

// ReadAll returns at most one byte more than the limit, which is enough to tell that a file is past it.
func (f Format) ReadAll(source io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(source, int64(f.MaxBytes)+1))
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
	path         string
	words, limit int
	// anchored has the size of each anchor that has ended.
	anchored map[*yaml.Node]int
}

// inline replaces each alias below a node with what it stands for, which takes no memory.
func (e *expansion) inline(node *yaml.Node) error {
	before := e.words
	e.words += 1 + len(node.Value)/longWord
	for i, child := range node.Content {
		if child.Kind != yaml.AliasNode {
			if err := e.inline(child); err != nil {
				return err
			}
			continue
		}
		at := Position{e.path, child.Line}
		size, ended := e.anchored[child.Alias]
		if !ended {
			return at.Wrap(fmt.Errorf("the alias *%s is inside its own anchor", child.Value))
		}
		if e.words += size; e.words > e.limit {
			return at.Wrap(fmt.Errorf("aliases such as *%s expand the file past the limit of %d words", child.Value, e.limit))
		}
		node.Content[i] = child.Alias
	}
	if node.Anchor != "" {
		e.anchored[node] = e.words - before
	}
	return nil
}
