//go:build integration

package browser

import (
	"fmt"
	"math"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestALargeClusterChangesUnderTheReader(t *testing.T) {
	simulation := largeCluster(t)
	submit(t, simulation, "root.org10.team7", "", 1, 1, 0)
	b := open(t, serve(t, simulation, "").URL)
	const link = `document.querySelector('[data-queue="root.org10.team7"] a')`
	for round, width := range []int64{1400, phoneWidth} {
		b.do(chromedp.EmulateViewport(width, phoneHeight))
		evaluate[bool](b, link+`.scrollIntoView({block: "center"}), `+link+`.focus(), getSelection().selectAllChildren(`+link+`.lastChild), true`)
		before := evaluate[float64](b, link+".getBoundingClientRect().top")
		// Rows appear above the reader, idle ones make way for them, and the summary at the top grows.
		var last string
		for team := range 5 {
			last = fmt.Sprintf("root.org%d.team%d", 6+round, 40+team)
			submit(t, simulation, last, "", 20, 1, 0)
		}
		b.refresh(`document.querySelector('[data-queue="` + last + `"]')`)
		if after := evaluate[float64](b, link+".getBoundingClientRect().top"); math.Abs(after-before) > 1 {
			t.Errorf("at %d px, the row moved from %v to %v", width, before, after)
		}
		if !evaluate[bool](b, `document.activeElement == `+link+` && String(getSelection()) == "team7"`) {
			t.Errorf("at %d px, the focus or the selection is lost", width)
		}
		b.save(fmt.Sprint("large-", width))
		// Going backwards, each link arrives from behind the headers.
		b.expectNone("hidden under a header", `{
			const links = [...document.querySelectorAll("[data-queue] a")], at = links.indexOf(document.activeElement);
			links.slice(at - 20, at).reverse().filter(link => {
				link.focus();
				const box = link.getBoundingClientRect();
				return !link.contains(document.elementFromPoint(box.left + 2, box.top + 2));
			}).map(link => link.innerText)
		}`)
	}

	evaluate[bool](b, link+`.focus(), true`)
	harness.Must(t, simulation.Apply(scenario.Kill{Application: "root.org10.team7"}))
	simulation.Settle()
	b.refresh("!" + link)
	if focused := evaluate[string](b, "document.activeElement.innerText"); focused != "root.org11" {
		t.Errorf("with its row gone, the focus is on %.40q, not on the next row", focused)
	}
}
