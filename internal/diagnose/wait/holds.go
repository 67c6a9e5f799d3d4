package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// holds says which applications of one leaf the scheduler keeps from starting at all, whatever they ask for.
type holds struct {
	byAppLimit, byAMLimit map[*cluster.Application]bool
	// listed is true if the applications are all there in full, and of the same moment as the queues.
	// A list that is empty or short proves nothing, since ACLs can filter it.
	listed bool
	// inactive is the number that a Capacity leaf counts as held by the AM limit, if the two limits can be told apart.
	inactive cluster.Optional[int64]
}

func applicationsByLeaf(applications []cluster.Application) map[string][]*cluster.Application {
	byLeaf := map[string][]*cluster.Application{}
	for i := range applications {
		byLeaf[applications[i].Queue] = append(byLeaf[applications[i].Queue], &applications[i])
	}
	for _, list := range byLeaf {
		slices.SortStableFunc(list, bySubmission)
	}
	return byLeaf
}

func bySubmission(x, y *cluster.Application) int { return cluster.CompareApplicationIDs(x.ID, y.ID) }

func (a *analyzer) findHolds(leaf *cluster.Queue) {
	if a.holds.byAppLimit == nil {
		a.holds.byAppLimit, a.holds.byAMLimit = map[*cluster.Application]bool{}, map[*cluster.Application]bool{}
	}
	clear(a.holds.byAppLimit)
	clear(a.holds.byAMLimit)
	applications := a.applications[leaf.Path]
	a.holds.listed = a.applicationsAgree && a.ShowsAllApplications(leaf)
	a.holds.inactive = cluster.Optional[int64]{}
	if leaf.NonRunnableApplications.Known && leaf.PendingApplications.Known {
		a.holds.inactive = cluster.Some(leaf.PendingApplications.Value - leaf.NonRunnableApplications.Value)
	}
	if !a.applicationsAgree || leaf.PendingApplications == cluster.Some[int64](0) {
		return // With no application pending, any diagnostics are out of date.
	}
	if a.likeCapacity {
		a.findNonRunnable(leaf, applications)
	} else {
		a.findNonRunnableUnderFair(leaf, applications)
	}
	a.findInactive(leaf, applications)
}

// holdsNothing is true of an application that may be held: one that waits for its AM, or an unmanaged one.
func holdsNothing(application *cluster.Application) bool {
	if application.Masked && application.Usage != nil && !application.Waiting {
		return !slices.ContainsFunc(application.Usage, func(usage cluster.Usage) bool { return !usage.Allocated.IsZero() })
	}
	return application.Waiting || application.Containers == cluster.Some[int64](0)
}

// heldApplication returns an application of the demand that is among the held ones, or nil.
func heldApplication(d *demand, held map[*cluster.Application]bool) (found *cluster.Application) {
	if d.application != nil {
		if held[d.application] {
			return d.application
		}
		return nil
	}
	for application := range held {
		here := pendingOnlyOn(d.leaf, d.Partition)
		if application.Waiting && application.AMPartition != "" {
			here = application.AMPartition == d.Partition
		}
		if here && (found == nil || bySubmission(application, found) < 0) {
			found = application
		}
	}
	return found
}
