package jsonstream

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

func readTexts(t *testing.T, input io.Reader, read func(*Reader) string) (texts []string) {
	t.Helper()
	reader := NewReader(input)
	for range reader.List() {
		texts = append(texts, read(reader))
	}
	if err := reader.Finish(); err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestALongStringKeepsBothEndsWhereverTheInputIsCut(t *testing.T) {
	fragments := []string{`"`, `\`, `\\\`, "\x01", "\n", "u", "é", "INF", `{"memory":`, "at org.apache.hadoop"}
	whole := func(r *Reader) string { return string(r.Bytes()) }
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 2))
		var written strings.Builder
		for length := random.IntN(8 * keptEnd); written.Len() < length; {
			written.WriteString(fragments[random.IntN(1+int(seed)%len(fragments))])
		}
		text := written.String()
		document, _ := json.Marshal([]string{"before", text, "after"})
		got := readTexts(t, strings.NewReader(string(document)), whole)
		if len(got) != 3 || got[2] != "after" || got[1] != readTexts(t, &chopped{string(document), random}, whole)[1] {
			t.Fatalf("seed %d: got %.50q, or another result from small reads", seed, got)
		}
		// An escape takes up to six bytes.
		end := min(len(text), keptEnd/6-4)
		isLong := len(document)-len(`["before","","after"]`) > 2*keptEnd
		if !strings.HasPrefix(got[1], text[:end]) || !strings.HasSuffix(got[1], text[len(text)-end:]) ||
			(got[1] != text) != isLong || strings.Contains(got[1], nameMark) != isLong || len(got[1]) > 2*keptEnd+40 {
			t.Fatalf("seed %d: %d bytes read as %d", seed, len(text), len(got[1]))
		}
	}
}

func TestAStringLargerThanAWholeReplyTakesLittleMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	reader := NewReader(io.MultiReader(
		strings.NewReader(`"first `), io.LimitReader(&endless{text: "log "}, 3*MaxToken), strings.NewReader(`last"`)))
	reader.LimitSize(1 << 20)
	got := string(reader.Bytes())
	runtime.ReadMemStats(&after)
	if err := reader.Finish(); err != nil || !strings.HasPrefix(got, "first log") || !strings.HasSuffix(got, "log last") {
		t.Errorf("got %q, %v", got, err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2<<20 {
		t.Errorf("it took %d bytes", allocated)
	}
}

func TestLongNamesStayApart(t *testing.T) {
	side := strings.Repeat("é", 4*keptEnd)
	got := readTexts(t, strings.NewReader(fmt.Sprintf(`["%[1]s1%[1]s","%[1]s2%[1]s","%[1]s1%[1]s"]`, side)), (*Reader).Text)
	if got[0] == got[1] || got[0] != got[2] || len(got[0]) > maxName || !strings.Contains(got[0], "éé…") {
		t.Errorf("got %q", got)
	}
}

func TestTextsAreCutShorterOnceTheirBudgetIsSpent(t *testing.T) {
	reader, text, kept := NewReader(strings.NewReader("0")), make([]byte, 8<<10), 0
	var last string
	const count = 2 * MaxKept / (8 << 10)
	for i := range count {
		copy(text, fmt.Sprint(i))
		last = reader.Keep(text)
		kept += len(last)
	}
	reader.skip()
	if err := reader.Finish(); err != nil || kept > textBudget+count*minText {
		t.Errorf("%d bytes were kept: %v", kept, err)
	}
	if !strings.HasPrefix(last, fmt.Sprint(count-1)) || len(last) > minText {
		t.Errorf("the last is %q", last)
	}
}
