package outcome

import (
	"regexp"
	"strings"
)

// CutMark stands where text was left out.
const CutMark = "[... cut ...]"

// keptHead has room for Hadoop's verdict, and keptTail for the end of stderr.
const (
	keptHead = 2 << 10
	keptTail = 5 << 10
)

// exitBlock begins the block with the end of stderr, which ContainerLaunch reports twice.
var exitBlock = regexp.MustCompile(`(?m)^(?:\[[\d :.-]+\] ?)?(Container exited with a non-zero exit code -?\d+\. Error files?: )`)

// Shorten drops the block that Hadoop repeats, and then the middle of a long text.
// Diagnostics can hold a whole log. They start with Hadoop's verdict, and end with the exception.
func Shorten(diagnostics string) string {
	const mark = "\n" + CutMark + "\n"
	text := withoutRepetition(diagnostics)
	if len(text) <= keptHead+len(mark)+keptTail {
		return text
	}
	return strings.ToValidUTF8(text[:keptHead], "") + mark + strings.ToValidUTF8(text[len(text)-keptTail:], "")
}

func withoutRepetition(text string) string {
	blocks := exitBlock.FindAllStringSubmatchIndex(text, -1)
	if len(blocks) < 2 {
		return text
	}
	// A log can quote such a block. Both copies then have it, so the second copy begins half way.
	first, second := blocks[0], blocks[len(blocks)/2]
	if strings.HasPrefix(text[second[2]:], strings.TrimSpace(text[first[2]:second[0]])) {
		return text[:first[0]] + text[second[0]:]
	}
	return text
}
