package jsonstream

import (
	"bytes"
	"regexp"
)

var bareWord = regexp.MustCompile(`-?(?:INF|Infinity)|NaN`)

// appendQuotingWords puts quotes around each bare INF, Infinity or NaN of a text that starts outside a string and has no
// escaped quote. No tokenizer takes those words, and Hadoop writes them.
func appendQuotingWords(to, text []byte) []byte {
	if !bytes.Contains(text, []byte("INF")) && !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return append(to, text...)
	}
	inString := false
	for part := range bytes.SplitAfterSeq(text, []byte(`"`)) {
		if !inString && bytes.ContainsAny(part, "IN") {
			part = bareWord.ReplaceAll(part, []byte(`"$0"`))
		}
		to, inString = append(to, part...), !inString
	}
	return to
}

// trailingWord finds where a run of letters that is short enough to be one of the words ends the text.
func trailingWord(text []byte) int {
	start := len(bytes.TrimRight(text, "-INFainfty"))
	if len(text)-start > len("-Infinity") {
		return len(text)
	}
	return start
}
