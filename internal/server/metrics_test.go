package server

import (
	"testing"
	"time"
)

func TestFetchTimeLeavesAMargin(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"10": 9 * time.Second, "2.5": 2 * time.Second, "0.2": 100 * time.Millisecond, "1e30": 9 * time.Minute,
		"": 9 * time.Second, "soon": 9 * time.Second, "-1": 9 * time.Second, "NaN": 9 * time.Second,
	} {
		if got := fetchTime(header); got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
}
