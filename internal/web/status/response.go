package status

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/munnerz/goautoneg"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// format is a media type.
type format string

const (
	formatHTML format = "text/html"
	formatJSON format = "application/json"
	formatText format = "text/plain"
	formatCSV  format = "text/csv"
)

// parseFormat takes the format from the address, or else from the Accept header.
func parseFormat(r *http.Request) (format, error) {
	name := r.URL.Query().Get("format")
	if name == "" {
		offers := []string{string(formatHTML), string(formatJSON), string(formatText)}
		return cmp.Or(format(goautoneg.Negotiate(r.Header.Get("Accept"), offers)), formatHTML), nil
	}
	named, known := map[string]format{"html": formatHTML, "json": formatJSON, "text": formatText}[name]
	if !known {
		return "", fmt.Errorf("format=%.80q is no format: use html, json or text", name)
	}
	return named, nil
}

// response is ready to send. It is kept compressed, so a reader who stalls pins little of even the largest page.
type response struct {
	code       int
	format     format
	compressed []byte
	// fileName makes it a download.
	fileName string
}

func newResponse(code int, as format, write func(io.Writer) error) response {
	var body bytes.Buffer
	compressor, _ := flate.NewWriter(&body, flate.BestSpeed) // Only a wrong level fails.
	if err := cmp.Or(write(compressor), compressor.Close()); err != nil {
		return errorResponse(http.StatusInternalServerError, formatText, fmt.Errorf("draw the page: %w", err))
	}
	return response{code: code, format: as, compressed: body.Bytes()}
}

// answerResponse is what the explain command prints.
func answerResponse(code int, as format, answer *explain.Explanation) response {
	if as == formatJSON {
		return newResponse(code, as, answer.WriteJSON)
	}
	return newResponse(code, as, answer.WriteText)
}

func errorResponse(code int, as format, cause error) response {
	return newResponse(code, as, func(to io.Writer) error {
		if as == formatJSON {
			return json.NewEncoder(to).Encode(map[string]string{"error": cause.Error()})
		}
		_, err := fmt.Fprintln(to, wording.Printable(cause.Error()))
		return err
	})
}

func (r response) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", string(r.format)+"; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// With no-store, a browser would drop the page when the reader leaves it, and Back would lose the focus.
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("Vary", "Accept")
	if r.fileName != "" {
		w.Header().Set("Content-Disposition", `attachment; filename="`+r.fileName+`"`)
	}
	if r.code == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "3")
	}
	w.WriteHeader(r.code)
	_, _ = io.Copy(w, flate.NewReader(bytes.NewReader(r.compressed))) // An error means that the reader has left.
}
