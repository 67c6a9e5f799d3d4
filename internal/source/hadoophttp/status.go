package hadoophttp

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// maxErrorBody is how much of an error's body is searched for Hadoop's message.
const maxErrorBody = 256 << 10

// StatusError is a reply other than 200.
type StatusError struct {
	Code int
	// Challenge is the WWW-Authenticate header.
	Challenge string
	// Remote is the zero value unless the body describes the failure.
	Remote RemoteError
}

func newStatusError(response *http.Response) *StatusError {
	failure := &StatusError{Code: response.StatusCode, Challenge: response.Header.Get("WWW-Authenticate")}
	if body, err := decompress(response); err == nil {
		reader := jsonstream.NewReader(io.LimitReader(body, maxErrorBody))
		for key := range reader.Object() {
			failure.Remote.ReadMember(reader, key)
		}
	}
	return failure
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code))
	if e.Remote != (RemoteError{}) {
		text += ": " + e.Remote.Error()
	}
	return text
}

// RemoteError is a failure that the daemon itself reports: Hadoop's RemoteExceptionData.
type RemoteError struct {
	Exception, Message string
}

func (e *RemoteError) Error() string { return fmt.Sprintf("%s: %s", e.Exception, e.Message) }

// ReadMember reads one member of an error object, which comes with or without its wrapper.
// It reports false, and reads nothing, for any other member.
func (e *RemoteError) ReadMember(reader *jsonstream.Reader, key []byte) bool {
	switch string(key) {
	case "RemoteException":
		for key := range reader.Object() {
			e.ReadMember(reader, key)
		}
	case "exception":
		e.Exception = reader.Message()
	case "message":
		e.Message = reader.Message()
	default:
		return false
	}
	return true
}

// WithoutMessage returns an error whose text lacks the daemon's own message, which can name users and applications.
// The text has instead in its place.
func WithoutMessage(err error, instead string) error {
	remote, _ := errors.AsType[*RemoteError](err)
	if status, ok := errors.AsType[*StatusError](err); ok {
		remote = &status.Remote
	}
	if remote == nil || remote.Message == "" {
		return err
	}
	return &rewordedError{strings.ReplaceAll(err.Error(), remote.Error(), remote.Exception+": "+instead), err}
}

type rewordedError struct {
	text  string
	cause error
}

func (e *rewordedError) Error() string { return e.text }
func (e *rewordedError) Unwrap() error { return e.cause }
