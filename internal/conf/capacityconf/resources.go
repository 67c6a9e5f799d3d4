package capacityconf

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// TypesKey lists the custom resource types.
	TypesKey         = "yarn.resource-types"
	nodeAmountPrefix = "yarn.nodemanager.resource-type."
	// GPU is Hadoop's name for the GPU resource.
	GPU  = "yarn.io/gpu"
	fpga = "yarn.io/fpga"
)

func (r reader) resourceTypes() resource.Types {
	declared := r.Read(TypesKey)
	validName := regexp.MustCompile(`^(([[:alnum:]]([[:alnum:]-]*[[:alnum:]])?\.)*[[:alnum:]]([[:alnum:]-]*[[:alnum:]])?/)?[[:alpha:]][\w.-]*$`)
	types := resource.NewTypes()
	for _, name := range hadoopconf.TrimmedList(declared.Value) {
		position, known := types.Index(name)
		switch {
		case known && position < resource.FirstCustom:
			r.Refuse(declared, "bad-resource-name", fmt.Sprintf("%s is built in and cannot be declared.", name),
				"Remove it from the list.")
		case known:
			r.Refuse(declared, "bad-resource-name", fmt.Sprintf("%s is declared twice.", name), "List it once.")
		case !validName.MatchString(name):
			r.Refuse(declared, "bad-resource-name", fmt.Sprintf("%q is not a valid resource name.", name),
				"Start with a letter and go on with letters, digits, '.', '_' or '-'. "+
					"A namespace such as example.com/ may come first.")
		case len(types) >= maxTypes:
			r.Refuse(declared, "limit", fmt.Sprintf("There are more resource types than this program's limit of %d.",
				maxTypes), "Declare fewer.")
			return types
		default:
			types = append(types, r.resourceType(name))
		}
	}
	return types
}

// checkRedeclaredTypes looks at a list of types that the scheduler sees in place of the one in force.
// It follows ResourceUtils.fetchMaximumAllocationFromConfig.
func (c *Config) checkRedeclaredTypes(r reader) {
	list := r.Read(TypesKey)
	if list.Value == c.typed.Lookup(TypesKey).Value {
		return
	}
	for _, declared := range r.resourceTypes() {
		if _, known := c.Types.Index(declared.Name); !known {
			r.Refuse(list, "bad-resource-name",
				fmt.Sprintf("The scheduler fails on %s, which this list has and the ResourceManager's lacks.", declared.Name),
				"Declare the types once, in "+hadoopconf.ResourceTypesFile+".")
		}
	}
}

func (r reader) resourceType(name string) resource.Type {
	if kind := r.Read(TypesKey + "." + name + ".type"); kind.IsSet() && kind.Value != "COUNTABLE" {
		r.Refuse(kind, "bad-value", fmt.Sprintf("%q is not a kind of resource.", kind.Value),
			"Write COUNTABLE, or remove the key.")
	}
	units := r.Read(TypesKey + "." + name + ".units")
	unit := resource.Unit(units.Value)
	if err := unit.Validate(); err != nil {
		r.Refuse(units, "bad-unit", fmt.Sprintf("Hadoop does not know the unit %q.", units.Value), unitFix)
		return resource.Type{Name: name}
	}
	if unit != "" && (name == GPU || name == fpga) {
		r.Refuse(units, "bad-unit", name+" is a plain count and cannot have a unit.", "Remove the key.")
	}
	return resource.Type{Name: name, Unit: unit}
}

const unitFix = "Use no unit, or one of p n u m k M G T P Ki Mi Gi Ti Pi. Case and spaces matter."

// allocations returns the smallest and the largest container.
func (r reader) allocations(types resource.Types, scheduler cluster.Scheduler) (minimum, maximum resource.Vector) {
	minimum, maximum = make(resource.Vector, len(types)), make(resource.Vector, len(types))
	minimum[resource.Memory], maximum[resource.Memory] = r.builtInAllocation("memory-mb", hadoopconf.MinimumMemoryKey,
		hadoopconf.MaximumMemoryKey, scheduler)
	minimum[resource.VCores], maximum[resource.VCores] = r.builtInAllocation("vcores", hadoopconf.MinimumVCoresKey,
		hadoopconf.MaximumVCoresKey, scheduler)
	for i := resource.FirstCustom; i < len(types); i++ {
		minimum[i] = r.Integer(r.Read(TypesKey+"."+types[i].Name+".minimum-allocation"), 0, 64)
		maximum[i] = r.Integer(r.Read(TypesKey+"."+types[i].Name+".maximum-allocation"), math.MaxInt64, 64)
	}
	return minimum, maximum
}

