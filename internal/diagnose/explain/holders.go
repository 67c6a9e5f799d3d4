package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

const maxHolders = 5

// holders names who has the most of what an obstacle lacks: applications where they are all known and may be named,
// or else users, or else queues.
func (v *leafView) holders(d wait.Demand, o wait.Obstacle) []Holder {
	if o.Class == wait.ClassAdmission {
		return v.runningApplications(o)
	}
	if o.Resource == wait.NoResource || o.Reason == wait.ReasonLocality {
		return nil // Hadoop does not list who runs on a node.
	}
	partitions := []string{d.Partition}
	if o.Borrowed {
		partitions = v.lenders()
	}
	var holders []Holder
	for leaf := range cmp.Or(o.Queue, v.Root).Leaves() {
		for _, partition := range partitions {
			holders = append(holders, v.holdersIn(leaf, partition, o)...)
		}
	}
	holders = slices.DeleteFunc(holders, func(holder Holder) bool { return holder.Amount.Value <= 0 })
	slices.SortStableFunc(holders, func(a, b Holder) int { return cmp.Compare(b.Amount.Value, a.Amount.Value) })
	return holders[:min(len(holders), maxHolders)]
}

func (v *leafView) lenders() (names []string) {
	for _, partition := range v.Partitions {
		if partition.Exclusive == cluster.Some(false) {
			names = append(names, partition.Name)
		}
	}
	return names
}

func (v *leafView) holdersIn(leaf *cluster.Queue, partition string, o wait.Obstacle) (holders []Holder) {
	total := at(on(leaf, partition).Allocated, o.Resource)
	if total <= 0 {
		return nil
	}
	add := func(user, application string, amount int64) {
		if o.User == "" || o.User == user {
			holders = append(holders, Holder{Queue: leaf.Path, User: v.userName(user), Application: application, Amount: new(v.amount(o.Resource, amount))})
		}
	}
	if v.options.ShowApplications && leaf.Visibility.Unlisted == 0 {
		for _, application := range v.inspector.Applications(leaf) {
			for _, usage := range application.Usage {
				if amount := at(usage.Allocated, o.Resource); usage.Partition == partition && amount > 0 {
					add(application.User, application.ID, amount)
				}
			}
		}
	}
	if len(holders) == 0 && v.options.ShowUsers {
		for _, user := range leaf.Users {
			add(user.Name, "", at(user.Used[partition], o.Resource))
		}
	}
	if len(holders) == 0 && o.User == "" {
		add("", "", total)
	}
	return holders
}

// runningApplications lists the oldest of those that count against a limit on applications or on their AMs.
func (v *leafView) runningApplications(o wait.Obstacle) (holders []Holder) {
	if !v.options.ShowApplications || o.Used == cluster.Some[int64](0) {
		return nil
	}
	for leaf := range cmp.Or(o.Queue, v.Root).Leaves() {
		for _, application := range v.inspector.Applications(leaf) {
			counts := !application.Waiting && !v.inspector.IsHeld(leaf, application) && (o.User == "" || o.User == application.User)
			if counts && (o.Queue != nil || o.User != "") && len(holders) < maxHolders {
				holders = append(holders, Holder{Queue: leaf.Path, User: v.userName(application.User), Application: application.ID})
			}
		}
	}
	return holders
}

// addRunTimes says how long each holder has run, which is the best hint of when it ends.
func addRunTimes(waits []Wait, s *cluster.Snapshot) {
	longest := map[Holder]time.Duration{}
	for i := range s.Accounts.Value {
		if a := &s.Accounts.Value[i]; !a.Launched.IsZero() && a.HeldMemory > 0 {
			for _, holder := range []Holder{{Application: a.ID}, {Queue: a.Queue, User: a.User}, {Queue: a.Queue}} {
				longest[holder] = max(longest[holder], a.Time.Sub(a.Launched))
			}
		}
	}
	for _, w := range waits {
		for i, holder := range w.Holders {
			key := Holder{Queue: holder.Queue, User: holder.User}
			if holder.Application != "" {
				key = Holder{Application: holder.Application}
			}
			w.Holders[i].RunSeconds = int64(longest[key].Seconds())
		}
	}
}

// Ran says how long the holder has run, or nothing if that is not known.
func (h Holder) Ran() string {
	ran := wording.Duration(time.Duration(h.RunSeconds) * time.Second)
	switch {
	case h.RunSeconds == 0:
		return ""
	case h.Application == "":
		return "its oldest application has run for " + ran
	}
	return "running for " + ran
}
