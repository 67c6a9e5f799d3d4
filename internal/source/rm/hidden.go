package rm

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	// maxFinishing is how long the scheduler can count an application that has ended: the ResourceManager waits
	// 10 minutes for its ApplicationMaster to exit, by default.
	maxFinishing = 15 * time.Minute
	// justEnded covers an ApplicationMaster that exits between the read of the queues and that of the ended applications.
	justEnded = time.Minute
)

// confirmFiltered looks for other causes before applications that the list lacks are said to be hidden.
func (a *activeCache) confirmFiltered(ctx context.Context, snapshot *cluster.Snapshot) {
	if snapshot.Root == nil || snapshot.Root.Visibility.Filtered == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	if a.listsAll(ctx) {
		reconcile.ClearFiltered(snapshot.Root)
		return
	}
	now := time.Now().Add(a.client.ClockAhead())
	if ended, err := getEnded(ctx, a.client, now.Add(-maxFinishing)); err == nil {
		reconcile.DiscountFinishing(snapshot, ended, now.Add(-justEnded))
	}
}

// listsAll reports whether the ResourceManager says that it filters no list. It is asked once.
func (a *activeCache) listsAll(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	return a.switches.off(ctx, a.client, "yarn.acl.enable") ||
		a.switches.off(ctx, a.client, "yarn.webapp.filter-entity-list-by-user")
}

// siteSwitches remembers settings of yarn-site.xml, which hold for as long as the ResourceManager runs.
type siteSwitches struct {
	mutex sync.Mutex
	isOff map[string]bool
}

// off reports whether a setting is known to be false. A gateway, or a lack of rights, can leave that open.
func (s *siteSwitches) off(ctx context.Context, client *hadoophttp.Client, key string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if off, asked := s.isOff[key]; asked {
		return off
	}
	value, err := hadoophttp.GetJSON(ctx, client, "/conf?name="+key, reply.DecodeSwitch)
	refusal, refused := errors.AsType[*hadoophttp.StatusError](err)
	if err != nil && (!refused || refusal.Code >= http.StatusInternalServerError) {
		return false
	}
	if s.isOff == nil {
		s.isOff = map[string]bool{}
	}
	s.isOff[key] = value == cluster.Some(false)
	return s.isOff[key]
}
