// Package jsonstream reads JSON as ResourceManagers write it, while it arrives and in bounded memory.
//
// It takes bare INF and NaN, repeated keys, numbers and booleans as strings, and a lone value or null for a list.
// A value of the wrong kind reads as absent. The first error sticks, and ends every loop.
// Long strings are cut as they arrive, and never fail a reply.
//
// It is not a general JSON reader: for speed, blocks.go shortens each ResourceInfo object before it is tokenized, which
// relies on Hadoop's member order and lack of white space. JSON that is laid out otherwise is read correctly, only more slowly.
package jsonstream

import (
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Reader is a cursor over one JSON document.
type Reader struct {
	filter  *filter
	input   *bufferLimit
	decoder *jsontext.Decoder
	err     error
	kept    int
	// context has the facts given to DependOn.
	context string

	// key is the name of the member being read.
	key            []byte
	texts          map[string]string
	textBytes      int
	nonFinite      map[string]int
	nonFiniteTotal int

	// numbers are those of the latest resource block.
	numbers []int64
}

func options() jsontext.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// NewReader returns a Reader at the start of the document.
func NewReader(source io.Reader) *Reader {
	filtered := newFilter(source)
	input := &bufferLimit{source: filtered, maxPending: MaxToken}
	input.decoder = jsontext.NewDecoder(input, options())
	return &Reader{filter: filtered, input: input, decoder: input.decoder, texts: map[string]string{}}
}

// Fail ends the reading with an error, unless there is one already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Finish returns the first error. It also fails unless the input ends cleanly after the document.
func (r *Reader) Finish() error {
	if r.err != nil {
		return r.err
	}
	_, err := r.decoder.ReadToken()
	if err == nil {
		return errors.New("more follows the JSON document")
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// NonFinite counts the infinite and NaN numbers that were asked for, by the name of their member.
func (r *Reader) NonFinite() map[string]int { return r.nonFinite }

// Object yields the name of each member of the object at the cursor, with the cursor on its value.
// A value that the loop's body leaves unread is skipped, and so is the rest after a break.
// The name is valid until the next object is entered.
func (r *Reader) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) { r.members(yield) }
}

func (r *Reader) members(yield func([]byte) bool) {
	kind := r.peek()
	if kind == '"' {
		r.withinBlock(func() { r.members(yield) })
		return
	}
	if kind != '{' {
		r.skip()
		return
	}
	r.enter()
	for wanted := true; r.more(); {
		name := r.raw()
		if r.err != nil {
			return
		}
		before := r.decoder.InputOffset()
		if wanted {
			r.key = appendUnquoted(r.key[:0], name)
			wanted = yield(r.key)
		}
		if r.decoder.InputOffset() == before {
			r.skip()
		}
	}
}

// List runs the loop's body with the cursor on each element of an array, or once on a lone value.
// Null is an empty list.
func (r *Reader) List() func(yield func() bool) {
	return func(yield func() bool) { r.elements(yield) }
}

func (r *Reader) elements(yield func() bool) {
	if r.peek() != '[' {
		r.element(yield)
		return
	}
	r.enter()
	for wanted := true; r.more(); {
		if wanted {
			wanted = r.element(yield)
		} else {
			r.skip()
		}
	}
}

func (r *Reader) element(yield func() bool) bool {
	kind := r.peek()
	before, wanted := r.decoder.InputOffset(), true
	if r.err == nil && kind != 'n' {
		wanted = yield()
	}
	if r.decoder.InputOffset() == before {
		r.skip()
	}
	return wanted
}

// WrappedList is List for a list that is the one member of an object, as in {"node":[...]}.
// It also takes the bare array. The loop must not break.
func (r *Reader) WrappedList(name string) func(yield func() bool) {
	return func(yield func() bool) { r.wrapped(name, yield) }
}

// RequireList calls read on each element of a WrappedList, and reports whether the value was such a list.
// Null, "" and {} are empty lists. Any other scalar, or an object with only other members, is no list.
func (r *Reader) RequireList(name string, read func()) bool {
	return r.wrapped(name, func() bool { read(); return true })
}

func (r *Reader) wrapped(name string, yield func() bool) (isList bool) {
	switch r.peek() {
	case '[':
		r.elements(yield)
		return true
	case '{':
	default:
		return len(r.Bytes()) == 0
	}
	empty := true
	for key := range r.Object() {
		empty = false
		if string(key) == name {
			isList = true
			r.elements(yield)
		}
	}
	return isList || empty
}

// raw returns the text of the value at the cursor, which counts as one token. It is valid until the next call.
func (r *Reader) raw() []byte {
	if r.err != nil {
		return nil
	}
	value, err := r.decoder.ReadValue()
	r.check(err)
	return value
}

func (r *Reader) peek() jsontext.Kind {
	if r.err != nil {
		return 0
	}
	kind := r.decoder.PeekKind()
	if kind == 0 {
		r.token()
	}
	return kind
}

func (r *Reader) token() {
	_, err := r.decoder.ReadToken()
	r.check(err)
}

func (r *Reader) enter() {
	r.token()
	r.checkDepth()
}

// more reports whether the current object or array goes on, and steps out of it if not.
func (r *Reader) more() bool {
	if kind := r.peek(); kind == '}' || kind == ']' {
		r.token()
		return false
	}
	return r.err == nil
}

// skip first tries to take the value in one piece, which is several times faster, but has to hold it in memory.
func (r *Reader) skip() {
	if r.err != nil {
		return
	}
	r.input.maxPending = maxSkippedWhole
	_, err := r.decoder.ReadValue()
	r.input.maxPending = MaxToken
	if err == nil {
		return
	}
	for depth := r.decoder.StackDepth(); r.err == nil; {
		before := r.decoder.InputOffset()
		r.enter()
		r.checkName(r.decoder.InputOffset() - before)
		if r.decoder.StackDepth() <= depth {
			return
		}
	}
}

func (r *Reader) check(err error) {
	if err == nil {
		return
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	r.Fail(err)
}
