//go:build integration

package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// back goes back, and waits until a condition holds there.
func (b *tab) back(condition string) {
	b.t.Helper()
	evaluate[bool](b, "setTimeout(() => history.back()), true")
	harness.Eventually(b.t, func() error {
		// The question fails while the document is being replaced.
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); !holds {
			return errors.Join(fmt.Errorf("after Back, still not true: %s", condition), err)
		}
		return nil
	})
}

func TestBackReturnsToTheLink(t *testing.T) {
	address := serve(t, largeCluster(t), "").URL
	const link, filtered = `document.querySelector('[data-queue="root.org17.team40"] a')`, `location.search == "?queue=org17"`
	for _, cached := range []bool{true, false} {
		b := open(t, address, chromedp.Flag("disable-back-forward-cache", !cached))
		b.do(chromedp.SendKeys(searchBox, "org17"))
		b.await(`document.querySelectorAll("[data-queue]").length == 52`)
		evaluate[bool](b, link+`.closest("tr").previousElementSibling.querySelector("a").focus(), window.kept = true`)
		b.do(chromedp.KeyEvent("\t"))
		before := evaluate[float64](b, link+".getBoundingClientRect().top")
		b.leave(chromedp.KeyEvent("\r"))
		b.back(filtered + " && document.activeElement == " + link)
		if kept := evaluate[bool](b, "Boolean(window.kept)"); kept != cached {
			t.Errorf("the page came from the back/forward cache: %t, want %t", kept, cached)
		}
		b.expectState("Simulated")
		b.await(fmt.Sprintf("Math.abs(%s.getBoundingClientRect().top - %v) < 2", link, before))
		b.do(chromedp.KeyEvent("\t"))
		if focused := evaluate[string](b, "document.activeElement.innerText"); focused != "root.org17.team41" {
			t.Errorf("Tab leads on to %.40q", focused)
		}
	}
}

// switched is a cluster whose snapshots a test can change.
type switched struct {
	cluster.Provider
	change atomic.Pointer[func(*cluster.Snapshot)]
}

func (s *switched) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	snapshot := *s.Provider.Snapshot(ctx, want)
	if change := s.change.Load(); change != nil {
		(*change)(&snapshot)
	}
	return &snapshot
}

func (s *switched) only(managers ...cluster.ResourceManager) {
	s.change.Store(new(func(snapshot *cluster.Snapshot) {
		*snapshot = cluster.Snapshot{Time: snapshot.Time, ResourceManagers: managers}
	}))
}

func TestAnOutageLeavesTheReaderAtTheSameRow(t *testing.T) {
	provider := &switched{Provider: largeCluster(t)}
	b := open(t, serve(t, provider, "").URL)
	const link = `document.querySelector('[data-queue="root.org2.team30"] a')`
	evaluate[bool](b, link+`.scrollIntoView({block: "center"}), `+link+`.focus(), true`)
	before := evaluate[float64](b, link+".getBoundingClientRect().top")

	down := cluster.ResourceManager{Address: "rm1", Err: errors.New("connection refused")}
	provider.only(down)
	b.refresh("!" + link)
	b.expectState("Down")
	if age := evaluate[bool](b, `document.getElementById("age").checkVisibility()`); age {
		t.Error("a page without values gives their age")
	}
	provider.only(down, cluster.ResourceManager{Address: "rm2"})
	b.refresh(`document.title.startsWith("None active")`)
	if notice := b.text("#notices"); !strings.Contains(notice, "Nothing is scheduled") || strings.Contains(notice, "normal") {
		t.Errorf("with the active one down, the page says %q", notice)
	}
	// The new active one shows only some of the queues at first.
	provider.change.Store(new(func(s *cluster.Snapshot) {
		root := *s.Root
		root.Children, s.Root = root.Children[:1], &root
	}))
	b.refresh(`document.querySelector("[data-queue]")`)
	provider.change.Store(nil)
	b.refresh(link)
	if after := evaluate[float64](b, link+".getBoundingClientRect().top"); math.Abs(after-before) > 1 {
		t.Errorf("the row moved from %v to %v", before, after)
	}
	b.await("document.activeElement == " + link + ` && document.getElementById("age").checkVisibility()`)
}

func TestAPauseOutlastsAChangeOfFilter(t *testing.T) {
	b := open(t, serve(t, busyCluster(t), "").URL)
	b.do(chromedp.Click(pause))
	b.follow(`nav a[href="?partition=a100"]`)
	b.expectState("Paused")
	b.do(chromedp.Click(pause))
	b.follow(`nav a[href="?"]`)
	b.expectState("Simulated")
}

func TestEveryGPUHolderCanBeFound(t *testing.T) {
	provider := &switched{Provider: largeCluster(t)}
	// Eight queues hold 40 GPUs each at 90%, one holds a GPU at 0%, and one a GPU at 100%.
	provider.change.Store(new(func(s *cluster.Snapshot) {
		node := cluster.GPUNode{Node: &cluster.Node{Partition: cluster.DefaultPartition}, Status: cluster.GPUNodeAnswering}
		s.Applications.Value = nil
		for team := range 10 {
			id, count, use := fmt.Sprint("application_1_", team), 40, 0.9
			if team >= 8 {
				count, use = 1, float64(team-8)
			}
			s.Applications.Value = append(s.Applications.Value, cluster.Application{ID: id, Queue: fmt.Sprint("root.org0.team", team)})
			for range count {
				node.Devices = append(node.Devices, cluster.GPUDevice{Utilization: cluster.Some(use), Application: id})
			}
		}
		s.GPUNodes = cluster.Some([]cluster.GPUNode{node})
	}))
	b := open(t, servePages(t, status.New(provider, status.Options{}), "").URL)
	if first := b.text("#gpu-usage li"); first != "root.org0.team8 1 idle of 1" {
		t.Errorf("the list starts with %q", first)
	}
	b.do(chromedp.Click(chromedp.CSS("#gpu-usage summary")))
	evaluate[bool](b, `document.getElementById("gpu-usage").dataset.old = 1, true`)
	b.refresh(`!document.getElementById("gpu-usage").dataset.old`)
	if all := b.text("#gpu-usage"); !strings.Contains(all, "team7 4 idle of 40") || !strings.Contains(all, "team9 0 idle of 1") {
		t.Errorf("unfolded and refreshed, the list is %q", all)
	}
}
