package fair_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/conf/fair"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// review gives the rule of each problem. The settings of yarn-site.xml are apart by spaces.
func review(settings, allocations string, custom ...resource.Type) (string, error) {
	var site strings.Builder
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		fmt.Fprintf(&site, "<property name='yarn.scheduler.%s' value='%s'/>", key, value)
	}
	properties, err := hadoopconf.ReadSite(hadoopconf.FS(fstest.MapFS{
		hadoopconf.YarnSiteFile: {Data: []byte("<configuration>" + site.String() + "</configuration>")},
		hadoopconf.FairFile:     {Data: []byte(allocations)},
	}), hadoopconf.YarnSiteFile)
	if err != nil {
		return "", err
	}
	problems, err := fair.Review(properties, resource.NewTypes(custom...), resource.Vector{8192, 4})
	if err != nil {
		return "", err
	}
	var found []string
	for _, p := range problems.Errors {
		found = append(found, "error "+p.Rule)
	}
	for _, p := range problems.Warnings {
		found = append(found, p.Rule)
	}
	for range problems.Unchecked {
		found = append(found, "unchecked")
	}
	return strings.Join(found, ", "), nil
}

func queue(body string) string { return `<queue name="a">` + body + "</queue>" }

func placement(rules string) string {
	return "<queuePlacementPolicy>" + rules + "</queuePlacementPolicy>"
}

func TestAllocations(t *testing.T) {
	const closedRoot = `<queue name="root"><aclSubmitApps> </aclSubmitApps><aclAdministerApps> </aclAdministerApps>`
	for body, want := range map[string]string{
		queue("<minResources>1024 mb,1vcores</minResources><maxResources>50%</maxResources>"): "",
		queue("<weight><!-- twice -->2</weight><maxAMShare>-1</maxAMShare>"):                  "",
		queue("<maxResources>8 gb, 4 vcores</maxResources>"):                                  "error bad-resources",
		queue("<maxRunningApps>1.5</maxRunningApps>"):                                         "error bad-number",
		queue("<aclSubmitApps></aclSubmitApps>"):                                              "error bad-element",
		queue(`<maxAMShare>0.5</maxAMShare><queue name="b"/>`):                                "error bad-element",
		`<queue name="root"/><queue name="a"/>`:                                               "error bad-element",
		`<queue name="root.a"/>`:                                                              "error bad-queue-name",
		placement(`<rule name="user"/><rule name="default"/>`):                                "error bad-placement",
		placement(`<rule name="specified"/>`):                                                 "error bad-placement",
		queue("<schedulingPolicy>com.example.Mine</schedulingPolicy>"):                        "unknown-class, unchecked",
		queue("<maxRunningApp>5</maxRunningApp>"):                                             "unknown-element",
		queue("<schedulingPolicy>drf</schedulingPolicy>"):                                     "queue-not-created",
		queue(`<schedulingPolicy>fifo</schedulingPolicy><queue name="b"/>`):                   "queue-not-created",
		queue("<maxResources>8192 mb, 0 vcores</maxResources>"):                               "zero-maximum",
		queue("<maxRunningApps>0</maxRunningApps>"):                                           "zero-maximum",
		queue("<minResources>vcores=9</minResources><maxResources>vcores=8</maxResources>"):   "above-maximum",
		queue("<minResources>10%</minResources>"):                                             "ignored-value",
		queue("<maxAMShare>50</maxAMShare>"):                                                  "master-limit",
		queue("<weight>1</weight><weight>2</weight>"):                                         "overridden-key",
		queue("<maxChildResources>50%</maxChildResources>"):                                   "no-effect",
		queue("<minSharePreemptionTimeout>60</minSharePreemptionTimeout>"):                    "no-effect",
		queue("<aclSubmitApps>ann</aclSubmitApps>"):                                           "open-acl",
		closedRoot + queue("<aclSubmitApps>ann</aclSubmitApps>") + "</queue>":                 "",
		closedRoot + queue("<aclSubmitApps>ann, bob</aclSubmitApps>") + "</queue>":            "bad-acl",
		"<queueMaxAppsDefault>5</queueMaxAppsDefault>":                                        "default-limits-root",
		`<queue name="default" type="parent"/>` + placement(`<rule name="default"/>`):         "rejects-submissions",
	} {
		got, err := review("", "<allocations>"+body+"</allocations>")
		if err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", body, got, err, want)
		}
	}
}

