package jsonstream

import (
	"bytes"
	"hash/maphash"
	"sync"
	"unsafe"
)

// Memo remembers what the entries of a reply were decoded to, so that the next reply costs little where its text is
// the same. It keeps one reply's entries. Its zero value has none, and it is safe for concurrent use.
type Memo[T any] struct {
	mutex  sync.Mutex
	seed   maphash.Seed
	latest map[entryKey]entry[T]
}

// entryKey stands for an entry's text, and for all else that its decoding depends on.
type entryKey struct {
	hash    uint64
	length  int
	context string
}

// entry is a decoded value, with what it counted toward the limits of its reply.
type entry[T any] struct {
	value           T
	size            int64
	kept, textBytes int
}

// Entries reads the entries of one reply through a Memo.
type Entries[T any] struct {
	reader       *Reader
	memo         *Memo[T]
	earlier, now map[entryKey]entry[T]
}

// Entries takes a Reader that has read nothing yet. Each entry of its reply has the marker before any inner object.
// The marker only suggests where to look, and is found fastest if its first letter is rare.
func (m *Memo[T]) Entries(r *Reader, marker string) *Entries[T] {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.seed == (maphash.Seed{}) {
		m.seed = maphash.MakeSeed()
	}
	r.filter.marker = []byte(marker)
	return &Entries[T]{reader: r, memo: m, earlier: m.latest, now: make(map[entryKey]entry[T], len(m.latest))}
}

// Remember puts these entries in place of those that the Memo had.
func (e *Entries[T]) Remember() {
	e.memo.mutex.Lock()
	defer e.memo.mutex.Unlock()
	e.memo.latest = e.now
}

// DependOn notes something beside their text that decides what the entries from here on are decoded to.
func (r *Reader) DependOn(fact string) { r.context += fact + "\x00" }

// Read returns what decode makes of the value at the cursor, or made of the same text in the reply before.
// So no one may change the result. The last entry of a list is always decoded, since no marker shows where it ends.
// decode reports whether its result follows from the text and DependOn alone.
func (e *Entries[T]) Read(decode func() (value T, reusable bool)) T {
	r, f := e.reader, e.reader.filter
	if r.peek() != '{' || !bytes.Equal(bytes.TrimLeft(r.decoder.UnreadBuffer(), ":, \n"), []byte("{")) || len(f.ready) > 0 || f.err != nil {
		value, _ := decode()
		return value
	}
	// The last chunk ended with the brace, so the next may be exactly the rest of the object.
	before, nonFinite := entry[T]{size: f.size(), kept: r.kept, textBytes: r.textBytes}, r.nonFiniteTotal
	text := f.next()
	// maphash.Bytes would take 128 bytes at a time, which is five times slower.
	key := entryKey{maphash.Comparable(e.memo.seed, unsafe.String(unsafe.SliceData(text), len(text))), len(text), r.context}
	if known, ok := e.earlier[key]; ok && r.textBytes <= textBudget {
		f.ready, f.read, r.textBytes = []byte("}"), f.read+known.size, r.textBytes+known.textBytes
		r.skip()
		r.ChargeMemory(known.kept)
		e.now[key] = known
		return known.value
	}
	closes := bytes.HasSuffix(text, []byte("}"))
	f.prepare(text)
	end := r.input.read + int64(len(f.ready))
	value, reusable := decode()
	isExact := r.err == nil && closes && r.decoder.InputOffset() == end
	if reusable && isExact && r.context == key.context && r.nonFiniteTotal == nonFinite && r.textBytes <= textBudget {
		e.now[key] = entry[T]{value, f.size() - before.size, r.kept - before.kept, r.textBytes - before.textBytes}
	}
	return value
}

// entryEdge finds the next entry that starts in a text. It returns the end of the last object before that entry,
// or else of the entry's opening brace. It returns 0 if there is no such entry.
func entryEdge(text, marker []byte) int {
	for from := 0; ; {
		at := bytes.Index(text[from:], marker)
		if at < 0 {
			return 0
		}
		if brace := bytes.LastIndexByte(text[from:from+at], '{'); brace >= 0 {
			if end := bytes.LastIndexByte(text[:from+brace], '}'); end >= 0 {
				return end + 1
			}
			return from + brace + 1
		}
		from += at + len(marker)
	}
}
