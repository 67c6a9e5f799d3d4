package reconcile

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// accounts is the list of applications, by leaf. An application is listed once, whatever queue it is changing to,
// and its resourceInfo is right where its queue's values are not. The zero value is no list.
type accounts struct {
	leaves map[string]*leafAccount
	users  map[string]bool
	listed int64
	// detailed is true if the list has resourceInfo.
	detailed bool
	// unfiltered is true if the list has an application that the caller may not view, which a filter would drop.
	unfiltered bool
}

// leafAccount is what the applications of one leaf say together.
type leafAccount struct {
	listed int64
	users  map[string]bool
	usage  []cluster.Usage
	// held is what resourceInfo has allocated on all partitions together, which is known even where its place is not.
	held resource.Vector
	// reserved is memory and vcores on all partitions together, which the list has even without resourceInfo.
	reserved resource.Vector
	// allocated and containers are likewise. Opportunistic containers are counted, but are in no amount.
	allocated  resource.Vector
	containers int64
	// suspect is true if an application's resourceInfo may have its containers on the wrong partition.
	suspect bool
	// mastersDrifted is true if one has a negative ApplicationMaster on some partition, and so too much on another.
	mastersDrifted bool
}

// withFinishing appends the finishing applications as running ones, which they are to the scheduler.
func withFinishing(live, finishing *reply.Applications) *reply.Applications {
	if live == nil || finishing == nil || len(finishing.Applications) == 0 {
		return live
	}
	hasUsage := func(entry reply.Application) bool { return entry.Usages != nil }
	detailed := len(live.Applications) == 0 || slices.ContainsFunc(live.Applications, hasUsage)
	if detailed && len(live.Applications) > 0 && !slices.Equal(live.Types, finishing.Types) {
		return live
	}
	all := &reply.Applications{Header: finishing.Header, Applications: slices.Clone(live.Applications)}
	for _, entry := range finishing.Applications {
		entry.State = cluster.ApplicationRunning
		if !detailed {
			entry.Usages = nil
		}
		all.Applications = append(all.Applications, entry)
	}
	return all
}

func readAccounts(listed *reply.Applications, known *drift, snapshot *cluster.Snapshot, root *cluster.Queue) accounts {
	if listed == nil {
		return accounts{}
	}
	result := accounts{leaves: map[string]*leafAccount{}, users: map[string]bool{}}
	translate, leaves := translateREST(listed.Types, snapshot.Types), indexLeaves(root, snapshot.Scheduler)
	for entry := range liveEntries(listed) {
		path := leaves.resolve(entry.Queue)
		if result.leaves[path] == nil {
			result.leaves[path] = &leafAccount{users: map[string]bool{}, reserved: resource.Zero(), allocated: resource.Zero()}
		}
		leaf := result.leaves[path]
		leaf.listed++
		if entry.Usages != nil {
			for _, usage := range known.booked[entry.ID] {
				leaf.held = leaf.held.Or(resource.Zero()).Add(usage.Allocated)
			}
		}
		leaf.users[entry.User] = true
		leaf.usage = cluster.AddUsage(leaf.usage, resourceInfo(entry, translate)...)
		if hidden(entry) || !entry.RunningContainers.Known {
			leaf.allocated = nil
		}
		if hidden(entry) {
			leaf.reserved = nil
		}
		leaf.allocated = leaf.allocated.Add(resource.Vector(entry.Allocated[:]).Max(resource.Zero()))
		leaf.containers += max(entry.RunningContainers.Value, 0)
		leaf.suspect = leaf.suspect || !known.applications[entry.ID].suspected.IsZero()
		leaf.mastersDrifted = leaf.mastersDrifted || slices.ContainsFunc(entry.Usages, negativeMaster)
		leaf.reserved = leaf.reserved.Add(resource.Vector(entry.Reserved[:]).Max(resource.Zero()))
		result.listed++
		result.users[entry.User] = true
		result.detailed = result.detailed || entry.Usages != nil
		result.unfiltered = result.unfiltered || hidden(entry)
	}
	// An empty list has no resourceInfo to show. It is all the same complete, if no leaf has an application.
	inUse := func(leaf *cluster.Queue) bool { return !isEmpty(leaf) }
	result.detailed = result.detailed || result.listed == 0 && !slices.ContainsFunc(slices.Collect(root.Leaves()), inUse)
	return result
}

func negativeMaster(usage reply.Usage) bool { return usage.AMUsed.Any(negative) }

// of returns a leaf's account, which is empty if none of its applications is listed.
func (a *accounts) of(leaf *cluster.Queue) *leafAccount {
	if account := a.leaves[leaf.Path]; account != nil {
		return account
	}
	return &leafAccount{reserved: resource.Zero()}
}

func (a *accounts) suspectUnder(queue *cluster.Queue) bool {
	for leaf := range queue.Leaves() {
		if a.of(leaf).suspect {
			return true
		}
	}
	return false
}

// lackSome reports whether some leaf counts, uses or asks for more than its listed applications. The counts alone
// would not do, since a new application can hide one that is finishing.
func (a *accounts) lackSome(root *cluster.Queue) bool {
	for leaf := range root.Leaves() {
		if more := a.unlisted(leaf); countedApplications(leaf).Value > a.of(leaf).listed || more.Used.Any(positive) || more.Pending.Any(positive) {
			return true
		}
	}
	return false
}

// unlisted is a leaf's books less its applications' resourceInfo, on all partitions together. No drift changes that.
func (a *accounts) unlisted(leaf *cluster.Queue) cluster.Books {
	more, _ := sumPartitions(leaf)
	for _, usage := range a.of(leaf).usage {
		more = more.Add(negate(usage))
	}
	return more.Books()
}

// matches reports whether the list shows as many applications in a leaf as the scheduler, and of the same users.
func (a *accounts) matches(leaf *cluster.Queue) bool {
	account := a.of(leaf)
	return countedApplications(leaf) == cluster.Some(account.listed) && hasUsersOf(leaf, account.users)
}

func hasUsersOf(leaf *cluster.Queue, users map[string]bool) bool {
	for i := range leaf.Users {
		// A user's entry can outlast their last application.
		if user := &leaf.Users[i]; user.RunnableApplications != cluster.Some[int64](0) && !users[user.Name] {
			return false
		}
	}
	return true
}

// confirmReserved reports whether every leaf has reserved as much memory and as many vcores as its applications.
func (a *accounts) confirmReserved(root *cluster.Queue) bool {
	for leaf := range root.Leaves() {
		reserved := resource.Zero()
		for i := range leaf.Partitions {
			reserved = reserved.Add(leaf.Partitions[i].Reserved)
		}
		listed := a.of(leaf).reserved
		if listed == nil || differ(builtIn(reserved), builtIn(listed)) {
			return false
		}
	}
	return true
}

// builtIn keeps memory and vcores, for a comparison.
func builtIn(amounts resource.Vector) resource.Vector {
	return amounts[:min(len(amounts), resource.FirstCustom)]
}

func countedApplications(leaf *cluster.Queue) cluster.Optional[int64] {
	return cluster.Sum(leaf.ActiveApplications, leaf.PendingApplications)
}

func countedUnder(root *cluster.Queue) (total int64) {
	for leaf := range root.Leaves() {
		total += countedApplications(leaf).Value
	}
	return total
}
