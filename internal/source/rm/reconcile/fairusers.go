package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// userHoldings reads Fair's user MBeans, which have the custom resources and the demand that its applications lack.
// Where they are out of date, the applications still give memory and vcores.
func (x *mbeanIndex) userHoldings(snapshot *cluster.Snapshot) cluster.Optional[[]cluster.UserUsage] {
	if snapshot.Scheduler != cluster.Fair || len(x.users) == 0 {
		return cluster.Optional[[]cluster.UserUsage]{}
	}
	cached, listed := map[string][]cluster.UserUsage{}, map[string][]cluster.UserUsage{}
	for _, mbean := range x.users {
		// A user's MBean outlives their last application.
		if usage := x.usage(mbean); mbean.Partition == "" && !usage.Idle() {
			user := cluster.UserUsage{User: mbean.User, Queue: mbean.Queue, Usage: []cluster.Usage{usage}}
			cached[mbean.Queue] = append(cached[mbean.Queue], user)
		}
	}
	for _, user := range snapshot.Users() {
		listed[user.Queue] = append(listed[user.Queue], user)
	}
	var holdings []cluster.UserUsage
	for leaf := range snapshot.Root.Leaves() {
		listsAll := snapshot.Applications.Known && leaf.Visibility.Unlisted == 0
		if x.addUpToLeaf(leaf.Path, cached[leaf.Path]) && (!listsAll || allListed(cached[leaf.Path], listed[leaf.Path])) {
			holdings = append(holdings, cached[leaf.Path]...)
		} else {
			holdings = append(holdings, listed[leaf.Path]...)
		}
	}
	return cluster.Some(holdings)
}

// addUpToLeaf is needed because each MBean has a cache of its own, so a user's can be older than the leaf's.
func (x *mbeanIndex) addUpToLeaf(path string, users []cluster.UserUsage) bool {
	sum, own := cluster.NoUsage(cluster.DefaultPartition), x.usage(x.unpartitioned(path))
	for _, user := range users {
		sum = sum.Add(user.Usage[0])
	}
	return x.upToDate[path] &&
		!differ(sum.Allocated, own.Allocated) && !differ(sum.Reserved, own.Reserved) && !differ(sum.Pending, own.Pending)
}

func allListed(users, listed []cluster.UserUsage) bool {
	for _, user := range users {
		if !slices.ContainsFunc(listed, func(other cluster.UserUsage) bool { return other.User == user.User }) {
			return false
		}
	}
	return true
}
