package accounting

import (
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestUsageGoesToTheQueueOfTheMomentAndShortJobsCount(t *testing.T) {
	rm := serve(t)
	earlier := rm.run(etl, "bi", 0, 8)
	long := rm.run(etl, "ml", 0, 2)
	rm.pass(100)
	rm.finish(earlier, "SUCCEEDED")
	rm.show()
	e := start(t, collector.Config{Collectors: map[string]bool{"per-user": true}}, rm.URL)
	e.scrape().Expect(t, harness.Expected{consumed + "root" + gpu: 0, ended + etl + " final_status=succeeded": 0})

	short := rm.run(train, "bi", 7, 3)
	rm.pass(3)
	rm.finish(short, "FAILED")
	rm.show()
	e.scrape()
	long.queue = train
	rm.pass(5)
	rm.show()
	e.scrape()
	got := e.scrape()
	got.Expect(t, harness.Expected{
		consumed + etl + gpu:                        2 * 10,
		consumed + "root.prod" + gpu:                2 * 10,
		consumed + train + gpu:                      3*3 + 2*5,
		consumed + "root" + gpu:                     3*3 + 2*15,
		consumed + "root resource=memory":           (3 + 15) * gib,
		ended + "root.research final_status=failed": 1,
		ended + "root final_status=succeeded":       0,

		"yarn_user_consumed_resource_seconds_total user=ml queue=" + train + gpu: 2 * 5,
		"yarn_queue_application_wait_seconds_sum queue=" + train:                 7,
		"yarn_queue_application_wait_seconds_bucket le=5 queue=root":             0,
		"yarn_queue_application_wait_seconds_bucket le=30 queue=root":            1,
		"yarn_queue_application_run_seconds_sum queue=root":                      3,
	})
	if histograms := got.Select("yarn_queue_application_wait_seconds_count"); len(histograms) != 2 {
		t.Errorf("want root and one leaf, got %v", histograms.Values())
	}
}

func TestEveryWayOfScrapingCountsTheTruthOnce(t *testing.T) {
	for _, gateway := range []bool{false, true} {
		rm, random := serve(t), rand.New(rand.NewPCG(1, 2))
		e := start(t, collector.Config{}, rm.URL)
		narrowed, err := e.Only("accounting")
		harness.Must(t, err)
		if gateway {
			rm.Handle("apps", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(rm.Body("apps")) })
		}
		e.scrape()
		for range 25 {
			for range 4 {
				rm.step(random)
			}
			rm.show()
			var scrapes sync.WaitGroup
			scrapes.Go(func() { e.scrape() })
			scrapes.Go(func() { narrowed.Families(t.Context()) })
			scrapes.Go(func() { e.scrape() })
			scrapes.Wait()
		}
		var failed, lost float64
		for _, j := range rm.jobs {
			_, own, _, _ := rm.account(j)
			lost += float64(own.gpus)
			if j.status == "FAILED" {
				failed++
			}
		}
		e.await(harness.Expected{
			consumed + "root" + gpu: rm.trueGPUSeconds(always), preempted + "root" + gpu: lost,
			ended + "root final_status=failed": failed, missed + "evicted": 0,
			"yarn_queue_application_wait_seconds_count queue=root": float64(len(rm.jobs)),
		})
	}
}

func TestReusedRepliesCostNoRequestAndOnlyNewEndsAreAskedFor(t *testing.T) {
	rm := serve(t)
	rm.run(etl, "ml", 0, 1)
	rm.pass(3600)
	rm.show()
	e := start(t, collector.Config{MaxDutyCycle: 1e-9}, rm.URL)
	for range 5 {
		e.scrape().Expect(t, harness.Expected{"yarn_scrape_source_success source=ended_apps": 1})
	}
	var cursors []string
	for _, request := range rm.Requests("apps") {
		if query := request.URL.Query(); query.Has("finishedTimeBegin") {
			cursors = append(cursors, query.Get("finishedTimeBegin"))
		}
	}
	if want := strconv.FormatInt(rm.now.UnixMilli()-30_000, 10); strings.Join(cursors, " ") != want {
		t.Errorf("asked for ends since %v, want only since %s", cursors, want)
	}
}

