package accounting

import (
	"testing"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestEveryCounterBeginsAtZero(t *testing.T) {
	rm := serve(t)
	e := start(t, collector.Config{Collectors: map[string]bool{"per-user": true}}, rm.URL)
	e.scrape()
	service := rm.run(train, "ml", 7, 2)
	rm.pass(10)
	rm.finish(service, "ENDED")
	rm.show()
	values, zeros := harness.Expected{
		"yarn_queue_application_wait_seconds_sum queue=" + train:                 7,
		"yarn_queue_application_run_seconds_count queue=" + train:                1,
		"yarn_user_consumed_resource_seconds_total user=ml queue=" + train + gpu: 2 * 10,
		ended + train + " final_status=ended":                                    1,
		ended + "root final_status=ended":                                        1,
	}, harness.Expected{}
	for series := range values {
		zeros[series] = 0
	}
	e.scrape().Expect(t, zeros)
	e.scrape().Expect(t, values)
}

func TestNoSourceIsYoungerThanItsOwnFetch(t *testing.T) {
	got := start(t, collector.Config{}, serve(t).URL).scrape()
	took := got.Select("yarn_scrape_source_duration_seconds source=ended_apps").Sum()
	if age := got.Select("yarn_scrape_source_age_seconds source=ended_apps").Sum(); took <= 0 || age < took {
		t.Errorf("the fetch took %v s, and its age is %v s", took, age)
	}
}
