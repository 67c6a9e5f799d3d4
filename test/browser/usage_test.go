//go:build integration

package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// expectFitsEverywhere ends at the size of a desktop.
func (b *tab) expectFitsEverywhere(name string) {
	b.t.Helper()
	for _, width := range []int64{320, phoneWidth, 768} {
		b.do(chromedp.EmulateViewport(width, phoneHeight))
		if b.expectFits(); width == phoneWidth {
			b.save(name + "-phone")
		}
	}
	b.do(chromedp.EmulateViewport(1360, 800))
	b.expectFits()
	b.save(name + "-desktop")
}

func (b *tab) expectAt(address string) {
	b.t.Helper()
	if got := evaluate[string](b, "location.pathname + location.search"); !strings.Contains(got, address) {
		b.t.Errorf("the address is %s, and lacks %s", got, address)
	}
}

// A newcomer runs the README's first command, and follows the pages from a team's bill to one of its failed jobs.
func TestTheMadeUpMonth(t *testing.T) {
	b := open(t, harness.StartExporter(t, harness.BuildExporter(t), "simulate").URL)
	b.follow(`#pages [href=usage]`)
	if shown := b.text("main"); !strings.Contains(shown, "This history is made up") || !strings.Contains(shown, "Idle capacity") {
		t.Errorf("the page says %q", shown)
	}
	costOf := func(row string) float64 {
		return evaluate[float64](b, `Number(document.querySelector('#rows [data-key="`+row+`"] td').innerText.replaceAll(",", ""))`)
	}
	cost := costOf("research")
	b.expectFitsEverywhere("usage")
	b.illustrate("usage-page.png", evaluate[int64](b, `document.getElementById("demand").offsetTop`))
	b.prefer("dark")
	b.expectNone("a bar that does not show in the dark", `[...document.querySelectorAll("#charts figure > svg > path[class^=colour]")]
		.filter(path => !path.getBBox().height || getComputedStyle(path).fill.match(/\d+/g).every(part => part < 128)).map(path => path.classList[0])`)
	b.prefer("light")

	evaluate[bool](b, `document.querySelector("[name=team]").value = "research", true`)
	b.follow(".picker button")
	b.expectAt("team=research")
	b.do(chromedp.Reload())
	// The live cluster adds a little between two views.
	if own := costOf("root.research.train"); cost == 0 || own < cost || own > 1.01*cost {
		t.Errorf("the team's queue costs %v, and the team %v", own, cost)
	}
	evaluate[bool](b, `fetch(document.querySelector("#times h2 a").href).then(reply => reply.text()).then(text => window.csv = text), true`)
	b.await(`window.csv?.startsWith("queue,day,") && csv.trim().split("\n").length > 25`)
	b.follow(`#rows [data-key="root.research.train"] a`)
	b.expectFitsEverywhere("usage-of-a-queue")

	b.follow(`.trail [href^=applications]`)
	if first := b.text("#found tbody tr"); !strings.HasPrefix(first, "application_0_") {
		t.Errorf("the list starts with %q, and not with a live application", first)
	}
	b.expectFitsEverywhere("applications")
	b.follow(`nav [data-key=Failed]`)
	b.expectNone("not failed", `[...document.querySelectorAll("#found .badge")].map(badge => badge.innerText).filter(state => state != "failed")`)
	b.follow(`#found td a[href*=cause]`)
	b.expectAt("queue=root.research.train")
	failed := evaluate[string](b, "location.href")
	b.follow(`#found td .name`)
	if demand := b.text("#demand"); !strings.Contains(demand, "yarn.io/gpu on a100") || !strings.Contains(demand, "made up") {
		t.Errorf("the queue's demand is %q", demand)
	}
	b.expectFitsEverywhere("queue-with-a-ledger")
	b.do(chromedp.Navigate(failed))
	b.follow("#found th a")
	if answer := b.text("#subject"); !strings.Contains(answer, "failed") {
		t.Errorf("the job's page says %q", answer)
	}
	b.expectFitsEverywhere("failed-application")
}
