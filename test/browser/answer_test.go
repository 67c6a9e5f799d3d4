//go:build integration

package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// root.prod.etl asks for GPUs on a100, where its maximum is 0.
func TestFromAWaitToItsCure(t *testing.T) {
	simulation := busyCluster(t)
	address := serve(t, simulation, "/yarn").URL + "/yarn/"
	b := open(t, address)
	look := func(name string) {
		t.Helper()
		b.do(chromedp.EmulateViewport(1400, 900))
		b.save(name + "-desktop")
		b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
		b.expectFits()
		b.save(name + "-phone")
	}
	b.follow(`#waits a[href="queue/root.prod.etl"]`)
	look("cure-queue")
	b.follow(".applications a")
	look("cure-application")
	const key = "yarn.scheduler.capacity.root.prod.etl.accessible-node-labels.a100.capacity"
	for _, want := range []string{"2 containers with", "Cannot start", "Change the settings", key + " = "} {
		if got := b.text("#answer"); !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}

	b.do(chromedp.Click(chromedp.CSS(".edit button")))
	if pasted := b.paste(); !strings.Contains(pasted, "<name>"+key+"</name>") {
		t.Errorf("the clipboard has %q", pasted)
	}

	harness.Must(t, simulation.Apply(scenario.Kill{Application: "root.prod.etla100"}))
	simulation.Settle()
	b.refresh(`!document.querySelector("#answer article")`)
	look("ended")

	// A path with slashes lies deeper than any link, and its page still has to lead back.
	b.do(chromedp.Navigate(address + "queue/root/research"))
	b.follow("#problem .name")
	if got := evaluate[string](b, "location.href"); got != address+"queue/root.research" {
		t.Errorf("the suggestion leads to %s", got)
	}
	look("parent")
	b.follow(".formats a")
	if got := b.text("body"); !strings.HasPrefix(got, "Below root.research, work waits in") {
		t.Errorf("the answer as text is %q", got)
	}
}

// paste returns what the clipboard has. Chromium gives it to a page only in answer to the keys.
func (b *tab) paste() string {
	b.t.Helper()
	evaluate[bool](b, `document.addEventListener("paste", event => window.pasted = event.clipboardData.getData("text")), true`)
	keys := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{"paste"}}
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, keys)
	harness.Must(b.t, err)
	b.await("window.pasted")
	return evaluate[string](b, "window.pasted")
}
