package report

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestWaitsAreInterpolatedAsInASpreadsheet(t *testing.T) {
	// The 95th percentile has the rank 0.95 * 3 = 2.85, between 30 and 130.
	if got := (Waits{130, 10, 30, 20}).Summary(); *got.Median != 25 || *got.P95 != 115 || *got.Mean != 47.5 {
		t.Errorf("got %v, %v and %v", *got.Median, *got.P95, *got.Mean)
	}
	if got := (Waits{}).Summary(); got.Median != nil {
		t.Errorf("without a wait, the median is %v", *got.Median)
	}
}

func TestPercentilesAreThoseOfSortedWaits(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		// With 20n+1 waits, both ranks are whole.
		n, distinct := random.IntN(8), 1+random.IntN(200)
		waits := make(Waits, 20*n+1)
		for i := range waits {
			waits[i] = float64(random.IntN(distinct))
		}
		sorted := slices.Sorted(slices.Values(waits))
		if got := waits.Summary(); *got.Median != sorted[10*n] || *got.P95 != sorted[19*n] {
			t.Fatalf("got %v and %v of %v", *got.Median, *got.P95, sorted)
		}
	}
}

func TestHoursOfASizeAreOfGiB(t *testing.T) {
	for unit, want := range map[resource.Unit]float64{"Mi": 2, "Ti": 2, "": 2 << 30, "G": 2 << 30} {
		if got := Hours(resource.Type{Name: "r", Unit: unit}, 7200<<30); got != want {
			t.Errorf("in %q: got %v, want %v", unit, got, want)
		}
	}
}
