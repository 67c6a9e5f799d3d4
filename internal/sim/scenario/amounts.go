package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// Amount is a quantity as a scenario gives it. Without a unit it is in the resource's declared unit, which for memory
// is MiB.
type Amount struct {
	Value int64
	Unit  resource.Unit
}

// Amounts holds an amount for each resource that is named. The others are 0.
type Amounts map[string]Amount

// Vector expresses the amounts in a cluster's types.
// It refuses a type that the cluster lacks, and a conversion that loses something.
func (a Amounts) Vector(types resource.Types) (resource.Vector, error) {
	vector := make(resource.Vector, len(types))
	for _, name := range slices.Sorted(maps.Keys(a)) {
		position, declared := types.Index(name)
		if !declared {
			return nil, fmt.Errorf("resource %q is not declared in resource-types.xml", name)
		}
		value, err := a[name].in(types[position].Unit)
		if err != nil {
			return nil, fmt.Errorf("resource %q: %w", name, err)
		}
		vector[position] = value
	}
	return vector, nil
}

func (a Amount) in(unit resource.Unit) (int64, error) {
	value := a.Value
	if a.Unit != "" {
		var err error
		value, err = resource.Convert(a.Value, a.Unit, unit)
		if err != nil {
			return 0, err
		}
		if back, err := resource.Convert(value, unit, a.Unit); err != nil || back != a.Value {
			return 0, fmt.Errorf("%d%s is not a whole number of its unit, %q", a.Value, a.Unit, unit)
		}
	}
	if value > maxAmount {
		return 0, fmt.Errorf("%d%s is more than the limit of %d in its unit, %q", a.Value, a.Unit, maxAmount, unit)
	}
	return value, nil
}

func parseAmount(text string) (Amount, error) {
	unit := strings.TrimLeft(text, "0123456789")
	value, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		return Amount{}, fmt.Errorf("%q overflows 64 bits", text)
	}
	if err != nil || strings.HasPrefix(unit, ".") {
		return Amount{}, fmt.Errorf("%q is not a whole amount, such as 4 or 64Gi", text)
	}
	amount := Amount{Value: value, Unit: resource.Unit(strings.TrimSpace(unit))}
	return amount, amount.Unit.Validate()
}

func readAmounts(o yamlfile.Object, key string) Amounts {
	if !o.Has(key) {
		return nil
	}
	amounts := Amounts{}
	for name, value := range o.Pairs(o.Values[key], strconv.Quote(key)) {
		amount, err := parseAmount(strings.TrimSpace(value.Value))
		if err != nil {
			o.Fail(value, "resource %q: %w", name.Value, err)
		}
		if name.Value == "memory-mb" {
			o.Fail(name, `write "memory" for "memory-mb": a plain number is in MiB`)
		}
		amounts[name.Value] = amount
	}
	return amounts
}
