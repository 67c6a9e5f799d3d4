package accounting

import (
	"maps"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// userIdleLimit is how long a user must have used nothing before another can take their place.
const userIdleLimit = time.Hour

// userTotals adds up the consumption of a limited number of users. A user keeps their place while they are at work,
// since a counter that came and went with a ranking could not be added up.
type userTotals struct {
	limit    int
	byUser   map[UserQueue]cluster.Amounts
	lastUsed map[string]time.Time
}

func newUserTotals(limit int) *userTotals {
	return &userTotals{limit: limit, byUser: map[UserQueue]cluster.Amounts{}, lastUsed: map[string]time.Time{}}
}

func (u *userTotals) add(entry *tracker.Entry, now time.Time) {
	user := entry.Account.User
	if len(entry.Consumed) == 0 || u.lastUsed[user].IsZero() && !u.makeRoom(now) {
		return
	}
	u.lastUsed[user] = now
	key := UserQueue{User: user, Queue: entry.Account.Queue}
	u.byUser[key] = tracker.Add(maps.Clone(u.byUser[key]), entry.Consumed)
}

func (u *userTotals) makeRoom(now time.Time) bool {
	if len(u.lastUsed) < u.limit {
		return true
	}
	idlest, since := "", now
	for user, used := range u.lastUsed {
		if used.Before(since) {
			idlest, since = user, used
		}
	}
	if now.Sub(since) < userIdleLimit {
		return false
	}
	delete(u.lastUsed, idlest)
	maps.DeleteFunc(u.byUser, func(key UserQueue, _ cluster.Amounts) bool { return key.User == idlest })
	return true
}

// publish returns totals that nothing will change. It drops those in queues that have long been gone.
func (u *userTotals) publish(queues map[string]*QueueTotals) map[UserQueue]cluster.Amounts {
	maps.DeleteFunc(u.byUser, func(key UserQueue, _ cluster.Amounts) bool { return queues[key.Queue] == nil })
	return maps.Clone(u.byUser)
}
