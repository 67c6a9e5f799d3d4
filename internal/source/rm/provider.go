package rm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/ha"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

var errNoResourceManager = errors.New("no ResourceManager answered")

// Provider yields snapshots of the cluster of one ResourceManager or HA set. It only asks while it is being asked.
type Provider struct {
	config       Config
	clients      []*hadoophttp.Client
	members      *ha.Set
	requests     *requestsSource
	lookUps      *lookUps
	retained     retained
	failures     *failureLog
	rejoin       rejoinWatch
	hiddenLogged sync.Once
	lifetime     context.Context
	stop         context.CancelFunc

	// mutex guards the rest. No other lock is taken while it is held.
	mutex sync.Mutex
	// active is nil while no ResourceManager is known to be active.
	active *activeCache
	// followedPoll is the newest poll that was acted on, and standby whether all who answered it were standby.
	followedPoll int
	standby      bool
}

// New checks the configuration and returns a Provider. It makes no request.
func New(cfg Config) (*Provider, error) {
	if len(cfg.URLs) == 0 {
		return nil, fmt.Errorf("%w: there is none", ErrURL)
	}
	cfg = cfg.withDefaults()
	requests := &requestsSource{logger: cfg.Logger, oversize: map[string]time.Time{}}
	p := &Provider{config: cfg, requests: requests, lookUps: newLookUps(), retained: retained{turn: make(chan struct{}, 1)}}
	p.failures = &failureLog{logger: cfg.Logger, failing: map[sourceAt]string{}}
	var members []ha.ReadInfo
	for i, text := range cfg.URLs {
		base, err := parseURL(text)
		if err != nil {
			return nil, fmt.Errorf("%w: number %d is not like %s: %w", ErrURL, i+1, DefaultURL, err)
		}
		client, err := hadoophttp.NewClient(base, cfg.Client)
		if err != nil {
			return nil, err
		}
		if slices.Contains(Addresses(cfg.URLs[:i]), client.Address()) {
			return nil, fmt.Errorf("%w: %s is given twice", ErrURL, client.Address())
		}
		p.clients = append(p.clients, client)
		members = append(members, func(ctx context.Context) (*reply.Info, error) {
			return hadoophttp.GetJSON(ctx, client, "/ws/v1/cluster/info", reply.DecodeInfo)
		})
	}
	p.lifetime, p.stop = context.WithCancel(context.Background())
	p.members = ha.NewSet(p.lifetime, cfg.Cache.Timeout, members...)
	return p, nil
}

// Close ends the requests under way and closes the connections.
func (p *Provider) Close() {
	p.stop()
	for _, client := range p.clients {
		client.Close()
	}
}

// Snapshot implements cluster.Provider. It reads the HA state each time, and the rest as the duty cycle allows.
func (p *Provider) Snapshot(ctx context.Context, want cluster.Want) *cluster.Snapshot {
	began := time.Now()
	election := p.members.Poll(ctx)
	info := election.Results[election.Best].Status
	info.About = "HA state"

	snapshot := &cluster.Snapshot{}
	if active := p.follow(election); active != nil {
		// The store is left out of what is read, so that pages and scrapes still share a snapshot.
		snapshot = p.read(ctx, active, want&^cluster.ConfigurationStore, began)
		if want.Contains(cluster.ConfigurationStore) && snapshot.Scheduler == cluster.Capacity {
			snapshot.Store = active.learnStore(ctx)
		}
	} else if info.Err != nil {
		snapshot.Sources = p.unread(want)
	}
	snapshot.Time = time.Now()
	snapshot.Sources = slices.Insert(snapshot.Sources, 0, info)
	for i, result := range election.Results {
		address := p.clients[i].Address()
		p.logOutcome(ctx, address, result.Status)
		snapshot.ResourceManagers = append(snapshot.ResourceManagers, resourceManager(p.clients[i], result))
	}
	return snapshot
}

func (p *Provider) read(ctx context.Context, active *activeCache, want cluster.Want, began time.Time) *cluster.Snapshot {
	r := reading{provider: p, active: active, began: began}
	want = r.fetch(ctx, want)
	snapshot := active.snapshot(ctx, want, r.entries, func() *cluster.Snapshot { return r.build(ctx, want) })
	if active.lifetime.Err() == nil {
		for _, status := range snapshot.Sources {
			p.logOutcome(ctx, active.client.Address(), status)
		}
	}
	return snapshot
}

// logOutcome keeps quiet about a caller that hung up, since what it missed says nothing of the ResourceManager.
func (p *Provider) logOutcome(caller context.Context, address string, status cluster.SourceStatus) {
	if !errors.Is(caller.Err(), context.Canceled) {
		p.failures.record(address, status.Name, status.Err)
	}
}

func (p *Provider) logHidden(snapshot *cluster.Snapshot) {
	if snapshot.Root == nil || snapshot.Root.Visibility.Hidden() == 0 {
		return
	}
	p.hiddenLogged.Do(func() {
		p.config.Logger.Warn("Some applications are hidden from the exporter's user, so their waits have no series. "+
			"Add that user to the queues' administrators, or to yarn.admin.acl and restart the ResourceManager", "hidden", snapshot.Root.Visibility.Hidden())
	})
}

func (p *Provider) unread(want cluster.Want) (statuses []cluster.SourceStatus) {
	for _, source := range p.sources() {
		if want.Sources().Contains(source.id) {
			statuses = append(statuses, cluster.SourceStatus{Source: source.id, Name: source.name, About: source.about, Err: errNoResourceManager})
		}
	}
	return statuses
}

func resourceManager(client *hadoophttp.Client, result ha.Result) cluster.ResourceManager {
	manager := cluster.ResourceManager{Address: client.Address(), Scheme: client.Scheme(), Err: result.Status.Err}
	if result.Info == nil {
		return manager
	}
	manager.Active, manager.Version = result.Info.Active, result.Info.Version
	if started := result.Info.StartedOn.Value; started > 0 {
		manager.Started = cluster.Some(time.UnixMilli(started))
	}
	return manager
}
