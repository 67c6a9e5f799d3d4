package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// maxPerHour keeps a bill's cents within what a float64 counts exactly.
const maxPerHour = 1e9

// Price is what an hour of one unit of a resource costs. The unit of a size, such as memory, is the GiB.
type Price struct {
	Resource string
	// Partition is empty if the price holds on every partition.
	Partition string
	PerHour   float64
	// From is the UTC midnight of the price's first date, or zero.
	From time.Time
	Line int
}

// Currency is empty if the file names none.
func (p *Policy) Currency() string {
	if p == nil {
		return ""
	}
	return p.currency
}

// Prices returns the file's prices, the most specific first. The caller must not change them.
func (p *Policy) Prices() []Price {
	if p == nil {
		return nil
	}
	return p.prices
}

// PerHour returns the price that holds on a day, which is taken in its own time zone.
// A partition's own price comes before a general one, and then the later date before the earlier.
func (p *Policy) PerHour(resource, partition string, day time.Time) (perHour float64, priced bool) {
	date := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC)
	for _, price := range p.Prices() {
		if price.Resource == resource && (price.Partition == "" || price.Partition == partition) && !price.From.After(date) {
			return price.PerHour, true
		}
	}
	return 0, false
}

type priceEntry struct {
	Resource  field[string] `yaml:"resource" required:"true"`
	Partition field[string] `yaml:"partition"`
	PerHour   field[rate]   `yaml:"per_hour" required:"true"`
	From      field[date]   `yaml:"from"`
}

type rate struct{ perHour float64 }

func (r *rate) UnmarshalText(text []byte) (err error) {
	if r.perHour, err = strconv.ParseFloat(string(text), 64); err == nil && r.perHour >= 0 && r.perHour <= maxPerHour {
		return nil
	}
	return errors.New("use a number from 0 to 1000000000, with a point and no currency, such as 0.5")
}

type date struct{ midnight time.Time }

func (d *date) UnmarshalText(text []byte) (err error) {
	if d.midnight, err = time.Parse("2006-1-2", string(text)); err != nil {
		return errors.New("use a date such as 2027-04-01")
	}
	return nil
}

func readPrices(entries []field[priceEntry], path string) (prices []Price, err error) {
	lines := map[Price]int{}
	for _, entry := range entries {
		given := entry.Value
		price := Price{Resource: given.Resource.Value, Partition: given.Partition.Value, From: given.From.Value.midnight}
		if price.Resource == "memory-mb" {
			price.Resource = "memory"
		}
		if line, again := lines[price]; again {
			return nil, yamlfile.Position{File: path, Line: entry.Line}.Wrap(
				fmt.Errorf("line %d already has a price for %q with the same partition and date", line, price.Resource))
		}
		lines[price] = entry.Line
		price.PerHour, price.Line = given.PerHour.Value.perHour, entry.Line
		prices = append(prices, price)
	}
	slices.SortStableFunc(prices, func(a, b Price) int { return cmp.Or(cmp.Compare(b.Partition, a.Partition), b.From.Compare(a.From)) })
	return prices, nil
}
