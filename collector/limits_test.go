package collector

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// chain is a scheduler's reply with one leaf below some parents. It also returns the leaf's path.
func chain(parents int, leaf string) (reply, path string) {
	reply, path = fmt.Sprintf(`{"queueName":%q,"queueType":"leaf"}`, leaf), leaf
	for range parents {
		reply, path = `{"queueName":"p","queues":{"queue":[`+reply+`]}}`, "p."+path
	}
	return `{"scheduler":{"schedulerInfo":{"queueName":"root","queues":{"queue":[` + reply + `]}}}}`, "root." + path
}

func TestRareApplicationTypesAreFolded(t *testing.T) {
	server := replay.Start(t, "am_limit-3.4.2")
	tree, leaf := chain(100, "q")
	server.SetBody("scheduler", tree)
	var applications []string
	for i := range 10_002 {
		kind := fmt.Sprint("t", i)
		if i >= 10_000 {
			kind = "zebra"
		}
		applications = append(applications,
			fmt.Sprintf(`{"id":"a%d","state":"RUNNING","startedTime":1,"queue":"q","applicationType":%q}`, i, kind))
	}
	server.SetBody("apps", `{"apps":{"app":[`+strings.Join(applications, ",")+`]}}`)
	got := harness.FromFamilies(gather(t, server, Config{})).Select("yarn_queue_live_applications")
	got.Expect(t, harness.Expected{
		"yarn_queue_live_applications application_type=zebra queue=" + leaf: 2,
		"yarn_queue_live_applications application_type=_other queue=root":   10_000 - 19,
	})
	if len(got) != 102*21 {
		t.Errorf("%d series, want 21 for each of 102 queues", len(got))
	}
}

func TestLongNamesAreShortenedAndStayApart(t *testing.T) {
	server, long := replay.Start(t, "gpu-3.4.2"), strings.Repeat("é", 3000)
	server.Edit(t, "scheduler", `"queueName":"train"`, `"queueName":"`+long+`1"`)
	server.Edit(t, "scheduler", `"queueName":"etl"`, `"queueName":"`+long+`2"`)
	shortened := 0
	for _, queue := range scrapeOf(t, server).Select("yarn_queue_info parent=root.research") {
		if path := queue.Labels["queue"]; len(path) > 1024 {
			t.Errorf("a label of %d bytes", len(path))
		} else if strings.HasPrefix(path, "root.research.éé") {
			shortened++
		}
	}
	if shortened != 2 {
		t.Errorf("%d queues have a shortened name, want 2", shortened)
	}
}

func TestAQueueThatAUserNamesKeepsItsApplications(t *testing.T) {
	for _, c := range []struct {
		parents, letters, queues int
	}{{600, 1, 1 + 512}, {0, 9 << 20, 2}} {
		server := replay.Start(t, "am_limit-3.4.2")
		tree, path := chain(c.parents, strings.Repeat("q", c.letters))
		server.SetBody("scheduler", tree)
		server.SetBody("apps", `{"apps":{"app":[{"id":"a1","state":"RUNNING","startedTime":1,"applicationType":"x","queue":"`+path+`"}]}}`)
		got := harness.FromFamilies(gather(t, server, Config{})).Select("yarn_queue_live_applications application_type=x")
		if len(got) != c.queues {
			t.Errorf("%+v: the application counts in %d queues", c, len(got))
		}
	}
}

func TestACollectorOverTheLimitOfSeriesFailsAlone(t *testing.T) {
	var log harness.LogBuffer
	yarn := open(t, Config{
		URLs: []string{replay.Start(t, "gpu-3.4.2").URL}, MaxSeries: 100, MaxDutyCycle: 1,
		Logger: slog.New(slog.NewTextHandler(&log, nil)),
	})
	yarn, err := yarn.Only("queues", "nodes")
	harness.Must(t, err)
	got := harness.FromFamilies(yarn.Families(t.Context()))
	got.Expect(t, harness.Expected{
		"yarn_scrape_collector_success collector=queues": 0, "yarn_scrape_collector_success collector=nodes": 1,
		"yarn_nodes state=running" + a100: 2,
	})
	got.ExpectAbsent(t, "yarn_queue_*")
	const complaint = "limit of 100 series"
	if err := yarn.WriteText(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), complaint) {
		t.Errorf("the error is %v", err)
	}
	if strings.Count(log.String(), complaint) != 1 {
		t.Errorf("it has to be logged once:\n%s", &log)
	}
}
