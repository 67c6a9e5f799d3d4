package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// largestShapes is the Pareto frontier of what the nodes have, or have free: the vectors that no other node's covers.
// A container fits some node exactly if it fits one of them, so it need not be tried on every node.
// Past maxShapes the last entry grows to cover the rest, so "fits none" stays a proof and "fits one" does not.
type largestShapes []resource.Vector

const maxShapes = 32

func (shapes *largestShapes) add(free resource.Vector) {
	if slices.ContainsFunc(*shapes, func(largest resource.Vector) bool { return covers(largest, free) }) {
		return
	}
	var spare resource.Vector
	*shapes = slices.DeleteFunc(*shapes, func(largest resource.Vector) bool {
		covered := covers(free, largest)
		if covered {
			spare = largest
		}
		return covered
	})
	if len(*shapes) < maxShapes {
		*shapes = append(*shapes, append(spare[:0], free...))
		return
	}
	last := (*shapes)[maxShapes-1]
	for position := range last {
		last[position] = max(last[position], free[position])
	}
}

func covers(larger, smaller resource.Vector) bool {
	for position, amount := range smaller {
		if amount > larger[position] {
			return false
		}
	}
	return true
}

// fitsNoShape proves that some container of a demand fits none of the shapes.
func (a *analyzer) fitsNoShape(reason Reason, d *demand, shapes largestShapes) Obstacle {
	tooLarge := a.first(reason, func(position int) bool {
		fits := func(largest resource.Vector) bool { return largest[position] >= d.need[position] }
		return !slices.ContainsFunc(shapes, fits)
	})
	if tooLarge.proved() {
		return a.narrowDown(reason, a.only(tooLarge.Resource, d.need), shapes)
	}
	if d.whole {
		return a.narrowDown(reason, d.need, shapes)
	}
	// Of several containers no whole shape is known, only that each takes some memory and a vcore.
	for _, position := range a.enforced {
		shape := a.only(position, d.need)
		if a.likeCapacity {
			shape[resource.Memory], shape[resource.VCores] = max(shape[resource.Memory], 1), max(shape[resource.VCores], 1)
		}
		if found := a.narrowDown(reason, shape, shapes); found.proved() {
			return found
		}
	}
	return Obstacle{}
}

// only returns a shape with one of the amounts, in scratch space.
func (a *analyzer) only(position int, amounts resource.Vector) resource.Vector {
	clear(a.shape)
	a.shape[position] = amounts[position]
	return a.shape
}

// narrowDown rules shapes out resource by resource, and names the one that leaves none.
// The obstacle's Limit is the most of it among those that were left.
func (a *analyzer) narrowDown(reason Reason, container resource.Vector, shapes largestShapes) Obstacle {
	var tooSmall [maxShapes]bool
	var most int64
	left := len(shapes)
	found := a.first(reason, func(position int) bool {
		most = 0
		for i, largest := range shapes {
			if !tooSmall[i] && largest[position] < container[position] {
				tooSmall[i] = true
				most = max(most, largest[position])
				left--
			}
		}
		return left == 0
	})
	if found.proved() {
		found.Limit = cluster.Some(most)
	}
	return found
}
