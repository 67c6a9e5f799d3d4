package reply

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// maxPageText is how much is read of each text and attribute of a page, since users write some of them.
	maxPageText = 16 << 10
	// maxPageToken limits a tag or a script.
	maxPageToken = 4 << 20
)

// ErrNoPreemption is the error for a page without the cell, such as a login page or that of a forgotten application.
var ErrNoPreemption = errors.New(`the page has no "Total Resource Preempted"`)

// ApplicationPage is the HTML page /cluster/app/ID, the only place where Hadoop gives preempted custom resources.
type ApplicationPage struct {
	// Types are the resources that the page mentions. It leaves out those at 0.
	Types     resource.Types
	Preempted resource.Vector
}

var errNoCell = errors.New("the page has no such cell")

// DecodeApplicationPage reads the table of RMAppBlock.
func DecodeApplicationPage(body io.Reader) (*ApplicationPage, error) {
	text, err := readCell(body, "Total Resource Preempted:")
	if errors.Is(err, errNoCell) {
		return nil, ErrNoPreemption
	} else if err != nil {
		return nil, err
	}
	return parseResource(text)
}

// readCell returns the lines of the cell after a heading. What users wrote is escaped, so it cannot pass for a cell.
func readCell(body io.Reader, heading string) (string, error) {
	tokens := html.NewTokenizer(&textCutter{source: body})
	tokens.SetMaxBuf(maxPageToken)
	var element string
	var cell strings.Builder
	for found := false; cell.Len() <= maxPageToken; {
		switch tokens.Next() {
		case html.ErrorToken:
			if errors.Is(tokens.Err(), io.EOF) {
				return "", errNoCell
			}
			return "", tokens.Err()
		case html.StartTagToken:
			element = tokens.Token().Data
		case html.EndTagToken:
			if element = ""; found && tokens.Token().Data == "td" {
				return strings.TrimSpace(cell.String()), nil
			}
		case html.TextToken:
			text := strings.TrimSpace(string(tokens.Text()))
			if found && text != "" {
				cell.WriteString(text + "\n")
			}
			found = found || element == "th" && text == heading
		}
	}
	return cell.String(), nil
}

// textCutter drops the rest of each long text of a page. It takes any of <, > and " for a text's end: Hadoop escapes those.
type textCutter struct {
	source io.Reader
	length int
}

func (t *textCutter) Read(p []byte) (kept int, err error) {
	for n := 0; kept == 0 && err == nil; {
		n, err = t.source.Read(p)
		for _, c := range p[:n] {
			if t.length++; c == '<' || c == '>' || c == '"' {
				t.length = 0
			}
			if t.length <= maxPageText {
				p[kept], kept = c, kept+1
			}
		}
	}
	return kept, err
}

// parseResource reads what Resource.toString writes: <memory:16384, vCores:8, example.com/ssd: 200Gi>.
func parseResource(text string) (*ApplicationPage, error) {
	malformed := fmt.Errorf("the preempted resources read %.100q", text)
	if !strings.HasPrefix(text, "<memory:") || !strings.HasSuffix(text, ">") {
		return nil, malformed
	}
	page := &ApplicationPage{Types: resource.NewTypes()}
	pattern := regexp.MustCompile(`^([^\s:]+): ?(\d+)([A-Za-z]*)$`)
	for i, part := range strings.Split(text[1:len(text)-1], ", ") {
		match := pattern.FindStringSubmatch(part)
		if match == nil || i == resource.VCores && match[1] != "vCores" {
			return nil, malformed
		}
		amount, err := strconv.ParseInt(match[2], 10, 64)
		kind := resource.Type{Name: match[1], Unit: resource.Unit(match[3])}
		if err != nil || kind.Unit.Validate() != nil {
			return nil, malformed
		}
		if i >= resource.FirstCustom {
			if _, repeated := page.Types.Index(kind.Name); repeated {
				return nil, malformed
			}
			page.Types = append(page.Types, kind)
		}
		page.Preempted = append(page.Preempted, amount)
	}
	if len(page.Preempted) < resource.FirstCustom {
		return nil, malformed
	}
	return page, nil
}
