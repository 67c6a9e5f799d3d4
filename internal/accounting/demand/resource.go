package demand

import (
	"cmp"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// vcoreSigns tell whether the scheduler enforces vcores, which no ResourceManager publishes. Hadoop's default
// calculator does not. It allows no custom resource, gives each container one vcore, and can overcommit them.
type vcoreSigns struct{ several, ranOut, overcommitted bool }

func (v *vcoreSigns) noteSample(sample *ledger.PartitionSample) {
	share := func(position int) float64 { return sample.Allocated.At(position) / cmp.Or(sample.Size.At(position), 1) }
	v.ranOut = v.ranOut || share(resource.VCores) > max(0.9, share(resource.Memory))
	v.overcommitted = v.overcommitted || share(resource.VCores) > 1.01
}

func (v *vcoreSigns) noteApplication(a *ledger.Application) {
	v.several = v.several || slices.ContainsFunc(a.Containers, func(own ledger.Containers) bool { return own.Size.At(resource.VCores) > 1 })
}

func (v vcoreSigns) enforced(types resource.Types) bool {
	return len(types) > resource.FirstCustom || v.several || v.ranOut && !v.overcommitted
}

// dividedResources lists those that a verdict can go by, given all guarantees on a partition.
// The Fair Scheduler's default policy, for one, guarantees only memory.
func dividedResources(types resource.Types, guarantees ledger.Amounts, vcores vcoreSigns) (positions []int) {
	for i := range types {
		if i == resource.Memory || (guarantees.At(i) > 0 || isZero(guarantees)) && (i != resource.VCores || vcores.enforced(types)) {
			positions = append(positions, i)
		}
	}
	return positions
}

// mainResource finds the largest demand for the guarantee, or for the partition's size where there is no guarantee.
// Each further demand breaks a tie. With none, it is the last custom resource that is guaranteed, or else memory.
func mainResource(positions []int, size, guarantee ledger.Amounts, demands ...ledger.Amounts) (main int) {
	var highest []float64
	for _, i := range positions {
		var own []float64
		for _, demand := range demands {
			own = append(own, demand.At(i)/cmp.Or(guarantee.At(i), size.At(i), 1))
		}
		if order := slices.Compare(own, highest); order > 0 || order == 0 && i >= resource.FirstCustom && guarantee.At(i) > 0 {
			main, highest = i, own
		}
	}
	return main
}
