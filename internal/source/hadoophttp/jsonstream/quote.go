package jsonstream

import "bytes"

// quoter makes JSON of a stream that holds bare INF, Infinity or NaN, by putting quotes around each.
// No tokenizer takes those words, and Hadoop writes them.
//
// The words are rare, so it searches each chunk for them,
// and otherwise only counts quotes to know whether it is in a string.
type quoter struct {
	spare             []byte
	inString, escaped bool
}

func (q *quoter) quote(chunk []byte) []byte {
	if !bytes.Contains(chunk, []byte("INF")) && !bytes.Contains(chunk, []byte("NaN")) &&
		!bytes.Contains(chunk, []byte("Infinity")) {
		q.track(chunk)
		return chunk
	}
	q.spare = q.spare[:0]
	for len(chunk) > 0 {
		length := 1
		for isWordByte(chunk[0]) && length < len(chunk) && isWordByte(chunk[length]) {
			length++
		}
		piece := chunk[:length]
		if !q.inString && isNonFinite(piece) {
			q.spare = append(append(append(q.spare, '"'), piece...), '"')
		} else {
			q.spare = append(q.spare, piece...)
		}
		q.escaped, q.inString = !q.escaped && piece[0] == '\\', q.inString != (!q.escaped && piece[0] == '"')
		chunk = chunk[length:]
	}
	return q.spare
}

// track follows the strings that open and close in a chunk.
func (q *quoter) track(chunk []byte) {
	for len(chunk) > 0 {
		if q.escaped {
			chunk = chunk[1:]
		}
		var plain []byte
		plain, chunk, q.escaped = bytes.Cut(chunk, []byte(`\`))
		if bytes.Count(plain, []byte(`"`))%2 == 1 {
			q.inString = !q.inString
		}
	}
}

func isNonFinite(word []byte) bool {
	switch string(word) {
	case "INF", "-INF", "Infinity", "-Infinity", "NaN":
		return true
	}
	return false
}

// trailingWord finds where a run of letters that is short enough to be one of the words ends the chunk.
func trailingWord(chunk []byte) int {
	start := len(chunk)
	for start > 0 && isWordByte(chunk[start-1]) {
		if start--; len(chunk)-start > len("-Infinity") {
			return len(chunk)
		}
	}
	return start
}

func isWordByte(c byte) bool { return c == '-' || 'a' <= c|0x20 && c|0x20 <= 'z' }
