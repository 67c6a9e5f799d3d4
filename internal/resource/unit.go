package resource

import (
	"fmt"
	"math/big"
)

// Unit is one of Hadoop's case-sensitive unit suffixes. The empty unit is a plain count.
type Unit string

// Mebi is the unit in which YARN keeps memory.
const Mebi Unit = "Mi"

// Mebibyte is that unit in bytes.
const Mebibyte = 1 << 20

// scale is a unit's size in base units. One of its two terms is always 1.
type scale struct {
	times, over int64
	binary      bool
}

func (u Unit) scale() (scale, bool) {
	switch u {
	case "p":
		return scale{times: 1, over: 1e12}, true
	case "n":
		return scale{times: 1, over: 1e9}, true
	case "u":
		return scale{times: 1, over: 1e6}, true
	case "m":
		return scale{times: 1, over: 1e3}, true
	case "":
		return scale{times: 1, over: 1}, true
	case "k":
		return scale{times: 1e3, over: 1}, true
	case "M":
		return scale{times: 1e6, over: 1}, true
	case "G":
		return scale{times: 1e9, over: 1}, true
	case "T":
		return scale{times: 1e12, over: 1}, true
	case "P":
		return scale{times: 1e15, over: 1}, true
	case "Ki":
		return scale{times: 1 << 10, over: 1, binary: true}, true
	case Mebi:
		return scale{times: Mebibyte, over: 1, binary: true}, true
	case "Gi":
		return scale{times: 1 << 30, over: 1, binary: true}, true
	case "Ti":
		return scale{times: 1 << 40, over: 1, binary: true}, true
	case "Pi":
		return scale{times: 1 << 50, over: 1, binary: true}, true
	}
	return scale{}, false
}

// Validate reports an error unless Hadoop knows the unit.
func (u Unit) Validate() error {
	if _, ok := u.scale(); !ok {
		return fmt.Errorf("unknown unit %q: use none, or one of p n u m k M G T P Ki Mi Gi Ti Pi", string(u))
	}
	return nil
}

// IsBytes reports whether the unit is one of Ki to Pi, which only sizes are declared in.
func (u Unit) IsBytes() bool {
	s, _ := u.scale()
	return s.binary
}

// Base expresses an amount in base units: 100 Gi is 107374182400, and 1500 m is 1.5.
// It reports false for a unit that Hadoop does not know.
func (u Unit) Base(amount int64) (float64, bool) {
	s, ok := u.scale()
	if !ok {
		return 0, false
	}
	return float64(amount) * float64(s.times) / float64(s.over), true
}

// Convert expresses an amount in another unit. Like Hadoop, it truncates toward zero and refuses to overflow.
func Convert(amount int64, from, to Unit) (int64, error) {
	source, ok := from.scale()
	if !ok {
		return 0, from.Validate()
	}
	target, ok := to.scale()
	if !ok {
		return 0, to.Validate()
	}
	if from == to {
		return amount, nil
	}
	result := big.NewInt(amount)
	result.Mul(result, big.NewInt(source.times)).Mul(result, big.NewInt(target.over))
	result.Quo(result, new(big.Int).Mul(big.NewInt(source.over), big.NewInt(target.times)))
	if !result.IsInt64() || result.Int64() == Unknown {
		return 0, fmt.Errorf("%d%s overflows 64 bits in unit %q", amount, from, string(to))
	}
	return result.Int64(), nil
}

// Express is Convert for an amount of a Vector: what cannot be converted is Unknown.
func Express(amount int64, from, to Unit) int64 {
	if from == to || amount == Unknown {
		return amount
	}
	converted, err := Convert(amount, from, to)
	if err != nil {
		return Unknown
	}
	return converted
}
