package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	gpu        = "yarn.io/gpu"
	etl, train = "root.prod.etl", "root.research.train"
)

func at(text string) time.Time {
	t, _ := time.Parse("2006-01-02 15:04", "2026-"+text)
	return t
}

// job holds a GiB, a vcore and some GPUs. An unseen one is in no reading's list, and a lost one is forgotten as soon as it has ended.
type job struct {
	queue, partition, user, tags string
	gpus, preemptedGPUHours      int64
	from, to                     time.Time
	// countsFrom is when a failover has begun its account anew.
	countsFrom             time.Time
	cause                  outcome.Cause
	unseen, lost, unlisted bool
}

// site is a cluster with 4 GPUs on the default partition and 8 on a100, and its ledger.
type site struct {
	t          *testing.T
	jobs       []job
	epoch, now time.Time
	file       *ledger.Ledger
}

func newSite(t *testing.T, jobs ...job) *site {
	file, err := ledger.InMemory(t.Context())
	harness.Must(t, err)
	t.Cleanup(file.Close)
	return &site{t: t, jobs: jobs, epoch: at("01-01 00:00"), file: file}
}

func (s *site) account(i int) cluster.Account {
	j := s.jobs[i]
	a := cluster.Account{
		ID: fmt.Sprintf("application_%d_%04d", at("01-01 00:00").UnixMilli(), i+1), Queue: j.queue, User: cmp.Or(j.user, "hive"), Type: "TEZ",
		Tags: strings.Fields(j.tags), Submitted: j.from, Launched: j.from, Time: earliest(s.now, j.to),
	}
	seconds := int64(a.Time.Sub(j.from).Seconds())
	if !j.countsFrom.IsZero() && !s.now.Before(j.countsFrom) {
		seconds = int64(a.Time.Sub(j.countsFrom).Seconds())
	}
	if a.Consumed = (resource.Vector{1024 * seconds, seconds, j.gpus * seconds}); !j.to.After(s.now) {
		a.FinalStatus, a.Cause, a.PreemptedSeconds = "succeeded", outcome.Succeeded, resource.Vector{0, 0, j.preemptedGPUHours * 3600}
		if j.cause != "" {
			a.FinalStatus, a.Cause = "failed", j.cause
		}
		if j.to.Equal(j.from) {
			a.Launched = time.Time{}
		}
	}
	return a
}

func (s *site) Snapshot(context.Context, cluster.Want) *cluster.Snapshot {
	snapshot := &cluster.Snapshot{
		Time: s.now, Scheduler: cluster.Capacity, Types: resource.NewTypes(resource.Type{Name: gpu}), Root: &cluster.Queue{Path: "root"},
		ResourceManagers: []cluster.ResourceManager{{Active: true, Started: cluster.Some(s.epoch)}},
		Partitions: []cluster.Partition{
			{Name: cluster.DefaultPartition, Capacity: resource.Vector{65536, 64, 4}}, {Name: "a100", Capacity: resource.Vector{65536, 64, 8}},
		},
		Accounts: cluster.Some[[]cluster.Account](nil), Applications: cluster.Some[[]cluster.Application](nil),
	}
	for _, path := range []string{etl, train} {
		leaf := &cluster.Queue{Path: path, Leaf: true, Settings: cluster.QueueSettings{Labels: []string{"*"}}}
		for _, partition := range snapshot.Partitions {
			usage := cluster.Usage{Partition: partition.Name, Allocated: resource.Zero(), Pending: resource.Zero()}
			leaf.Partitions = append(leaf.Partitions, cluster.QueuePartition{Usage: usage, Guaranteed: resource.Zero(), Max: partition.Capacity})
		}
		for i, j := range s.jobs {
			if j.queue != path || j.unseen || j.from.After(s.now) || !j.to.After(s.now) {
				continue
			}
			usage := cluster.Usage{Partition: cmp.Or(j.partition, cluster.DefaultPartition), Allocated: resource.Vector{1024, 1, j.gpus}, Pending: resource.Zero()}
			leaf.Partition(usage.Partition).Allocated = leaf.Partition(usage.Partition).Allocated.Add(usage.Allocated)
			if j.unlisted {
				continue
			}
			snapshot.Accounts.Value = append(snapshot.Accounts.Value, s.account(i))
			snapshot.Applications.Value = append(snapshot.Applications.Value, cluster.Application{
				ID: s.account(i).ID, Queue: path, State: cluster.ApplicationRunning, Containers: cluster.Some[int64](2), Usage: []cluster.Usage{usage},
			})
		}
		snapshot.Root.Children = append(snapshot.Root.Children, leaf)
	}
	return snapshot
}

func (s *site) Ended(_ context.Context, _ *cluster.Snapshot, since time.Time) (ended []cluster.Account, _ error) {
	for i, j := range s.jobs {
		if !j.to.After(s.now) && !j.to.Before(since) && (!j.lost || j.to.Equal(s.now)) && !j.unlisted {
			ended = append(ended, s.account(i))
		}
	}
	return ended, nil
}

func (*site) ClockAhead() time.Duration { return 0 }

// record reads the cluster every quarter of an hour, without a break. The teams may be nil.
func (s *site) record(from, to time.Time, teams *policy.Policy) *site {
	var teamOf func(string) string
	if teams != nil {
		teamOf = func(queue string) string { return teams.Of(queue).Team }
	}
	recording, err := accounting.NewRecording(s.t.Context(), s.file, teamOf)
	harness.Must(s.t, err)
	for s.now = from; !s.now.After(to); s.now = s.now.Add(15 * time.Minute) {
		harness.Must(s.t, recording.Add(s.t.Context(), s, s.Snapshot(s.t.Context(), accounting.LedgerWants)))
	}
	harness.Must(s.t, recording.Flush(s.t.Context()))
	s.now = to
	return s
}

func (s *site) open(request Request, prices *policy.Policy) *Report {
	s.t.Helper()
	query, err := request.Query(s.now)
	harness.Must(s.t, err)
	query.Policy = prices
	r, err := New(s.t.Context(), []*ledger.Ledger{s.file}, query)
	harness.Must(s.t, err)
	return r
}

func (s *site) read(r *Report) (lines []*Line) {
	harness.Must(s.t, r.Lines(s.t.Context(), func(line *Line) error {
		lines = append(lines, line)
		return nil
	}))
	return lines
}

// expect compares each line's labels, GPU-hours, cost and jobs.
func (s *site) expect(r *Report, want ...string) *Report {
	s.t.Helper()
	var got []string
	for _, line := range s.read(r) {
		got = append(got, fmt.Sprintf("%s: %.4g %s %d", strings.Join(line.Labels, " "), line.Consumed.At(2)/3600, line.Cost, line.Jobs))
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("by %v, where %v:\n got %q\nwant %q", r.By, r.Where, got, want)
	}
	return r
}

func policyOf(t *testing.T, text string) *policy.Policy {
	own, err := policy.Load(harness.WriteFile(t, t.TempDir(), "policy.yaml", "version: 1\ncurrency: EUR\n"+text))
	harness.Must(t, err)
	return own
}

func expectNotes(t *testing.T, r *Report, want ...string) {
	t.Helper()
	var notes strings.Builder
	r.WriteNotes(&notes)
	for _, text := range want {
		if unwanted, absent := strings.CutPrefix(text, "!"); strings.Contains(notes.String(), unwanted) == absent {
			t.Errorf("want %q in\n%s", text, &notes)
		}
	}
}
