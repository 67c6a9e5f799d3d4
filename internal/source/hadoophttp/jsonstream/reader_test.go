package jsonstream

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

// chopped delivers its text in pieces of random length.
type chopped struct {
	text   string
	random *rand.Rand
}

func (c *chopped) Read(p []byte) (int, error) {
	if c.text == "" {
		return 0, io.EOF
	}
	n := copy(p, c.text[:1+c.random.IntN(min(len(c.text), 40))])
	c.text = c.text[n:]
	return n, nil
}

func TestWordsAreQuotedOnlyOutsideStringsWhereverTheInputIsCut(t *testing.T) {
	words := []string{"INF", "-INF", "NaN", "Infinity", "-Infinity"}
	fragments := append([]string{`"`, `\`, `\\`, ":", ",", " ", "x", "abcdefghijklmnop", "é"}, words...)
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 1))
		var elements, want []string
		for range random.IntN(12) {
			text := words[random.IntN(len(words))]
			element := text
			if random.IntN(3) > 0 {
				text = ""
				for range random.IntN(8) {
					text += fragments[random.IntN(len(fragments))]
				}
				quoted, _ := json.Marshal(text)
				element = string(quoted)
			}
			elements, want = append(elements, element), append(want, text)
		}
		document := "[" + strings.Join(elements, ", ") + "]"
		reader := NewReader(&chopped{document, random})
		var got []string
		for range reader.List() {
			got = append(got, reader.Text())
		}
		if err := reader.Finish(); err != nil || !cmp.Equal(got, want) {
			t.Fatalf("seed %d: %s read as %q, %v", seed, document, got, err)
		}
	}
}

func TestWordsAreQuotedInALongStretchWithoutStrings(t *testing.T) {
	const count = 3 * shortString
	got := readTexts(t, strings.NewReader("["+strings.Repeat("-Infinity,7,NaN, ", count)+"null]"), (*Reader).Text)
	if strings.Join(got, "") != strings.Repeat("-Infinity7NaN", count) {
		t.Errorf("got %.200q", got)
	}
}

func hadoopBlock(memory, gpus string) string {
	const entry = `{"attributes":{},"maximumAllocation":9223372036854775807,"minimumAllocation":0,"name":"%s","resourceType":"COUNTABLE","units":"%s","value":%s}`
	return fmt.Sprintf(`{"memory":%s,"vCores":1,"resourceInformations":{"resourceInformation":[`+entry+","+entry+`]}}`,
		memory, "memory-mb", "Mi", memory, "yarn.io/gpu", "", gpus)
}

func TestABlockThatAReadCutsIsStillShortened(t *testing.T) {
	document := "[" + hadoopBlock("1024", "0") + "," + hadoopBlock(maxInt64, "8") + "]"
	block := func(memory, gpus int64) Block {
		return Block{Memory: memory, VCores: 1, Entries: []BlockEntry{{"memory-mb", "Mi", memory}, {"yarn.io/gpu", "", gpus}}}
	}
	for cut := len(blockStart) + 1; cut <= len(hadoopBlock("1024", "0")); cut++ {
		reader := NewReader(io.MultiReader(strings.NewReader(document[:cut]), strings.NewReader(document[cut:])))
		want := []Block{block(1024, 0), block(1<<63-1, 8)}
		for range reader.List() {
			short, _ := reader.ShortBlock()
			if got, _ := reader.Block(short); !cmp.Equal(got, want[0]) {
				t.Fatalf("cut at %d: got %v, want %v", cut, got, want[0])
			}
			want = want[1:]
		}
		if err := reader.Finish(); err != nil || len(want) > 0 {
			t.Fatalf("cut at %d: %v, with %d blocks unread", cut, err, len(want))
		}
	}
}

func TestObjectReadsABlockWhetherOrNotItWasShortened(t *testing.T) {
	values := []string{"7", "-1", "9223372036854775808", "1.5", "1e3", "INF", `"3"`, "0", maxInt64}
	var blocks []string
	for _, value := range values {
		blocks = append(blocks, hadoopBlock(value, "2"))
	}
	asText, _ := json.Marshal(blocks[0])
	blocks = append(blocks, string(asText), shortStart+`a1,"`, shortStart+`z1,1,1,1,"`, shortStart+`"`)
	reader := NewReader(strings.NewReader("[" + strings.Join(blocks, ",") + "]"))
	var got []string
	for range reader.List() {
		for key := range reader.Object() {
			if string(key) == "memory" {
				got = append(got, reader.Text())
			}
		}
	}
	values[6] = "3"
	if err := reader.Finish(); err != nil || !cmp.Equal(got, values) {
		t.Errorf("%v:\n%s", err, cmp.Diff(values, got))
	}
}

func TestShorteningDoesNotHideBadJSON(t *testing.T) {
	for _, bad := range []string{hadoopBlock("07", "2"), hadoopBlock("", "2"), hadoopBlock("7", "2")[:200]} {
		reader := NewReader(strings.NewReader("[" + hadoopBlock("7", "2") + "," + bad + "]"))
		reader.skip()
		if reader.Finish() == nil {
			t.Errorf("no error for %s", bad)
		}
	}
}

func TestInt(t *testing.T) {
	for document, want := range map[string]int64{`7`: 7, `"42"`: 42, `-2`: -2, `9223372036854775807`: 1<<63 - 1, `100.0`: 100, `1E3`: 1000} {
		if got, ok := NewReader(strings.NewReader(document)).Int(); !ok || got != want {
			t.Errorf("%s = %d, %t; want %d", document, got, ok, want)
		}
	}
	for document, nonFinite := range map[string]int{
		`1.5`: 0, `9223372036854775808`: 0, `null`: 0, `""`: 0, `"many"`: 0, `true`: 0, `{"a":1}`: 0, `[1]`: 0,
		`INF`: 1, `"-INF"`: 1, `NaN`: 1, `"Infinity"`: 1, `1e999`: 1,
	} {
		reader := NewReader(strings.NewReader(`{"field":` + document + `}`))
		for range reader.Object() {
			if got, ok := reader.Int(); ok {
				t.Errorf("%s = %d, want no number", document, got)
			}
		}
		if err := reader.Finish(); err != nil || reader.NonFinite()["field"] != nonFinite {
			t.Errorf("%s: counted %v, error %v; want %d", document, reader.NonFinite(), err, nonFinite)
		}
	}
}

func TestListShapes(t *testing.T) {
	for document, want := range map[string]int{
		`{"node":[{},{}]}`: 2, `{"node":{}}`: 1, `{"node":{},"x":[1],"node":{}}`: 2, `[{},null,{}]`: 2,
		`{"node":null}`: 0, `{"node":[]}`: 0, `{}`: 0, `null`: 0, `""`: 0,
	} {
		reader, got := NewReader(strings.NewReader(document)), 0
		for range reader.WrappedList("node") {
			got++
		}
		if err := reader.Finish(); err != nil || got != want {
			t.Errorf("%s has %d entries, %v; want %d", document, got, err, want)
		}
	}
}

func TestInvalidBytesStayApart(t *testing.T) {
	reader := NewReader(strings.NewReader("[\"a\xff\", \"a\xfe\"]"))
	var got []string
	for range reader.List() {
		got = append(got, reader.Text())
	}
	if want := []string{`a\xff`, `a\xfe`}; !cmp.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADocumentMustEndCleanly(t *testing.T) {
	broken := errors.New("connection reset")
	for name, input := range map[string]io.Reader{
		"empty":              strings.NewReader(""),
		"cut":                strings.NewReader(`{"a":[1,`),
		"second document":    strings.NewReader(`{}{}`),
		"trailing text":      strings.NewReader(`{} oops`),
		"other bare word":    strings.NewReader(`{"a":INFO}`),
		"error after it all": io.MultiReader(strings.NewReader(`{}`), iotest.ErrReader(broken)),
		"cut after it all":   io.MultiReader(strings.NewReader(`{}`), iotest.ErrReader(io.ErrUnexpectedEOF)),
	} {
		reader := NewReader(input)
		reader.skip()
		if reader.Finish() == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// endless repeats its text for ever, and counts what was taken.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestAnUnwantedValueCanBeLargerThanAToken(t *testing.T) {
	reader := NewReader(strings.NewReader(`{"unwanted":[` + strings.Repeat(`"0123456789abc",`, MaxToken/15) + `NaN],"wanted":7}`))
	var got int64
	for key := range reader.Object() {
		if string(key) == "wanted" {
			got, _ = reader.Int()
		}
	}
	if err := reader.Finish(); err != nil || got != 7 {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestEndlessInputStopsAtALimit(t *testing.T) {
	const maxBytes = 12 << 20
	for _, c := range []struct {
		start, repeat, complaint string
		most                     int
	}{
		{`[`, `"abcdefghijklmnopqrstuvwxyz",`, "more than 12 MiB", maxBytes},
		{`[1`, `0`, "a single value", MaxToken},
		{`[`, ` `, "a single value", MaxToken},
		{``, `{"` + strings.Repeat("k", MaxName) + `":`, "name of more than", maxSkippedWhole},
		{``, `[`, "nested", MaxDepth},
		{``, `{"a":`, "nested", 5 * MaxDepth},
	} {
		tail := &endless{text: c.repeat}
		reader := NewReader(io.MultiReader(strings.NewReader(c.start), tail))
		reader.LimitSize(maxBytes)
		reader.skip()
		if err := reader.Finish(); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), c.complaint) || tail.read > c.most+1<<20 {
			t.Errorf("%s%.20s...: %.200v after %d bytes", c.start, c.repeat, err, tail.read)
		}
	}
}
