package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// ProjectDir finds the project's top folder, at or above the working directory.
func ProjectDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for !allExist([]string{filepath.Join(dir, "go.mod"), filepath.Join(dir, "scenarios")}) {
		if dir == filepath.Dir(dir) {
			return "", errors.New("the lab runs inside a clone of the project")
		}
		dir = filepath.Dir(dir)
	}
	return dir, nil
}

// Load reads a scenario, and returns it with the folder of its configuration. The name is a folder under scenarios/,
// or the path of any folder with a scenario.yaml. Its subfolder before-3.3, if it has one, stands in for it on those releases.
func Load(name, version string) (s *scenario.Scenario, confDir string, err error) {
	release, err := parseRelease(version)
	if err != nil {
		return nil, "", err
	}
	confDir = name
	if !allExist([]string{filepath.Join(name, scenario.FileName)}) {
		project, err := ProjectDir()
		if err != nil {
			return nil, "", err
		}
		confDir = filepath.Join(project, "scenarios", name)
	}
	if !allExist([]string{confDir}) {
		return nil, "", fmt.Errorf("%q is neither a folder under scenarios/ nor one with a %s", name, scenario.FileName)
	}
	if older := filepath.Join(confDir, "before-3.3"); release.before33 && allExist([]string{older}) {
		confDir = older
	}
	s, err = scenario.Load(filepath.Join(confDir, scenario.FileName))
	return s, confDir, err
}

// StartScenario starts a ResourceManager with the configuration of a scenario that Load finds, and plays it to its end.
// The name "large" stands for StartLarge with DefaultSize.
func StartScenario(ctx context.Context, name string, options Options) (*RM, error) {
	if name == "large" {
		return StartLarge(ctx, DefaultSize(), options)
	}
	s, confDir, err := Load(name, options.Version)
	if err != nil {
		return nil, err
	}
	options.ConfDir = confDir
	rm, err := Start(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := rm.Play(ctx, s); err != nil {
		rm.Close()
		return nil, err
	}
	return rm, nil
}

// MustPlay is StartScenario for a test, which it fails on an error and whose end closes the ResourceManager.
func MustPlay(t testing.TB, name string, options Options) *RM {
	t.Helper()
	rm, err := StartScenario(t.Context(), name, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(rm.Close)
	return rm
}
