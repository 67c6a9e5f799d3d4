//go:build integration

package accounting

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	yearQueues  = 200
	yearReading = 15 * time.Minute
	a100        = "a100"
)

// year is a made-up cluster of 200 queues and 500 users. A third of its jobs use GPUs on a second partition,
// each has two tags, one in ten fails with 4 KiB of diagnostics, and one in 10,000 runs for a month.
// A job's number of workers changes at every reading.
type year struct {
	random       *rand.Rand
	epoch, now   time.Time
	applications int
	submitted    int
	live         []*yearJob
	ended        []cluster.Account
	root         *cluster.Queue
}

type yearJob struct {
	cluster.Account
	queue         int
	gpus, workers int64
	end           time.Time
}

func (y *year) submit() {
	y.submitted++
	submitted := y.epoch.Add(time.Duration(y.submitted) * (364 * 24 * time.Hour / time.Duration(y.applications)))
	j := &yearJob{queue: y.random.IntN(yearQueues), gpus: int64(y.submitted % 3 / 2), workers: 1}
	j.Account = cluster.Account{
		ID: fmt.Sprintf("application_%d_%04d", y.epoch.UnixMilli(), y.submitted), Name: fmt.Sprint("nightly-features-", y.submitted),
		User: fmt.Sprint("user", y.random.IntN(500)), Queue: fmt.Sprint("root.team", j.queue), Type: "SPARK",
		Tags:      []string{fmt.Sprint("userid=person", y.random.IntN(500)), fmt.Sprint("hive_20250101_", y.random.Int64())},
		Submitted: submitted, Launched: submitted.Add(time.Duration(y.random.IntN(60_000)) * time.Millisecond),
	}
	j.Time, j.Consumed = j.Launched, resource.Zero()
	j.end = j.Launched.Add(time.Duration(10+y.random.IntN(3000)) * time.Second)
	if y.submitted%10_000 == 0 {
		j.end = j.Launched.AddDate(0, 1, 0)
	}
	y.live = append(y.live, j)
}

// usage is a master of 1 GiB, and workers of 2 GiB.
func (j *yearJob) usage() []cluster.Usage {
	workers := cluster.Usage{
		Partition: cluster.DefaultPartition, Allocated: resource.Vector{2048 * j.workers, j.workers, j.gpus * j.workers}, Pending: resource.Zero(),
	}
	if j.gpus > 0 {
		workers.Partition = a100
	}
	master := cluster.Usage{Partition: cluster.DefaultPartition, Allocated: resource.Vector{1024, 1, 0}, Pending: resource.Zero()}
	return cluster.AddUsage(cluster.AddUsage(nil, master), workers)
}

// Snapshot lets the time of one reading pass.
func (y *year) Snapshot(context.Context, cluster.Want) *cluster.Snapshot {
	y.now, y.ended = y.now.Add(yearReading), nil
	for y.submitted < y.applications && (len(y.live) == 0 || y.live[len(y.live)-1].Launched.Before(y.now)) {
		y.submit()
	}
	s := &cluster.Snapshot{
		Time: y.now, Scheduler: cluster.Capacity, Types: resource.NewTypes(resource.Type{Name: gpuName}),
		ResourceManagers: []cluster.ResourceManager{{Active: true, Started: cluster.Some(y.epoch)}},
		Partitions: []cluster.Partition{
			{Name: cluster.DefaultPartition, Capacity: resource.Vector{1 << 20, 512, 0}}, {Name: a100, Capacity: resource.Vector{1 << 19, 256, 128}},
		},
		Accounts: cluster.Some[[]cluster.Account](nil), Applications: cluster.Some[[]cluster.Application](nil),
	}
	s.Root = y.idleQueues(s.Partitions)
	jobs := y.live
	y.live = nil
	for _, j := range jobs {
		if y.show(j, s) {
			y.live = append(y.live, j)
		}
	}
	return s
}

// idleQueues makes the queues once, and from then on empties them.
func (y *year) idleQueues(partitions []cluster.Partition) *cluster.Queue {
	if y.root == nil {
		y.root = &cluster.Queue{Path: "root"}
		for i := range yearQueues {
			leaf := &cluster.Queue{Path: fmt.Sprint("root.team", i), Leaf: true}
			for _, partition := range partitions {
				leaf.Partitions = append(leaf.Partitions, cluster.QueuePartition{
					Usage: cluster.Usage{Partition: partition.Name, Pending: resource.Zero()}, Guaranteed: resource.Vector{2048, 1, 0}, Max: partition.Capacity,
				})
			}
			y.root.Children = append(y.root.Children, leaf)
		}
	}
	none := resource.Zero()
	for _, leaf := range y.root.Children {
		for i := range leaf.Partitions {
			leaf.Partitions[i].Allocated = none
		}
	}
	return y.root
}

// show adds a job to a snapshot or to the ended ones, and reports whether it goes on.
func (y *year) show(j *yearJob, s *cluster.Snapshot) bool {
	if j.Launched.After(y.now) {
		return true
	}
	before := j.Time
	if j.Time = y.now; j.end.Before(y.now) {
		j.Time = j.end
	}
	for _, usage := range j.usage() {
		j.Consumed = j.Consumed.Add(usage.Allocated.Map(func(_ int, amount int64) int64 { return amount * int64(j.Time.Sub(before).Seconds()) }))
	}
	j.workers = 1 + y.random.Int64N(5)
	if j.end.Before(y.now) {
		j.FinalStatus, j.Cause = "succeeded", outcome.Succeeded
		if y.random.IntN(10) == 0 {
			j.FinalStatus, j.Cause, j.Diagnostics = "failed", outcome.Unknown, y.stackTrace()
		}
		y.ended = append(y.ended, j.Account)
		return false
	}
	held := j.usage()
	s.Accounts.Value = append(s.Accounts.Value, j.Account)
	s.Applications.Value = append(s.Applications.Value, cluster.Application{
		ID: j.ID, Queue: j.Queue, State: cluster.ApplicationRunning, Containers: cluster.Some(1 + j.workers), Usage: held,
	})
	for _, usage := range held {
		own := s.Root.Children[j.queue].Partition(usage.Partition)
		own.Allocated = own.Allocated.Add(usage.Allocated)
	}
	return true
}

func (y *year) stackTrace() string {
	var text strings.Builder
	for text.Len() < 4<<10 {
		fmt.Fprintf(&text, "\tat org.apache.spark.sql.execution.Class%X.method%x(Class%[1]X.scala:%[3]d)\n",
			y.random.Uint32N(1<<20), y.random.Uint32N(1<<16), y.random.IntN(1000))
	}
	return text.String()
}

func (y *year) Ended(context.Context, *cluster.Snapshot, time.Time) ([]cluster.Account, error) {
	return y.ended, nil
}

func (*year) ClockAhead() time.Duration { return 0 }

// writeYear writes the ledger of the year 2025.
func writeYear(b *testing.B, path string, applications int) {
	// The heap is small, so that collecting it as usual would take a quarter of the time.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	file, err := ledger.Create(b.Context(), path)
	harness.Must(b, err)
	defer file.Close()
	recording, err := accounting.NewRecording(b.Context(), file, func(queue string) string { return "team" + queue[len(queue)-1:] })
	harness.Must(b, err)
	epoch := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	y := &year{random: rand.New(rand.NewPCG(7, 8)), epoch: epoch, now: epoch, applications: applications}
	for y.now.Year() == 2025 {
		harness.Must(b, recording.Add(b.Context(), y, y.Snapshot(b.Context(), accounting.LedgerWants)))
	}
	harness.Must(b, recording.Flush(b.Context()))
}
