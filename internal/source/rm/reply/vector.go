package reply

import (
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// MaxTypes limits the resource types in a reply.
const MaxTypes = 256

// maxShared is how many distinct resource blocks of a reply are remembered.
const maxShared = 4096

// vector reads a resource block. Equal blocks share one vector, which saves memory: most are zeros.
func (d *decoder) vector() resource.Vector {
	short, isString := d.ShortBlock()
	if !isString {
		return d.resourceInfo()
	}
	if shared, ok := d.vectors[string(short)]; ok {
		return shared
	}
	block, ok := d.Block(short)
	if !ok {
		return nil
	}
	amounts := d.newVector()
	for _, entry := range block.Entries {
		amounts = d.setAmount(amounts, resource.Type{Name: entry.Name, Unit: resource.Unit(entry.Units)}, entry.Value)
	}
	amounts = d.finishVector(amounts, block.Memory, block.VCores)
	if len(d.vectors) < maxShared {
		d.vectors[string(short)] = amounts
	}
	return amounts
}

func (d *decoder) resourceInfo() resource.Vector {
	amounts, memory, vcores := d.newVector(), resource.Unknown, resource.Unknown
	found := false
	for key := range d.Object() {
		switch string(key) {
		case "memory":
			memory, found = d.amount(), true
		case "vCores":
			vcores, found = d.amount(), true
		case "resourceInformations":
			for range d.WrappedList("resourceInformation") {
				amounts, found = d.resourceEntry(amounts), true
			}
		}
	}
	if !found {
		return nil
	}
	return d.finishVector(amounts, memory, vcores)
}

func (d *decoder) newVector() resource.Vector {
	amounts := make(resource.Vector, len(d.types))
	amounts[resource.Memory], amounts[resource.VCores] = resource.Unknown, resource.Unknown
	return amounts
}

// finishVector takes a block's own memory and vCores. The list wins where there is one, because "vCores" is cut to 32 bits.
func (d *decoder) finishVector(amounts resource.Vector, memory, vcores int64) resource.Vector {
	d.ChargeMemory(8 * cap(amounts))
	if amounts[resource.Memory] == resource.Unknown {
		amounts[resource.Memory] = memory
	}
	if amounts[resource.VCores] == resource.Unknown {
		amounts[resource.VCores] = vcores
	}
	return amounts
}

func (d *decoder) resourceEntry(amounts resource.Vector) resource.Vector {
	var entry resource.Type
	value := resource.Unknown
	for key := range d.Object() {
		switch string(key) {
		case "name":
			entry.Name = d.Text()
		case "units":
			entry.Unit = resource.Unit(d.Text())
		case "value":
			value = d.amount()
		}
	}
	return d.setAmount(amounts, entry, value)
}

func (d *decoder) setAmount(amounts resource.Vector, entry resource.Type, value int64) resource.Vector {
	position, ok := d.position(entry)
	if !ok {
		return amounts
	}
	if position == resource.Memory && entry.Unit == "" {
		entry.Unit = resource.Mebi
	}
	for len(amounts) <= position {
		amounts = append(amounts, 0)
	}
	amounts[position] = resource.Express(value, entry.Unit, d.types[position].Unit)
	return amounts
}

// position finds a type among those seen so far, or adds it.
func (d *decoder) position(kind resource.Type) (int, bool) {
	if position, ok := d.types.Index(kind.Name); ok || kind.Name == "" {
		return position, ok
	}
	if len(d.types) == MaxTypes {
		d.Fail(fmt.Errorf("%w: more than %d resource types", jsonstream.ErrLimit, MaxTypes))
		return 0, false
	}
	// The types so far decide the order, the units and the length of each vector from here on.
	d.types = append(d.types, kind)
	d.DependOn(fmt.Sprintf("%q %q", kind.Name, kind.Unit))
	clear(d.vectors)
	return len(d.types) - 1, true
}

func (d *decoder) amount() int64 {
	if value, ok := d.Int(); ok {
		return value
	}
	return resource.Unknown
}
