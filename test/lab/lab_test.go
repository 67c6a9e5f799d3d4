package lab

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOldReleaseNamesTheVariableForJava8(t *testing.T) {
	t.Setenv(Java8Variable, "")
	if _, err := Start(t.Context(), Options{Version: "2.10.2"}); err == nil || !strings.Contains(err.Error(), Java8Variable) {
		t.Errorf("got %v", err)
	}
}

func TestOldReleasesGetTheirOwnVariantOfAScenario(t *testing.T) {
	for version, want := range map[string]string{"2.10.2": "before-3.3", "3.2.4": "before-3.3", "3.3.6": "gpu", "3.10.0": "gpu"} {
		if _, dir, err := Load("gpu", version); err != nil || filepath.Base(dir) != want {
			t.Errorf("%s: got %s and %v, want %s", version, dir, err, want)
		}
	}
}
