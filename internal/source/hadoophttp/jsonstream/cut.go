package jsonstream

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
)

const (
	// keptEnd is how much of each end of a string reaches the tokenizer, which holds a string whole.
	keptEnd = 16 << 10
	// shortString is how much of a string counts toward the size of a reply.
	shortString = 1 << 10
)

// cutter takes the middle out of every long string of a stream, since a cluster's users can write any length.
// It knows where strings are, so it also quotes the bare words. The result does not depend on where the chunks end.
type cutter struct {
	output   []byte
	inString bool
	// body is the open string so far, less what was dropped.
	body []byte
	// dropped counts the bytes taken out of the open string, and checksum keeps strings apart that differ only there.
	dropped  int
	checksum uint32
	// excess counts the bytes of all strings past their first shortString.
	excess int64
}

func (c *cutter) cut(chunk []byte) []byte {
	c.output = slices.Grow(c.output[:0], max(len(chunk), firstChunk))
	for len(chunk) > 0 {
		if c.inString {
			chunk = c.readString(chunk)
		} else {
			chunk = c.passShortStrings(chunk)
		}
	}
	return c.output
}

// passShortStrings copies a stretch that is too short to hold a long string, and stops at a string that outlasts it.
// Without a backslash in it, counting quotes finds that string.
func (c *cutter) passShortStrings(chunk []byte) (rest []byte) {
	stretch := chunk[:min(len(chunk), shortString)]
	if backslash := bytes.IndexByte(stretch, '\\'); backslash >= 0 {
		stretch = stretch[:backslash+1]
	}
	if word := trailingWord(stretch); word > 0 && len(stretch) < len(chunk) {
		stretch = stretch[:word]
	}
	if c.inString = bytes.Count(stretch, []byte(`"`))%2 == 1; c.inString {
		stretch = stretch[:bytes.LastIndexByte(stretch, '"')+1]
	}
	c.output = appendQuotingWords(c.output, stretch)
	return chunk[len(stretch):]
}

// readString reads up to the next quote, and writes the string if that ends it.
func (c *cutter) readString(chunk []byte) (rest []byte) {
	text, rest, hasQuote := bytes.Cut(chunk, []byte(`"`))
	c.add(text)
	if !hasQuote {
		return nil
	}
	if backslashes := len(c.body) - len(bytes.TrimRight(c.body, `\`)); backslashes%2 == 1 {
		c.add([]byte(`"`))
		return rest
	}
	if c.dropped == 0 && len(c.body) <= 2*keptEnd {
		c.output = append(c.output, c.body...)
	} else {
		head := c.dropMiddle()
		c.output = append(fmt.Appendf(append(c.output, c.body[:head]...), "%s%08x%[1]s", nameMark, c.checksum), c.body[head:]...)
	}
	c.output = append(c.output, '"')
	c.inString, c.body, c.dropped, c.checksum = false, c.body[:0], 0, 0
	return rest
}

func (c *cutter) add(text []byte) {
	before := c.dropped + len(c.body)
	c.excess += int64(max(before+len(text), shortString) - max(before, shortString))
	if c.body = append(c.body, text...); len(c.body) > 4*keptEnd {
		c.dropMiddle()
	}
}

// dropMiddle leaves the two ends of the body, and returns where they meet.
func (c *cutter) dropMiddle() (head int) {
	head = pastEscape(c.body, 0, keptEnd)
	tail := pastEscape(c.body, head, len(c.body)-keptEnd)
	c.dropped += tail - head
	c.checksum = crc32.Update(c.checksum, crc32.IEEETable, c.body[head:tail])
	c.body = append(c.body[:head], c.body[tail:]...)
	return head
}

// pastEscape returns the first position at or after wanted that is not inside an escape, given one before it.
func pastEscape(body []byte, position, wanted int) int {
	for position < wanted {
		backslash := bytes.IndexByte(body[position:wanted], '\\')
		if backslash < 0 {
			return wanted
		}
		if position += backslash + len(`\n`); body[position-1] == 'u' {
			position += len("0000")
		}
	}
	return position
}
