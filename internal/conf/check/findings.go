package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

const (
	// mostSubjects is how many further cases a finding names, and mostPerRule how many findings a rule gets.
	mostSubjects = 8
	mostPerRule  = 50
)

// findings gathers the findings of one severity, one for each cause. It does not grow with the cases of a cause.
type findings struct {
	severity Severity
	list     []*Finding
	byCause  map[cause]*Finding
}

// cause is what the cases of one finding have in common.
type cause struct{ rule, detail string }

// count adds a case to the finding for its cause, and returns false if there is none yet.
func (f *findings) count(c cause, subject func() string) bool {
	finding := f.byCause[c]
	if finding == nil {
		return false
	}
	finding.Cases++
	if len(finding.Also) < mostSubjects {
		finding.Also = append(finding.Also, subject())
	}
	return true
}

// add starts the finding for a cause.
func (f *findings) add(c cause, at hadoopconf.Property, message, fix string) {
	finding := &Finding{Severity: f.severity, Rule: c.rule, File: at.File, Line: at.Line, Key: at.Key, Message: message,
		Fix: fix, Cases: 1}
	if f.byCause == nil {
		f.byCause = map[cause]*Finding{}
	}
	f.byCause[c] = finding
	f.list = append(f.list, finding)
}

// addProblems takes those of one rule on one line for one cause, as when many queues inherit a key.
// So it does the same complaint about one of Fair's elements, as when it was copied from queue to queue.
func (f *findings) addProblems(problems []hadoopconf.Problem) {
	for _, p := range problems {
		c, subject := cause{p.Rule, p.Position() + " " + p.Key}, strings.TrimSuffix(p.Message, ".")
		if element := strings.LastIndex(p.Key, "<"); element >= 0 {
			c.detail, subject = p.Key[element:]+p.Message+p.Fix, fmt.Sprintf("%s on line %d", p.Key, p.Line)
		}
		if !f.count(c, func() string { return subject }) {
			f.add(c, p.Property, p.Message, p.Fix)
		}
	}
}

// sorted follows the files, and leaves out what is past a rule's limit.
func (f *findings) sorted() (shown []Finding, leftOut map[string]int) {
	slices.SortStableFunc(f.list, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	perRule := map[string]int{}
	leftOut = map[string]int{}
	for _, finding := range f.list {
		perRule[finding.Rule]++
		if perRule[finding.Rule] > mostPerRule {
			leftOut[finding.Rule]++
		} else {
			shown = append(shown, *finding)
		}
	}
	return shown, leftOut
}

// others names the further cases of a finding.
func (f Finding) others() string {
	text := strings.Join(f.Also, "; ")
	if unnamed := f.Cases - 1 - len(f.Also); unnamed > 0 {
		text += fmt.Sprintf("; and %d more", unnamed)
	}
	return text
}
