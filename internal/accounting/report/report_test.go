package report

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

const (
	teams  = "queues: {root.prod: {team: data}, root.research: {team: ml}}\n"
	prices = `prices:
  - {resource: yarn.io/gpu, partition: a100, per_hour: 4}
  - {resource: yarn.io/gpu, per_hour: 0.5}
  - {resource: yarn.io/gpu, per_hour: 0.6, from: 2026-04-01}
`
)

// endOfMarch has 2 cheap GPUs for the 8 hours around midnight in UTC, and 4 dear ones for 3 hours.
func endOfMarch(t *testing.T, more ...job) *site {
	return newSite(t, append([]job{
		{queue: etl, tags: "userid=ann project:x", gpus: 2, from: at("03-31 18:00"), to: at("04-01 02:00")},
		{queue: train, partition: "a100", user: "bob", gpus: 4, from: at("03-31 19:00"), to: at("03-31 22:00"),
			cause: outcome.PhysicalMemory, preemptedGPUHours: 1},
	}, more...)...).record(at("03-31 16:00"), at("04-01 04:00"), policyOf(t, teams))
}

func TestKeysFiltersAndZones(t *testing.T) {
	s, priced := endOfMarch(t), policyOf(t, prices)
	for _, c := range []struct {
		by, zone, where string
		want            []string
	}{
		{"team,partition", "", "", []string{"data _default: 16 8.40 1", "ml a100: 12 48.00 1"}},
		{"month", "", "", []string{"2026-03: 24 54.00 1", "2026-04: 4 2.40 1"}},
		// April, and its price, begin at 18:30 in UTC.
		{"day", "Asia/Kolkata", "", []string{"2026-03-31: 1 0.50 0", "2026-04-01: 27 57.00 2"}},
		{"day", "America/Los_Angeles", "", []string{"2026-03-31: 28 56.00 2"}},
		{"tag:userId, User", "", "", []string{" bob: 12 48.00 1", "ann hive: 16 8.40 1"}},
		{"cause,type", "", "", []string{"physical_memory TEZ: 12 48.00 1", "succeeded TEZ: 16 8.40 1"}},
		{"queue", "", "queue=root.prod", []string{etl + ": 16 8.40 1"}},
		{"queue", "", "queue=root.pro", nil},
		{"user", "", "tag:project=X type=tez", []string{"hive: 16 8.40 1"}},
		{"team", "", "user=bob user=hive day=2026/4/1", []string{"data: 4 2.40 1"}},
		{"team", "", "tag:userid=", []string{"ml: 12 48.00 1"}},
	} {
		r := s.expect(s.open(Request{Period: "2026", By: c.by, Zone: c.zone, Where: strings.Fields(c.where)}, priced), c.want...)
		if c.want == nil {
			expectNotes(t, r, "Nothing in this period passes the filter")
		}
	}
	s.expect(s.open(Request{To: "2026-03", Zone: "Asia/Kolkata", By: "team"}, priced), "data: 1 0.50 0")
}

func TestADayOfDaylightSavingHasItsTrueLength(t *testing.T) {
	// Santiago's clocks skip the midnight that begins 6 September, and Havana has that of 1 November twice.
	for _, c := range []struct{ zone, day, from, to, hours string }{
		{"Europe/Berlin", "2026-03-29", "03-28 12:00", "03-30 12:00", "23"},
		{"America/Santiago", "2026-09-06", "09-05 12:00", "09-07 12:00", "23"},
		{"America/Santiago", "2026-04-04", "04-03 12:00", "04-05 12:00", "25"},
		{"America/Havana", "2026-11-01", "10-31 12:00", "11-02 12:00", "25"},
		{"Atlantic/Azores", "2026-10-25", "10-24 12:00", "10-26 12:00", "25"},
		{"Asia/Beirut", "2026-03-29", "03-28 12:00", "03-30 12:00", "23"},
	} {
		s := newSite(t, job{queue: etl, gpus: 1, from: at(c.from), to: at(c.to)}).record(at(c.from), at(c.to), nil)
		s.expect(s.open(Request{Period: c.day, Zone: c.zone, By: "day"}, nil), c.day+": "+c.hours+" 0.00 0")
	}
}

