package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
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

// UnmarshalText reads an amount such as 4 or 64Gi.
func (a *Amount) UnmarshalText(text []byte) error {
	unit := strings.TrimLeft(string(text), "0123456789")
	value, err := strconv.ParseInt(strings.TrimSuffix(string(text), unit), 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		return errors.New("that overflows 64 bits")
	}
	if err != nil || strings.HasPrefix(unit, ".") {
		return errors.New("use a whole amount, such as 4 or 64Gi")
	}
	*a = Amount{Value: value, Unit: resource.Unit(strings.TrimSpace(unit))}
	return a.Unit.Validate()
}

// MarshalYAML writes a plain number without quotes, which MarshalText could not.
func (a Amount) MarshalYAML() (any, error) {
	if a.Unit == "" {
		return a.Value, nil
	}
	return strconv.FormatInt(a.Value, 10) + string(a.Unit), nil
}

func (p *parser) amounts(given resources) Amounts {
	if !given.Given() {
		return nil
	}
	if given.Value == nil {
		p.failf(given.Line, "the resources are missing: write them as {memory: 2Gi, vcores: 1}")
	}
	if misnamed, found := given.Value["memory-mb"]; found {
		p.failf(misnamed.Line, `write "memory" for "memory-mb": a plain number is in MiB`)
	}
	amounts := make(Amounts, len(given.Value))
	for name, amount := range given.Value {
		amounts[name] = amount.Value
	}
	return amounts
}
