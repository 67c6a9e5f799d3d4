//go:build integration

// Package browser tests the status page in headless Chromium.
package browser

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is the one tab of a browser.
type tab struct {
	t   *testing.T
	ctx context.Context

	mutex sync.Mutex
	// requests are the addresses that the page loaded. complaints are its exceptions and breaches of its security policy.
	requests, complaints []string
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("chromium is not on the PATH")
	return ""
}

// open starts a browser at an address. At the test's end, the page must have loaded nothing from elsewhere and raised no error.
func open(t *testing.T, address string, more ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WindowSize(1400, 900), chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox.
	)
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, append(options, more...)...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	b := &tab{t: t, ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.checkConduct(address) })
	b.do(chromedp.Navigate(address))
	return b
}

func (b *tab) note(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, event.Request.URL)
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, event.ExceptionDetails.Text)
	case *log.EventEntryAdded:
		if event.Entry.Level == "error" && event.Entry.Source != "network" {
			b.complaints = append(b.complaints, event.Entry.Text)
		}
	}
}

func (b *tab) checkConduct(address string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.requests) == 0 {
		b.t.Error("no request was seen, not even the page's own")
	}
	for _, request := range b.requests {
		if !strings.HasPrefix(request, address) && !strings.HasPrefix(request, "data:") {
			b.t.Errorf("the page loaded %s, which is not under %s", request, address)
		}
	}
	for _, complaint := range b.complaints {
		b.t.Errorf("the browser complains: %s", complaint)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// follow clicks a link and waits for its page.
func (b *tab) follow(selector chromedp.CSS) {
	b.t.Helper()
	b.leave(chromedp.Click(selector))
}

// leave does something that leads to another page, and waits for that.
func (b *tab) leave(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	// chromedp.RunResponse can take the filter's change of address for the navigation.
	evaluate[bool](b, "window.left = true")
	b.do(step)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		// The question fails while the document is being replaced.
		arrived, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!window.left && document.readyState == "complete"`))
		if arrived {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("no other page follows %s: %v", evaluate[string](b, "location.href"), err)
		}
	}
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// await polls from outside, because the page's policy forbids the eval that chromedp.Poll needs.
func (b *tab) await(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !evaluate[bool](b, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("still not true: %s", condition)
		}
	}
}

func (b *tab) prefer(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

// queues lists the rows, as PARTITION/QUEUE.
func (b *tab) queues() []string {
	b.t.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll("[data-queue]")].map(row => row.closest("section").dataset.partition + "/" + row.dataset.queue)`)
}

// refresh does what a return to the tab does, and waits until the page has changed. Unlike a click, it moves no focus.
func (b *tab) refresh(condition string) {
	b.t.Helper()
	evaluate[bool](b, `document.dispatchEvent(new Event("visibilitychange"))`)
	b.await(condition)
}

// expectState waits until the header and the title give a state, and no other.
func (b *tab) expectState(state string) {
	b.t.Helper()
	b.await(`[...document.querySelectorAll("header .badge")].filter(badge => badge.checkVisibility())
		.map(badge => badge.innerText).join() == "` + state + `" && document.title.startsWith("` + state + `")`)
}

// expectNone fails with whatever a script lists.
func (b *tab) expectNone(what, script string) {
	b.t.Helper()
	if found := evaluate[[]string](b, script); len(found) > 0 {
		b.t.Errorf("%s, at %s: %q", what, evaluate[string](b, "location.href"), found)
	}
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(evaluate[string](b, "document.querySelector(`"+selector+"`).innerText")), " ")
}
