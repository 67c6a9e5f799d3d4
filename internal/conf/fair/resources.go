package fair

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const unlimited = math.MaxInt64

// resources is a ConfigurableResource: an amount or a percentage of each resource type.
type resources struct {
	at      hadoopconf.Property
	values  []float64
	percent bool
	// omitsCustom is true for the older forms that name memory and CPU, and give 0 of every other type.
	omitsCustom bool
	// omitsVCores is true for a limit that lists amounts without vcores. Hadoop cuts "no limit" to 32 bits, which leaves none.
	omitsVCores bool
}

type resourceSyntax struct {
	// percentage and amount match a number and then what follows it. spaced finds "1024 mb" among others.
	percentage, amount, spaced *regexp.Regexp
}

func newResourceSyntax() resourceSyntax {
	return resourceSyntax{
		percentage: regexp.MustCompile(`(?s)^(-?\d+(?:\.\d*)?)\s*%\s*(.*)$`),
		amount:     regexp.MustCompile(`(?s)^(-?\d+)(?:\.\d*)?\s*(.*)$`),
		spaced:     regexp.MustCompile(`-?\d+(?:\.\d*)?\s*[a-z]+\s*`),
	}
}

// parseResources returns nil if Hadoop refuses the value. A list of amounts has missing of the types that it omits.
// It follows FairSchedulerConfiguration.parseResourceConfigValue.
func (r *review) parseResources(p hadoopconf.Property, missing float64) *resources {
	parsed := &resources{at: p, values: make([]float64, len(r.types)), percent: strings.Contains(p.Value, "%")}
	var err error
	switch {
	case strings.Contains(p.Value, "="):
		err = r.parseList(parsed, missing)
	case parsed.percent:
		err = r.syntax.parsePercentages(parsed)
	default:
		err = r.syntax.parseAmounts(parsed)
	}
	if err != nil {
		r.Refuse(p, "bad-resources", fmt.Sprintf("Hadoop cannot read %q: %v.", p.Value, err),
			`Write a list with no units, such as "memory-mb=8192, vcores=4", or a percentage such as "50%".`)
		return nil
	}
	return parsed
}

// split drops empty items at the end, as Java's does.
func split(text, separator string) []string {
	return strings.Split(strings.TrimRight(text, separator), separator)
}

func (r *review) parseList(parsed *resources, missing float64) error {
	if parsed.percent {
		missing = 100
	}
	parsed.values = slices.Repeat([]float64{missing}, len(r.types))
	for _, pair := range split(parsed.at.Value, ",") {
		parts := split(pair, "=")
		if len(parts) != 2 {
			return fmt.Errorf("%q is not one name and one value", hadoopconf.Trim(pair))
		}
		name, text := hadoopconf.Trim(parts[0]), hadoopconf.Trim(parts[1])
		position, known := r.types.Index(name)
		if name == "memory" {
			return errors.New("memory is named memory-mb here")
		}
		if !known {
			return fmt.Errorf("%q is not in yarn.resource-types", name)
		}
		if parsed.percent {
			percent, err := r.syntax.parsePercentage(text, "")
			if err != nil {
				return err
			}
			parsed.values[position] = percent
			continue
		}
		amount, err := strconv.ParseInt(text, 10, 64)
		if err != nil || amount < 0 {
			return fmt.Errorf("%q is not a whole number of 0 or more", text)
		}
		parsed.values[position] = float64(amount)
	}
	if parsed.omitsVCores = parsed.values[resource.VCores] == unlimited; parsed.omitsVCores {
		parsed.values[resource.VCores] = 0
	}
	return nil
}

func (s resourceSyntax) parsePercentages(parsed *resources) error {
	items := split(strings.ToLower(parsed.at.Value), ",")
	if len(items) == 1 {
		percent, err := s.parsePercentage(hadoopconf.Trim(items[0]), "")
		parsed.values = slices.Repeat([]float64{percent}, len(parsed.values))
		return err
	}
	parsed.omitsCustom = true
	for position, name := range [...]string{"memory", "cpu"} {
		item, err := find(items, name)
		if err != nil {
			return err
		}
		parsed.values[position], err = s.parsePercentage(item, name)
		if err != nil {
			return err
		}
	}
	return nil
}

// parsePercentage reads a number and a percent sign, which only the given name may follow.
func (s resourceSyntax) parsePercentage(text, name string) (float64, error) {
	if match := s.percentage.FindStringSubmatch(text); match != nil && match[2] == name {
		if percent, _ := strconv.ParseFloat(match[1], 64); percent >= 0 {
			return percent, nil
		}
	}
	return 0, fmt.Errorf("%q is not a percentage of 0 or more", text)
}

func (s resourceSyntax) parseAmounts(parsed *resources) error {
	text := strings.ToLower(parsed.at.Value)
	items := split(text, ",")
	if len(items) != 2 {
		items = s.spaced.FindAllString(text, 3)
	}
	if len(items) != 2 {
		return errors.New("this form takes exactly two amounts, in mb and in vcores")
	}
	parsed.omitsCustom = true
	for position, unit := range [resource.FirstCustom]string{"mb", "vcores"} {
		item, err := find(items, unit)
		if err != nil {
			return err
		}
		match := s.amount.FindStringSubmatch(item)
		if match == nil || !strings.HasPrefix(match[2], unit) {
			return fmt.Errorf("%q is not a number followed by %s", item, unit)
		}
		amount, err := strconv.ParseInt(match[1], 10, 32)
		if err != nil || amount < 0 {
			return fmt.Errorf("%s is not from 0 to %d", match[1], math.MaxInt32)
		}
		parsed.values[position] = float64(amount)
	}
	if parsed.omitsVCores = parsed.values[resource.VCores] == unlimited; parsed.omitsVCores {
		parsed.values[resource.VCores] = 0
	}
	return nil
}

// find returns the first item that holds a word.
func find(items []string, word string) (string, error) {
	position := slices.IndexFunc(items, func(item string) bool { return strings.Contains(item, word) })
	if position < 0 {
		return "", fmt.Errorf("it gives no %s", word)
	}
	return hadoopconf.Trim(items[position]), nil
}
