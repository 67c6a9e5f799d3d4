package accounting

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// countPreempted sets the scheduler's own totals of root.
func (s *served) countPreempted(containers, vcoreSeconds int64) {
	beans := string(s.Body("jmx"))
	for attribute, total := range map[string]int64{"Containers": containers, "VcoreSeconds": vcoreSeconds} {
		pattern := regexp.MustCompile(`(?s)(name=QueueMetrics,q0=root".*?"Aggregate` + attribute + `Preempted"\s*:\s*)-?\d+`)
		beans = pattern.ReplaceAllString(beans, fmt.Sprintf("${1}%d", total))
	}
	s.SetBody("jmx", beans)
}

func TestOnlyContainersThatAnApplicationLostCountAsPreempted(t *testing.T) {
	const since1970 = 1_800_000_000
	for name, test := range map[string]struct{ before, falseSeconds int64 }{
		"one that had ended":                    {100, 50},
		"a reserved one":                        {100, -since1970},
		"a reserved one, on a cluster with age": {3 * since1970, -since1970},
	} {
		t.Run(name, func(t *testing.T) {
			rm := serve(t)
			j := rm.run(train, "ml", 0, 1, 1)
			e := start(t, collector.Config{}, rm.URL)
			expect := func(containers, seconds int64) {
				t.Helper()
				rm.show()
				e.scrape().Expect(t, harness.Expected{
					"yarn_queue_preempted_containers_total queue=root":                       float64(containers),
					"yarn_queue_preempted_resource_seconds_total queue=root resource=vcores": float64(test.before + seconds),
				})
			}
			rm.countPreempted(7, test.before)
			expect(7, 0)
			rm.pass(10)
			rm.preempt(j.containers[0])
			rm.countPreempted(8, test.before+10)
			expect(8, 10)
			rm.countPreempted(9, test.before+10+test.falseSeconds)
			expect(8, 10)
			rm.pass(10)
			rm.preempt(j.containers[1])
			rm.countPreempted(10, test.before+30+test.falseSeconds)
			expect(9, 30)
			rm.failOver()
			rm.countPreempted(0, 0)
			expect(0, -test.before)
		})
	}
}

func TestALossBeforeAMoveStaysWithTheQueueThatWasLeft(t *testing.T) {
	rm := serve(t)
	j := rm.run(train, "ml", 0, 2, 1)
	rm.show()
	e := start(t, collector.Config{}, rm.URL)
	e.scrape()
	rm.pass(10)
	rm.preempt(j.containers[0])
	j.queue = etl
	rm.show()
	e.await(harness.Expected{preempted + train + gpu: 2, preempted + etl + gpu: 0, preempted + "root" + gpu: 2})
}
