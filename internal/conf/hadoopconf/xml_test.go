package hadoopconf

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// files holds the contents of a directory by name.
type files map[string]string

func (f files) source() Source {
	directory := fstest.MapFS{}
	for name, content := range f {
		directory[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return FS(directory)
}

func wrap(body string) string {
	return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + body + "</configuration>"
}

// xmlOf writes lines of key=value as a file with the first of them on line 2.
func xmlOf(lines ...string) string {
	var body strings.Builder
	for _, line := range lines {
		key, value, _ := strings.Cut(line, "=")
		fmt.Fprintf(&body, "\n<property><name>%s</name><value>%s</value></property>", key, value)
	}
	return wrap(body.String())
}

// readK returns the property named k.
func readK(t *testing.T, source Source) Property {
	t.Helper()
	site, err := ReadSite(source, CoreSiteFile, YarnSiteFile)
	if err != nil {
		t.Fatal(err)
	}
	return site.Lookup("k")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const body = "\n<configuration>\n<!-- <property><name>k</name><value>no</value></property> " +
		"-->\n<property>\n<name> k </name>\n<value>café</value>\n</property>\n</configuration>\n"
	declared := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` + body }
	must := func(text string, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, content := range map[string]string{
		"plain": body,
		"BOM":   "\ufeff" + declared("UTF-8"),
		"CRLF":  strings.ReplaceAll(declared("UTF-8"), "\n", "\r\n"),
		"CR":    strings.ReplaceAll(declared("UTF-8"), "\n", "\r"),
		"UTF-16LE": must(unicode.UTF16(unicode.LittleEndian,
			unicode.UseBOM).NewEncoder().String(declared("UTF-16"))),
		"UTF-16BE": must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(body)),
		"XML 1.1":  strings.Replace(declared("UTF-8"), "1.0", "1.1", 1),
		"Latin-1":  must(charmap.ISO8859_1.NewEncoder().String(declared("ISO-8859-1"))),
		"CDATA":    strings.Replace(body, "café", "<![CDATA[ca]]><!-- x -->f&#233;", 1),
		"entity": `<!DOCTYPE configuration [<!ENTITY drink "café">]>` + strings.Replace(body, "café",
			"&drink;", 1),
		"namespace": `<?xml-stylesheet href="configuration.xsl"?>` + strings.Replace(body, "<configuration>",
			`<configuration xmlns="urn:x">`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := readK(t, files{YarnSiteFile: content}.source()),
				(Property{"k", "café", YarnSiteFile, 5}); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestWhichDefinitionCounts(t *testing.T) {
	second := `<property><name>k</name><value>second</value></property>`
	for name, test := range map[string]struct{ core, yarn, want string }{
		"the last":                     {`<property name="k" value="first"/>`, second, "second"},
		"a final one":                  {`<property><name>k</name><value>first</value><final>true</final></property>`, second, "first"},
		"a final attribute":            {`<property name="k" value="first" final="true"/>`, second, "first"},
		"final only if exactly true":   {`<property><name>k</name><value>first</value><final> true </final></property>`, second, "second"},
		"final without a value":        {`<property><name>k</name><final>true</final></property>`, second, ""},
		"an empty value clears none":   {`<property name="k" value="first"/>`, `<property><name>k</name><value/></property>`, "first"},
		"a value keeps its padding":    {"", `<property><name>k</name><value> a </value></property>`, " a "},
		"an include in its place":      {"", `<property name="k" value="first"/><xi:include href="more/a.xml"/>`, "included"},
		"the fallback of a lost file":  {"", `<xi:include href="lost.xml"><xi:fallback>` + second + `</xi:fallback></xi:include>`, "second"},
		"no fallback for a found file": {"", `<xi:include href="more/a.xml"><xi:fallback>` + second + `</xi:fallback></xi:include>`, "included"},
	} {
		t.Run(name, func(t *testing.T) {
			source := files{
				CoreSiteFile: wrap(test.core), YarnSiteFile: wrap(test.yarn),
				"more/a.xml": wrap(`<xi:include href="b.xml"/>`), "more/b.xml": xmlOf("other=1", "k=included"),
			}.source()
			got := readK(t, source)
			if got.Value != test.want {
				t.Errorf("got %q, want %q", got.Value, test.want)
			}
			if got.Value == "included" && (got.File != "more/b.xml" || got.Line != 3) {
				t.Errorf("got %s:%d, want more/b.xml:3", got.File, got.Line)
			}
		})
	}
}

func TestVariables(t *testing.T) {
	t.Setenv("HADOOPCONF_SET", "env")
	t.Setenv("HADOOPCONF_EMPTY", "")
	directory := t.TempDir()
	for value, want := range map[string]string{
		"${a}-${b}": "1-1x", "${n${a}}": "nested", "${lost} ${a}": "${lost} ${a}", "${k}": "${k}", "${ a}${}$a": "${ a}${}$a",
		"${env.HADOOPCONF_SET}": "env", "${env.HADOOPCONF_EMPTY:-d}": "d", "${env.HADOOPCONF_EMPTY-d}": "",
		"${env.HADOOPCONF_LOST-d}":           "d",
		"${yarn.resourcemanager.hostname}:1": "0.0.0.0:1",
	} {
		if err := os.WriteFile(filepath.Join(directory, YarnSiteFile),
			[]byte(xmlOf("a=1", "b=${a}x", "n1=nested", "k="+value)), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := readK(t, Dir(directory)).Value; got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	include := func(name string) string { return wrap(`<xi:include href="` + name + `"/>`) }
	chain := files{YarnSiteFile: include("0")}
	for i := range maxIncludeDepth + 1 {
		chain[fmt.Sprint(i)] = include(fmt.Sprint(i + 1))
	}
	// The long value is on line 2, and the 33rd use of its 1,000,000 bytes is the last within the limit.
	fanOut := []string{"long=" + strings.Repeat("x", 1_000_000)}
	for i := range 5000 {
		fanOut = append(fanOut, fmt.Sprintf("k%d=${long}", i))
	}
	entity := `<!DOCTYPE c [<!ENTITY a "` + strings.Repeat("x", 1<<16) + `"><!ENTITY b "&a;&a;">]>`
	for want, directory := range map[string]files{
		"yarn-site.xml:1: not well-formed XML: the file is empty": {YarnSiteFile: ""},
		"yarn-site.xml:2: not well-formed XML: unexpected EOF":    {YarnSiteFile: "<configuration>\n<property>"},
		"yarn-site.xml:2: not well-formed XML: nothing may come":  {YarnSiteFile: "\n<?xml version=\"1.0\"?>" + wrap("")},
		"an element after the end":                                {YarnSiteFile: wrap("") + wrap("")},
		"text outside":                                            {YarnSiteFile: wrap("") + "x"},
		"write & as &amp;":                                        {YarnSiteFile: xmlOf("k=a&b")},
		"yarn-site.xml:2: invalid UTF-8":                          {YarnSiteFile: wrap("\n<!-- caf\xe9 -->")},
		"one encoding but was saved in another":                   {YarnSiteFile: `<?xml version="1.0" encoding="UTF-16"?>` + wrap("")},
		"save it as declared": {YarnSiteFile: "\xff\xfe" + strings.Join(strings.Split(`<?xml version="1.0" encoding="UTF-8"?><a/>`, ""),
			"\x00") + "\x00"},
		"prefix xi is not declared":                                                     {YarnSiteFile: `<configuration><xi:include href="a"/></configuration>`},
		"no space follows the attribute name":                                           {YarnSiteFile: "<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9\xe9 -->" + wrap(`<property name="a"value="b"/>`)},
		"write the declaration as":                                                      {YarnSiteFile: `<?xml encoding="UTF-8"?><configuration/>`},
		"attribute name is given twice":                                                 {YarnSiteFile: wrap(`<property name="a" name="b"/>`)},
		`"lost.xml" does not exist`:                                                     {YarnSiteFile: include("lost.xml")},
		"yarn-site.xml:1: a.xml:1: not well-formed":                                     {YarnSiteFile: include("a.xml"), "a.xml": "<a></b>"},
		"include cycle: yarn-site.xml -> a.xml -> yarn-site.xml":                        {YarnSiteFile: include("a.xml"), "a.xml": include("./" + YarnSiteFile)},
		"includes are nested deeper than the limit of 16":                               chain,
		"more includes than the limit of 1000":                                          {YarnSiteFile: wrap(strings.Repeat(`<xi:include href="a"/>`, 1001)), "a": wrap("")},
		"elements are nested deeper than the limit of 64":                               {YarnSiteFile: wrap(strings.Repeat("<a>", 64))},
		"yarn-site.xml: larger than the limit of 32 MiB":                                {YarnSiteFile: strings.Repeat(" ", maxBytes+1)},
		"yarn-site.xml:1: larger than the limit of 32 MiB":                              {YarnSiteFile: entity + wrap(strings.Repeat("&a;", 1000))},
		"only entities declared in the file as plain text":                              {YarnSiteFile: entity + wrap("&b;")},
		"yarn-site.xml:36: variables expand the configuration past the limit of 32 MiB": {YarnSiteFile: xmlOf(fanOut...)},
		"more is not a regular file":                                                    {YarnSiteFile: include("more"), "more/a.xml": ""},
	} {
		if _, err := ReadSite(directory.source(), YarnSiteFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter,
		*http.Request) {
		t.Error("the server was asked")
	}))
	defer server.Close()
	for want, content := range map[string]string{
		"never fetched":    wrap(`<xi:include href="` + server.URL + `"><xi:fallback/></xi:include>`),
		"entity &remote;":  `<!DOCTYPE c [<!ENTITY remote SYSTEM "` + server.URL + `">]>` + wrap("&remote;"),
		"entity &local;":   `<!DOCTYPE c [<!ENTITY local SYSTEM "a.xml">]>` + wrap("&local;"),
		"entity &fromDTD;": `<!DOCTYPE c SYSTEM "` + server.URL + `">` + wrap("&fromDTD;"),
	} {
		if _, err := ReadSite(files{YarnSiteFile: content, "a.xml": wrap("")}.source(), YarnSiteFile); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestIncludesOutsideTheDirectory(t *testing.T) {
	top := t.TempDir()
	shared := filepath.ToSlash(filepath.Join(top, "shared.xml"))
	for i, href := range []string{"../shared.xml", shared, "file://" + shared} {
		directory := filepath.Join(top, fmt.Sprint(i))
		if err := os.CopyFS(directory,
			fstest.MapFS{YarnSiteFile: {Data: []byte(wrap(`<xi:include href="` + href + `"/>`))}}); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(shared, []byte(xmlOf("k=v")), fs.ModePerm); err != nil {
			t.Fatal(err)
		}
		if got, want := readK(t, Dir(directory)), (Property{"k", "v", shared, 2}); got != want {
			t.Errorf("%s: got %+v, want %+v", href, got, want)
		}
	}
}
