package jsonstream

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A cluster's users choose names and messages, so no length and no number of those may fail a reply.
const (
	// maxName and maxMessage are how many bytes are kept of a name, and of free text.
	maxName    = 1 << 10
	maxMessage = 300
	// textBudget is how many bytes of text a reply keeps before it cuts each further one to minText.
	textBudget = 32 << 20
	minText    = 256
	// textCharge is what a text counts toward MaxKept, whatever its length.
	textCharge = 100

	cutMark = "..."
	// nameMark has no dot, which would split a queue's path.
	nameMark = "…"
)

// Text is Bytes as a name to keep.
func (r *Reader) Text() string { return r.Intern(r.Bytes()) }

// Intern returns a name to keep. A long one is cut, and ends with a hash.
func (r *Reader) Intern(name []byte) string { return r.Keep(withHash(name, maxName, name)) }

// Message is Text for free text, of which only the start is worth keeping.
func (r *Reader) Message() string {
	text := r.Bytes()
	if len(text) > maxMessage {
		text = slices.Concat(head(text, maxMessage), []byte(cutMark))
	}
	return r.Keep(text)
}

// PathPart cuts a long part of a dotted path as Intern does. A part comes alone in one reply and amid others in the next,
// where the stream cuts it elsewhere, so the hash is only of its start.
func PathPart(part []byte) []byte { return withHash(part, maxName, part[:min(len(part), keptEnd/2)]) }

// Keep returns a text that the caller has cut as a string of valid UTF-8, the same one each time.
// An invalid byte is spelled \xNN, so that names which differ only there stay apart.
func (r *Reader) Keep(text []byte) string {
	known, ok := r.texts[string(text)]
	if !ok && r.textBytes > textBudget {
		text = withHash(text, minText, text)
		known, ok = r.texts[string(text)]
	}
	if ok {
		return known
	}
	original := string(text)
	clean := original
	if !utf8.Valid(text) {
		clean = spellInvalid(text, `\x`)
	}
	r.ChargeMemory(textCharge)
	r.textBytes += len(clean)
	r.texts[original] = clean
	return clean
}

// withHash cuts a text that is over a limit, and ends it with a hash, so that different texts stay different.
func withHash(text []byte, limit int, hashed []byte) []byte {
	if len(text) <= limit {
		return text
	}
	hash := sha256.Sum256(hashed)
	end := fmt.Sprintf("%s%x", nameMark, hash[:8])
	return append(head(text, limit-len(end)), end...)
}

// head returns a copy of the whole characters among a text's first bytes.
func head(text []byte, length int) []byte { return bytes.ToValidUTF8(text[:length], nil) }

func spellInvalid(text []byte, escape string) string {
	var clean strings.Builder
	for len(text) > 0 {
		character, size := utf8.DecodeRune(text)
		if character == utf8.RuneError && size == 1 {
			fmt.Fprintf(&clean, "%s%02x", escape, text[0])
		} else {
			clean.Write(text[:size])
		}
		text = text[size:]
	}
	return clean.String()
}
