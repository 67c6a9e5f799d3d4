package explain_test

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
)

func twoQueues(more keys) keys {
	settings := keys{"root.queues": "a,b", "root.a.capacity": "25", "root.b.capacity": "75", "root.a.user-limit-factor": "10", "maximum-am-resource-percent": "1"}
	maps.Copy(settings, more)
	return settings
}

// The AM alone would take 2%, and leave the job no room for the 8 GiB that it asks for next.
func TestAMaximumForAnAMLeavesRoomForItsJob(t *testing.T) {
	settings := twoQueues(keys{"root.a.maximum-capacity": "0"})
	const steps = `nodes: [{name: n, resources: {memory: 64Gi, vcores: 64}}]
steps: [{at: 0s, submit: {application: job, queue: a, master: {memory: 1Gi}, requests: [{containers: 2, resources: {memory: 4Gi}}]}}]`
	cure := cureOf(t, simulate(t, settings, steps), everyName, "a")
	expectSettings(t, cure.Settings, "root.a.maximum-capacity = 25")
	if got := allocated(simulate(t, settings.with(cure.Settings), steps)); got != 9*1024 {
		t.Errorf("%d MiB started", got)
	}
}

// Of 32 GiB, 20 are held. Two containers of 8 would claim more than the rest, and two of 6 do not.
func TestASmallerRequestThatFitsPreemptsNothing(t *testing.T) {
	cure := cureOf(t, simulate(t, twoQueues(keys{"root.disable_preemption": "false"}), `nodes: [{name: m, resources: {memory: 16Gi, vcores: 16}}, {name: n, resources: {memory: 16Gi, vcores: 16}}]
steps:
- {at: 0s, submit: {application: holder, queue: a, requests: [{containers: 2, resources: {memory: 10Gi}}]}}
- {at: 295s, submit: {application: waiter, queue: b, requests: [{containers: 2, resources: {memory: 8Gi}}]}}`), everyName, "b")
	if cure.RequestChange == nil || cure.RequestChange.Resources[0].Value != 6*1024 || len(cure.Effects) > 0 {
		t.Errorf("%+v", cure)
	}
}

// Ten queues are parked at 0.001%. Each has to keep something, and a hundredth each is more than Hadoop lets pass.
func TestTinySiblingsStillAddUpTo100(t *testing.T) {
	settings := twoQueues(keys{"root" + onX + "capacity": "100", "root.b" + onX + "capacity": "99.99"})
	for i := range 10 {
		name := fmt.Sprint("parked", i)
		settings["root.queues"] += "," + name
		settings["root."+name+".capacity"], settings["root."+name+onX+"capacity"] = "0", "0.001"
	}
	cure := cureOf(t, simulate(t, settings, `labels: [{name: x}]
nodes: [{name: n, label: x, resources: {memory: 64Gi, vcores: 64}}]
steps: [{at: 0s, submit: {application: job, queue: a, requests: [{containers: 1, label: x, resources: {memory: 4Gi}}]}}]`), everyName, "a")
	var sum float64
	for _, setting := range cure.Alternatives[0].Settings {
		if share, _ := strconv.ParseFloat(setting.Value, 64); strings.HasSuffix(setting.Key, onX+"capacity") {
			sum += share
		}
	}
	if fmt.Sprintf("%.3f", sum) != "100.000" {
		t.Errorf("they add up to %v: %v", sum, cure.Alternatives[0].Settings)
	}
}

func TestWaitingBehindWhatCanNeverStartDoesNotHelp(t *testing.T) {
	snapshot := simulate(t, twoQueues(nil), `nodes: [{name: n, resources: {memory: 64Gi, vcores: 64}}, {name: g, label: x, resources: {memory: 8Gi, vcores: 8, yarn.io/gpu: 1}}]
labels: [{name: x}]
steps:
- {at: 0s, submit: {application: forgetful, queue: a, requests: [{containers: 1, resources: {memory: 1Gi, yarn.io/gpu: 1}}]}}
- {at: 5s, submit: {application: small, queue: a, requests: [{containers: 1, resources: {memory: 1Gi}}]}}`)
	answer, err := explain.New(nil, explain.Options{}).Application(t.Context(), snapshot, "application_0_0002")
	const want = "Waiting does not help: the container ahead can never start (resource_absent). End that application, or cure its wait. The answer for root.a has its cure."
	if err != nil || answer.Waits[0].Advice != want {
		t.Errorf("%v: %+v", err, answer)
	}
}

// A job with no GPU asks for the GPU label, whose only node is unhealthy.
func TestUnhealthyNodesLeaveTheOtherCures(t *testing.T) {
	snapshot := simulate(t, twoQueues(keys{"root" + onX + "capacity": "100", "root.a" + onX + "capacity": "100"}), `labels: [{name: x}]
nodes: [{name: n, resources: {memory: 64Gi, vcores: 64}}, {name: g, label: x, resources: {memory: 8Gi, vcores: 8, yarn.io/gpu: 1}}]
steps:
- {at: 1s, mark: {node: g, state: unhealthy}}
- {at: 5s, submit: {application: job, queue: a, requests: [{containers: 1, label: x, resources: {memory: 1Gi}}]}}`)
	cure := cureOf(t, snapshot, everyName, "a")
	if cure.Remedy != explain.RemedyNodes || len(cure.Alternatives) != 1 || *cure.Alternatives[0].RequestChange.Label != "" {
		t.Errorf("%+v", cure)
	}
}
