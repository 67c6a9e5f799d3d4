package scheduler

import (
	"math"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

const (
	userPrefix = capacity.Prefix + "user."
	// noParallelLimit is Hadoop's default.
	noParallelLimit = math.MaxInt32
)

// enforcer holds applications back while their user, their leaf or a queue above it runs as many as it may.
// It follows CSMaxRunningAppsEnforcer.
type enforcer struct {
	nonRunnable groups
	// runnableOf counts each user's runnable applications, in all leaves together.
	runnableOf map[string]int64
	// maxParallelOf remembers the users' limits, until the next refresh.
	maxParallelOf map[string]int64
}

// parallelLimit takes the first of a key and its default that is set.
func parallelLimit(own, fallback hadoopconf.Property) int64 {
	limit, err := strconv.ParseInt(hadoopconf.Trim(hadoopconf.FirstSet(own, fallback).Value), 10, 32)
	if err != nil {
		return noParallelLimit
	}
	return limit
}

// isParallelLimit reports whether a key is a default of max-parallel-apps, or a user's.
func isParallelLimit(key string) bool {
	return key == capacity.Prefix+limits.MaxParallelApps ||
		strings.HasPrefix(key, userPrefix) && strings.HasSuffix(key, "."+limits.MaxParallelApps)
}

func (s *Scheduler) userIsAtParallelLimit(name string) bool {
	limit, known := s.maxParallelOf[name]
	if !known {
		limit = parallelLimit(s.config.Lookup(userPrefix+name+"."+limits.MaxParallelApps),
			s.config.Lookup(userPrefix+limits.MaxParallelApps))
		s.maxParallelOf[name] = limit
	}
	return s.runnableOf[name] >= limit
}

// mayRun reports whether there is room for one more application of this one's user in its leaf.
func (s *Scheduler) mayRun(app *application) bool {
	for q := app.leaf; q != nil; q = q.parent {
		if q.runnable >= q.maxParallel {
			return false
		}
	}
	return !s.userIsAtParallelLimit(app.user.name)
}

func (s *Scheduler) countRunnable(app *application, more int64) {
	app.runnable = more > 0
	app.changeUser(func(u *user) { u.runnable += more })
	s.runnableOf[app.user.name] += more
	for q := app.leaf; q != nil; q = q.parent {
		q.runnable += more
	}
}

// hold keeps an application out of the AM limit's reach.
func (s *Scheduler) hold(app *application) {
	app.waitsIn = s.nonRunnable.add(app, likeness{user: app.user})
	s.changed()
}

// runHeld lets in, oldest first, the applications that no limit holds back any more.
func (s *Scheduler) runHeld() {
	s.nonRunnable.takeEach(s.mayRun, func(app *application) bool {
		s.makeRunnable(app)
		s.admit(app.leaf)
		return true
	})
}
