package status

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// plot is a picture of amounts over time, in a box that is Width wide and 100 high.
type plot struct {
	// Label describes it to a reader who cannot see it.
	Label string
	Width int64
	// Scale names heights from the top down, and Times names places from the left. Both are evenly spaced.
	Scale, Times []string
	Layers       []*layer
}

// layer is one entry of a plot's legend, and the SVG path of what it stands for.
type layer struct {
	Name, Class string
	IsLine      bool
	path        strings.Builder
}

// The layers that several plots have.
func gapLayer() *layer       { return &layer{Name: "not known", Class: "gap"} }
func guaranteeLayer() *layer { return &layer{Name: "guarantee", Class: "limit", IsLine: true} }

// Path is the layer's drawing.
func (l *layer) Path() string { return l.path.String() }

// box adds a rectangle between two heights, in percent.
func (l *layer) box(from, to int64, bottom, top float64) {
	if to > from && top > bottom {
		fmt.Fprintf(&l.path, "M%d %.1fH%dV%.1fH%dZ", from, 100-bottom, to, max(100-top, 0), from)
	}
}

// line adds a level line at a height, in percent.
func (l *layer) line(from, to int64, height float64) {
	fmt.Fprintf(&l.path, "M%d %.1fH%d", from, 100-height, to)
}

// add leaves out the layers that are empty, so that the legend names only what is there.
func (p *plot) add(layers ...*layer) {
	for _, l := range layers {
		if l.path.Len() > 0 {
			p.Layers = append(p.Layers, l)
		}
	}
}

// scaleTo chooses a round top that is at least a value, and returns it.
func (p *plot) scaleTo(highest float64, unit string) (top float64) {
	top = 1
	if highest > 0 {
		power := math.Pow(10, math.Floor(math.Log10(highest)))
		for _, round := range []float64{10, 8, 6, 5, 4, 3, 2, 1.6, 1.2, 1} {
			if round*power >= highest {
				top = round * power
			}
		}
	}
	for _, value := range []float64{top, top / 2} {
		text := strconv.FormatFloat(value, 'g', 3, 64)
		if value >= 100 {
			text = groupDigits(value, 0)
		}
		p.Scale = append(p.Scale, strings.TrimSpace(text+" "+unit))
	}
	p.Scale = append(p.Scale, "0")
	return top
}
