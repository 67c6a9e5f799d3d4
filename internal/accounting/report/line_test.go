package report

import (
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

func TestHoursOfASizeAreOfGiB(t *testing.T) {
	for unit, want := range map[resource.Unit]float64{"Mi": 2, "Ti": 2, "": 2 << 30, "G": 2 << 30} {
		if got := Hours(resource.Type{Name: "r", Unit: unit}, 7200<<30); got != want {
			t.Errorf("in %q: got %v, want %v", unit, got, want)
		}
	}
}
