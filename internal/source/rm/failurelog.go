package rm

import (
	"log/slog"
	"strings"
	"sync"
	"unicode"
)

// ReadError is the "err" of a log line about a source that cannot be read. By it, the command knows when to add advice.
type ReadError struct{ Cause error }

func (e *ReadError) Error() string { return e.Cause.Error() }

func (e *ReadError) Unwrap() error { return e.Cause }

// failureLog logs a failure once, again only if its kind changes, and then its end.
type failureLog struct {
	logger *slog.Logger

	mutex sync.Mutex
	// failing has the fingerprint of each current failure.
	failing map[sourceAt]string
}

type sourceAt struct{ address, source string }

// errorFingerprint is an error's text without the ports, offsets and places in a reply that differ each time.
func errorFingerprint(err error) string {
	if err == nil {
		return ""
	}
	text, _, _ := strings.Cut(err.Error(), " within ")
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

func (l *failureLog) record(address, source string, err error) {
	key, fingerprint := sourceAt{address, source}, errorFingerprint(err)
	l.mutex.Lock()
	previous := l.failing[key]
	l.failing[key] = fingerprint
	l.mutex.Unlock()

	switch {
	case fingerprint == previous:
	case err == nil:
		l.logger.Info("Reading the ResourceManager works again", "address", address, "source", source)
	default:
		l.logger.Error("Cannot read the ResourceManager", "address", address, "source", source, "err", &ReadError{err})
	}
}
