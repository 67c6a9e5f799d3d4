package report

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestWaitsAreInterpolatedAsInASpreadsheet(t *testing.T) {
	// The 95th percentile has the rank 0.95 * 3 = 2.85, between 30 and 130.
	median, p95 := (&Line{waits: []float64{130, 10, 30, 20}}).Waits()
	if median.Value != 25 || p95.Value != 115 {
		t.Errorf("got %v and %v", median, p95)
	}
	if median, _ := new(Line).Waits(); median.Known {
		t.Errorf("without a wait, the median is %v", median)
	}
}

func TestHoursOfASizeAreOfGiB(t *testing.T) {
	for unit, want := range map[resource.Unit]float64{"Mi": 2, "Ti": 2, "": 2 << 30, "G": 2 << 30} {
		if got := hours(resource.Type{Name: "r", Unit: unit}, map[string]float64{"r": 7200 << 30}); got != want {
			t.Errorf("in %q: got %v, want %v", unit, got, want)
		}
	}
}
