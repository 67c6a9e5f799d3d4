package scenario

import (
	"io"
	"os"
)

// Load reads a scenario file.
func Load(path string) (*Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file, path)
}

// Read reads a scenario. The path goes into errors, and the files that the scenario names are relative to it.
func Read(source io.Reader, path string) (*Scenario, error) {
	root, err := format().Read(source, path)
	if err != nil {
		return nil, err
	}
	p := newParser(path)
	scenario := p.scenario(root)
	if p.Err != nil {
		return nil, p.Err
	}
	return scenario, nil
}
