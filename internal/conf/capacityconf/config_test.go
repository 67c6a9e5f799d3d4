package capacityconf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// queuesXML is xmlOf for keys of the Capacity Scheduler, without their prefix.
func queuesXML(lines ...string) string {
	prefixed := make([]string, len(lines))
	for i, line := range lines {
		prefixed[i] = capacity.Prefix + line
	}
	return xmlOf(prefixed...)
}

func oneQueue(more ...string) string {
	return queuesXML(append([]string{"root.queues=a", "root.a.capacity=100",
		"resource-calculator=" + dominantCalculator}, more...)...)
}

func mustLoad(t *testing.T, directory files) *Config {
	t.Helper()
	config, err := Load(directory.source())
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func equal[T any](t *testing.T, subject string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", subject, diff)
	}
}

func rules(problems []hadoopconf.Problem) (found []string) {
	for _, p := range problems {
		found = append(found, p.Rule+" "+p.Position())
	}
	return found
}

func TestResources(t *testing.T) {
	const disk = "example.com/scratch.ssd"
	config := mustLoad(t, files{
		hadoopconf.CapacityFile: oneQueue(),
		hadoopconf.YarnSiteFile: xmlOf(hadoopconf.MaximumMemoryKey+"= 0x4000 ",
			"yarn.nodemanager.resource.cpu-vcores=18"),
		hadoopconf.ResourceTypesFile: xmlOf(TypesKey+"=\n "+GPU+" ,\n "+disk+",", TypesKey+"."+disk+".units=Gi",
			TypesKey+"."+GPU+".maximum-allocation=8"),
		hadoopconf.NodeResourcesFile: xmlOf(nodeAmountPrefix+disk+"=2T", nodeAmountPrefix+GPU+"=4"),
	})
	equal(t, "types", config.Types, resource.NewTypes(resource.Type{Name: GPU}, resource.Type{Name: disk, Unit: "Gi"}))
	equal(t, "minimum", config.MinimumAllocation, resource.Vector{1024, 1, 0, 0})
	equal(t, "maximum", config.MaximumAllocation, resource.Vector{16384, 4, 8, math.MaxInt64})
	// 2e12 bytes are 1862.6 GiB.
	equal(t, "node", config.NodeAmounts, resource.Vector{resource.Unknown, 18, 4, 1862})
}

func TestNodeAmountProblems(t *testing.T) {
	for setting, want := range map[string]string{
		"disk=5": "node-amount-zero", "disc=5Gi": "undeclared-type", "disk=5 Gi": "bad-number", "disk=1.5Gi": "bad-number",
		"disk=5GB": "bad-unit", "disk=9000000000000000Pi": "overflow", "vcores=4": "bad-resource-name",
	} {
		config, err := Inspect(files{
			hadoopconf.CapacityFile: oneQueue(), hadoopconf.ResourceTypesFile: xmlOf(TypesKey+"=disk",
				TypesKey+".disk.units=Gi"), hadoopconf.NodeResourcesFile: xmlOf(nodeAmountPrefix + setting),
		}.source())
		if err != nil {
			t.Fatal(err)
		}
		equal(t, setting, rules(append(config.Errors, config.Warnings...)), []string{want + " node-resources.xml:2"})
	}
}

