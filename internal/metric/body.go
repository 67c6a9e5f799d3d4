package metric

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"net"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/prometheus/common/expfmt"
)

// gzipHeader is that of RFC 1952, with no name and no time.
const gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"

// Body is the start of a reply, which each scrape finishes with a short tail of its own.
//
// It is kept compressed, as an unfinished deflate stream. So Prometheus, which always asks for gzip, is served by
// a copy, and a reader that stalls pins a tenth of the memory. Two gzip members in a row would be simpler,
// but browsers and curl stop after the first.
type Body struct {
	// EncodeTime is how long it took to make.
	EncodeTime time.Duration

	deflated pieces
	plain    checksum
}

// pieces keeps each write in a slice of its own size. A buffer would leave garbage as it grows, and a spare half.
type pieces [][]byte

func (p *pieces) Write(piece []byte) (int, error) {
	*p = append(*p, bytes.Clone(piece))
	return len(piece), nil
}

func (p pieces) reader() io.Reader { return new(net.Buffers(slices.Clone(p))) }

// checksum is what gzip's trailer says of the text.
type checksum struct {
	crc  uint32
	size int64
}

func (c *checksum) Write(text []byte) (int, error) {
	c.crc = crc32.Update(c.crc, crc32.IEEETable, text)
	c.size += int64(len(text))
	return len(text), nil
}

func newBody(families Families, format expfmt.Format) (*Body, error) {
	began := time.Now()
	body := &Body{}
	deflated := bufio.NewWriterSize(&body.deflated, 32<<10)
	// The default level costs more than all the rest of a scrape.
	compressor, err := flate.NewWriter(deflated, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	if err := families.Encode(io.MultiWriter(compressor, &body.plain), format); err != nil {
		return nil, err
	}
	if err := errors.Join(compressor.Flush(), deflated.Flush()); err != nil {
		return nil, err
	}
	body.EncodeTime = time.Since(began)
	return body, nil
}

// Plain reads the body and the tail uncompressed.
func (b *Body) Plain(tail []byte) io.Reader {
	return io.MultiReader(io.LimitReader(flate.NewReader(b.deflated.reader()), b.plain.size), bytes.NewReader(tail))
}

// Gzip reads the body and the tail as one gzip member.
func (b *Body) Gzip(tail []byte) io.Reader {
	var end bytes.Buffer
	_ = flate.StatelessDeflate(&end, tail, true, nil) // Writing to a buffer cannot fail.
	whole := b.plain
	_, _ = whole.Write(tail)
	trailer := binary.LittleEndian.AppendUint32(nil, whole.crc)
	trailer = binary.LittleEndian.AppendUint32(trailer, uint32(whole.size))
	return io.MultiReader(bytes.NewBufferString(gzipHeader), b.deflated.reader(), &end, bytes.NewReader(trailer))
}