func TestEveryGroupingAddsUpToTheSameCents(t *testing.T) {
	random, exact := rand.New(rand.NewPCG(1, 2)), 0.0
	var jobs []job
	for i := range 300 {
		j := job{queue: []string{etl, train}[i%2], user: fmt.Sprint("u", random.IntN(40)), tags: fmt.Sprint("k=", random.IntN(7)), gpus: 1}
		j.from = at("03-31 12:00").Add(time.Duration(i) * 200 * time.Second)
		j.to = j.from.Add(time.Duration(1+random.IntN(200)) * time.Second)
		jobs, exact = append(jobs, j), exact+j.to.Sub(j.from).Hours()*(0.37+0.011)
	}
	s := newSite(t, jobs...).record(at("03-31 12:00"), at("04-01 06:00"), nil)
	priced := policyOf(t, teams+"prices: [{resource: yarn.io/gpu, per_hour: 0.37}, {resource: memory, per_hour: 0.011}]")
	byFirstKey := map[string]Cents{}
	for _, by := range []string{"team", "team,user,day", "user", "user,tag:k", "application", "month,application", "application,day", "partition"} {
		r, sum, subtotals := s.open(Request{Period: "2026", By: by}, priced), Cents(0), map[string]Cents{}
		for _, line := range s.read(r) {
			sum += line.Cost
			subtotals[r.By[0]+line.Labels[0]] += line.Cost
			if own := (line.Consumed.At(2)*0.37 + line.Consumed.At(1)*0.011) / 36; math.Abs(float64(line.Cost)-own) >= 1 {
				t.Errorf("by %s: %v costs %v for %v cents", by, line.Labels, line.Cost, own)
			}
		}
		if want := Cents(math.Round(exact * 100)); sum != want || r.Total.Cost != want {
			t.Errorf("by %s: the lines have %v and the total %v, want %v", by, sum, r.Total.Cost, want)
		}
		for label, subtotal := range subtotals {
			if before, known := byFirstKey[label]; known && before != subtotal {
				t.Errorf("by %s: %s has %v, and had %v", by, label, subtotal, before)
			}
			byFirstKey[label] = subtotal
		}
	}
	for i := range 40 {
		user := fmt.Sprint("u", i)
		for _, by := range []string{"day", "application"} {
			r, sum := s.open(Request{Period: "2026", By: by, Where: []string{"user=" + user}}, priced), Cents(0)
			for _, line := range s.read(r) {
				sum += line.Cost
			}
			if want := byFirstKey["user"+user]; sum != want || r.Total.Cost != want {
				t.Errorf("%s by %s: the lines have %v and the total %v, but the bill of all users %v", user, by, sum, r.Total.Cost, want)
			}
		}
	}
}

func TestWhatStandsBesideTheBill(t *testing.T) {
	s := endOfMarch(t, job{queue: train, gpus: 6, from: at("03-31 23:01"), to: at("03-31 23:11"), unseen: true})
	r := s.expect(s.open(Request{Period: "2026", By: "partition"}, policyOf(t, prices)),
		"_default: 16 8.40 1", "_unplaced: 1 0.50 1", "a100: 12 48.00 1")
	// In 12 hours, a100 has 96 GPU-hours. The default partition has 32 in March and 16 in April.
	expectNotes(t, r, "Idle on a100, and not in the total: 336.00 EUR", "Idle on _default, and not in the total: 17.20 EUR",
		"no price: memory, vcores.", "1 hour of yarn.io/gpu. At the general prices, that costs 0.50 EUR. On the dearest it would be 4.00 EUR.")
	if r.Total.PreemptedCost != 400 {
		t.Errorf("preempted work cost %v", r.Total.PreemptedCost)
	}

	partly := policyOf(t, "prices: [{resource: yarn.io/gpu, partition: a100, per_hour: 4}, {resource: gpu, per_hour: 1},"+
		" {resource: vcores, partition: h100, per_hour: 1}]")
	r = s.expect(s.open(Request{Period: "2026", By: "team", Where: []string{"user=hive"}}, partly), "data: 16 0.00 1", "ml: 1 0.00 1")
	expectNotes(t, r, "!Idle", "no price: memory, vcores, yarn.io/gpu.", "for the resource gpu,", "for the partition h100,")
	r = s.open(Request{Period: "2026"}, partly)
	s.read(r)
	expectNotes(t, r, "leaves out 17 hours of yarn.io/gpu on _default, _unplaced,")
}

