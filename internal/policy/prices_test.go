package policy

import (
	"strings"
	"testing"
	"time"
)

func TestTheMostSpecificPriceCounts(t *testing.T) {
	policy, err := Parse([]byte(`version: 1
currency: EUR
prices:
  - {resource: yarn.io/gpu, per_hour: 0.6, from: 2027-04-01}
  - {resource: yarn.io/gpu, partition: a100, per_hour: 4}
  - {resource: yarn.io/gpu, per_hour: 0.5}
  - {resource: yarn.io/gpu, partition: t4, per_hour: 0, from: "2027-05-01"}
  - {resource: memory-mb, per_hour: 0.004, from: 2027-01-01}
`), "p.yaml")
	if err != nil || policy.Currency() != "EUR" {
		t.Fatal(policy, err)
	}
	const none = -1
	for _, c := range []struct {
		resource, partition, at string
		want                    float64
	}{
		{"yarn.io/gpu", "t4", "2027-03-31T23:59:00-08:00", 0.5},
		{"yarn.io/gpu", "t4", "2027-04-01T00:00:00+05:30", 0.6},
		{"yarn.io/gpu", "t4", "2027-05-01T00:00:00Z", 0},
		{"yarn.io/gpu", "a100", "2027-05-01T00:00:00Z", 4},
		{"memory", "a100", "2027-01-01T00:00:00Z", 0.004},
		{"memory", "a100", "2026-12-31T00:00:00Z", none},
		{"vcores", "a100", "2027-01-01T00:00:00Z", none},
	} {
		at, _ := time.Parse(time.RFC3339, c.at)
		if got, priced := policy.PerHour(c.resource, c.partition, at); priced != (c.want != none) || priced && got != c.want {
			t.Errorf("%+v: got %v, %v", c, got, priced)
		}
	}
}

func TestABadPriceIsNamedByLine(t *testing.T) {
	for entry, want := range map[string]string{
		"{resource: vcores}":                                `p.yaml:4: an entry of "prices" needs "per_hour"`,
		"{per_hour: 1}":                                     `p.yaml:4: an entry of "prices" needs "resource"`,
		"{resource: vcores, per_hour: -1}":                  `p.yaml:4: "per_hour" is "-1": use a number`,
		"{resource: vcores, per_hour: NaN}":                 `p.yaml:4: "per_hour" is "NaN": use a number`,
		"{resource: vcores, per_hour: €4}":                  `p.yaml:4: "per_hour" is "€4": use a number`,
		"{resource: vcores, per_hour: 0,5}":                 `p.yaml:4: an entry of "prices" has the unknown key "5"`,
		"{resource: vcores, per_hour: 1, from: 2027-02-30}": `p.yaml:4: "from" is "2027-02-30": use a date`,
		"{resource: memory-mb, per_hour: 2}":                `p.yaml:4: line 3 already has a price for "memory"`,
	} {
		text := "version: 1\nprices:\n  - {resource: memory, per_hour: 1}\n  - " + entry
		if _, err := Parse([]byte(text), "p.yaml"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", entry, err, want)
		}
	}
}
