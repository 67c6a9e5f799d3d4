package explain

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// WriteJSON writes the explanation for programs.
func (x *Explanation) WriteJSON(to io.Writer) error { return wording.WriteJSON(to, x) }

// WriteText writes the explanation for a terminal.
func (x *Explanation) WriteText(to io.Writer) error {
	lines := []string{x.Summary}
	if a := x.Application; a != nil && a.Name+a.User != "" {
		lines = append(lines, fmt.Sprintf("Name: %s. User: %s.", cmp.Or(a.Name, "withheld"), cmp.Or(a.User, "withheld")))
	}
	if x.Outcome != nil && len(x.Outcome.Facts()) > 0 {
		lines = append(lines, "")
		for _, fact := range x.Outcome.Facts() {
			lines = append(lines, "  "+fact.Name+": "+fact.Text)
		}
	}
	for i, w := range x.Waits {
		if !w.SameRequest {
			lines = append(lines, "", Holder{Queue: w.Queue, User: w.Request.User, Application: w.Request.Application}.String())
			lines = append(lines, "  Asks for: "+w.Request.Text+".")
		}
		lines = append(lines, fmt.Sprintf("  In the way (%s): %s", w.Reason, w.Obstacle))
		for _, holder := range w.Holders {
			lines = append(lines, strings.TrimSuffix("    Held by "+holder.String()+", "+holder.Ran(), ", "))
		}
		if last := i == len(x.Waits)-1 || !x.Waits[i+1].SameRequest; last {
			lines = append(lines, w.cureLines("Cure")...)
			for _, other := range w.Alternatives {
				lines = append(lines, other.cureLines("Or else")...)
			}
		}
	}
	lines = append(lines, x.storyLines()...)
	if x.Diagnostics != "" {
		lines = append(lines, "", "Hadoop's diagnostics:")
		for line := range strings.Lines(x.Diagnostics) {
			lines = append(lines, strings.TrimRight("  "+strings.ReplaceAll(line, "\t", "    "), " \r\n"))
		}
	}
	for _, note := range x.Notes {
		lines = append(lines, "", "Note: "+note)
	}
	for i, line := range lines {
		lines[i] = wording.Printable(line)
	}
	_, err := io.WriteString(to, strings.Join(lines, "\n")+"\n")
	return err
}

func (x *Explanation) storyLines() (lines []string) {
	if len(x.Story) > 0 {
		lines = append(lines, "", "What happened, in UTC:")
	}
	for _, event := range x.Story {
		at := ""
		if !event.Time.IsZero() {
			at = event.Time.Format(time.DateTime)
		}
		lines = append(lines, fmt.Sprintf("  %-19s  %s", at, event.Text))
	}
	if x.Used != nil {
		lines = append(lines, "  Used: "+x.Used.Text)
	}
	return lines
}

func (c Cure) cureLines(heading string) []string {
	// A line for each sentence keeps a terminal from wrapping most of them.
	lines, lead := []string{}, "  "+heading+": "
	for sentence := range strings.SplitAfterSeq(c.Advice, ". ") {
		lines, lead = append(lines, lead+strings.TrimSpace(sentence)), strings.Repeat(" ", len(lead))
	}
	add := func(settings []Setting) {
		for _, setting := range settings {
			lines = append(lines, "    "+setting.String(), "      "+setting.Why+".")
		}
	}
	add(c.Settings)
	if len(c.LaterSettings) > 0 {
		lines = append(lines, "  Once there is room, set these in place of any earlier values:")
		add(c.LaterSettings)
	}
	switch {
	case len(c.Effects) > 0:
		lines = append(lines, "    Effects on other queues:")
	case len(c.Settings)+len(c.LaterSettings) > 0:
		lines = append(lines, "    No other queue's guarantee or maximum changes.")
	}
	for _, effect := range c.Effects {
		lines = append(lines, "      "+effect.Text)
	}
	if c.Command != "" {
		lines = append(lines, "    To apply it, run:", "      "+c.Command)
	}
	return lines
}

// String gives a property as key = value, and one of Fair's elements as it is written, with where it belongs.
func (s Setting) String() string {
	switch {
	case s.Element == "":
		return s.Key + " = " + s.Value
	case s.Queue == "":
		return fmt.Sprintf("<%s>%s</%[1]s> in user %[3]s", s.Element, s.Value, s.User)
	}
	return fmt.Sprintf("<%s>%s</%[1]s> in queue %[3]s", s.Element, s.Value, s.Queue)
}

// String gives what is known of a holder, as in "application_1_0002 of ann in root.a: 4 yarn.io/gpu".
func (h Holder) String() string {
	text := h.Queue
	switch {
	case h.Application != "" && h.User != "":
		text = fmt.Sprintf("%s of %s in %s", h.Application, h.User, h.Queue)
	case h.Application+h.User != "":
		text = fmt.Sprintf("%s in %s", h.Application+h.User, h.Queue)
	}
	if h.Amount != nil {
		text += ": " + h.Amount.String()
	}
	return text
}