func TestAReorganisationLeavesOldBillsAlone(t *testing.T) {
	after := policyOf(t, prices+"queues: {root.prod: {team: platform}, root.reserch: {team: ml}}")
	s := newSite(t, job{queue: etl, gpus: 1, from: at("03-02 00:00"), to: at("03-02 06:00")},
		job{queue: train, gpus: 1, from: at("03-02 05:00"), to: at("03-02 06:00")})
	s.record(at("03-02 00:00"), at("03-02 04:00"), policyOf(t, teams)).record(at("03-02 04:00"), at("03-02 07:00"), after)
	r := s.expect(s.open(Request{By: "team"}, after), ": 1 0.50 1", "data: 4 2.00 0", "platform: 2 1.00 1")
	expectNotes(t, r, "has never seen: root.reserch.", "No team is billed for "+train, "!recorded without a team")

	// Usage without a team follows the corrected file.
	r = s.expect(s.open(Request{By: "team"}, policyOf(t, prices+teams)), "data: 4 2.00 0", "ml: 1 0.50 1", "platform: 2 1.00 1")
	expectNotes(t, r, "!never seen", "!No team", "Some usage of "+train+" was recorded without a team")
	r = s.open(Request{By: "team"}, policyOf(t, prices+teams))
	r.CurrentTeams = true
	s.expect(r, "data: 6 3.00 1", "ml: 1 0.50 1")
}

func TestARejectedJobMakesNoQueue(t *testing.T) {
	s := endOfMarch(t, job{queue: "root.typo", from: at("03-31 20:01"), to: at("03-31 20:01"), cause: outcome.BadQueue},
		job{queue: "root.oops", from: at("03-31 20:01"), to: at("03-31 20:01"), cause: outcome.Unknown},
		job{queue: etl, from: at("03-31 20:02"), to: at("03-31 20:02"), cause: outcome.QueueStopped})
	r := s.expect(s.open(Request{Period: "2026"}, nil), ": 0 0.00 2", etl+": 16 0.00 2", train+": 12 0.00 1")
	expectNotes(t, r, "The line without a queue has 2 applications")
	if len(r.Total.Waits) != 2 {
		t.Errorf("the waits are %v", r.Total.Waits)
	}
}

func TestAGapSaysWhoseBillIsShort(t *testing.T) {
	priced := policyOf(t, prices+teams)
	steady := job{queue: etl, gpus: 2, from: at("03-02 00:00"), to: at("03-09 00:00")}
	s := newSite(t, steady).record(at("03-02 00:00"), at("03-02 20:00"), nil)
	s.now = at("03-03 06:00")
	r := s.open(Request{From: "2026-03-02"}, priced)
	s.read(r)
	expectNotes(t, r, "Going by the usage of the 10 h before it, these bills are short: data by about 10.00 EUR.")

	// While the exporter is stopped for 4 hours, the ResourceManager forgets a job that was running, and two of three short ones.
	short := func(from string, lost bool) job {
		return job{queue: etl, gpus: 3, from: at(from), to: at(from).Add(time.Hour), lost: lost}
	}
	s = newSite(t, job{queue: train, partition: "a100", gpus: 1, from: at("03-02 00:00"), to: at("03-02 10:00"), lost: true},
		job{queue: etl, from: at("03-02 02:00"), to: at("03-02 08:00"), lost: true},
		short("03-02 08:30", true), short("03-02 09:30", true), short("03-02 10:30", false))
	s.record(at("03-02 00:00"), at("03-02 08:00"), nil).record(at("03-02 12:00"), at("03-02 14:00"), nil)
	r = s.open(Request{From: "2026-03-02"}, priced)
	s.read(r)
	expectNotes(t, r, "short: data by about 3.00 EUR.", "short: ml by about 8.00 EUR.")
	r = s.open(Request{From: "2026-03-02", Where: []string{"team=data"}}, nil)
	r.Policy = policyOf(t, teams)
	s.read(r)
	expectNotes(t, r, "short: data by about 2 GiB-hours of memory, 2 hours of vcores, 6 hours of yarn.io/gpu.")
}