func (r reader) builtInAllocation(name, minimumKey, maximumKey string, kind cluster.Scheduler) (minimum, maximum int64) {
	limit := func(key, suffix string) (scheduler, effective int64) {
		text, _ := hadoopconf.DefaultValue(key)
		fallback, _ := strconv.ParseInt(text, 10, 32)
		scheduler = r.Integer(r.Read(key), fallback, 32)
		effective = r.Integer(r.Read(TypesKey+"."+name+suffix), -1, 64)
		if effective == -1 {
			effective = scheduler
		}
		return scheduler, effective
	}
	low, minimum := limit(minimumKey, ".minimum-allocation")
	high, maximum := limit(maximumKey, ".maximum-allocation")
	least := int64(1)
	if kind == cluster.Fair {
		least = 0
	}
	// FifoScheduler.validateConf looks at memory alone.
	if (low < least || low > high) && (kind != cluster.FIFO || name == "memory-mb") {
		r.Refuse(hadoopconf.FirstSet(r.Read(minimumKey), r.Read(maximumKey)), "bad-allocation",
			fmt.Sprintf("The minimum allocation of %s is %d and the maximum is %d.", name, low, high),
			fmt.Sprintf("Keep %s at least %d and no larger than %s.", minimumKey, least, maximumKey))
	}
	return minimum, maximum
}

// nodeAmounts returns what a NodeManager with these files offers. Memory and vcores are unknown unless they are set.
func (r reader) nodeAmounts(types resource.Types) resource.Vector {
	amounts := make(resource.Vector, len(types))
	for i, key := range [...]string{"yarn.nodemanager.resource.memory-mb", "yarn.nodemanager.resource.cpu-vcores"} {
		// The ResourceManager never reads these, and they often hold a variable that only the nodes define.
		lenient := quiet(r.Properties)
		amounts[i] = lenient.Integer(lenient.Read(key), -1, 32)
		if amounts[i] < 0 {
			amounts[i] = resource.Unknown
		}
	}
	for _, p := range r.WithPrefix(nodeAmountPrefix) {
		name := strings.TrimPrefix(p.Key, nodeAmountPrefix)
		switch position, known := types.Index(name); {
		case !known:
			r.undeclaredType(p, name)
		case position < resource.FirstCustom:
			r.Refuse(p, "bad-resource-name", fmt.Sprintf("A NodeManager does not start with %s set in this way.", name),
				"Use yarn.nodemanager.resource.memory-mb and yarn.nodemanager.resource.cpu-vcores.")
		default:
			amounts[position] = r.nodeAmount(p, types[position])
		}
	}
	return amounts
}

func (r reader) nodeAmount(p hadoopconf.Property, declared resource.Type) int64 {
	digits, unit := splitUnit(p.Value)
	amount, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		r.Refuse(p, "bad-number",
			fmt.Sprintf("A NodeManager does not start: %q is not a whole number of 64 bits directly "+
				"followed by a unit.", p.Value),
			"Write it as 4 or 100Gi, with no space, fraction or variable.")
		return 0
	}
	if unit.Validate() != nil {
		r.Refuse(p, "bad-unit", fmt.Sprintf("A NodeManager does not start: Hadoop does not know the unit %q.", unit),
			unitFix)
		return 0
	}
	converted, err := resource.Convert(amount, unit, declared.Unit)
	if err != nil {
		r.Refuse(p, "overflow", fmt.Sprintf("A NodeManager does not start: %v.", err),
			"Lower the amount, or declare the type in a larger unit.")
		return 0
	}
	if converted == 0 && amount != 0 {
		r.Warn(p, "node-amount-zero",
			fmt.Sprintf("%s is less than 1%s, so the node offers no %s.", p.Value, declared.Unit, declared.Name),
			fmt.Sprintf("Write the amount in the declared unit, as in %d%s.", amount, declared.Unit))
	}
	return converted
}

// splitUnit cuts the letters off the end of an amount.
func splitUnit(text string) (digits string, unit resource.Unit) {
	digits = strings.TrimRightFunc(text, unicode.IsLetter)
	return digits, resource.Unit(text[len(digits):])
}

func (r reader) undeclaredType(p hadoopconf.Property, name string) {
	r.Warn(p, "undeclared-type",
		fmt.Sprintf("%q is not a declared resource type, so the ResourceManager ignores it.", name),
		fmt.Sprintf("Correct the name, or add it to %s in %s.", TypesKey, hadoopconf.ResourceTypesFile))
}

// warnOfUndeclaredSettings finds the units and limits of types that are missing from the list.
func (r reader) warnOfUndeclaredSettings(types resource.Types) {
	for _, p := range r.WithPrefix(TypesKey + ".") {
		rest := strings.TrimPrefix(p.Key, TypesKey+".")
		dot := strings.LastIndex(rest, ".")
		if dot < 0 || !slices.Contains([]string{"units", "type", "tags", "minimum-allocation", "maximum-allocation"},
			rest[dot+1:]) {
			continue
		}
		if _, known := types.Index(rest[:dot]); !known &&
			!slices.Contains(hadoopconf.TrimmedList(r.Read(TypesKey).Value), rest[:dot]) {
			r.undeclaredType(p, rest[:dot])
		}
	}
}
