package lab

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	managerPrefix = "yarn.resourcemanager."
	queuesFile    = "capacity-scheduler.xml"
	// sixHours, in milliseconds, outlasts any test. Nodes and applications get heartbeats only when a test asks.
	sixHours = "21600000"
)

const logSettings = `log4j.rootLogger=WARN,stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.SimpleLayout
`

// Properties are the settings of one of Hadoop's XML files.
type Properties map[string]string

// XML returns them as a configuration file.
func (p Properties) XML() []byte {
	return []byte("<?xml version=\"1.0\"?>\n<configuration>\n" + p.elements("") + "</configuration>\n")
}

func (p Properties) elements(extra string) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p)) {
		fmt.Fprintf(&text, "  <property><name>%s</name><value>%s</value>%s</property>\n", escape(name), escape(p[name]), extra)
	}
	return text.String()
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder cannot fail.
	return escaped.String()
}

// member is a ResourceManager's place in a pair. One that runs alone is the first of a pair whose second never starts.
type member struct {
	index int
	// ports holds the web and admin ports of both.
	ports [2]struct{ web, admin int }
}

func newMember(webPort int) (member, error) {
	var m member
	for _, port := range []*int{&m.ports[0].web, &m.ports[0].admin, &m.ports[1].web, &m.ports[1].admin} {
		// All four stay open until the end, so that they differ.
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return m, err
		}
		defer listener.Close()
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	if webPort != 0 {
		m.ports[0].web = webPort
	}
	return m, nil
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

// addresses puts every server of the ResourceManager on loopback, with and without HA.
func (m member) addresses() Properties {
	site := Properties{managerPrefix + "bind-host": "127.0.0.1"}
	for suffix, index := range map[string]int{"": m.index, ".rm1": 0, ".rm2": 1} {
		site[managerPrefix+"hostname"+suffix] = "127.0.0.1"
		for name, port := range map[string]int{
			"address": 0, "scheduler.address": 0, "resource-tracker.address": 0, "admin.address": m.ports[index].admin,
			"webapp.address": m.ports[index].web, "webapp.https.address": m.ports[index].web,
		} {
			site[managerPrefix+name+suffix] = loopback(port)
		}
	}
	return site
}

// writeConf fills the folder that the ResourceManager reads its configuration from.
func writeConf(dir string, options Options, m member) error {
	if options.ConfDir != "" {
		if err := os.CopyFS(dir, os.DirFS(options.ConfDir)); err != nil {
			return fmt.Errorf("copying %s: %w", options.ConfDir, err)
		}
	}
	// With a period of 1, /jmx is cached for one second and not ten.
	files := map[string][]byte{"hadoop-metrics2.properties": []byte("*.period=1\n"), "log4j.properties": []byte(logSettings)}
	maps.Copy(files, options.Files)
	if err := writeFiles(dir, files); err != nil {
		return err
	}

	yarn := m.addresses()
	yarn["yarn.node-labels.fs-store.root-dir"] = "file://" + filepath.Join(dir, "labels")
	yarn["yarn.node-attribute.fs-store.root-dir"] = "file://" + filepath.Join(dir, "attributes")
	yarn["yarn.nm.liveness-monitor.expiry-interval-ms"] = sixHours
	yarn["yarn.am.liveness-monitor.expiry-interval-ms"] = sixHours
	yarn[managerPrefix+"rm.container-allocation.expiry-interval-ms"] = sixHours
	// Otherwise a request that is larger than every node is accepted during the first ten seconds, and refused after them.
	yarn[managerPrefix+"work-preserving-recovery.scheduling-wait-ms"] = "0"
	if options.SteppedPreemption {
		yarn[managerPrefix+"monitor.capacity.preemption.monitoring_interval"] = sixHours
		yarn[managerPrefix+"monitor.capacity.preemption.max_wait_before_kill"] = "0"
		// Fair looks at a starved application again after the sum of these two and 4 s.
		yarn["yarn.scheduler.fair.waitTimeBeforeKill"] = sixHours
		yarn["yarn.scheduler.fair.waitTimeBeforeNextStarvationCheck"] = "-21603000"
	}
	maps.Copy(yarn, options.YarnSite)
	core := Properties{"hadoop.tmp.dir": dir, "hadoop.prometheus.endpoint.enabled": "true", "ipc.client.connect.max.retries": "0"}
	maps.Copy(core, options.CoreSite)
	return errors.Join(override(dir, "yarn-site.xml", yarn), override(dir, "core-site.xml", core))
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// override puts final properties before an include of the given file, so that Hadoop itself reads that file, unchanged.
func override(dir, name string, properties Properties) error {
	include := `  <xi:include href="given-` + name + "\"/>\n"
	if err := os.Rename(filepath.Join(dir, name), filepath.Join(dir, "given-"+name)); errors.Is(err, fs.ErrNotExist) {
		include = ""
	} else if err != nil {
		return err
	}
	text := "<?xml version=\"1.0\"?>\n<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n" +
		properties.elements("<final>true</final>") + include + "</configuration>\n"
	return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)
}
