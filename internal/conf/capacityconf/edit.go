package capacityconf

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// largestCopied leaves out of a copy what cannot be configuration, such as a ledger in the same directory.
const largestCopied = 32 << 20

// WithValues returns the configuration with other values for some keys. If Hadoop would refuse it, the error is a RefusedError.
// Its Warnings leave out those about the files themselves, such as a key that is set twice.
func (c *Config) WithValues(values map[string]string) (*Config, error) {
	changed, err := c.reader.WithValues(hadoopconf.CapacityFile, values)
	if err != nil {
		return nil, err
	}
	next := newConfig(c.typed, c.site, changed)
	if len(next.reader.Errors) > 0 {
		return nil, RefusedError(next.reader.Errors)
	}
	next.Warnings = next.reader.Warnings
	return next, nil
}

// CheckCopy fails unless a folder is empty or does not exist, and a copy there would find what the files include.
func (c *Config) CheckCopy(folder string) error {
	for _, include := range c.reader.Included() {
		name, within := c.nameOf(include.File)
		if within || filepath.IsAbs(include.Href) || strings.HasPrefix(include.Href, "file:") {
			continue
		}
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			return fmt.Errorf("a copy in %s would not find the included file %s: name a folder beside %s", folder, include.Href, c.reader.Path(""))
		}
	}
	entries, err := os.ReadDir(folder)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new or empty folder", folder)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// FinalOutside returns the definition that makes a key final, if its file lies outside the directory. No copy can change that key.
func (c *Config) FinalOutside(key string) hadoopconf.Property {
	if final := c.reader.Final(key); final.IsSet() {
		if _, within := c.nameOf(final.File); !within {
			return final
		}
	}
	return hadoopconf.Property{}
}

// WriteCopy copies the directory that the configuration was read from into an empty folder, with other values for some
// keys. It reads the copy back, and leaves nothing behind unless that says what was meant.
func (c *Config) WriteCopy(folder string, values map[string]string) (err error) {
	if err := c.CheckCopy(folder); err != nil {
		return err
	}
	files, err := c.filesToCopy(values)
	if err != nil {
		return err
	}
	var written []string
	defer func() {
		for _, path := range written {
			if err != nil {
				_ = os.Remove(path) // The first error is the one to tell.
			}
		}
	}()
	for name, changes := range files {
		path := filepath.Join(folder, name)
		created, err := copyEdited(c.reader.Path(name), path, changes)
		if created {
			written = append(written, path)
		}
		// A file that could not be read is none of the configuration's, such as a keytab.
		if err != nil && !errors.Is(err, errUnreadable) {
			return err
		}
	}
	return c.verifyCopy(folder, values)
}

// filesToCopy names the directory's own files and those that it includes from below, each with its changes.
func (c *Config) filesToCopy(values map[string]string) (map[string][]hadoopconf.Property, error) {
	dir := c.reader.Path("")
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]hadoopconf.Property{}
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.Mode().IsRegular() && info.Size() <= largestCopied {
			files[entry.Name()] = nil
		}
	}
	for _, include := range c.reader.Included() {
		if name, within := c.nameOf(include.File); within {
			files[name] = nil
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		change := c.reader.Lookup(key)
		name, within := c.nameOf(change.File)
		if !within || !change.IsSet() {
			name, change.Line = hadoopconf.CapacityFile, 0
		}
		change.Value = values[key]
		files[name] = append(files[name], change)
	}
	return files, nil
}

// nameOf is a file's path from the directory, and whether it lies in there.
func (c *Config) nameOf(file string) (name string, within bool) {
	name, err := filepath.Rel(c.reader.Path(""), file)
	return name, err == nil && filepath.IsLocal(name)
}

var errUnreadable = errors.New("the file cannot be read")

// copyEdited keeps the permissions, and never replaces a file.
func copyEdited(from, to string, changes []hadoopconf.Property) (created bool, _ error) {
	info, statErr := os.Stat(from)
	content, err := os.ReadFile(from)
	if err != nil || statErr != nil {
		return false, errUnreadable
	}
	if len(changes) > 0 {
		if content, err = hadoopconf.Edit(content, changes); err != nil {
			return false, fmt.Errorf("%s: %w", from, err)
		}
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return false, err
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if err != nil {
		return false, err
	}
	_, err = file.Write(content)
	return true, errors.Join(err, file.Close())
}

func (c *Config) verifyCopy(folder string, values map[string]string) error {
	meant, err := c.WithValues(values)
	if err != nil {
		return err
	}
	copied, err := Load(hadoopconf.Dir(folder))
	if err != nil {
		return fmt.Errorf("the copy cannot be read back: %w", err)
	}
	if changes := copied.changesFrom(meant); len(changes) > 0 {
		return fmt.Errorf("in the copy, %s would be %q and not %q", changes[0].Key, changes[0].New, changes[0].Today)
	}
	return nil
}
