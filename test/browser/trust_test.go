//go:build integration

package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// sleep moves the wall clock alone, as a phone's sleep does.
func (b *tab) sleep(seconds int) {
	b.t.Helper()
	evaluate[bool](b, fmt.Sprintf(`{ const now = Date.now; Date.now = () => now() + %d * 1000; true }`, seconds))
}

func TestOldValuesNeverLookCurrent(t *testing.T) {
	b := open(t, serve(t, gpuCluster(t), "").URL)
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight), chromedp.Click(pause))
	b.expectState("Paused")
	b.sleep(600)
	b.await(`/^1\d min old$/.test(document.getElementById("age").innerText)`)
	b.await(`getComputedStyle(document.querySelector("main")).filter == "grayscale(1)"`)
	evaluate[bool](b, `scrollTo(0, 900), true`)
	b.await(`scrollY == 900 && document.getElementById("age").getBoundingClientRect().top >= 0`)
	b.save("paused")

	b.do(chromedp.Click(pause))
	b.expectState("Simulated")
	b.await(`/^\d+ s old$/.test(document.getElementById("age").innerText)`)

	// A reply that hangs raises no error for a minute. When it arrives at last, it is not new.
	evaluate[bool](b, `{
		const real = fetch;
		window.fetch = (...request) => real(...request).then(reply => new Promise(end => window.deliver = () => end(reply)));
		true
	}`)
	b.refresh("window.deliver")
	b.sleep(180)
	b.expectState("Out of date")
	evaluate[bool](b, `deliver(), true`)
	b.expectState("Simulated")
	if age := b.text("#age"); !strings.HasSuffix(age, "min old") {
		t.Errorf("a page that was 3 min on its way is %s", age)
	}
}

func TestUnknownDemandIsNotDrawnAsNone(t *testing.T) {
	manager := replay.Start(t, "fair-3.4.2")
	manager.Handle("jmx", http.NotFound)
	exporter := harness.StartExporter(t, harness.BuildExporter(t), "--yarn.url", manager.URL, "--no-collector.applications")
	b := open(t, exporter.URL)
	if count := b.text(`nav a[href="?waiting=any"] .count`); count != "unknown" && !strings.HasPrefix(count, "at least") {
		t.Errorf("the count of waiting queues is %q", count)
	}
	if summary := b.text("#waits"); !strings.Contains(summary, "is not known") || strings.Contains(summary, "Nothing waits") {
		t.Errorf("the summary is %q", summary)
	}
	if cell := b.text(`[data-queue=root] [data-resource=memory]`); !strings.Contains(cell, "+?") {
		t.Errorf("root's memory is %q", cell)
	}
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.expectFits()
	b.save("unknown")
	b.follow(`[data-queue="root.prod.etl"] a`)
	if memory := b.text(`[data-key=memory]`); !strings.Contains(memory, "Waiting unknown") {
		t.Errorf("the queue's page gives its memory as %q", memory)
	}
	if answer := b.text("#answer"); !strings.Contains(answer, "The demand of 1 queue is not known") {
		t.Errorf("the queue's answer is %q", answer)
	}
	b.expectFits()
	b.save("unknown-queue")
}

// Under a maximum of 3 GPUs, root.research.train asks for a container of 4. On a100 it has 10 of 12, and asks for 3.
func TestWhatCanNeverStartStandsOut(t *testing.T) {
	simulation := gpuClusterWith(t, lab.Properties{"root.research.train.maximum-capacity": "75", "root.research.maximum-capacity": "50"})
	submit(t, simulation, "root.research.train", "", 1, 2, 4)
	submit(t, simulation, "root.research.train", "a100", 1, 2, 3)
	b := open(t, serve(t, simulation, "").URL)
	for partition, want := range map[string]string{
		"_default": "root.research.train Cannot start At its maximum: " + gpu,
		"a100":     "root.research.train At its maximum: " + gpu,
	} {
		if got := b.text(`[data-partition=` + partition + `] [data-queue="root.research.train"] th`); got != want {
			t.Errorf("on %s the row says %q, want %q", partition, got, want)
		}
	}
	if first := b.text(".group"); !strings.HasPrefix(first, "Cannot start") || !strings.Contains(first, "One container alone") {
		t.Errorf("the summary starts with %q", first)
	}
	b.expectNone("tooltips", `[...document.querySelectorAll("body [title]")].map(element => element.title)`)
}

func TestFailover(t *testing.T) {
	play, confDir, err := lab.Load("gpu", lab.DefaultVersion)
	harness.Must(t, err)
	first, second, err := lab.StartPair(t.Context(), lab.Options{ConfDir: confDir})
	harness.Must(t, err)
	t.Cleanup(first.Close)
	t.Cleanup(second.Close)
	promote := func(rm *lab.RM) {
		harness.Must(t, rm.Activate(t.Context()))
		harness.Must(t, rm.Play(t.Context(), play))
	}
	promote(first)
	proxy, failing := failingProxy(t, first.URL, "/nodes")
	exporter := harness.StartExporter(t, harness.BuildExporter(t), "--yarn.url", proxy, "--yarn.url", second.URL, "--yarn.max-duty-cycle=1")
	b := open(t, exporter.URL)
	// reach refreshes until a state shows, since a ResourceManager can be slow to answer.
	reach := func(state string) {
		t.Helper()
		harness.Eventually(t, func() error {
			evaluate[bool](b, `document.getElementById("state").dataset.old = 1, true`)
			b.refresh(`!document.getElementById("state").dataset.old`)
			if got := b.text("#state"); got != state {
				return fmt.Errorf("the state is %s, not %s", got, state)
			}
			return nil
		})
	}
	expectError := func(state string) {
		t.Helper()
		if row := b.text("[data-source=nodes]"); !strings.Contains(row, state) || !strings.Contains(row, "503") {
			t.Errorf("the row of nodes is %q, and should say %s and keep its error", row, state)
		}
	}
	reach("Incomplete")
	failing.Store(false)
	reach("Active")
	expectError("OK")

	harness.Must(t, first.Standby(t.Context()))
	reach("None active")
	expectError("Not read")
	if rows := b.queues(); len(rows) > 0 {
		t.Errorf("with no active ResourceManager, the page shows %q", rows)
	}
	promote(second)
	reach("Active")
	expectError("OK")
	if gpus := b.text(`#gpus [data-key^=a100]`); gpus != "a100 10 of 16" {
		t.Errorf("after the failover, the GPUs are %q", gpus)
	}

	// The page's own timer has to notice this, with a word selected.
	evaluate[bool](b, `getSelection().selectAllChildren(document.querySelector("#sources h2")), true`)
	first.Close()
	second.Close()
	b.expectState("Down")
	if selected := evaluate[string](b, "String(getSelection())"); selected != "Sources" {
		t.Errorf("the selection is now %q", selected)
	}
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.expectFits()
	b.save("down")
}
