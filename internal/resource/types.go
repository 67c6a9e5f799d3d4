// Package resource holds resource names, units and vectors of amounts.
package resource

// Every cluster has memory and vcores, at these positions of its Types and of each Vector.
const (
	Memory = iota
	VCores
	// FirstCustom is the position of the first type that the operator declared.
	FirstCustom
)

// Type is a resource as the cluster declares it.
type Type struct {
	// Name is "memory", "vcores", or a custom name exactly as declared.
	Name string
	// Unit is the unit of every amount of this type.
	Unit Unit
}

// Types lists a cluster's resources, and so gives each position of a Vector its meaning.
type Types []Type

// NewTypes returns memory and vcores, followed by the given custom types.
func NewTypes(custom ...Type) Types {
	return append(Types{{Name: "memory", Unit: Mebi}, {Name: "vcores"}}, custom...)
}

// Index finds a type by name. It also takes "memory-mb", Hadoop's other name for memory.
func (t Types) Index(name string) (int, bool) {
	if name == "memory-mb" {
		return Memory, true
	}
	for i := range t {
		if t[i].Name == name {
			return i, true
		}
	}
	return 0, false
}
