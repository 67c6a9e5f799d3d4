package jsonstream

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on one reply. A cluster of 1,000 queues and 2,000 nodes sends 39 MB, of which about 7 MB is kept.
// Ten times that cluster has to fit.
const (
	// MaxBytes limits the size after decompression. Only the start of a long string counts.
	MaxBytes = 1 << 30
	// MaxToken limits one number, or a run of white space. A long string is cut instead.
	MaxToken = 8 << 20
	// MaxName limits a member's name within a large value that is skipped. The tokenizer keeps one name for each level.
	MaxName = 4 << 10
	// MaxDepth limits the nesting of objects and arrays. A level of the queue tree takes three.
	MaxDepth = 10000
	// MaxKept limits the memory that the decoded values take, as their decoder estimates it.
	MaxKept = 96 << 20
)

const maxSkippedWhole = 256 << 10

// ErrLimit is the cause of every error for a reply that passes a limit.
var ErrLimit = errors.New("the reply is over a limit")

// LimitSize lowers MaxBytes for this reply.
func (r *Reader) LimitSize(bytes int64) { r.filter.maxSize = bytes }

// Size is how much has been read, as MaxBytes counts it.
func (r *Reader) Size() int64 { return r.filter.size() }

// bufferLimit stands between a decoder and its input, and keeps the decoder from buffering too much of it.
type bufferLimit struct {
	source  io.Reader
	decoder *jsontext.Decoder
	// maxPending limits what the decoder has read and not yet consumed.
	maxPending int64
	read       int64
}

func (b *bufferLimit) Read(p []byte) (int, error) {
	if b.read-b.decoder.InputOffset() > b.maxPending {
		return 0, fmt.Errorf("%w: a single value of more than %d MiB", ErrLimit, MaxToken>>20)
	}
	n, err := b.source.Read(p)
	b.read += int64(n)
	return n, err
}

// ChargeMemory accounts for memory that the caller is about to keep. A small reply can describe a great deal.
func (r *Reader) ChargeMemory(bytes int) {
	r.kept += bytes
	if r.kept > MaxKept {
		r.Fail(fmt.Errorf("%w: its entries would take more than %d MiB of memory", ErrLimit, MaxKept>>20))
	}
}

func (r *Reader) checkDepth() {
	if r.decoder.StackDepth() >= MaxDepth {
		r.Fail(fmt.Errorf("%w: nested %d deep", ErrLimit, MaxDepth))
	}
}

// checkName looks at the token just read, if it is a member's name.
func (r *Reader) checkName(length int64) {
	if kind, tokens := r.decoder.StackIndex(r.decoder.StackDepth()); kind == '{' && tokens%2 == 1 && length > MaxName {
		r.Fail(fmt.Errorf("%w: a member's name of more than %d KiB", ErrLimit, MaxName>>10))
	}
}
