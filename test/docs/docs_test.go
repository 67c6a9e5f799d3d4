// Package docs checks the manual against the tree.
package docs

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	top    = "../.."
	module = "github.com/yarnexporter/yarn_exporter/"
)

func TestImportsRunOneWay(t *testing.T) {
	var order []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\|").FindAllStringSubmatch(harness.ReadFile(t, top+"/docs/dev/architecture.md"), -1) {
		order = append(order, module+row[1])
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...", "./collector/...", "./internal/...", "./scenarios/...")
	list.Dir = top
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		rank := slices.Index(order, paths[0])
		if rank < 0 {
			t.Errorf("docs/dev/architecture.md does not list %s", paths[0])
			continue
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && !slices.Contains(order[:rank], imported) {
				t.Errorf("%s imports %s, which is not above it", paths[0], imported)
			}
		}
	}
}
