//go:build integration

package churn

import (
	"errors"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// fixedAddress returns a URL that stays the same when one ResourceManager takes another's place.
func fixedAddress(t *testing.T) (address string, leadTo func(*lab.RM)) {
	var target atomic.Pointer[url.URL]
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target.Load()) }})
	t.Cleanup(proxy.Close)
	return proxy.URL, func(manager *lab.RM) {
		parsed, err := url.Parse(manager.URL)
		harness.Must(t, err)
		target.Store(parsed)
	}
}

// Hadoop caches the MBeans for 300 s from the first scrape, which finds the cluster idle.
func TestALongMetricsPeriodASecondAttemptAndARestart(t *testing.T) {
	t.Parallel()
	s, ctx := setup{fair: true, acls: true, period: 300 * time.Second}, t.Context()
	manager := s.start(t)
	join(t, manager, nodeNames()...)
	address, leadTo := fixedAddress(t)
	leadTo(manager)
	stranger, admin := open(t, collector.Config{}, address), open(t, collector.Config{UserName: administrator}, address)
	submit := func(name, queue string, am scenario.Amounts, count int, size resource.Vector) {
		t.Helper()
		harness.Must(t, manager.Apply(ctx, scenario.Submit{
			Application: name, Queue: queue, User: "ann", AM: am, Requests: []scenario.Containers{{Count: count, Resources: amounts(size)}},
		}))
	}

	t.Log("Twelve containers wait, and the MBeans say that none does.")
	submit("twelve", "root.c", nil, 12, resource.Vector{2048, 1, 1})
	const pendingGPUs = "yarn_queue_pending_resources resource=" + gpu + " queue="
	scrape(t, admin).Expect(t, harness.Expected{
		pendingGPUs + "root.c": 12, pendingGPUs + "root": 12, "yarn_queue_pending_resources queue=root resource=memory": 24 << 30,
		"yarn_queue_applications_submitted_total queue=root": 0, "yarn_applications_hidden": 0,
	})
	got := scrape(t, stranger)
	got.Expect(t, harness.Expected{"yarn_queue_pending_containers queue=root.c": 12, pendingGPUs + "root.a": 0, "yarn_applications_hidden": 1})
	got.ExpectAbsent(t, pendingGPUs+"root.c", pendingGPUs+"root")
	harness.Must(t, manager.Apply(ctx, scenario.Kill{Application: "twelve"}))

	t.Log("An application loses its ApplicationMaster's node, and waits again.")
	submit("twice", protected, amounts(resource.Vector{1024, 1, 0}), 1, resource.Vector{2048, 1, 0})
	// Fair places nothing for a request until its update thread has seen it.
	harness.Eventually(t, func() error {
		harness.Must(t, manager.Offer(ctx, "cpu1"))
		harness.Must(t, manager.HeartbeatApplications(ctx))
		truth, err := manager.Truth(ctx)
		harness.Must(t, err)
		if !slices.ContainsFunc(truth.Claims, func(claim lab.Claim) bool { return claim.Kind == lab.Allocated && claim.AM }) {
			return errors.New("the ApplicationMaster has no container")
		}
		return nil
	})
	time.Sleep(time.Second) // This time must not count, and the next second must, although no scrape sees it begin.
	beforeLoss := time.Now()
	harness.Must(t, manager.Apply(ctx, scenario.Mark{Nodes: []string{"cpu1"}, State: scenario.Lost}))
	harness.Eventually(t, func() error {
		return scrape(t, stranger).Check(harness.Expected{"yarn_queue_pending_containers queue=" + protected: 1, "yarn_queue_allocated_containers queue=root": 0})
	})
	time.Sleep(time.Second)
	waited := scrape(t, admin).Select("yarn_queue_oldest_waiting_application_age_seconds queue=" + protected).Sum()
	if most := time.Since(beforeLoss).Seconds(); waited < 1 || waited > most {
		t.Errorf("it has waited %v s, not 1 to %v", waited, most)
	}

	t.Log("After a restart, a container that no node could hold is called so only once the five nodes are back.")
	manager.Close()
	manager = s.start(t)
	leadTo(manager)
	submit("oversized", "root.c", nil, 1, resource.Vector{2048, 1, 8})
	for _, names := range [][]string{{"cpu2", "shared1", "shared2"}, {"gpu1"}, {"gpu2"}} {
		got = scrape(t, admin)
		got.Expect(t, harness.Expected{"yarn_queue_wait_reason_info queue=root.c reason=unknown": 1, pendingGPUs + "root.c": 8})
		got.ExpectAbsent(t, "yarn_queue_unsatisfiable_demand_info")
		join(t, manager, names...)
	}
	scrape(t, admin).Expect(t, harness.Expected{
		"yarn_queue_wait_reason_info queue=root.c reason=no_node_fits": 1, "yarn_queue_unsatisfiable_demand_info cause=request": 1,
	})
}
