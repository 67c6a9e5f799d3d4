package collector

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// These tests are about replies that were made while the cluster changed. test/churn does the same on a live one.

func TestGPUsOfABusyLabel(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(replay.Dir("../values/busy-label"), "gpus-held.txt"))
	harness.Must(t, err)
	var held map[string]float64
	harness.Must(t, json.Unmarshal(text, &held))
	const selector = "yarn_queue_allocated_resources partition=gpu" + gpu + " queue="
	want := harness.Expected{}
	for leaf, gpus := range held {
		for _, queue := range []string{leaf, leaf[:len("root.a")], "root"} {
			want[selector+queue] += gpus
		}
	}
	for _, failing := range []string{"none", "apps", "jmx", "nodes"} {
		server := replay.Start(t, "../values/busy-label")
		server.Handle(failing, http.NotFound)
		scrapeOf(t, server).Expect(t, want)
	}
}

func TestALimitThatARefreshHasUnsetIsAbsent(t *testing.T) {
	got := recording(t, "../values/mid-refresh")
	got.ExpectAbsent(t, "yarn_queue_max_applications queue=root.a.a2")
	for _, sample := range got.Select("yarn_queue_*") {
		if sample.Value < 0 {
			t.Errorf("%s is %v", sample, sample.Value)
		}
	}

	server := replay.Start(t, "../values/mid-refresh")
	server.Edit(t, "scheduler", `"absoluteCapacity":12.5`, `"absoluteCapacity":0.0`)
	got = scrapeOf(t, server)
	got.Expect(t, harness.Expected{"yarn_queue_guaranteed_resources queue=root.a.a2" + plain + memory: 192 * gib / 8})
	got.ExpectAbsent(t, "yarn_queue_absolute_capacity_ratio queue=root.a.a2")
}

// holding is a leaf in which each user has one application.
func holding(name string, used, reserved int, users ...string) string {
	var entries []string
	for _, user := range users {
		entries = append(entries, fmt.Sprintf(`{"username":%q}`, user))
	}
	return leaf(name, usage("x", used, reserved, 8), fmt.Sprintf(
		`"numActiveApplications":%d,"numPendingApplications":0,"users":{"user":[%s]}`, len(users), strings.Join(entries, ",")))
}

// labelled is root over a partition of 16 MiB, with the parent p of two leaves, and a third leaf beside p.
func labelled(rootUsed, parentUsed int, a, b, c string) string {
	return fmt.Sprintf(`{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root",`+
		`"capacities":{"queueCapacitiesByPartition":{"partitionName":"x","absoluteCapacity":100,"usedCapacity":%v,"effectiveMinResource":%s}},`+
		`"queues":{"queue":[{"queueName":"p",%s,"queues":{"queue":[%s,%s]}},%s]}}}}`,
		float64(rootUsed)/16*100, block(16), usage("x", parentUsed, 0, 16), a, b, c)
}

func account(user, queue string, used, reserved int) string {
	return fmt.Sprintf(`{"id":%[1]q,"user":%[1]q,"queue":%q,"state":"RUNNING","startedTime":1,"resourceInfo"%s}`,
		user, queue, strings.TrimPrefix(usage("x", used, reserved, 8), `"resources"`))
}

func listOf(applications ...string) string {
	return `{"apps":{"app":[` + strings.Join(applications, ",") + `]}}`
}

