package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func pages(t *testing.T) []string {
	return slices.Concat(harness.Glob(t, top+"/*.md"), harness.Glob(t, top+"/docs/*.md"), harness.Glob(t, top+"/docs/*/*.md"))
}

// anchors lists a page's headings as GitHub spells them in a link.
func anchors(t *testing.T, page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(harness.ReadFile(t, page), -1) {
		name := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func expectTarget(t *testing.T, from, file, anchor string) {
	t.Helper()
	if _, err := os.Stat(file); err != nil {
		t.Errorf("%s has a broken link: %v", from, err)
	} else if anchor != "" && !slices.Contains(anchors(t, file), anchor) {
		t.Errorf("%s links to #%s, which is no heading of %s", from, anchor, file)
	}
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(harness.ReadFile(t, page), -1) {
			file := page
			if link[1] != "" {
				file = filepath.Join(filepath.Dir(page), link[1])
			}
			expectTarget(t, page, file, link[2])
		}
	}
}

// Alerts, dashboards, help, errors and comments name pages by their path from the top.
func TestPagesThatTheProductNamesExist(t *testing.T) {
	mention, found := regexp.MustCompile(`(docs/[\w/-]+\.md)(?:#([\w-]+))?`), 0
	for _, dir := range []string{"alerts", "cmd", "collector", "dashboards", "deploy", "internal", "scenarios"} {
		err := filepath.WalkDir(filepath.Join(top, dir), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || strings.HasSuffix(path, "_test.go") {
				return err
			}
			for _, link := range mention.FindAllStringSubmatch(harness.ReadFile(t, path), -1) {
				found++
				expectTarget(t, path, filepath.Join(top, link[1]), link[2])
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if found == 0 {
		t.Error("nothing names a page")
	}
}

func TestTheIndexListsEveryPage(t *testing.T) {
	index := harness.ReadFile(t, top+"/docs/README.md")
	for _, page := range harness.Glob(t, top+"/docs/*/*.md") {
		if path := strings.TrimPrefix(page, top+"/docs/"); !strings.HasPrefix(path, "runbooks/") && !strings.Contains(index, "("+path+")") {
			t.Errorf("docs/README.md does not list %s", path)
		}
	}
}
