package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// likelyPartition is for usage that could not be placed. It goes by the job's last custom resource, or else memory:
// to where its queue held most of that, or else to a partition whose nodes have it.
func (s *shaper) likelyPartition(job *Job, app *ledger.Application) string {
	needed := resource.Memory
	for _, run := range app.Usage {
		for i := resource.FirstCustom; i < len(run.Consumed) && run.Partition == ""; i++ {
			if run.Consumed[i] > 0 {
				needed = max(needed, i)
			}
		}
	}
	known := cmp.Or(job.Place.Partition, cluster.DefaultPartition)
	if needed == resource.Memory && s.largest[known].At(needed) > 0 {
		return known
	}
	held := s.held[job.Place.Queue]
	return slices.MaxFunc(append([]string{known}, slices.Sorted(maps.Keys(held))...), func(a, b string) int {
		return cmp.Or(cmp.Compare(held[a].At(needed), held[b].At(needed)),
			cmp.Compare(min(s.largest[a].At(needed), 1), min(s.largest[b].At(needed), 1)))
	})
}

func hasCustom(size ledger.Amounts) bool {
	return slices.ContainsFunc(size[min(resource.FirstCustom, len(size)):], func(amount float64) bool { return amount > 0 })
}

// masterOf takes a master that was not seen to be like its queue's latest without GPUs, or else the smallest container.
func (s *shaper) masterOf(job *Job, app *ledger.Application, work map[string]ledger.Amounts, home string) ledger.Containers {
	if i := slices.IndexFunc(app.Containers, func(own ledger.Containers) bool { return own.Master }); i >= 0 {
		if !hasCustom(app.Containers[i].Size) {
			s.masters[job.Place.Queue] = app.Containers[i]
		}
		return app.Containers[i]
	}
	// That of another job will not do if it alone would have used more than this job did.
	latest, known := s.masters[job.Place.Queue]
	if known && work[latest.Partition].At(resource.Memory) >= 0.75*latest.Size.At(resource.Memory)*job.lasts.Seconds() {
		return latest
	}
	if work[cluster.DefaultPartition] != nil {
		home = cluster.DefaultPartition
	}
	return ledger.Containers{Partition: home, Size: s.smallest}
}

// withoutMaster corrects workers whose mean size may have included the master. They get no more than the job was seen to hold.
func withoutMaster(job *Job, app *ledger.Application, workers ledger.Containers, master ledger.Amounts, work map[string]ledger.Amounts) ledger.Containers {
	count, done := float64(max(workers.Count, 1)), work[workers.Partition]
	most := ledger.Amounts{}.PlusScaled(workers.Size, (count+1)/count).PlusScaled(master, -1/count)
	seconds := job.lasts.Seconds()
	if neverAlone := !slices.ContainsFunc(app.Containers, func(own ledger.Containers) bool { return own.Master }); neverAlone && len(work) == 1 {
		// Then the mean did include it, and the work shows for how long the workers ran.
		seconds = min(seconds, done.At(resource.Memory)/most.At(resource.Memory)/count)
	}
	workers.Size = make(ledger.Amounts, resource.FirstCustom).Plus(workers.Size)
	for i := 0; i < resource.FirstCustom && seconds > 0; i++ {
		workers.Size[i] = max(workers.Size[i], min(done.At(i)/seconds/count, most.At(i)))
	}
	return workers
}
