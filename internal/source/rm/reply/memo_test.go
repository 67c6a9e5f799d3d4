package reply_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
	"github.com/yarnexporter/yarn_exporter/test/seriestest"
)

type fixedSnapshot struct{ snapshot *cluster.Snapshot }

func (f fixedSnapshot) Snapshot(context.Context, cluster.Want) *cluster.Snapshot {
	f.snapshot.ResourceManagers = []cluster.ResourceManager{{Active: true}}
	return f.snapshot
}

func bodiesOf(t *testing.T, recording string) map[string][]byte {
	bodies := map[string][]byte{}
	for _, source := range replay.Sources() {
		bodies[source] = recorded(t, recording, source)
	}
	return bodies
}

// scrapeWith returns the replies and their series. A reply that cannot be read is left out, as in a real scrape.
func scrapeWith(t *testing.T, memo *reply.Memo, bodies map[string][]byte, users bool) (replies reconcile.Replies, text string) {
	replies.Scheduler, _ = memo.DecodeScheduler(bytes.NewReader(bodies["scheduler"]))
	replies.MBeans, _ = memo.DecodeMBeans(bytes.NewReader(bodies["jmx"]), users)
	for _, source := range []string{"labels", "nodes", "apps"} {
		harness.Must(t, decodeInto(&replies, source, bytes.NewReader(bodies[source])))
	}
	if replies.Scheduler == nil {
		return replies, ""
	}
	var out strings.Builder
	options := series.Options{Collectors: map[string]bool{"per-user": users}}
	harness.Must(t, seriestest.Of(t, fixedSnapshot{snapshotOf(replies)}, options).Scrape(t.Context(), "").Render().WriteText(&out))
	return replies, out.String()
}

// change returns a reply as it might be a scrape later.
func change(body []byte, number *regexp.Regexp, random *rand.Rand) []byte {
	switch random.IntN(10) {
	case 0: // The first resource block or MBean decides the types of all that follow.
		return bytes.Replace(body, []byte("yarn.io/gpu"), []byte("yarn.io/fpga"), 1+random.IntN(12))
	case 1:
		return bytes.Replace(body, []byte(`"units":"Gi"`), []byte(`"units":"Mi"`), 1)
	}
	for range random.IntN(6) {
		from := random.IntN(len(body))
		if at := number.FindSubmatchIndex(body[from:]); at != nil {
			value := []string{"0", "1", "7", "2048", "-1", "NaN"}[random.IntN(6)]
			body = slices.Concat(body[:from+at[2]], []byte(value), body[from+at[3]:])
		}
	}
	return body
}

func TestAScrapeIsByteForByteWhatAColdOneGives(t *testing.T) {
	number := regexp.MustCompile(`" ?: ?(\d[\d.]*)[,}\n]`)
	var memo reply.Memo // It also sees each cluster follow another.
	for seed, recording := range []string{
		"gpu-2.10.2", "gpu-3.1.1", "gpu-3.3.6", "gpu-3.4.2", "moved-3.4.2", "drift-3.4.2", "gpu-3.5.0", "fair-3.4.2", "fair_default-3.4.2",
	} {
		random, bodies := rand.New(rand.NewPCG(uint64(seed), 4)), bodiesOf(t, recording)
		for step := range 25 {
			source := []string{"scheduler", "jmx"}[random.IntN(2)]
			whole, users := change(bodies[source], number, random), step/4%2 == 1
			if bodies[source] = whole; random.IntN(12) == 0 {
				bodies[source] = whole[:random.IntN(len(whole))]
			}
			cold, want := scrapeWith(t, &reply.Memo{}, bodies, users)
			warm, got := scrapeWith(t, &memo, bodies, users)
			if got != want || !reflect.DeepEqual(warm, cold) {
				t.Fatalf("%s, step %d: the replies or their series differ:\n%.2000s", recording, step, cmp.Diff(want, got))
			}
			if warm.Scheduler != nil && !strings.Contains(got, "yarn_queue_allocated_") {
				t.Fatalf("%s, step %d: there are no series to compare", recording, step)
			}
			bodies[source] = whole
		}
	}
}

func queuesOf(queue *reply.Queue) []*reply.Queue {
	queues := []*reply.Queue{queue}
	for _, child := range queue.Children {
		queues = append(queues, queuesOf(child)...)
	}
	return queues
}

func countShared[T comparable](first, second []T) int {
	return len(slices.DeleteFunc(slices.Clone(first), func(entry T) bool { return !slices.Contains(second, entry) }))
}

func TestUnchangedLeavesAndMBeansAreDecodedOnce(t *testing.T) {
	for _, recording := range []string{"gpu-2.10.2", "gpu-3.1.1", "gpu-3.3.6", "gpu-3.4.2", "gpu-3.5.0", "fair_default-3.4.2"} {
		var memo reply.Memo
		first, _ := scrapeWith(t, &memo, bodiesOf(t, recording), false)
		second, _ := scrapeWith(t, &memo, bodiesOf(t, recording), false)
		leaves, mbeans := countShared(queuesOf(first.Scheduler.Root), queuesOf(second.Scheduler.Root)), countShared(first.MBeans.Queues, second.MBeans.Queues)
		// The last entry of a list is decoded each time, and so is the first to name a resource.
		if leaves == 0 || mbeans < len(first.MBeans.Queues)-2 {
			t.Errorf("%s: %d leaves are shared, and %d of %d MBeans", recording, leaves, mbeans, len(first.MBeans.Queues))
		}
	}
}