func TestDefaultsAndInheritance(t *testing.T) {
	config := mustLoad(t, files{
		hadoopconf.YarnSiteFile: xmlOf(MonitorsKey+"=true", preemptionPrefix+"max_wait_before_kill=2000"),
		hadoopconf.CapacityFile: queuesXML("root.queues=a, b", "root.a.capacity=60", "root.b.capacity=40",
			"root.a.queues=c", "root.a.c.capacity=100",
			"user-limit-factor=3", "root.b.minimum-user-limit-percent=25", "root.b.maximum-capacity=-1",
			"root.a.user-limit-factor=9",
			"root.a.accessible-node-labels=y, x", "root.a.default-node-label-expression=x", "root.a.state=stopped",
			"root.a.disable_preemption=true", "root.a.maximum-allocation-mb=4096", "root.b.ordering-policy=fair",
			"root.b.priority=1"),
	})
	type settings struct {
		Labels               []string
		Default              string
		Stopped, Preemptable bool
		Factor, Percent, AM  float32
		Largest              resource.Vector
	}
	for path, want := range map[string]settings{
		"root.a.c": {[]string{"x", "y"}, "x", true, false, 3, 100, 0.1, resource.Vector{4096, 4}},
		"root.b":   {[]string{"*"}, "_default", false, true, 3, 25, 0.1, resource.Vector{8192, 4}},
	} {
		q := config.Queue(path)
		equal(t, path, settings{q.Labels, q.DefaultPartition, q.Stopped, q.Preemptable, q.UserLimitFactor,
			q.MinimumUserLimitPercent, q.MaxAMShare, q.MaximumAllocation}, want)
	}
	equal(t, "preemption", config.Preemption, capacity.Preemption{
		Enabled: true, Interval: 3 * time.Second, WaitBeforeKill: 2 * time.Second,
		TotalPerRound: 0.1, IgnoredOverCapacity: 0.1, NaturalTermination: 0.2,
	})

	var unread []string
	for _, p := range config.Unread() {
		unread = append(unread, strings.TrimPrefix(p.Key, capacity.Prefix))
	}
	equal(t, "unread", unread, []string{"root.a.user-limit-factor", "root.b.ordering-policy", "root.b.priority"})
}

func TestLoadSaysWhereAndWhy(t *testing.T) {
	_, err := Load(files{hadoopconf.CapacityFile: queuesXML("root.queues=a,b", "root.a.capacity=60",
		"root.b.capacity=30")}.source())
	if _, refused := errors.AsType[RefusedError](err); !refused {
		t.Fatalf("got %v, want a refusal", err)
	}
	equal(t, "error", err.Error(), "capacity-scheduler.xml:4: yarn.scheduler.capacity.root.b.capacity: "+
		"The children of root on the default partition add up to 90% (a 60, b 30). Make them add up to 100.")
}

func TestVariablesThatReferToEachOther(t *testing.T) {
	config, err := Inspect(files{hadoopconf.YarnSiteFile: xmlOf("a=${b}", "b=${a}"),
		hadoopconf.CapacityFile: oneQueue("root.a.accessible-node-labels=${a}")}.source())
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "errors", rules(config.Errors), []string{"bad-variable capacity-scheduler.xml:5"})
}

