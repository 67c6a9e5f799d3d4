package jsonstream

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// recallAll returns the members of each entry of a list as a line, and how many entries had to be decoded.
func recallAll(memo *Memo[string], input io.Reader, prepare func(*Reader)) (lines []string, decoded int, err error) {
	reader := NewReader(input)
	prepare(reader)
	entries := memo.Entries(reader, "Entry")
	defer entries.Remember()
	for range reader.List() {
		lines = append(lines, entries.Read(func() (line string, _ bool) {
			decoded++
			reader.ChargeMemory(1 << 20)
			for key := range reader.Object() {
				if line += string(key) + "="; string(key) == "share" {
					reader.Float()
				} else {
					line += reader.Text()
				}
			}
			return line, true
		}))
	}
	err = reader.Finish()
	return append(lines, fmt.Sprint(reader.NonFinite(), reader.Size())), decoded, err
}

func asItIs(*Reader) {}

func TestRecallingChangesNothingThatIsRead(t *testing.T) {
	shapes := []string{
		`{"type":"Entry","n":%d}`, "{\n \"type\" : \"Entry\",\n \"n\" : %d\n }", `{"type":"other","n":%d}`, `"{Entry%d}"`, `%d`,
		`{"type":"Entry","text":"} ,{Entry%d\"}"}`, `{"type":"Entry","inner":{"type":"Entry","n":%d},"last":1}`,
		`{"type":"Entry","share":NaN,"n":%d}`, `{"type":"Entry","used":` + hadoopBlock("8", "%d") + `}`,
		`{"type":"Entry","long":"%d` + strings.Repeat("x", 2*shortString) + `"}`, `[{"type":"Entry","n":%d}]`, `{"type":"Entry","n":%d`,
	}
	recalled := 0
	for seed := range uint64(100) {
		random, memo := rand.New(rand.NewPCG(seed, 3)), &Memo[string]{}
		for range 16 {
			var entries []string
			for range random.IntN(16) {
				entries = append(entries, fmt.Sprintf(shapes[random.IntN(1+random.IntN(len(shapes)))], random.IntN(2)))
			}
			document := "[" + strings.Join(entries, []string{",", ", "}[random.IntN(2)]) + "]"
			want, all, wantErr := recallAll(&Memo[string]{}, strings.NewReader(document), asItIs)
			got, decoded, err := recallAll(memo, &chopped{document, random}, asItIs)
			if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("seed %d: %s\nread as %q, %v\nwant %q, %v", seed, document, got, err, want, wantErr)
			}
			recalled += all - decoded
		}
	}
	if recalled < 1000 {
		t.Errorf("only %d entries were recalled", recalled)
	}
}

func numbered(numbers ...int) io.Reader {
	var text strings.Builder
	for _, n := range numbers {
		fmt.Fprintf(&text, `{"type":"Entry","n":%d},`, n)
	}
	// Nothing shows where the last entry ends, so that one is always decoded.
	return strings.NewReader("[" + text.String() + `{"type":"Entry"}]`)
}

func TestOnlyWhatTheReplyBeforeLackedIsDecoded(t *testing.T) {
	var memo Memo[string]
	for i, step := range []struct {
		numbers []int
		prepare func(*Reader)
		want    int
	}{
		{[]int{1, 2, 3}, asItIs, 3},
		{[]int{3, 4, 1}, asItIs, 1},
		{[]int{1, 2, 3}, asItIs, 1},
		{[]int{1, 2, 3}, func(r *Reader) { r.DependOn("another unit") }, 3},
	} {
		if _, decoded, err := recallAll(&memo, numbered(step.numbers...), step.prepare); err != nil || decoded != step.want+1 {
			t.Errorf("step %d: %d entries were decoded, want %d; %v", i, decoded, step.want+1, err)
		}
	}
}

func TestRecalledEntriesCountTowardTheLimits(t *testing.T) {
	for name, prepare := range map[string]func(*Reader){
		"memory": func(r *Reader) { r.ChargeMemory(MaxKept - 3<<20) },
		"size":   func(r *Reader) { r.LimitSize(70) },
	} {
		var memo Memo[string]
		_, _, err := recallAll(&memo, numbered(1, 2, 3), asItIs)
		if _, _, over := recallAll(&memo, numbered(1, 2, 3), prepare); err != nil || !errors.Is(over, ErrLimit) {
			t.Errorf("%s: %v, and then %v", name, err, over)
		}
	}
}
