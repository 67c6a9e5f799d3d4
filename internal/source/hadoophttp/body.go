package hadoophttp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"

	"github.com/klauspost/compress/gzip"
)

// The usual things that come with status 200 in place of JSON.
var (
	ErrEmpty     = errors.New("the reply is empty")
	ErrWebPage   = errors.New("the reply is HTML or XML, such as a login page, not JSON")
	ErrPlainText = errors.New("the reply is plain text, not a JSON object")
)

func decompress(response *http.Response) (io.Reader, error) {
	if response.Header.Get("Content-Encoding") != "gzip" {
		return response.Body, nil
	}
	return gzip.NewReader(response.Body)
}

// expectJSON looks at the first bytes, because gateways send login pages with any Content-Type.
func expectJSON(body io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(body, 64)
	start, err := buffered.Peek(16)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if mark := []byte("\uFEFF"); bytes.HasPrefix(start, mark) {
		start = start[len(mark):]
		_, _ = buffered.Discard(len(mark)) // These bytes are in the buffer.
	}
	start = bytes.TrimSpace(start)
	switch {
	case len(start) == 0 && err != nil:
		return nil, ErrEmpty
	case len(start) == 0, start[0] == '{', bytes.HasPrefix(start, []byte("null")):
		return buffered, nil
	case start[0] == '<':
		return nil, ErrWebPage
	}
	return nil, ErrPlainText
}