func TestAddQueue(t *testing.T) {
	config := mustLoad(t, files{hadoopconf.CapacityFile: queuesXML("root.queues=new,old,fixed", "root.new.capacity=50",
		"root.old.capacity=50",
		"root.new.auto-queue-creation-v2.enabled=true", "root.new.auto-queue-creation-v2.max-queues=2",
		"root.new.auto-queue-creation-v2.template.capacity=2w",
		"root.new.auto-queue-creation-v2.leaf-template.capacity=3w",
		"root.new.*.auto-queue-creation-v2.template.user-limit-factor=4", "root.new.ann.capacity=5w",
		"root.old.auto-create-child-queue.enabled=true", "root.old.leaf-queue-template.user-limit-factor=2")})
	equal(t, "unread before any queue is created", len(config.Unread()), 1)
	var got []string
	for _, path := range []string{"root.new.ann", "root.new.team.bob", "root.old.cy"} {
		created, err := config.AddQueue(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, q := range created {
			got = append(got, fmt.Sprintf("%s leaf=%t weight=%v factor=%v", q.Path, q.Leaf,
				q.Capacities["_default"].Weight, q.UserLimitFactor))
		}
	}
	equal(t, "created", got, []string{
		"root.new.ann leaf=true weight=5 factor=-1", "root.new.team leaf=false weight=2 factor=0",
		"root.new.team.bob leaf=true weight=1 factor=4", "root.old.cy leaf=true weight=-1 factor=2",
	})
	for path, want := range map[string]string{
		"root.new.third": "limit of 2", "root.new.team.x.y": "at most 2 deep", "root.old.x.y": "at most 1 deep",
		"root.fixed.x":   "does not auto-create",
		"root.new.ann.x": "does not auto-create", "root.new.ann": "exists", "ann": "full path", "root.new..x": "full path",
	} {
		if _, err := config.AddQueue(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", path, err, want)
		}
	}
}

func TestRefresh(t *testing.T) {
	base := []string{"root.a.capacity=1w", "root.b.capacity=1w", "root.a.auto-queue-creation-v2.enabled=true"}
	with := func(more ...string) string { return queuesXML(slices.Concat(base, more)...) }
	config := mustLoad(t, files{hadoopconf.CapacityFile: with("root.queues=a,b")})
	if _, err := config.AddQueue("root.a.ann"); err != nil {
		t.Fatal(err)
	}
	for want, content := range map[string]string{
		"root.b cannot be deleted":                          with("root.queues=a"),
		"cannot become a parent":                            with("root.queues=a,b", "root.b.queues=c", "root.b.c.capacity=1w"),
		"cannot lower":                                      with("root.queues=a,b", "root.b.maximum-allocation-mb=2048"),
		"new.xml:1: not well-formed XML: the file is empty": "",
	} {
		if _, err := config.Refresh("new.xml", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	for _, step := range []struct{ content, want string }{
		{with("root.queues=a,b", "root.b.state=STOPPED"), "root root.a root.a.ann root.b(stopped)"},
		{with("root.queues=a,b"), "root root.a root.a.ann root.b(stopped)"},
		{with("root.queues=a"), "root root.a root.a.ann"},
	} {
		var err error
		config, err = config.Refresh("new.xml", []byte(step.content))
		if err != nil {
			t.Fatal(err)
		}
		var paths []string
		for q := range config.Root.All() {
			paths = append(paths, q.Path+map[bool]string{true: "(stopped)"}[q.Stopped])
		}
		slices.Sort(paths)
		equal(t, "queues", strings.Join(paths, " "), step.want)
	}
}

// FuzzInspect wants any file to be read or refused, with a position for each problem.
func FuzzInspect(f *testing.F) {
	f.Add(queuesXML("root.queues=a,b", "root.a.capacity=[memory=1Gi,vcores=2w]", "root.b.capacity=${x}",
		"root.b.accessible-node-labels.x.capacity=2w"))
	f.Add(queuesXML("root.queues=a", "root.a.capacity=100", "root.a.auto-queue-creation-v2.enabled=true",
		"queue-mappings=u:%user:a.%user", "root.a.maximum-allocation=memory=1G"))
	f.Add(`<?xml version="1.0" encoding="latin1"?><!DOCTYPE c [<!ENTITY a "b">]>` + wrap(`<xi:include href="a"><xi:fallback><property name="&a;" final="true"/></xi:fallback></xi:include>`))
	f.Add("\xff\xfe<\x00a\x00/\x00>\x00")
	f.Fuzz(func(t *testing.T, content string) {
		config, err := Inspect(files{hadoopconf.CapacityFile: content, hadoopconf.ResourceTypesFile: content,
			hadoopconf.NodeResourcesFile: content}.source())
		if err != nil {
			return
		}
		for _, p := range append(config.Errors, config.Warnings...) {
			if p.File == "" || p.Key == "" || p.Message == "" || p.Fix == "" || p.Line > len(content) {
				t.Errorf("incomplete problem %+v", p)
			}
		}
	})
}

// files holds the contents of a directory by name.
type files map[string]string

func (f files) source() hadoopconf.Source {
	directory := fstest.MapFS{}
	for name, content := range f {
		directory[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return hadoopconf.FS(directory)
}

func wrap(body string) string {
	return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + body + "</configuration>"
}

// xmlOf writes lines of key=value as a file with the first of them on line 2.
func xmlOf(lines ...string) string {
	var body strings.Builder
	for _, line := range lines {
		key, value, _ := strings.Cut(line, "=")
		fmt.Fprintf(&body, "\n<property><name>%s</name><value>%s</value></property>", key, value)
	}
	return wrap(body.String())
}

func TestAMissingQueueFileIsNamed(t *testing.T) {
	_, err := Inspect(files{hadoopconf.YarnSiteFile: wrap("")}.source())
	if err == nil || !strings.Contains(err.Error(), "capacity-scheduler.xml does not exist") {
		t.Errorf("got %v", err)
	}
}

func TestReadingASettingChangesNothing(t *testing.T) {
	config := mustLoad(t, files{hadoopconf.CapacityFile: oneQueue("root.a.priority=1", "max-parallel-apps=2")})
	before := config.Unread()
	equal(t, "unread keys", len(before), 2)
	equal(t, "priority", config.Setting(config.Queue("root.a"), "priority").Value, "1")
	equal(t, "limit", config.Lookup(capacity.Prefix+"max-parallel-apps").Value, "2")
	equal(t, "unread keys after reading", config.Unread(), before)
}
