//go:build integration

package browser

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
)

// The part of a phone's screen that its browser leaves to the page.
const phoneWidth, phoneHeight = 390, 664

// expectFits looks for text that is cut off, words that are broken, and errors in a narrow column.
func (b *tab) expectFits() {
	b.t.Helper()
	b.expectNone("the page does not fit", `{
		const faults = document.documentElement.scrollWidth > innerWidth ? ["it scrolls sideways"] : [];
		const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
		for (let node; node = walker.nextNode();) {
			const box = node.parentElement.closest("td, th, li, section, main").getBoundingClientRect();
			for (const word of node.parentElement.closest("code") ? [] : node.data.matchAll(/\w+/g)) {
				const range = new Range();
				range.setStart(node, word.index);
				range.setEnd(node, word.index + word[0].length);
				const lines = [...range.getClientRects()];
				if (lines.length > 1) faults.push("broken: " + word[0]);
				if (lines.some(line => line.right > Math.min(box.right, innerWidth) + 1)) faults.push("cut off: " + word[0]);
			}
		}
		for (const error of document.querySelectorAll("#sources code")) {
			if (error.parentElement.offsetWidth < innerWidth / 2) faults.push("narrow: " + error.innerText);
		}
		faults
	}`)
}

func TestOnAPhone(t *testing.T) {
	address := serve(t, busyCluster(t), "").URL
	b := open(t, address)
	b.save("overview-desktop")
	for _, width := range []int64{320, 768, phoneWidth} {
		b.do(chromedp.EmulateViewport(width, phoneHeight))
		b.expectFits()
	}
	b.save("overview-phone")
	b.expectNone("not on the first screen", `["#gpus li:nth-child(2)", "#waits .group:nth-child(2) li"]
		.filter(selector => document.querySelector(selector).getBoundingClientRect().bottom > innerHeight)`)
	b.expectNone("a queue's GPUs are far from its name", `[...document.querySelectorAll("[data-queue]")].filter(row => {
		const name = row.querySelector(".name").getBoundingClientRect(), gpus = row.querySelector(".gpu").getBoundingClientRect();
		return gpus.right > innerWidth || gpus.bottom - name.top > 130;
	}).map(row => row.dataset.queue)`)

	for query, says := range map[string]string{
		"waiting=full":        `waiting="full" is no wait reason`,
		"partition=h100":      "There is no partition “h100”. The cluster has _default, a100.",
		"queue=application_7": "an application id looks like",
	} {
		b.do(chromedp.Navigate(address + "/?" + query))
		if got := b.text(".empty"); !strings.Contains(got, says) {
			t.Errorf("?%s says %q", query, got)
		}
		b.expectFits()
		b.follow(".empty a")
		b.await(`document.querySelector("[data-queue]")`)
	}

	const long = "root.advertising_analytics.recommendation_models.nightly_retraining"
	b = open(t, serve(t, renamed{gpuCluster(t), long}, "").URL)
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.expectFits()
	b.follow(".depth1 .name")
	b.expectFits()
}

// Of the last 30 minutes, the exporter saw the first 10 with 10 GPUs held, none of the next 10, and the rest with 12.
func TestAQueuesPage(t *testing.T) {
	before, after := gpuCluster(t), busyCluster(t)
	pages := status.New(after, status.Options{Find: after.FindApplication, ShowUsers: true, ShowApplicationNames: true})
	now := after.Snapshot(context.Background(), cluster.WholeCluster).Time
	observe := func(provider cluster.Provider, minutesAgo int) {
		snapshot := *provider.Snapshot(context.Background(), cluster.WholeCluster)
		snapshot.Time = now.Add(-time.Duration(minutesAgo) * time.Minute)
		pages.Observe(&snapshot)
	}
	for minute := range 10 {
		observe(before, 30-minute)
	}
	for minute := range 10 {
		observe(after, 10-minute)
	}
	b := open(t, servePages(t, pages, "").URL)
	b.follow(`[data-partition=a100] [data-queue="root.research.train"] a`)
	const gpus = `[data-limits=a100] [data-key="yarn.io/gpu"]`
	for _, want := range []string{"Held 12 Waiting 4 Guarantee 12 Maximum 12", "16 0 30 min ago now held waiting not known guarantee", "Peak: 12 held, 4 waiting"} {
		if got := b.text(gpus); !strings.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
	drawn := evaluate[string](b, `[5, 15, 25].map(minute => [...document.querySelectorAll('`+gpus+` figure > svg > path:not(.grid)')]
		.filter(path => path.isPointInFill(new DOMPoint(60 * minute, 90))).map(path => path.classList[0])).join()`)
	if drawn != "held,gap,held" {
		t.Errorf("the chart's three parts are %s", drawn)
	}
	b.save("queue-desktop")
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.expectFits()
	b.save("queue-phone")
	b.follow(".applications a")
	b.expectFits()
	b.save("application-phone")

	// On a page below /, the field leads back to the tree.
	b.do(chromedp.SendKeys(searchBox, "prod.serve"))
	if _, err := chromedp.RunResponse(b.ctx, chromedp.SendKeys(searchBox, "\r")); err != nil {
		t.Fatal(err)
	}
	b.await(`location.pathname == "/" && document.querySelectorAll("[data-queue]").length == 6`)
}