func TestSumsOfQueuesThatChangedWhileTheyWereRead(t *testing.T) {
	const absent = -1
	idleA, idleB, idleC := holding("a", 0, 0), holding("b", 0, 0), holding("c", 0, 0)
	twice := labelled(8, 8, holding("a", 8, 0, "ann"), idleB, holding("c", 8, 0, "ann"))
	twiceUnderP := labelled(8, 8, holding("a", 8, 0, "ann"), holding("b", 8, 0, "ann"), idleC)
	never := labelled(8, 0, idleA, idleB, idleC)
	leftBehind := labelled(12, 6, holding("a", 6, 2, "bob"), idleB, holding("c", 6, 0, "ann"))
	for name, c := range map[string]struct {
		scheduler, apps string
		// want is what is allocated to root, p, a, b and c.
		want [5]float64
	}{
		"moved and seen twice":          {twice, listOf(account("ann", "root.c", 8, 0)), [5]float64{8, 0, 0, 0, 8}},
		"seen twice, and listed before": {twice, listOf(account("ann", "root.p.a", 8, 0)), [5]float64{8, 8, 8, 0, 0}},
		"seen twice, with no list":      {twice, "", [5]float64{absent, 8, 8, 0, 8}},
		"seen twice, with an empty one": {twice, listOf(), [5]float64{absent, 8, 8, 0, 8}},
		"twice under one parent":        {twiceUnderP, listOf(account("ann", "root.p.b", 8, 0)), [5]float64{8, 8, 0, 8, 0}},
		"the same, with no list":        {twiceUnderP, "", [5]float64{8, 8, 8, 8, 0}},
		"moved and never seen":          {never, listOf(account("ann", "root.p.a", 8, 0)), [5]float64{8, 8, 8, 0, 0}},
		"never seen, with no list":      {never, "", [5]float64{absent, 0, 0, 0, 0}},
		"a reservation left behind": {
			leftBehind, listOf(account("ann", "root.c", 4, 2), account("bob", "root.p.a", 6, 0)), [5]float64{10, 6, 6, 0, 4},
		},
		"one user filtered out": {
			labelled(12, 4, holding("a", 4, 0, "bob"), idleB, holding("c", 8, 2, "ann")),
			listOf(account("ann", "root.c", 6, 2)), [5]float64{10, 4, 4, 0, 6},
		},
		"one queue of a user filtered out": {
			labelled(12, 4, holding("a", 4, 0, "ann"), idleB, holding("c", 8, 2, "ann")),
			listOf(account("ann", "root.c", 6, 2)), [5]float64{10, 4, 4, 0, 6},
		},
		"more than the partition has": {
			labelled(16, 8, holding("a", 8, 0, "bob"), idleB, holding("c", 8, 2, "ann")),
			listOf(account("ann", "root.c", 12, 0), account("bob", "root.p.a", 8, 0)), [5]float64{absent, 8, 8, 0, 12},
		},
	} {
		t.Run(name, func(t *testing.T) {
			given := replies{"scheduler": c.scheduler}
			if c.apps != "" {
				given["apps"] = c.apps
			}
			got := given.scrape(t)
			for i, queue := range []string{"root", "root.p", "root.p.a", "root.p.b", "root.c"} {
				selector := "yarn_queue_allocated_resources partition=x queue=" + queue + memory
				if c.want[i] == absent {
					got.ExpectAbsent(t, selector)
				} else {
					got.Expect(t, harness.Expected{selector: c.want[i] * mib})
				}
			}
			if c.apps == "" && slices.Contains(c.want[:], absent) {
				got.Expect(t, harness.Expected{"yarn_scrape_collector_success collector=queues": 0})
			}
		})
	}
}