func TestPreemptedGPUsAreRightOrAbsent(t *testing.T) {
	rm := serve(t)
	j := rm.run(train, "ml", 0, 1, 2, 4)
	rm.preempt(j.containers[0])
	rm.show()
	e := start(t, collector.Config{}, rm.URL)
	e.scrape()
	e.scrape().Expect(t, harness.Expected{preempted + train + gpu: 0})
	if read := len(rm.Requests(j.id)); read != 1 {
		t.Errorf("the page was read %d times for one change", read)
	}

	rm.preempt(j.containers[1])
	for name, body := range map[string]string{"stale": page(amounts{1, 1}), "login": "<html>Log in</html>"} {
		rm.show()
		rm.SetBody(j.id, body)
		got := e.scrape()
		got.ExpectAbsent(t, preempted+train+gpu, preempted+"root"+gpu)
		got.Expect(t, harness.Expected{preempted + etl + gpu: 0, "yarn_scrape_collector_success collector=accounting": 1})
		if name == "login" {
			got.Expect(t, harness.Expected{"yarn_scrape_source_success source=app_pages": 0})
		}
	}
	rm.finish(j, "KILLED")
	rm.show()
	e.await(harness.Expected{preempted + "root" + gpu: 2, "yarn_scrape_source_success source=app_pages": 1})
}

func TestPagesKeepWithinTheirBudget(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{}, rm.URL)
	e.scrape()
	for range 200 {
		rm.preempt(rm.run(train, "ml", 0, 1).containers[0])
	}
	rm.show()
	e.scrape().ExpectAbsent(t, preempted+train+gpu)
	read := 0
	for _, j := range rm.jobs {
		read += len(rm.Requests(j.id))
	}
	if read == 0 || read > 30+3 {
		t.Errorf("one poll read %d pages", read)
	}
}

func TestEvictedAndHiddenApplicationsAreCounted(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{}, rm.URL)
	e.scrape()
	short := func() *job {
		j := rm.run(etl, "bi", 0, 1)
		rm.pass(1)
		rm.finish(j, "SUCCEEDED")
		return j
	}
	followed := rm.run(etl, "ml", 0, 1)
	short()
	rm.show()
	e.scrape()
	// A client takes a number and never submits.
	rm.sequence++
	short()
	rm.show()
	e.scrape().Expect(t, harness.Expected{missed + "evicted": 0})

	rm.finish(followed, "SUCCEEDED")
	short()
	short()
	for _, j := range rm.jobs {
		j.evicted = true
	}
	short()
	rm.show()
	e.scrape()
	e.scrape().Expect(t, harness.Expected{missed + "evicted": 3})

	short().hidden = true
	rm.show()
	e.scrape()
	e.scrape().Expect(t, harness.Expected{
		missed + "evicted": 3, missed + "hidden": 1, ended + "root final_status=succeeded": 4,
	})
}

func TestAnEndThatShowsLateIsStillFound(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{}, rm.URL)
	e.scrape()
	rm.run(etl, "ml", 0, 0)
	j := rm.run(etl, "ml", 0, 1)
	rm.pass(10)
	rm.finish(j, "FAILED")
	// The state store takes two minutes.
	j.status = ""
	rm.pass(120)
	rm.show()
	e.scrape()
	j.status = "FAILED"
	rm.show()
	e.scrape()
	e.scrape().Expect(t, harness.Expected{
		ended + "root final_status=failed": 1, consumed + "root" + gpu: 10, missed + "evicted": 0,
	})
}

