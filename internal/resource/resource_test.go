package resource

import (
	"math"
	"slices"
	"testing"
)

func TestConvert(t *testing.T) {
	for _, c := range []struct {
		amount   int64
		from, to Unit
		want     int64
	}{
		{2, "Gi", "Mi", 2048},
		{5, "", "Gi", 0},
		{1999, "m", "", 1},
		{-1999, "m", "", -1},
		{1, "G", "Mi", 953},
		{3, "k", "m", 3_000_000},
		{math.MaxInt64, "p", "Pi", 0},
		{8191, "Pi", "", 8191 << 50},
	} {
		if got, err := Convert(c.amount, c.from, c.to); err != nil || got != c.want {
			t.Errorf("%d%s in %q = %d, %v; want %d", c.amount, c.from, c.to, got, err, c.want)
		}
	}
	for _, from := range []Unit{"Pi", "K", "mi"} {
		if got, err := Convert(8192, from, ""); err == nil || Express(8192, from, "") != Unknown {
			t.Errorf("8192%s = %d, want an error", from, got)
		}
	}
}

func TestBase(t *testing.T) {
	for unit, want := range map[Unit]float64{"Gi": 107374182400, "m": 0.1, "": 100, "k": 100000} {
		if got, ok := unit.Base(100); !ok || got != want {
			t.Errorf("100%s = %v, want %v", unit, got, want)
		}
	}
}

func TestUnknownIsNotZero(t *testing.T) {
	for name, c := range map[string]struct{ got, want Vector }{
		"short is zero past its end": {Vector{1, 2}.Add(Vector{1, 1, 4}), Vector{2, 3, 4}},
		"one unknown amount spreads": {Vector{5, Unknown}.Sub(Vector{7, 1}), Vector{-2, Unknown}},
		"nil spreads":                {Vector{1}.Max(nil), nil},
		"overflow":                   {Vector{math.MaxInt64, -math.MaxInt64}.Add(Vector{1, -2}), Vector{Unknown, Unknown}},
		"fallback fills only gaps":   {Vector{1, Unknown, Unknown}.Or(Vector{9, 9, Unknown}), Vector{1, 9, Unknown}},
	} {
		if !slices.Equal(c.got, c.want) || (c.got == nil) != (c.want == nil) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	if Vector(nil).IsZero() || (Vector{0, Unknown}).IsZero() || !Zero().IsZero() {
		t.Error("only a vector that is known throughout can be zero")
	}
	if (Vector{Unknown, 1}).Exceeds(Vector{0, Unknown}) || !(Vector{0, 0, 1}).Exceeds(Zero()) {
		t.Error("only known amounts can exceed")
	}
}
