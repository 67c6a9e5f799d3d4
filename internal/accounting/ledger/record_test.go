package ledger

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

// oddApplications have each member that the format may leave out both with its usual value and with another.
func oddApplications(count int) (all []*Application) {
	random, issued := rand.New(rand.NewPCG(3, 4)), march(2, 0).UnixMilli()
	owner := func() Owner {
		return oneOf(random, Owner{"root.a", "x"}, Owner{"root.a", "x"}, Owner{"root.a", ""}, Owner{"root.b", "x"})
	}
	moment := func() time.Time { return oneOf(random, march(1, 5), march(2, 0), march(3, 1)) }
	maybe := func() time.Time { return oneOf(random, time.Time{}, moment()) }
	epoch := func() int64 { return oneOf(random, issued, issued, issued+5000) }
	for number := range int64(count) {
		a := &Application{
			key: key{issued, 1 + 7*number}, epoch: epoch(), Owner: owner(), LaunchedIn: owner(), FinalStatus: "failed",
			Submitted: maybe(), Launched: maybe(), Ended: moment(), Wait: oneOf(random, cluster.Optional[time.Duration]{}, cluster.Some(time.Duration(0))),
			Name: oneOf(random, "", "a,\x00\"b]", "zoë\xff", "12"), Tags: oneOf(random, nil, []string{"ü=1", "b"}),
			Waits: oneOf(random, nil, []Wait{{Queue: "root.a", From: maybe(), Duration: time.Second, Epoch: epoch()}}),
		}
		a.ID = a.key.String()
		for range oneOf(random, 0, 1, 3, 3, maxRuns+1) {
			from := moment()
			a.Usage = append(a.Usage, Usage{
				Owner: oneOf(random, a.Owner, owner(), Owner{}), Partition: oneOf(random, "", "gpu"), From: from, To: from.Add(time.Minute),
				Epoch: epoch(), Recovered: random.IntN(4) == 0,
				Consumed: oneOf(random, Amounts{resource.Mebibyte, 0.5}, Amounts{0, 3}), Preempted: oneOf(random, nil, nil, Amounts{0, 2}),
			})
		}
		all = append(all, a)
	}
	return all
}

func saveAll(t *testing.T, applications []*Application) *Ledger {
	l := create(t)
	harness.Must(t, l.change(t.Context(), nil, func(s *store) {
		for _, a := range applications {
			s.save(new(*a))
		}
	}))
	return l
}

func TestEveryApplicationComesBackAsItWasSaved(t *testing.T) {
	saved := oddApplications(60)
	var even, odd []*Application
	for i := 0; i < len(saved); i += 2 {
		even, odd = append(even, saved[i]), append(odd, saved[i+1])
	}
	for name, ledgers := range map[string][]*Ledger{
		"one ledger": {saveAll(t, saved)}, "in turns": {saveAll(t, even), saveAll(t, odd)}, "one of two": {create(t), saveAll(t, saved)},
	} {
		r, err := NewReader(t.Context(), ledgers)
		harness.Must(t, err)
		for _, borrowed := range []bool{false, true} {
			count := 0
			for a, err := range r.Applications(t.Context(), Selection{Details: true, Borrowed: borrowed}) {
				harness.Must(t, err)
				if diff := gocmp.Diff(saved[count], a, gocmp.AllowUnexported(Application{}, key{}), cmpopts.EquateEmpty()); diff != "" {
					t.Fatalf("%s, borrowed %v: %s", name, borrowed, diff)
				}
				count++
			}
			if count != len(saved) {
				t.Errorf("%s: %d of %d applications", name, count, len(saved))
			}
		}
	}
}

func TestTheViewHasWhatTheRecordsLeaveOut(t *testing.T) {
	saved, want, got := oddApplications(60), map[string]int{}, map[string]int{}
	count := func(a *Application, owner Owner, epoch int64, at time.Time, rest string) {
		want[fmt.Sprintf("%s %s %s %d %s %s", a.ID, owner.Queue, owner.Team, epoch, at.Format(time.DateOnly), rest)]++
	}
	for _, a := range saved {
		for _, run := range a.Usage {
			count(a, run.Owner, run.Epoch, run.From,
				fmt.Sprintf("%s %d %.1f %.1f", cmp.Or(run.Partition, "-"), flags(run.Recovered), run.Consumed.At(1), run.Preempted.At(1)))
		}
		if count(a, a.Owner, a.epoch, a.Ended, "failed 0 0.0 0.0"); a.Wait.Known {
			count(a, a.LaunchedIn, a.epoch, a.WaitCountsAt(), "0.0 0 0.0 0.0")
		}
	}
	const query = `SELECT printf('%s %s %s %d %s %s %d %.1f %.1f', application, queue, team, epoch, day,
coalesce(partition, final_status, wait_seconds, '-'), recovered, vcore_seconds, preempted_vcore_seconds) FROM usage`
	var row string
	harness.Must(t, eachRow(t.Context(), saveAll(t, saved).db, query, nil, []any{&row}, func() error {
		got[row]++
		return nil
	}))
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
