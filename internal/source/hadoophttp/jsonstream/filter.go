package jsonstream

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
)

// A chunk is at most maxChunk long, and so is an entry that can be recalled.
const (
	firstChunk = 64 << 10
	maxChunk   = 256 << 10
)

// filter prepares a stream for the tokenizer, a chunk at a time: it makes it shorter, and makes it JSON.
type filter struct {
	chunks  *bufio.Scanner
	err     error
	layouts layouts
	cutter  cutter
	// marker is set if chunks end where entries do.
	marker []byte

	read, maxSize int64
	// ready is what the tokenizer has yet to get of the last chunk.
	ready []byte
}

func newFilter(source io.Reader) *filter {
	f := &filter{chunks: bufio.NewScanner(source), maxSize: MaxBytes}
	f.chunks.Buffer(make([]byte, firstChunk), maxChunk)
	f.chunks.Split(func(text []byte, atEnd bool) (int, []byte, error) {
		if end := f.chunkEnd(text, atEnd); end > 0 {
			return end, text[:end], nil
		}
		return 0, nil, nil
	})
	return f
}

// chunkEnd returns 0 to wait for more text.
func (f *filter) chunkEnd(text []byte, atEnd bool) int {
	if f.marker != nil {
		if end := entryEdge(text, f.marker); end > 0 || !atEnd && len(text) < maxChunk {
			return end
		}
	}
	if atEnd {
		return len(text)
	}
	// A word or a block that may be cut waits for the next chunk.
	return min(trailingWord(text), trailingBlock(text))
}

func (f *filter) Read(p []byte) (int, error) {
	for len(f.ready) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		f.prepare(f.next())
	}
	n := copy(p, f.ready)
	f.ready = f.ready[n:]
	return n, nil
}

// next returns a chunk as it arrived.
func (f *filter) next() []byte {
	if !f.chunks.Scan() {
		f.err = cmp.Or(f.chunks.Err(), io.EOF)
		return nil
	}
	return f.chunks.Bytes()
}

// prepare changes the chunk.
func (f *filter) prepare(chunk []byte) {
	f.ready = f.cutter.cut(f.layouts.shorten(chunk))
	if f.read += int64(len(chunk)); f.size() > f.maxSize {
		f.ready, f.err = nil, fmt.Errorf("%w: more than %d MiB", ErrLimit, f.maxSize>>20)
	}
}

func (f *filter) size() int64 { return f.read - f.cutter.excess }
