package hadoopconf

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// The files of a configuration directory that are read. Each may be absent.
const (
	CoreSiteFile      = "core-site.xml"
	YarnSiteFile      = "yarn-site.xml"
	ResourceTypesFile = "resource-types.xml"
	NodeResourcesFile = "node-resources.xml"
	// CapacityFile holds the queues.
	CapacityFile = "capacity-scheduler.xml"
	// FairFile is the default name of the Fair Scheduler's allocation file.
	FairFile = "fair-scheduler.xml"
)

// Source is a Hadoop configuration directory.
type Source struct {
	// root is what the names of its files start with.
	root string
	stat func(name string) (fs.FileInfo, error)
	open func(name string) (fs.File, error)
	// getenv resolves ${env.NAME}.
	getenv func(name string) (string, bool)
}

// Dir is a directory on disk. Includes may lead out of it, and variables see this process's environment.
func Dir(directory string) Source {
	return Source{
		root:   filepath.ToSlash(directory),
		stat:   os.Stat,
		open:   func(name string) (fs.File, error) { return os.Open(name) },
		getenv: os.LookupEnv,
	}
}

// FS is a directory at the top of a file system, such as an embedded one. Variables see no environment.
func FS(files fs.FS) Source {
	return Source{
		root:   ".",
		stat:   func(name string) (fs.FileInfo, error) { return fs.Stat(files, name) },
		open:   files.Open,
		getenv: func(string) (string, bool) { return "", false },
	}
}

func (s Source) path(name string) string { return path.Join(s.root, name) }

func (s Source) checkDirectory() error {
	info, err := s.stat(s.root)
	if err != nil {
		return fmt.Errorf("cannot read the Hadoop configuration directory: %w", err)
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a directory: name the directory that contains %s and %s", s.root, YarnSiteFile,
			CapacityFile)
	}
	return nil
}

// ReadFile reads a file on disk for Properties.WithContent, which refuses one that is too large.
func ReadFile(name string) ([]byte, error) { return Dir("").readFile(name) }

// readFile returns at most one byte more than the size limit, which is enough to tell that a file is past it.
func (s Source) readFile(name string) ([]byte, error) {
	info, err := s.stat(name)
	if err != nil {
		return nil, err
	}
	// Opening a pipe could block for ever.
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}
