package capacityconf

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// capacitySyntax recognises the forms of a capacity. Like Java's, its patterns let one line break follow.
type capacitySyntax struct {
	// amounts is the list of legacy mode, and vector the list that may also hold percentages and weights.
	amounts, vector *regexp.Regexp
	uniform         *regexp.Regexp
}

func newCapacitySyntax() capacitySyntax {
	return capacitySyntax{
		amounts: regexp.MustCompile(`^\[[\w.,=/ -]+\]\n?$`),
		vector:  regexp.MustCompile(`^\[([\w.,%/-]+=[\w.,%/-]+)+\]\n?$`),
		uniform: regexp.MustCompile(`^([0-9.]+)(.*)`),
	}
}

func (s capacitySyntax) isList(value string) bool {
	return s.amounts.MatchString(value) || s.vector.MatchString(withoutSpaces(value))
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

// pairs yields the names and values of a list in brackets.
func pairs(list string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(hadoopconf.Trim(strings.Trim(list, "[]\n")), ",") {
			if parts := strings.Split(pair, "="); len(parts) > 1 && parts[1] != "" &&
				!yield(hadoopconf.Trim(parts[0]), parts[1]) {
				return
			}
		}
	}
}

// declaredAmounts returns zero in each type's declared unit.
func (c *Config) declaredAmounts() *capacity.Amounts {
	amounts := &capacity.Amounts{Values: make(resource.Vector, len(c.Types)),
		Units: make([]resource.Unit, len(c.Types))}
	for i, t := range c.Types {
		amounts.Units[i] = t.Unit
	}
	return amounts
}

// parseAmounts reads a list as legacy mode does. A list without memory counts as not set.
func (c *Config) parseAmounts(r reader, p hadoopconf.Property) *capacity.Amounts {
	if !c.syntax.amounts.MatchString(p.Value) {
		if c.LegacyMode && c.syntax.isList(p.Value) {
			r.Warn(p, "ignored-value",
				"Legacy queue mode ignores a list that contains a percentage or has a space outside its brackets.",
				"Write amounts only, with nothing around the brackets. "+mixedModesFix)
		}
		return nil
	}
	amounts := c.declaredAmounts()
	for name, text := range pairs(p.Value) {
		position, known := c.Types.Index(name)
		digits, unit := splitUnit(text)
		if !known || unit.Validate() != nil {
			if known && c.LegacyMode {
				r.Warn(p, "ignored-value",
					fmt.Sprintf("Hadoop does not know the unit in %s=%s, and takes the amount for 0.", name, text),
					unitFix)
			}
			continue
		}
		amount, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			r.Refuse(p, "bad-capacity", fmt.Sprintf("%q is not an amount of %s.", text, name),
				"Write a whole number of 64 bits with no space around it, as in 4096 or 4Gi.")
		}
		if unit != "" {
			amount = r.toMebi(p, amount, unit)
		}
		amounts.Values[position] = amount
		if position >= resource.FirstCustom {
			amounts.Units[position] = unit
		}
	}
	if amounts.Values[resource.Memory] == 0 {
		return nil
	}
	return amounts
}

// parseVector reads a capacity as the newer mode does.
// Hadoop runs this parser in legacy mode too, and fails if it does.
// It follows QueueCapacityConfigParser.parse.
func (c *Config) parseVector(r reader, p hadoopconf.Property) capacity.Vector {
	value := withoutSpaces(p.Value)
	if c.syntax.vector.MatchString(value) {
		return c.parseVectorList(r, p, value)
	}
	if match := c.syntax.uniform.FindStringSubmatch(value); match != nil && (match[2] == "" || match[2] == "w") {
		number, _ := hadoopconf.ParseReal(match[1], 32)
		if match[2] == "w" {
			return c.uniformVector(capacity.Weight, number)
		}
		return c.uniformVector(capacity.Percent, number)
	}
	if _, isNumber := hadoopconf.ParseReal(p.Value, 32); isNumber && !c.LegacyMode && hadoopconf.Trim(p.Value) != "-1" {
		r.Warn(p, "ignored-value", fmt.Sprintf("Outside legacy queue mode Hadoop ignores %q.", p.Value),
			"Write plain digits, on the same line as <value>.")
	}
	return nil
}

func (c *Config) parseVectorList(r reader, p hadoopconf.Property, list string) capacity.Vector {
	vector := c.uniformVector(capacity.Amount, 0)
	for name, text := range pairs(list) {
		suffix := strings.TrimLeft(text, "0123456789.")
		if strings.ContainsAny(suffix, "0123456789.") {
			continue
		}
		number, ok := hadoopconf.ParseReal(strings.TrimSuffix(text, suffix), 32)
		if !ok {
			r.Refuse(p, "bad-capacity", fmt.Sprintf("%q is not an amount of %s.", text, name),
				"Start it with a number.")
		}
		position, known := c.Types.Index(name)
		if !known {
			r.undeclaredType(p, name)
			continue
		}
		vector[position] = c.parseEntry(r, p, position, number, suffix)
	}
	if vector[resource.Memory].Value == 0 {
		if strings.ContainsAny(list, "123456789") {
			r.Warn(p, "ignored-value", "Hadoop ignores a list that gives no memory.", "Add memory to the list.")
		}
		return nil
	}
	return vector
}

func (c *Config) parseEntry(r reader, p hadoopconf.Property, position int, number float64,
	suffix string) capacity.VectorEntry {
	switch unit := resource.Unit(suffix); {
	case suffix == "%":
		return capacity.VectorEntry{Kind: capacity.Percent, Value: number}
	case suffix == "w":
		return capacity.VectorEntry{Kind: capacity.Weight, Value: number}
	case suffix == "":
	case unit.Validate() == nil:
		if declared := c.Types[position]; declared.Unit != resource.Mebi {
			r.Warn(p, "converted-unit", fmt.Sprintf("Hadoop converts %v%s to Mi, though %s is not counted in Mi.",
				number, suffix, declared.Name),
				"Write the amount in the type's declared unit, with no suffix.")
		}
		number = float64(float32(r.toMebi(p, int64(min(number, math.MaxInt64/2)), unit)))
	case !c.LegacyMode:
		r.Warn(p, "ignored-value", fmt.Sprintf("Hadoop does not know the unit %q, and takes the bare number.", suffix),
			unitFix)
	}
	return capacity.VectorEntry{Kind: capacity.Amount, Value: number}
}
