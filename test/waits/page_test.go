//go:build integration

package waits

import (
	"encoding/json"
	"encoding/xml"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/web/status"
)

// readPage takes the advice from an application's page under the default flags, with the settings that its buttons copy.
// Where the page says that a name is withheld, the reader turns to the command's advice.
func (c *clinic) readPage(t *testing.T, name string, fromCommand advice) advice {
	t.Helper()
	provider := newProvider(t, c.URL)
	pages := status.New(provider, status.Options{Find: provider.FindApplication})
	get := func(format string) string {
		reply := httptest.NewRecorder()
		pages.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/application/"+c.idOf(name)+"?format="+format, nil))
		return reply.Body.String()
	}
	given := advice{text: get("text")}
	if err := json.Unmarshal([]byte(get("json")), &given); err != nil || len(given.Waits) == 0 {
		t.Fatalf("%v: %s", err, given.text)
	}
	cure := &given.Waits[0].cure
	_, shown, _ := strings.Cut(get("html"), `<div class="cure"`)
	shown, _, _ = strings.Cut(shown, "</article>")
	shown, _, _ = strings.Cut(shown, `<details class="alternative"`)
	beforeButton, _, _ := strings.Cut(shown, "data-copy=")
	for _, effect := range cure.Effects {
		if !strings.Contains(beforeButton, `data-key="`+effect.Queue+" ") {
			t.Errorf("the page does not name %s before its button", effect.Queue)
		}
	}
	copies := regexp.MustCompile(`<div class="edit" data-key="([^"]*)">\s*<p>.*data-copy="([^"]*)"`).FindAllStringSubmatch(shown, -1)
	if cure.NeedsUserName {
		if len(copies) > 0 {
			t.Errorf("the page copies a setting without its user's name: %s", copies[0][2])
		}
		return fromCommand
	}
	if cure.Command != "" {
		cure.Command = html.UnescapeString(copies[0][2])
		return given
	}
	cure.Settings, cure.LaterSettings = nil, nil
	for _, copied := range copies {
		cure.Settings = append(cure.Settings, pasted(t, copied[1], html.UnescapeString(copied[2]))...)
	}
	return given
}

// pasted reads the properties, or Fair's elements for a place such as "queue root.a", that a button copies.
func pasted(t *testing.T, place, copied string) (settings []setting) {
	t.Helper()
	var document struct {
		Elements []struct {
			XMLName xml.Name
			Name    string `xml:"name"`
			Value   string `xml:"value"`
			Text    string `xml:",chardata"`
		} `xml:",any"`
	}
	if err := xml.Unmarshal([]byte("<file>"+copied+"</file>"), &document); err != nil {
		t.Fatal(err)
	}
	owner := strings.NewReplacer("queue ", "", "user ", "user.").Replace(place)
	for _, element := range document.Elements {
		if element.XMLName.Local == "property" {
			settings = append(settings, setting{element.Name, element.Value})
		} else {
			settings = append(settings, setting{owner + "." + element.XMLName.Local, element.Text})
		}
	}
	return settings
}

func (c *clinic) idOf(name string) string {
	for id, named := range c.names {
		if named == name {
			return id
		}
	}
	return ""
}