func TestAFailoverShortensOnlyTheBillsOfJobsThatRanThroughIt(t *testing.T) {
	// Nothing is read from 08:00 to 09:00. Hadoop then forgets all that the second job has used, and the first keeps its container.
	s := newSite(t, job{queue: etl, gpus: 2, from: at("03-02 00:00"), to: at("03-02 12:00")},
		job{queue: train, partition: "a100", gpus: 3, from: at("03-02 07:30"), to: at("03-02 12:00"), countsFrom: at("03-02 09:00")},
		job{queue: etl, gpus: 1, from: at("03-02 07:00"), to: at("03-02 07:45")})
	s.record(at("03-02 00:00"), at("03-02 08:00"), nil).epoch = at("03-02 08:59")
	r := s.record(at("03-02 09:00"), at("03-02 12:00"), nil).open(Request{From: "2026-03-02"}, policyOf(t, prices+teams))
	// Of its 4.5 hours on 3 GPUs, the hour of the gap is lost, and the quarter up to the next reading. That is 15 EUR.
	s.expect(r, etl+": 24.75 12.38 2", train+": 9.75 39.00 1")
	expectNotes(t, r, "Going by the applications that ran through it, these bills are short: ml by about 12.20 EUR.")
}

func TestUnlistedUsageIsWhatTheQueueHeld(t *testing.T) {
	s := newSite(t, job{queue: etl, gpus: 2, from: at("03-02 00:00"), to: at("03-02 04:00")},
		job{queue: train, partition: "a100", gpus: 1, from: at("03-02 01:00"), to: at("03-02 04:00"), unlisted: true})
	r := s.record(at("03-02 00:00"), at("03-02 05:00"), nil).open(Request{From: "2026-03-02"}, policyOf(t, prices+teams))
	r.Gaps = []Gap{newGap(at("03-02 00:00"), at("03-02 05:00"), unlisted, 1)}
	var err error
	r.shortfalls, err = newShortfalls(t.Context(), r.reader, r.Gaps, r.Period)
	harness.Must(t, err)
	s.read(r)
	expectNotes(t, r, "Going by what the queues held, these bills are short: ml by about 12.00 EUR.")
}

func TestTheFormatsHaveTheKeysAndTheCost(t *testing.T) {
	s, request := endOfMarch(t), Request{Period: "2026-03", By: "month,tag:userid", Where: []string{"team=data"}}
	var text strings.Builder
	harness.Must(t, s.open(request, policyOf(t, prices)).WriteJSON(t.Context(), &text))
	var got struct {
		From, To, By, Currency string
		Rows                   []map[string]any
		Total                  struct{ Cost float64 }
	}
	harness.Must(t, json.Unmarshal([]byte(text.String()), &got))
	if row := got.Rows[0]; fmt.Sprintln(got.From, got.To, got.By, got.Currency, row["month"], row["tag:userid"], row["cost"], got.Total.Cost) !=
		"2026-03-01 2026-03-31 month,tag:userid EUR 2026-03 ann 6 6\n" {
		t.Errorf("got %s", &text)
	}
	text.Reset()
	harness.Must(t, s.open(request, policyOf(t, prices)).WriteCSV(t.Context(), &text))
	if !strings.HasSuffix(text.String(), "wait_p95_seconds,cost,preempted_cost\n2026-03,ann,6,6,12,0,0,0,0,0,0,0,0,6.00,0.00\n") {
		t.Errorf("got %s", &text)
	}
	text.Reset()
	harness.Must(t, s.open(request, nil).WriteJSON(t.Context(), &text))
	if strings.Contains(text.String(), "cost") {
		t.Errorf("without prices: %s", &text)
	}
}