// An application that holds nothing moves from a to c while the queues are read. No sum of Hadoop's shows that.
func TestTheDemandOfAMovedApplicationCountsOnce(t *testing.T) {
	asking := func(name string, counted int) string {
		return leaf(name, usage("x", 0, 0, 16), fmt.Sprintf(`"numActiveApplications":%d,"numPendingApplications":0`, counted))
	}
	idle := func(name string) string {
		return leaf(name, usage("x", 0, 0, 0), `"numActiveApplications":0,"numPendingApplications":0`)
	}
	listedIn := func(queue string) string {
		return listOf(`{"id":"one","user":"ann","state":"RUNNING","startedTime":1,"queue":"` + queue + `","resourceInfo"` +
			strings.TrimPrefix(usage("x", 0, 0, 16), `"resources"`) + "}")
	}
	for name, c := range map[string]struct {
		// Hadoop reads a leaf's amounts before it counts the applications.
		countedInA int
		listed     string
	}{
		"counted twice":               {1, "root.c"},
		"counted once, listed after":  {0, "root.c"},
		"counted once, listed before": {0, "root.p.a"},
	} {
		t.Run(name, func(t *testing.T) {
			server := replay.Start(t, "fifo-3.4.2")
			server.SetBody("scheduler", labelled(0, 0, asking("a", 1), idle("b"), idle("c")))
			server.SetBody("apps", listedIn("root.p.a"))
			exporter := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
			exporter.Families(t.Context())
			server.SetBody("scheduler", labelled(0, 0, asking("a", c.countedInA), idle("b"), asking("c", 1)))
			server.SetBody("apps", listedIn(c.listed))
			harness.FromFamilies(exporter.Families(t.Context())).Expect(t, harness.Expected{
				"yarn_queue_pending_resources partition=x queue=root" + memory:        16 * mib,
				"yarn_queue_pending_resources partition=x queue=" + c.listed + memory: 16 * mib,
			})
		})
	}
}

func TestResourceInfoIsAskedForOnlyInDoubt(t *testing.T) {
	for name, want := range map[string]bool{"moved-3.4.2": true, "gpu-3.4.2": true, "weights-3.4.2": false, "fair-3.4.2": false} {
		server := replay.Start(t, name)
		queues, err := open(t, Config{URLs: []string{server.URL}}).Only("queues")
		harness.Must(t, err)
		queues.Families(t.Context())
		requests := server.Requests("apps")
		if got := len(requests) == 1 && !strings.Contains(requests[0].URL.RawQuery, "resourceInfo"); got != want || len(requests) > 1 {
			t.Errorf("%s: %d requests for the applications, with resourceInfo: %t", name, len(requests), got)
		}
	}
}

func TestNoClusterAtRestIsReadTwice(t *testing.T) {
	for _, name := range replay.Recordings(t) {
		server := replay.Start(t, name)
		scrapeOf(t, server)
		if reads := len(server.Requests("scheduler")); reads > 1 {
			t.Errorf("%s: %d reads of the queues", name, reads)
		}
	}
}

func fairTree(root, a, b int) string {
	queue := func(name string, used int) string {
		return fmt.Sprintf(`{"type":"fairSchedulerLeafQueueInfo","queueName":"root.%s","usedResources":%s,"numActiveApps":%d,"numPendingApps":0}`, name, block(used), min(used, 1))
	}
	return fmt.Sprintf(`{"scheduler":{"schedulerInfo":{"type":"fairScheduler","rootQueue":{"queueName":"root","usedResources":%s,"childQueues":[%s,%s]}}}}`,
		block(root), queue("a", a), queue("b", b))
}

func TestFairWhileAnApplicationMoves(t *testing.T) {
	list := listOf(`{"id":"1","queue":"root.a","state":"RUNNING"}`)
	want := harness.Expected{"yarn_queue_allocated_resources queue=root" + memory: 8 * mib}
	// It is in both leaves, in neither, and missing from root.
	for _, tree := range []string{fairTree(8, 8, 8), fairTree(8, 0, 0), fairTree(0, 0, 8)} {
		replies{"scheduler": tree, "apps": list}.scrape(t).Expect(t, want)
	}

	// It is missing everywhere, which only a second read makes good.
	server := replay.Start(t, "fair-3.4.2")
	server.SetBody("apps", list)
	server.Handle("scheduler", func(w http.ResponseWriter, _ *http.Request) {
		used := 8 * (len(server.Requests("scheduler")) - 1)
		_, _ = fmt.Fprint(w, fairTree(used, 0, used))
	})
	scrapeOf(t, server).Expect(t, want)
}
