package hadoopconf

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAnEditChangesOnlyTheValuesThatCount(t *testing.T) {
	const file = `<configuration>
  <!-- Müller's old share: <property><name>a</name><value>1</value></property> -->
  <property><name>a</name><value>2</value></property>
  <property>
    <value> OLD <!-- agreed in May --></value>
    <name> a </name>
  </property>
  <property value='OLD' name="b"/><property><name>c</name><value><![CDATA[OLD]]></value></property>
END</configuration>
<!-- </end> -->`
	const added = "  <property>\n    <name>d</name>\n    <value>x&amp;y</value>\n  </property>\n"
	for name, save := range map[string]func(string) string{
		"plain":   func(text string) string { return text },
		"Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"Latin-1": func(text string) string {
			return `<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(text, "ü", "\xfc")
		},
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		before := []byte(save(strings.NewReplacer("OLD", "10", "END", "").Replace(file)))
		read, err := (&Properties{values: map[string]Property{}}).WithContent("file", before)
		if err != nil {
			t.Fatal(name, err)
		}
		changes := []Property{{Key: "d", Value: "x&y"}}
		for _, key := range []string{"c", "a", "b"} {
			changes = append(changes, Property{Key: key, Value: "7.5", Line: read.Lookup(key).Line})
		}
		got, err := Edit(before, changes)
		if want := save(strings.NewReplacer("OLD", "7.5", "END", added).Replace(file)); err != nil || string(got) != want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
	}
}
