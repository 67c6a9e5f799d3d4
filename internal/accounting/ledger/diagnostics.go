package ledger

import (
	"bytes"
	"io"
	"strings"

	"github.com/klauspost/compress/zlib"
)

// maxDiagnostics is far more than an account has. It keeps a damaged row from filling the memory.
const maxDiagnostics = 1 << 20

// compress shrinks diagnostics, which are mostly stack traces and would be most of the file.
func (s *store) compress(text string) []byte {
	var packed bytes.Buffer
	if s.compressor == nil {
		s.compressor = zlib.NewWriter(nil)
	}
	s.compressor.Reset(&packed)
	// A buffer takes every write.
	_, _ = io.WriteString(s.compressor, text)
	_ = s.compressor.Close()
	return packed.Bytes()
}

func (d *decoder) decompress(packed string) string {
	var text strings.Builder
	reader, err := zlib.NewReader(strings.NewReader(packed))
	if err == nil {
		_, err = io.Copy(&text, io.LimitReader(reader, maxDiagnostics))
	}
	if err != nil {
		d.fail()
	}
	return text.String()
}
