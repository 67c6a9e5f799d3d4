package demand

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

func TestAVerdictGoesByAResourceThatTheSchedulerDivides(t *testing.T) {
	plain, withGPUs := resource.NewTypes(), resource.NewTypes(resource.Type{Name: "yarn.io/gpu"})
	size, demand := ledger.Amounts{100, 100, 8}, ledger.Amounts{10, 80, 8}
	for name, c := range map[string]struct {
		types      resource.Types
		guarantee  ledger.Amounts
		allocated  ledger.Amounts
		containers ledger.Amounts
		want       int
	}{
		"default calculator":   {plain, ledger.Amounts{50, 50}, ledger.Amounts{50, 180}, ledger.Amounts{1, 1}, resource.Memory},
		"nothing tells":        {plain, ledger.Amounts{50, 50}, ledger.Amounts{10, 80}, ledger.Amounts{1, 1}, resource.Memory},
		"vcores ran out":       {plain, ledger.Amounts{50, 50}, ledger.Amounts{20, 100}, ledger.Amounts{1, 1}, resource.VCores},
		"containers with two":  {plain, ledger.Amounts{50, 50}, ledger.Amounts{10, 80}, ledger.Amounts{1, 2}, resource.VCores},
		"Fair's policy fair":   {withGPUs, ledger.Amounts{50}, nil, nil, resource.Memory},
		"GPUs that are shared": {withGPUs, ledger.Amounts{50, 50, 4}, nil, nil, gpus},
	} {
		var signs vcoreSigns
		signs.noteSample(&ledger.PartitionSample{Size: size, Allocated: c.allocated})
		signs.noteApplication(&ledger.Application{Containers: []ledger.Containers{{Size: c.containers}}})
		if got := mainResource(dividedResources(c.types, c.guarantee, signs), size, c.guarantee, demand); got != c.want {
			t.Errorf("%s: got %s", name, c.types[got].Name)
		}
	}
}