func TestCustomResources(t *testing.T) {
	const drf = "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>"
	for body, want := range map[string]string{
		queue(""): "memory-only",
		drf + queue("<maxResources>8192 mb, 4 vcores</maxResources>"):        "zero-maximum",
		drf + queue("<maxResources>memory-mb=8192, vcores=4</maxResources>"): "",
		drf + queue("<maxResources>yarn.io/gpu=6</maxResources>"):            "zero-maximum",
	} {
		got, err := review("", "<allocations>"+body+"</allocations>", resource.Type{Name: "yarn.io/gpu"})
		if err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", body, got, err, want)
		}
	}
}

func TestSettings(t *testing.T) {
	for settings, want := range map[string]string{
		"fair.assignmultiple=true fair.am.preemption.root.a=false": "unknown-element",
		"fair.preemption=true":      "unknown-element, no-effect",
		"fair.asignmultiple=true":   "unknown-key, unknown-element",
		"fair.max.assign=many":      "error bad-number, unknown-element",
		"increment-allocation-mb=0": "error bad-allocation, unknown-element",
		// The directory's own file stands in for one that is elsewhere.
		"fair.allocation.file=/etc/hadoop/fair-scheduler.xml":    "unknown-element, unchecked",
		"fair.allocation.file=hdfs://nn/conf/fair-scheduler.xml": "unknown-element, unchecked",
		"fair.allocation.file=hdfs://nn/conf/pools.xml":          "missing-file, unchecked",
		"fair.allocation.file=pools.xml":                         "missing-file, unchecked",
		"fair.allocation.file=ftp://host/fair-scheduler.xml":     "error bad-value",
	} {
		got, err := review(settings, "<allocations><shows-that-it-was-read/></allocations>")
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", settings, err, diff)
		}
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	const sound = "<?xml version=\"1.0\"?>\n<allocations>\n<queue name=\"a\"><weight>\n2\n</weight></queue>\n</allocations>\n"
	if got, err := review("", "\ufeff"+strings.ReplaceAll(sound, "\n", "\r\n")); err != nil || got != "" {
		t.Errorf("with a byte order mark and CRLF: got %q and %v", got, err)
	}
	for content, want := range map[string]string{
		"":                                     ":1: not well-formed XML: the file is empty",
		"\n" + sound:                           ":2: not well-formed XML: nothing may come before",
		"<!DOCTYPE allocations><allocations/>": ":1: a DOCTYPE",
		"<allocations>\n<queue name='a'>\n</allocations>": ":3: not well-formed XML: element <queue> closed by </allocations>",
		strings.Repeat("<allocations>", 100):              ":1: elements are nested deeper",
	} {
		if _, err := review("", content); err == nil || !strings.Contains(err.Error(), hadoopconf.FairFile+want) {
			t.Errorf("%.40q: got %v, want %q in it", content, err, want)
		}
	}
}

// FuzzReview wants any file to be reviewed or refused.
func FuzzReview(f *testing.F) {
	f.Add("<allocations>" + queue("<maxResources>1 mb,1 vcores</maxResources><weight><![CDATA[1]]></weight>") +
		placement(`<rule name="nestedUserQueue"><rule name='default' queue="a"/></rule>`) + "</allocations>")
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := review("", content); err != nil && !strings.HasPrefix(err.Error(), hadoopconf.FairFile+":") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
