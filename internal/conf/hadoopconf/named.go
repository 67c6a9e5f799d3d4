package hadoopconf

import (
	"errors"
	"io/fs"
	"path"
)

// Has reports whether the directory holds a file.
func (p *Properties) Has(name string) bool {
	_, err := p.source.stat(p.source.path(name))
	return err == nil
}

// ReadNamed reads a file whose path is the value of a setting, and returns the name under which it found it.
// The directory under review is often a copy, so its file of the same name goes before one at an absolute path.
func (p *Properties) ReadNamed(target string) (name string, content []byte, err error) {
	if !path.IsAbs(target) {
		name = p.source.path(target)
		content, err = p.source.readFile(name)
		return name, content, err
	}
	name, content, err = p.ReadNamed(path.Base(target))
	if errors.Is(err, fs.ErrNotExist) {
		name = target
		content, err = p.source.readFile(name)
	}
	return name, content, err
}
