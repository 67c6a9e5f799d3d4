package jsonstream

import (
	"bytes"
	"strings"
)

// appendQuotingWords puts quotes around each bare INF, Infinity or NaN of a text that starts outside a string and has no
// escaped quote. No tokenizer takes those words, and Hadoop writes them.
func appendQuotingWords(to, text []byte) []byte {
	if !bytes.Contains(text, []byte("INF")) && !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return append(to, text...)
	}
	quoter := strings.NewReplacer("-INF", `"-INF"`, "INF", `"INF"`, "-Infinity", `"-Infinity"`, "Infinity", `"Infinity"`, "NaN", `"NaN"`)
	parts := strings.Split(string(text), `"`)
	for outside := 0; outside < len(parts); outside += 2 {
		parts[outside] = quoter.Replace(parts[outside])
	}
	return append(to, strings.Join(parts, `"`)...)
}

// trailingWord finds where a run of letters that is short enough to be one of the words ends the text.
func trailingWord(text []byte) int {
	start := len(bytes.TrimRight(text, "-INFainfty"))
	if len(text)-start > len("-Infinity") {
		return len(text)
	}
	return start
}
