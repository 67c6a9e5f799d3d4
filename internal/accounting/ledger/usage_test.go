package ledger

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// follow reads one job every 70 s for three days, and returns its true vcore-seconds in each quarter of an hour.
func follow(t *testing.T, l *Ledger, vcoresAt func(second int) int64) map[time.Time]float64 {
	var checkpoint Checkpoint
	var batch Batch
	var total int64
	truth, start := map[time.Time]float64{}, march(2, 0)
	for second := 1; second <= 3*86400; second++ {
		total += vcoresAt(second - 1)
		truth[start.Add(time.Duration(second-1)*time.Second).Truncate(quarter)] += float64(vcoresAt(second - 1))
		if second%70 != 0 && second != 3*86400 {
			continue
		}
		now := start.Add(time.Duration(second) * time.Second)
		batch.Observe(&checkpoint.Tracker, &tracker.Reading{Time: now, Epoch: march(1, 0), Types: resource.NewTypes(), Live: []cluster.Account{{
			ID: key{march(1, 0).UnixMilli(), 1}.String(), Queue: "root.a", Submitted: start, Launched: start, Time: now,
			Consumed: resource.Vector{1024 * total, total},
		}}}, start)
		if second%7000 == 0 || second == 3*86400 {
			harness.Must(t, l.Write(t.Context(), &batch, &checkpoint))
		}
	}
	return truth
}

func TestUsageIsRightInEveryQuarterOfAnHour(t *testing.T) {
	random, sizes := rand.New(rand.NewPCG(1, 2)), make([]int64, 400)
	for i := range sizes {
		sizes[i] = 1 + random.Int64N(50)
	}
	l := create(t)
	// The size changes only at readings, since nothing could place a change in between.
	truth := follow(t, l, func(second int) int64 { return sizes[second/700] })
	a := readAll(t, Selection{From: march(2, 1), To: march(2, 2)}, l)[0]
	var total float64
	for from, want := range truth {
		total += want
		if got := vcoreSeconds(a, from, from.Add(quarter)); math.Abs(got-want) > 50*2*evenWithin.Seconds() {
			t.Errorf("from %v: got %v vcore-seconds, want %v", from, got, want)
		}
	}
	var inView float64
	harness.Must(t, l.db.QueryRowContext(t.Context(), "SELECT sum(vcore_seconds) FROM usage").Scan(&inView))
	if got := vcoreSeconds(a, march(1, 0), march(9, 0)); got != total || inView != total || len(a.Usage) <= 2*maxRuns {
		t.Errorf("%d runs have %v vcore-seconds, and the view %v. Want %v", len(a.Usage), got, inView, total)
	}
}

func TestASteadyJobTakesOneRunADay(t *testing.T) {
	l := create(t)
	follow(t, l, func(int) int64 { return 4 })
	a := readAll(t, Selection{}, l)[0]
	kolkata := march(3, 0).Add(-5*time.Hour - 30*time.Minute)
	if got := vcoreSeconds(a, march(1, 0), kolkata); math.Abs(got-4*18.5*3600) > 1 || len(a.Usage) > 4 {
		t.Errorf("%d runs, with %v vcore-seconds until midnight in Kolkata", len(a.Usage), got)
	}
}

func TestAPeriodFindsItsApplicationsInOrder(t *testing.T) {
	l, reading := create(t), &tracker.Reading{Time: march(30, 0), Epoch: march(1, 0), Types: resource.NewTypes()}
	// One job ends each minute. The first lasts throughout.
	for minute := range int64(4500) {
		end := march(2, 0).Add(time.Duration(minute) * time.Minute)
		account := cluster.Account{
			ID: key{march(1, 0).UnixMilli(), 8000 + minute}.String(), FinalStatus: "succeeded", Submitted: end.Add(-time.Second), Time: end,
		}
		if minute == 0 {
			account.Time = march(20, 0)
		}
		reading.Ended = append(reading.Ended, account)
	}
	var batch Batch
	var checkpoint Checkpoint
	batch.Observe(&checkpoint.Tracker, reading, reading.Time)
	harness.Must(t, l.Write(t.Context(), &batch, &checkpoint))
	for _, ledgers := range [][]*Ledger{{l}, {l, l}} {
		found := readAll(t, Selection{From: march(3, 0), To: march(5, 0).Add(-time.Second), NewestFirst: true}, ledgers...)
		if len(found) != 2880+1 || found[2880].key.number != 8000 {
			t.Fatalf("%d applications", len(found))
		}
		for i, a := range found[:2880] {
			if want := int64(8000 + 4319 - i); a.key.number != want {
				t.Fatalf("got %s in place of number %d", a.key, want)
			}
		}
	}
}
