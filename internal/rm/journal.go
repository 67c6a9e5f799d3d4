package rm

import (
	"strings"
	"sync"
	"unicode"

	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
)

// journal logs a failure once, again only if its kind changes, and then its end.
type journal struct {
	logger log.Logger

	mutex sync.Mutex
	// failing has the kind of each subject's current failure.
	failing map[journalSubject]string
}

type journalSubject struct{ address, source string }

// kindOf is an error's text without the ports, offsets and places in a reply that differ each time.
func kindOf(err error) string {
	text, _, _ := strings.Cut(err.Error(), " within ")
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

func (j *journal) record(address, source string, err error) {
	subject, kind := journalSubject{address, source}, ""
	if err != nil {
		kind = kindOf(err)
	}
	j.mutex.Lock()
	previous := j.failing[subject]
	j.failing[subject] = kind
	j.mutex.Unlock()

	logger := log.With(j.logger, "address", address, "source", source)
	switch {
	case kind == previous:
	case err == nil:
		level.Info(logger).Log("msg", "Reading the ResourceManager works again")
	default:
		level.Error(logger).Log("msg", "Cannot read the ResourceManager", "err", err, "try", hint(err))
	}
}
