//go:build integration

package deploy

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func testUnit(t *testing.T, dist string) {
	root := newScratchRoot(t)
	dpkg().installFrom(t, root, dist)
	t.Run("systemd accepts it", func(t *testing.T) { testUnitIsValid(t, root) })

	t.Run("it finds the cluster with no setting", func(t *testing.T) {
		root.writeYarnSite(t, "webapp.address", "127.0.0.1:"+port(t, replay.Start(t, recording).URL))
		serveOnLoopback(t, root.service(t)).Scrape(t).Expect(t, recordedFigures)
	})

	t.Run("it keeps a ledger with no setting", func(t *testing.T) {
		process := serveOnLoopback(t, withEnv(root.service(t), "YARN_EXPORTER_YARN_URL="+replay.Start(t, recording).URL))
		harness.Eventually(t, func() error {
			return process.Scrape(t).Check(harness.Expected{"yarn_accounting_ledger_up": 1})
		})
		harness.Glob(t, root.path("/var/lib/"+root.directive(t, "StateDirectory")[0]+"/ledger.db"))
	})

	t.Run("it stays failed where it cannot tell the member of an HA set", func(t *testing.T) {
		root.writeYarnSite(t, "ha.enabled", "true", "ha.rm-ids", "a,b",
			"webapp.address.a", "127.0.0.1:"+port(t, replay.Start(t, recording).URL),
			"webapp.address.b", "127.0.0.1:"+port(t, replay.Start(t, recording).URL))
		root.expectNoRestart(t, "cannot tell which ResourceManager")
	})

	t.Run("it stays failed after a wrong setting", func(t *testing.T) {
		root.expectNoRestart(t, "loud", "YARN_EXPORTER_LOG_LEVEL=loud")
	})

	t.Run("a crash does not pass for a wrong setting", func(t *testing.T) {
		service := withEnv(root.service(t), "YARN_EXPORTER_YARN_URL="+replay.Start(t, recording).URL)
		process := serveOnLoopback(t, service)
		harness.Must(t, service.Process.Signal(syscall.SIGQUIT)) // Go's runtime ends as it does after a panic.
		harness.Eventually(t, func() error {
			if service.Process.Signal(syscall.Signal(0)) == nil {
				return fmt.Errorf("process %d still runs", process.PID())
			}
			return nil
		})
		if status := process.Stop(); !root.restartsAfter(t, status) {
			t.Errorf("systemd would not restart it after status %d", status)
		}
	})

	t.Run("the defaults file names real variables", func(t *testing.T) {
		help := run(t, root.path("/usr/bin/yarn_exporter"), "serve", "--help")
		for _, variable := range regexp.MustCompile(`YARN_EXPORTER_\w+`).FindAllString(harness.ReadFile(t, root.path(defaultsFile)), -1) {
			expectContains(t, help, "($"+variable+")")
		}
	})
}

func testUnitIsValid(t *testing.T, root scratchRoot) {
	write(t, root.path("/usr/lib/systemd/system/sysinit.target"), "[Unit]\nDescription=What every service depends on\n")
	// A misspelt directive is only a warning, so anything printed is a failure.
	if printed, err := command(t, "systemd-analyze", "verify", "--root="+string(root), "yarn_exporter.service").CombinedOutput(); err != nil || len(printed) > 0 {
		t.Errorf("systemd-analyze verify: %v\n%s", err, printed)
	}
	run(t, "systemd-analyze", "security", "--offline=true", "--threshold=20", "--root="+string(root), "yarn_exporter.service")
}

// writeYarnSite takes keys, less their "yarn.resourcemanager.", each followed by its value.
func (r scratchRoot) writeYarnSite(t *testing.T, pairs ...string) {
	t.Helper()
	site := "<configuration>"
	for pair := range slices.Chunk(pairs, 2) {
		site += fmt.Sprintf("<property><name>yarn.resourcemanager.%s</name><value>%s</value></property>", pair[0], pair[1])
	}
	write(t, r.path("/etc/hadoop/conf/yarn-site.xml"), site+"</configuration>")
}

func (r scratchRoot) directive(t *testing.T, name string) []string {
	t.Helper()
	var values []string
	for _, match := range regexp.MustCompile(`(?m)^`+name+`=(.+)$`).FindAllStringSubmatch(harness.ReadFile(t, r.path(unitFile)), -1) {
		values = append(values, strings.Fields(match[1])...)
	}
	if values == nil {
		t.Fatalf("the unit has no %s", name)
	}
	return values
}

// service is the unit's command line, with its user and environment, inside the root. It has none of systemd's sandbox.
func (r scratchRoot) service(t *testing.T) *exec.Cmd {
	t.Helper()
	account := regexp.MustCompile(`(?m)^` + r.directive(t, "User")[0] + `:[^:]*:(\d+):(\d+):`).FindStringSubmatch(harness.ReadFile(t, r.path("/etc/passwd")))
	if account == nil {
		t.Fatal("the package did not make the unit's user")
	}
	settings := regexp.MustCompile(`(?m)^\w+=.*$`).FindAllString(harness.ReadFile(t, r.path(r.directive(t, "EnvironmentFile")[0])), -1)
	line := r.directive(t, "ExecStart")
	return &exec.Cmd{
		Path: line[0], Args: line, Dir: "/", Env: append(r.directive(t, "Environment"), settings...),
		SysProcAttr: &syscall.SysProcAttr{Chroot: string(r), Credential: &syscall.Credential{Uid: decode[uint32](t, account[1]), Gid: decode[uint32](t, account[2])}},
	}
}

func (r scratchRoot) restartsAfter(t *testing.T, status int) bool {
	t.Helper()
	return status != 0 && r.directive(t, "Restart")[0] == "on-failure" && !slices.Contains(r.directive(t, "RestartPreventExitStatus"), strconv.Itoa(status))
}

func (r scratchRoot) expectNoRestart(t *testing.T, reason string, variables ...string) {
	t.Helper()
	// With --once, an exporter that wrongly starts ends too.
	service := withEnv(r.service(t), append(variables, "YARN_EXPORTER_ONCE=true")...)
	expectFailure(t, service, reason)
	if status := service.ProcessState.ExitCode(); r.restartsAfter(t, status) {
		t.Errorf("systemd would restart it after status %d", status)
	}
}
