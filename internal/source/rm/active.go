package rm

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/ha"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// activeCache is the cache of one ResourceManager, from one promotion until the next change of state.
type activeCache struct {
	*cache.Cache
	client    *hadoophttp.Client
	keys      *listKeys
	member    int
	startedOn cluster.Optional[int64]
	lifetime  context.Context
	end       context.CancelFunc
	// sizesNeedNodes is true once the scheduler's reply has shown that it lacks the partitions' sizes.
	sizesNeedNodes atomic.Bool
	store          atomic.Pointer[learnedStore]
	finishingFrom  atomic.Pointer[finishingCursor]
	attempts       attemptStarts
	switches       siteSwitches
	memory         atomic.Pointer[reconcile.Memory]
	decoded        reply.Memo
	shared         sharedSnapshot
}

// implied returns the sources that the wanted ones cannot do without on this ResourceManager.
func (a *activeCache) implied(want cluster.Want) cluster.Want {
	if want.Contains(cluster.SourceScheduler) && a.sizesNeedNodes.Load() {
		return cluster.SourceNodes
	}
	return 0
}

// follow returns the cache of the ResourceManager that an election found active, or nil.
//
// Only an answer ends a cache: another member is active, or its own has been demoted or has restarted.
// A request that failed proves neither, and fetching everything again would burden a ResourceManager in trouble.
func (p *Provider) follow(election ha.Election) *activeCache {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	best := election.Results[election.Best]
	if election.CutShort {
		// Its caller heard only the quickest members, which must not decide for other callers.
		if p.active != nil && best.Active() && !p.active.supersededBy(election) {
			return p.active
		}
		return nil
	}
	if election.Poll < p.followedPoll {
		// This poll was overtaken. What it saw may no longer hold, so it changes nothing.
		if best.Active() {
			return p.active
		}
		return nil
	}
	if best.Info == nil {
		return nil
	}
	p.followedPoll = election.Poll

	superseded := p.active != nil && p.active.supersededBy(election)
	if superseded {
		p.active.end()
		p.active = nil
	}
	address := p.clients[election.Best].Address()
	wasStandby := p.standby
	p.standby = !best.Active()
	if p.standby {
		if !wasStandby {
			p.config.Logger.Info("The ResourceManager is standby, so there are no cluster series", "address", address)
		}
		return nil
	}
	if p.active == nil {
		policy := p.config.Cache
		if superseded || wasStandby {
			// Until the nodes have rejoined, usage between two readings can be lost.
			policy.SizeCountsFrom = time.Now().Add(cluster.RejoinLimit)
		}
		p.active = p.newActiveCache(election.Best, best.Info, policy)
		p.config.Logger.Info("Reading the active ResourceManager", "address", address, "hadoop", best.Info.Version)
	}
	return p.active
}

func (a *activeCache) supersededBy(election ha.Election) bool {
	if election.Best != a.member && election.Results[election.Best].Active() {
		return true
	}
	own := election.Results[a.member].Info
	return own != nil && (!own.Active || own.StartedOn != a.startedOn)
}

func (p *Provider) newActiveCache(member int, info *reply.Info, policy cache.Policy) *activeCache {
	active := &activeCache{client: p.clients[member], member: member, startedOn: info.StartedOn, keys: newListKeys()}
	active.memory.Store(&reconcile.Memory{})
	active.finishingFrom.Store(&finishingCursor{})
	active.shared.turn = make(chan struct{}, 1)
	active.lifetime, active.end = context.WithCancel(p.lifetime)
	var sources []cache.Source
	for _, source := range p.sources() {
		fetch := func(ctx context.Context, parts cluster.Want) (reply.Reply, error) {
			return source.fetch(ctx, active, parts)
		}
		sources = append(sources, cache.Source{ID: source.id, Name: source.name, Parts: source.parts, Fetch: fetch})
	}
	active.Cache = cache.New(active.lifetime, policy, sources...)
	return active
}

// Active is the active ResourceManager, for requests that are no source of a snapshot.
type Active struct {
	Client *hadoophttp.Client
	// StartedOn is its cluster timestamp, in milliseconds since 1970. It changes at each restart and promotion.
	StartedOn cluster.Optional[int64]

	keys *listKeys
}

// Uncached returns the target of a list of applications, changed so that Hadoop cannot answer from its cache.
func (a Active) Uncached(ctx context.Context, target string) string {
	return a.keys.uncached(ctx, a.Client, target)
}

// Active returns the ResourceManager that the latest snapshot found active, if any. It makes no request.
func (p *Provider) Active() (Active, bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.active == nil {
		return Active{}, false
	}
	return Active{Client: p.active.client, StartedOn: p.active.startedOn, keys: p.active.keys}, true
}
