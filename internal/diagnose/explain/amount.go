package explain

import (
	"fmt"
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

// String is exact, since two amounts that are compared must not round to the same: "4 GiB memory", "1536 MiB memory".
func (a Amount) String() string {
	switch {
	case a.Resource == "":
		return plural(a.Value, "application")
	case a.Resource == "vcores":
		return plural(a.Value, "vcore")
	case a.Unit == resource.Mebi && a.Value%1024 == 0:
		return fmt.Sprintf("%d GiB %s", a.Value/1024, a.Resource)
	case a.Unit.IsBytes():
		return fmt.Sprintf("%d %sB %s", a.Value, a.Unit, a.Resource)
	}
	return fmt.Sprintf("%d%s %s", a.Value, a.Unit, a.Resource)
}

func joinAmounts(amounts []Amount) string {
	texts := make([]string, len(amounts))
	for i, amount := range amounts {
		texts[i] = amount.String()
	}
	return strings.Join(texts, ", ")
}