func TestTotalsOutlastTheirQueuesAndANewQueueStartsAtZero(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{}, rm.URL)
	folded := start(t, collector.Config{Queues: collector.QueueSelection{MaxDepth: 1, Exclude: regexp.MustCompile("prod")}}, rm.URL)
	e.scrape()
	folded.scrape()
	rename := func(from, to string) {
		rm.SetBody("scheduler", strings.ReplaceAll(string(rm.Body("scheduler")), from, to))
	}
	rename("train", "fresh")
	j := rm.run("root.research.fresh", "ml", 0, 2)
	rm.pass(4)
	rm.finish(j, "SUCCEEDED")
	rm.show()
	e.scrape().Expect(t, harness.Expected{consumed + "root.research.fresh" + gpu: 0, consumed + "root" + gpu: 8})
	e.scrape().Expect(t, harness.Expected{consumed + "root.research.fresh" + gpu: 8})
	rename("fresh", "train")
	e.scrape().Expect(t, harness.Expected{consumed + "root.research" + gpu: 8})
	folded.scrape().Expect(t, harness.Expected{consumed + "root.research leaf=true" + gpu: 8})
	rename("train", "fresh")
	e.scrape().Expect(t, harness.Expected{consumed + "root.research.fresh" + gpu: 8})
}

func TestFoldedAutoCreatedQueuesKeepWhatExpiredOnesUsed(t *testing.T) {
	rm := serve(t)
	static := string(rm.Body("scheduler"))
	before, after, _ := strings.Cut(static, `"queuePath":"`+train+`"`)
	rm.SetBody("scheduler", before+`"queuePath":"`+train+`"`+strings.Replace(after, `"static"`, `"dynamicFlexible"`, 1))
	e := start(t, collector.Config{Queues: collector.QueueSelection{FoldAutoCreated: true}}, rm.URL)
	e.scrape()
	rm.run(train, "ml", 0, 1)
	rm.run("root.research.expired", "ml", 0, 2)
	rm.run("root.research.etl", "bi", 0, 4)
	rm.pass(10)
	rm.show()
	e.scrape().Expect(t, harness.Expected{consumed + "root.research.*" + gpu: 30, consumed + "root.research" + gpu: 70})
}

func TestUsersAreBoundedLargestFirst(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{Collectors: map[string]bool{"per-user": true}, MaxUsers: 1}, rm.URL)
	e.scrape()
	rm.run(etl, "small", 0, 1)
	rm.run(etl, "large", 0, 1, 1)
	rm.pass(5)
	rm.show()
	e.scrape() // New counters read 0.
	got := e.scrape()
	got.Expect(t, harness.Expected{"yarn_user_consumed_resource_seconds_total user=large" + gpu: 10, consumed + etl + gpu: 15})
	got.ExpectAbsent(t, "yarn_user_consumed_resource_seconds_total user=small")
}

func TestAFailoverMakesNoCounterJump(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{}, rm.URL)
	e.scrape()
	rm.run(etl, "ml", 0, 2)
	done := rm.run(etl, "bi", 0, 1)
	rm.pass(1000)
	rm.finish(done, "SUCCEEDED")
	rm.show()
	before := harness.Expected{consumed + "root" + gpu: 3000, ended + "root final_status=succeeded": 1}
	e.scrape().Expect(t, before)
	rm.failOver()
	rm.show()
	e.scrape().Expect(t, before)
	rm.rejoin()
	rm.pass(1)
	rm.show()
	e.scrape().Expect(t, before)
	// Once every node has had its time to rejoin, differences count again.
	rm.pass(1000)
	rm.show()
	settled := e.scrape().Select(consumed + "root" + gpu).Sum()
	rm.pass(10)
	rm.show()
	e.scrape().Expect(t, harness.Expected{consumed + "root" + gpu: settled + 20})
	if truth := rm.trueGPUSeconds(always); settled+20 > truth {
		t.Errorf("counted %v of %v", settled+20, truth)
	}
}

func TestARestartMakesNoCounterJumpWhenTheResourceManagersClockIsAhead(t *testing.T) {
	rm := serve(t)
	rm.epoch = time.Now().Add(time.Hour).Truncate(time.Second)
	rm.now = rm.epoch
	rm.run(etl, "ml", 0, 2)
	rm.pass(600)
	rm.show()
	e := start(t, collector.Config{}, rm.URL)
	e.scrape().Expect(t, harness.Expected{consumed + "root" + gpu: 0})
	rm.pass(5)
	rm.show()
	e.scrape().Expect(t, harness.Expected{consumed + "root" + gpu: 10})
}
