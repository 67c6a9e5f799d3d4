package reply

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var recording = flag.String("recording", "../../../../testdata/recorded/gpu-3.4.2", "folder of replies for BenchmarkResourceBlocks")

// BenchmarkResourceBlocks shows what jsonstream saves by shortening the blocks. A space at the start of each turns that off.
func BenchmarkResourceBlocks(b *testing.B) {
	body, err := os.ReadFile(filepath.Join(*recording, "scheduler.json"))
	if err != nil {
		b.Fatal(err)
	}
	for name, body := range map[string][]byte{"shortened": body, "tokenized": bytes.ReplaceAll(body, []byte(`{"memory":`), []byte(`{ "memory":`))} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := new(Memo).DecodeScheduler(bytes.NewReader(body)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
