package metric

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/flate"
	"github.com/prometheus/common/expfmt"
)

func TestABodyAndItsTailAreOneGzipMember(t *testing.T) {
	table := Table[int, Value]{
		Labels: []string{"n"},
		Each: func(count int, emit Emit[Value]) {
			for n := range count {
				emit(Value{float64(n), true}, LabelValues{strconv.Itoa(n)})
			}
		},
		Rows: []Row[Value]{Gauge("a", "Help.", "", Identity)},
	}
	format := expfmt.NewFormat(expfmt.TypeTextPlain)
	for _, count := range []int{0, 1, 50_000} {
		var text strings.Builder
		if err := table.Families(count, NewLabeller(nil), nil).Sorted().WriteText(&text); err != nil {
			t.Fatal(err)
		}
		scrape := Scrape{Shared: NewShared(0), Render: func() Families { return table.Families(count, NewLabeller(nil), nil).Sorted() }}
		body, err := scrape.Body(format, nil)
		if again, _ := scrape.Body(format, nil); err != nil || again != body {
			t.Fatalf("it is encoded anew each time, or not at all: %v", err)
		}
		for _, tail := range []string{"", "b 1\n", strings.Repeat("c 2\n", 40_000)} {
			packed, _ := io.ReadAll(body.Gzip([]byte(tail)))
			rest := bytes.NewReader(packed)
			unpacked, err := gzip.NewReader(rest)
			if err != nil {
				t.Fatal(err)
			}
			unpacked.Multistream(false)
			for _, reader := range []io.Reader{unpacked, body.Plain([]byte(tail))} {
				if got, err := io.ReadAll(reader); err != nil || string(got) != text.String()+tail || rest.Len() > 0 {
					t.Errorf("%d samples and a tail of %d: read %d bytes, %d are left, %v", count, len(tail), len(got), rest.Len(), err)
				}
			}
		}
	}
}

// BenchmarkGzip gives the cost of each scrape that shares a body of 100,000 series, with the splice and without it.
func BenchmarkGzip(b *testing.B) {
	var text bytes.Buffer
	for n := range 100_000 {
		fmt.Fprintf(&text, "yarn_queue_allocated_resources{queue=\"root.q%d\",resource=\"r%d\"} %d\n", n/8, n%8, n*7919%4096)
	}
	var deflated bytes.Buffer
	compressor, _ := flate.NewWriter(&deflated, flate.BestSpeed)
	body, tail := &Body{}, bytes.Clone(text.Bytes()[:10_000])
	_, _ = io.MultiWriter(compressor, &body.plain).Write(text.Bytes())
	_ = compressor.Flush()
	body.deflated = pieces{deflated.Bytes()}
	b.Run("spliced", func(b *testing.B) {
		for b.Loop() {
			_, _ = io.Copy(io.Discard, body.Gzip(tail))
		}
	})
	b.Run("whole", func(b *testing.B) {
		for b.Loop() {
			compressor.Reset(io.Discard)
			_, _ = compressor.Write(text.Bytes())
			_, _ = compressor.Write(tail)
			_ = compressor.Close()
		}
	})
}
