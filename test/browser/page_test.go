//go:build integration

package browser

import (
	"context"
	"math"
	"net/http"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

const (
	searchBox = chromedp.CSS("input[name=queue]")
	pause     = chromedp.CSS("#pause")
)

// On a100, root.research.train holds 10 GPUs of its 12, and then asks for a container of 3.
func TestBarsAreDrawnToScale(t *testing.T) {
	simulation := gpuCluster(t)
	submit(t, simulation, "root.research.train", "a100", 1, 2, 3)
	b := open(t, serve(t, simulation, "").URL)
	got := evaluate[map[string]float64](b, `{
		const bar = document.querySelector('[data-partition=a100] [data-queue="root.research.train"] [data-resource="yarn.io/gpu"] svg');
		const whole = bar.getBoundingClientRect();
		const edge = (name, side) => (bar.querySelector("." + name).getBoundingClientRect()[side] - whole.left) / whole.width;
		({held: edge("held", "right"), waiting: edge("waiting", "right"), guarantee: edge("guarantee", "left"), maximum: edge("maximum", "left")})
	}`)
	for part, gpus := range map[string]float64{"held": 10, "waiting": 13, "guarantee": 12, "maximum": 12} {
		if math.Abs(got[part]-gpus/13) > 0.01 {
			t.Errorf("%s is at %.3f of the bar, want %v/13", part, got[part], gpus)
		}
	}
	reason := evaluate[string](b, `document.querySelector('[data-partition=a100] [data-queue="root.research.train"] .reason').innerText`)
	if reason != "At its maximum: "+gpu {
		t.Errorf("the reason is %q", reason)
	}
}

func TestRefreshKeepsTheFilterAndSurvivesTheExporter(t *testing.T) {
	simulation := gpuCluster(t)
	server := serve(t, simulation, "")
	b := open(t, server.URL)
	b.do(chromedp.SendKeys(searchBox, "Research.ETL"))
	b.await(`document.querySelectorAll("[data-queue]").length == 3 && document.querySelector("[data-reason=fragmented]")`)
	if err := simulation.Apply(scenario.Kill{Application: "load"}); err != nil {
		t.Fatal(err)
	}
	simulation.Settle()
	b.refresh(`!document.querySelector("[data-reason]")`)
	if diff := cmp.Diff([]string{"_default/root", "_default/root.research", "_default/root.research.etl"}, b.queues()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if typed := evaluate[string](b, "document.activeElement.value"); typed != "Research.ETL" {
		t.Errorf("after a refresh, the focus is on %q", typed)
	}

	server.Close()
	b.do(chromedp.Click(pause), chromedp.Click(pause))
	b.await(`document.body.innerText.includes("The exporter does not answer")`)
	b.expectState("No answer")
	if len(b.queues()) != 3 {
		t.Error("the last values are gone")
	}
}

func TestTheExporterShowsAResourceManager(t *testing.T) {
	manager := replay.Start(t, "gpu-3.4.2")
	b := open(t, harness.StartExporter(t, harness.BuildExporter(t), "--yarn.url", manager.URL, "--yarn.max-duty-cycle=1").URL)
	b.await(`document.title.startsWith("Active") && document.querySelector('[data-queue="root.research.etl"] [data-reason=fragmented]')`)
	manager.Handle("nodes", http.NotFound)
	b.do(chromedp.Click(pause), chromedp.Click(pause))
	b.await(`document.querySelector("[data-source=nodes]").innerText.includes("404") && document.querySelector("[data-reason=reserved]")`)

	// A queue's page follows the queue as it goes and comes back.
	b.follow(`[data-queue="root.prod.serve"] a`)
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.expectFits()
	b.save("recorded-queue")
	manager.Edit(t, "scheduler", `serve"`, `renamed"`)
	b.refresh(`document.querySelector("#problem")?.innerText.includes("No such queue")`)
	b.expectState("Incomplete")
	b.save("no-such-queue")
	manager.Edit(t, "scheduler", `renamed"`, `serve"`)
	b.refresh(`document.querySelector("#applications")`)
}

func TestBehindAPrefix(t *testing.T) {
	address := serve(t, gpuCluster(t), "/tools/yarn").URL + "/tools/yarn"
	b := open(t, address)
	for _, start := range []string{address, address + "/"} {
		b.do(chromedp.Navigate(start))
		b.follow(`nav a[href="?partition=a100"]`)
		b.do(chromedp.SendKeys(searchBox, "train"))
		b.await(`document.querySelectorAll("[data-queue]").length == 3`)
		b.follow(`[data-queue="root.research.train"] a`)
		b.follow(`.trail a[href="queue/root.research"]`)
		b.follow(".applications a")
		id := evaluate[string](b, `document.querySelector("#subject h2").innerText`)
		b.follow("h1 a")
		b.do(chromedp.SendKeys(searchBox, id))
		b.follow("#open")
		if got := evaluate[string](b, "location.href"); got != address+"/application/"+id {
			t.Errorf("from %s, the id %q leads to %s", start, id, got)
		}
		b.follow("#metrics")
		if text := evaluate[string](b, "document.body.innerText"); text != "the series" {
			t.Errorf("from %s, the link to the metrics leads to %q", start, text)
		}
	}
}

func TestAThousandQueues(t *testing.T) {
	b := open(t, serve(t, largeCluster(t), "").URL)
	if rows := b.queues(); len(rows) > 250 || !slices.Contains(rows, "_default/root.org19.team49") {
		t.Errorf("the first view has %d rows, and must have the waiting queue among 250 at most", len(rows))
	}
	b.follow(`nav a[href="?waiting=any"]`)
	if diff := cmp.Diff([]string{"_default/root", "_default/root.org19", "_default/root.org19.team49"}, b.queues()); diff != "" {
		t.Errorf("waiting (-want +got):\n%s", diff)
	}
	b.follow("h1 a")
	b.follow(".partial a")
	if rows := len(b.queues()); rows != 1021 {
		t.Errorf("all is %d rows", rows)
	}
	b.do(chromedp.SendKeys(searchBox, "org17.team4"))
	b.await(`document.querySelectorAll("[data-queue]").length == 13`)
	if rows := b.queues(); rows[2] != "_default/root.org17.team4" || rows[12] != "_default/root.org17.team49" {
		t.Errorf("the rows are %q", rows)
	}
}

// renamed replaces the queues under root with one of the given name.
type renamed struct {
	cluster.Provider
	name string
}

func (r renamed) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	snapshot := *r.Provider.Snapshot(ctx, want)
	root := *snapshot.Root
	root.Children = []*cluster.Queue{{Path: r.name, Partitions: root.Partitions}}
	snapshot.Root = &root
	return &snapshot
}

func TestNamesStayText(t *testing.T) {
	const name = `root.R&D <b id="marked">'größe'</b> 100%?#`
	b := open(t, serve(t, renamed{gpuCluster(t), name}, "").URL)
	b.do(chromedp.SendKeys(searchBox, `&D <b id="`))
	b.await(`document.querySelector("#choices a").href.includes("queue=")`)
	b.do(chromedp.Reload())
	if shown := evaluate[string](b, `document.querySelector(".depth1 .name").innerText`); shown != name {
		t.Errorf("the name is shown as %q", shown)
	}
	if typed := evaluate[string](b, `document.querySelector("input").value`); typed != `&D <b id="` {
		t.Errorf("the filter came back as %q", typed)
	}
	if evaluate[bool](b, `document.getElementById("marked") != null`) {
		t.Error("the name became markup")
	}
	b.follow(".depth1 .name")
	if shown := evaluate[string](b, `document.querySelector("#subject h2").innerText`); shown != name {
		t.Errorf("its own page shows the name as %q", shown)
	}
}
