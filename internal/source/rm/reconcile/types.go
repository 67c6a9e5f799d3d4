package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// mergeTypes lists the resources that any REST reply mentions.
// One that only JMX mentions has no known unit, and is left out.
func mergeTypes(replies Replies) resource.Types {
	types := resource.NewTypes()
	add := func(more resource.Types) {
		for _, kind := range more {
			if _, ok := types.Index(kind.Name); !ok {
				types = append(types, kind)
			}
		}
	}
	if replies.Scheduler != nil {
		add(replies.Scheduler.Types)
	}
	if replies.Nodes != nil {
		add(replies.Nodes.Types)
	}
	if replies.Labels != nil {
		add(replies.Labels.Types)
	}
	if replies.Applications != nil {
		add(replies.Applications.Types)
	}
	return types
}

// translation turns a vector of one reply into a vector of the snapshot.
type translation func(resource.Vector) resource.Vector

// translateREST makes unknown each resource that the reply never mentions.
func translateREST(from, to resource.Types) translation {
	if slices.Equal(from, to) {
		return func(amounts resource.Vector) resource.Vector { return amounts }
	}
	return reorder(from, to, func(amounts resource.Vector, source, target int) int64 {
		amount, known := amounts.At(source)
		if !known {
			return resource.Unknown
		}
		return resource.Express(amount, from[source].Unit, to[target].Unit)
	})
}

// translateMBean makes unknown each resource that the MBean has no attribute for.
func translateMBean(from, to resource.Types) translation {
	return reorder(from, to, func(amounts resource.Vector, source, _ int) int64 {
		if source >= len(amounts) {
			return resource.Unknown
		}
		return amounts[source]
	})
}

func reorder(from, to resource.Types, take func(amounts resource.Vector, source, target int) int64) translation {
	sources := make([]int, len(to))
	for target, kind := range to {
		var ok bool
		sources[target], ok = from.Index(kind.Name)
		if !ok {
			sources[target] = -1
		}
	}
	return func(amounts resource.Vector) resource.Vector {
		if amounts == nil {
			return nil
		}
		result := make(resource.Vector, len(to))
		for target, source := range sources {
			result[target] = resource.Unknown
			if source >= 0 {
				result[target] = take(amounts, source, target)
			}
		}
		return result
	}
}

// onlyBuiltIn makes a vector of memory and vcores, in which the custom resources are unknown.
func onlyBuiltIn(amounts [resource.FirstCustom]int64, types resource.Types) resource.Vector {
	result := slices.Repeat(resource.Vector{resource.Unknown}, len(types))
	copy(result, amounts[:])
	return result
}
