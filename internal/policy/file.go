package policy

import (
	"bytes"
	"fmt"
	"log/slog"
	"sync"
)

// File is a policy file that is read again whenever it has changed. It is safe for concurrent use.
type File struct {
	path   string
	logger *slog.Logger

	mutex sync.Mutex
	// content is the text last read, good or bad, and err what was wrong with it.
	content []byte
	err     error
	// policy is the last good one.
	policy *Policy
}

// Open reads a policy file, which has to be good.
func Open(path string, logger *slog.Logger) (*File, error) {
	f := &File{path: path, logger: logger}
	f.reload()
	if f.err != nil {
		return nil, f.err
	}
	return f, nil
}

// Current returns the last good policy, and an error if the file is no longer good. It logs each change once.
func (f *File) Current() (*Policy, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	policy, problem := f.policy, fmt.Sprint(f.err)
	f.reload()
	switch {
	case f.err != nil && f.err.Error() != problem:
		f.logger.Error("Cannot use the policy file, so the last good one stays", "err", f.err)
	case f.policy != policy:
		f.logger.Info("Read the policy file again", "file", f.path)
	}
	return f.policy, f.err
}

// reload compares the text, because times and sizes miss a quick edit and the swap of a ConfigMap's link.
func (f *File) reload() {
	content, err := readFile(f.path)
	if err != nil {
		f.content, f.err = nil, err
		return
	}
	if f.content != nil && bytes.Equal(content, f.content) {
		return
	}
	policy, err := Parse(content, f.path)
	f.content, f.err = content, err
	if err == nil {
		f.policy = policy
	}
}
