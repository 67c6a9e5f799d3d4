//go:build integration

package browser

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

var (
	update      = flag.Bool("update", false, "redraw the pictures in docs/guide")
	screenshots = flag.String("screenshots", "", "save pictures of the pages in this folder, in light and dark")
)

// save keeps pictures of the page for a person to look at, if the flag asks for them.
func (b *tab) save(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		b.prefer(scheme)
		shot, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		harness.Must(b.t, err)
		harness.WriteFile(b.t, *screenshots, name+"-"+scheme+".png", string(shot))
	}
}

// illustrate redraws one of the manual's pictures from the top of the page, if the flag asks for that.
func (b *tab) illustrate(name string, height int64) {
	b.t.Helper()
	if !*update {
		return
	}
	b.prefer("light")
	b.do(chromedp.EmulateViewport(1360, height))
	shot, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	harness.Must(b.t, err)
	picture, err := png.Decode(bytes.NewReader(shot))
	harness.Must(b.t, err)
	harness.WriteFile(b.t, "../../docs/guide", name, string(compact(b.t, picture)))
}

// brightness is the mean green of a screenshot, from 0 to 1.
func brightness(picture image.Image) float64 {
	var sum float64
	bounds := picture.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			_, green, _, _ := picture.At(x, y).RGBA()
			sum += float64(green) / 0xffff
		}
	}
	return sum / float64(bounds.Dx()*bounds.Dy())
}

// compact encodes a picture in its 256 commonest colours, which a flat page hardly exceeds.
func compact(t *testing.T, picture image.Image) []byte {
	t.Helper()
	counts := map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			counts[picture.At(x, y)]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return counts[b] - counts[a] })
	small := image.NewPaletted(picture.Bounds(), colours[:min(len(colours), 256)])
	draw.Draw(small, small.Bounds(), picture, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, small); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func TestLightAndDark(t *testing.T) {
	b := open(t, serve(t, busyCluster(t), "").URL)
	b.do(chromedp.EmulateViewport(1360, 600))
	for scheme, bright := range map[string]bool{"light": true, "dark": false} {
		b.prefer(scheme)
		shot, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(shot))
		if err != nil {
			t.Fatal(err)
		}
		if got := brightness(picture); bright && got < 0.8 || !bright && got > 0.25 {
			t.Errorf("the %s page has a brightness of %.2f", scheme, got)
		}
	}
	b.illustrate("status-page.png", evaluate[int64](b, `document.querySelector("footer").offsetTop`))
}
