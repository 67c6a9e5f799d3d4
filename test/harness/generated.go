package harness

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// ExpectFile fails the test unless a committed file has the given content. With update, it rewrites the file instead.
func ExpectFile(tb testing.TB, path, content string, update bool) {
	tb.Helper()
	if update {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	committed, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	if string(committed) != content {
		tb.Errorf("%s is stale; if the change is meant, run make generate (-committed +now):\n%.3000s", path, cmp.Diff(string(committed), content))
	}
}
