package explain

import (
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func (v *leafView) amount(position int, value int64) Amount {
	if position == wait.NoResource {
		return Amount{Value: value}
	}
	return Amount{Resource: v.Types[position].Name, Value: value, Unit: v.Types[position].Unit}
}

// amounts lists what a vector has any of.
func (v *leafView) amounts(vector resource.Vector) (amounts []Amount) {
	for position := range v.Types {
		if value := at(vector, position); value > 0 {
			amounts = append(amounts, v.amount(position, value))
		}
	}
	return amounts
}

// String gives "1.5 GiB memory", "2 yarn.io/gpu", "1 vcore", or without a resource "3 applications".
func (a Amount) String() string {
	switch a.Resource {
	case "":
		return plural(a.Value, "application")
	case "vcores":
		return plural(a.Value, "vcore")
	}
	return a.Unit.Words(a.Value) + " " + a.Resource
}

func joinAmounts(amounts []Amount) string {
	texts := make([]string, len(amounts))
	for i, amount := range amounts {
		texts[i] = amount.String()
	}
	return strings.Join(texts, ", ")
}
