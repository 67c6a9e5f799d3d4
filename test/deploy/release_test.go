//go:build integration

package deploy

import (
	"debug/elf"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// releaseVersion is that of an untagged commit, the form that package formats are likeliest to refuse.
const releaseVersion = "0.0.0+9.g1a2b3c4"

// One release serves all of these, because it takes long to build.
func TestRelease(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	output(t, makeCommand(t, "dist", "DIST="+dist, "VERSION="+releaseVersion))
	t.Run("checksums", func(t *testing.T) { testChecksums(t, dist) })
	t.Run("tarballs", func(t *testing.T) { testTarballs(t, dist) })
	t.Run("packages", func(t *testing.T) { testPackages(t, dist) })
	t.Run("unit", func(t *testing.T) { testUnit(t, dist) })
	t.Run("image", testImage) // Its build stage finds the release's work in Go's cache.
}

func testChecksums(t *testing.T, dist string) {
	verify := command(t, "sha256sum", "--check", "SHA256SUMS")
	verify.Dir = dist
	expectContains(t, output(t, verify), "linux-amd64.tar.gz: OK", "linux-arm64.tar.gz: OK",
		"_amd64.deb: OK", "_arm64.deb: OK", ".x86_64.rpm: OK", ".aarch64.rpm: OK")
}

func testTarballs(t *testing.T, dist string) {
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		name, dir := "yarn_exporter-"+releaseVersion+".linux-"+arch, t.TempDir()
		run(t, "tar", "-xzf", filepath.Join(dist, name+".tar.gz"), "-C", dir)
		expectShipped(t, filepath.Join(dir, name))
		binary, err := elf.Open(filepath.Join(dir, name, "yarn_exporter"))
		harness.Must(t, err)
		dynamic := slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
		if binary.Machine != machine || dynamic {
			t.Errorf("%s: the binary is for %s, and dynamic: %t", name, binary.Machine, dynamic)
		}
		harness.Must(t, binary.Close())
	}
}

// expectShipped checks that a folder has the repository's rules, dashboards, runbooks and examples.
func expectShipped(t *testing.T, dir string) {
	t.Helper()
	for _, pattern := range []string{"LICENSE", "alerts/*.yml", "alerts/extra/*", "dashboards/*.json", "docs/guide/deploy.md", "docs/runbooks/*", "deploy/prometheus/*"} {
		for _, source := range harness.Glob(t, project(t, pattern)) {
			if shipped := filepath.Join(dir, strings.TrimPrefix(source, project(t, "."))); harness.ReadFile(t, shipped) != harness.ReadFile(t, source) {
				t.Errorf("%s differs from %s", shipped, source)
			}
		}
	}
}

func TestVersionFollowsGit(t *testing.T) {
	t.Parallel()
	repository := t.TempDir()
	git := func(args ...string) string {
		settings := []string{"git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"}
		return strings.TrimSpace(run(t, "env", slices.Concat([]string{"GIT_CONFIG_GLOBAL=/dev/null"}, settings, args)...))
	}
	commit := func() string {
		git("commit", "--all", "--allow-empty", "--message=Change")
		return git("rev-parse", "--short", "HEAD")
	}
	expect := func(want string) {
		t.Helper()
		show := makeCommand(t, "--directory", repository, "--eval=show: ; @echo $(VERSION)", "show")
		if got := strings.TrimSpace(output(t, withEnv(show, "VERSION=", "GIT_CEILING_DIRECTORIES="+filepath.Dir(repository)))); got != want {
			t.Errorf("the version is %q, want %q", got, want)
		}
	}
	expect("0.0.0+unknown")
	git("init")
	git("add", write(t, filepath.Join(repository, "file"), "one"))
	commit()
	expect("0.0.0+2.g" + commit())
	git("tag", "v1.2.0-rc.1")
	expect("1.2.0-rc.1")
	commit()
	git("tag", "v1.2.0")
	expect("1.2.0")
	hash := commit()
	expect("1.2.0+1.g" + hash)
	write(t, filepath.Join(repository, "file"), "two")
	expect("1.2.0+1.g" + hash + ".dirty")
}

func TestGoInstallFromAClone(t *testing.T) {
	t.Parallel()
	clone, bin := t.TempDir(), t.TempDir()
	run(t, "git", "clone", "--depth=1", "file://"+project(t, "."), clone)
	output(t, withEnv(command(t, "go", "-C", clone, "install", "./cmd/yarn_exporter"), "GOBIN="+bin))
	run(t, "rm", "-r", clone)

	start := func(arg string) *harness.Process {
		c := command(t, filepath.Join(bin, "yarn_exporter"), arg)
		c.Dir = bin
		return serveOnLoopback(t, c)
	}
	start("--yarn.url="+replay.Start(t, recording).URL).Scrape(t).Expect(t, recordedFigures)
	simulator := start("simulate")
	simulator.Scrape(t).Expect(t, simulatedFigures)
	page, err := harness.Get(t.Context(), simulator.URL)
	harness.Must(t, err)
	expectContains(t, page, "root")
}
