package jsonstream

import (
	"fmt"
	"io"
)

const chunkSize = 64 << 10

// filter prepares a stream for the tokenizer, a chunk at a time: it makes it shorter, and makes it JSON.
type filter struct {
	source  io.Reader
	err     error
	layouts layouts
	cutter  cutter

	read, maxSize int64

	// input starts with what was held back from the last chunk.
	input, held, ready []byte
}

func newFilter(source io.Reader) *filter {
	return &filter{source: source, maxSize: MaxBytes, input: make([]byte, chunkSize)}
}

func (f *filter) Read(p []byte) (int, error) {
	for len(f.ready) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		f.fill()
	}
	n := copy(p, f.ready)
	f.ready = f.ready[n:]
	return n, nil
}

func (f *filter) fill() {
	start := copy(f.input, f.held)
	n, err := f.source.Read(f.input[start:])
	f.err = err
	chunk := f.input[:start+n]

	// A word or a block that the chunk may have cut waits for the next one.
	end := len(chunk)
	if err == nil {
		end = min(trailingWord(chunk), trailingBlock(chunk))
	}
	f.held = chunk[end:]
	f.ready = f.cutter.cut(f.layouts.shorten(chunk[:end]))
	if f.read += int64(end); f.size() > f.maxSize {
		f.ready, f.err = nil, fmt.Errorf("%w: more than %d MiB", ErrLimit, f.maxSize>>20)
	}
}

func (f *filter) size() int64 { return f.read - f.cutter.excess }
