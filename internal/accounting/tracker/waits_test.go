package tracker

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// phase is what an application does for some seconds after its launch at second 10. It was submitted at second 4.
type phase struct {
	seconds, workers int
	asks             bool
}

// stateAt gives a master 1 GiB, and each worker 2 GiB. An application asks for three.
func stateAt(phases []phase, now int) (cluster.Account, *Standing) {
	start, used, current := 10, 0, phase{}
	for _, current = range phases {
		used += min(current.seconds, now-start) * (1 + 2*current.workers)
		if start += current.seconds; start > now {
			break
		}
	}
	if start <= now {
		return finished(1, start, int64(used)), nil
	}
	account := running(1, now, int64(used))
	account.HeldMemory = int64(1024 * (1 + 2*current.workers))
	standing := &Standing{HasMaster: true, Workers: int64(current.workers), Waits: cluster.Some(current.asks && current.workers == 0)}
	if current.asks {
		standing.Pending = map[string]cluster.Amounts{"p": {memoryName: 6 << 30}}
	}
	return account, standing
}

// waited reads an application at some times, and adds up its entries.
func waited(phases []phase, change func(*cluster.Account), times ...int) (seconds float64, known, partial bool) {
	var f feed
	for _, now := range times {
		account, standing := stateAt(phases, now)
		change(&account)
		reading := f.reading(now, account)
		reading.Standings = map[string]*Standing{account.ID: standing}
		entries, _ := f.Observe(reading)
		for _, entry := range entries {
			known, partial = entry.WaitKnown, partial || entry.WaitPartial
			for _, own := range entry.Waits {
				seconds += own.Duration.Seconds()
			}
		}
	}
	return seconds, known, partial
}

func asItIs(*cluster.Account) {}

func TestEachWaitIsRightToTwoReadings(t *testing.T) {
	const interval = 20
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var phases []phase
		want, end, waits := 6, 10, 1+random.IntN(3)
		for range waits {
			idle, wait, work := phase{seconds: random.IntN(60)}, phase{random.IntN(400), 0, true}, phase{1 + random.IntN(200), 3, random.IntN(2) == 0}
			phases, want, end = append(phases, idle, wait, work), want+wait.seconds, end+idle.seconds+wait.seconds+work.seconds
		}
		var times []int
		for now := 11 + random.IntN(interval-1); now < end+interval; now += interval {
			times = append(times, now)
		}
		if got, known, partial := waited(phases, asItIs, times...); !known || partial || math.Abs(got-float64(want)) > float64(2*interval*waits) {
			t.Fatalf("%v: got %v s (known %v, partial %v), want %v", phases, got, known, partial, want)
		}
	}
}

func TestWaitsThatReadingsShowOnlyInPart(t *testing.T) {
	noLaunchTime := func(account *cluster.Account) { account.Launched = cluster.Account{}.Launched }
	unmanaged := func(account *cluster.Account) { account.Launched, account.Unmanaged = cluster.Account{}.Launched, true }
	works := []phase{{4000, 3, false}}
	for name, c := range map[string]struct {
		phases         []phase
		change         func(*cluster.Account)
		times          []int
		want           float64
		known, partial bool
	}{
		"the usage shows when a wait ended in an outage":   {[]phase{{1000, 0, true}, {4000, 3, false}}, asItIs, []int{20, 3000}, 1006, true, true},
		"a wait that began in an outage is not dated back": {[]phase{{2990, 0, false}, {100, 0, true}}, asItIs, []int{20, 3010}, 6 + 60, true, true},
		"a wait that goes on when it is first read":        {[]phase{{4000, 0, true}}, asItIs, []int{3010}, 3006, true, true},
		"an unmanaged one that starts at once":             {works, unmanaged, []int{20}, 0, true, false},
		"no launch time, and seen at work early":           {works, noLaunchTime, []int{20}, 0, true, false},
		"no launch time, and first seen late":              {works, noLaunchTime, []int{3000}, 0, false, true},
	} {
		if got, known, partial := waited(c.phases, c.change, c.times...); got != c.want || known != c.known || partial != c.partial {
			t.Errorf("%s: got %v s, known %v, partial %v", name, got, known, partial)
		}
	}
}
