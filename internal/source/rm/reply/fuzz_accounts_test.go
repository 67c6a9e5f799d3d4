package reply_test

import (
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/accounting/tracker"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// FuzzEnded checks that whatever the decoder accepts can be written to a ledger.
func FuzzEnded(f *testing.F) {
	const ended = `{"id":"application_1_0001","user":"u","queue":"a","state":"FINISHED","finalStatus":"FAILED","clusterId":1,` +
		`"startedTime":1,"launchTime":2,"finishedTime":90000000,"memorySeconds":3,"preemptedResourceMB":1,` +
		`"resourceSecondsMap":{"entry":{"key":"g","value":"4"}},"preemptedResourceSecondsMap":{"entry":[{"key":"vcores","value":1}]}}`
	f.Add(`{"apps":{"app":[` + ended + `,{"id":"hidden","state":"KILLED","startedTime":0}]}}`)
	f.Add(`{"apps":{"app":` + strings.Replace(ended, "90000000", "9223372036854775807", 1) + `}}`)
	snapshot := snapshotOf(seedReplies(f))
	f.Fuzz(func(t *testing.T, body string) {
		listed, err := reply.DecodeEnded(strings.NewReader(body), 1)
		if err != nil {
			return
		}
		reading := &tracker.Reading{
			Time: time.UnixMilli(1), Types: snapshot.Types, Ended: reconcile.EndedAccounts(listed, snapshot, time.Time{}),
		}
		var checkpoint ledger.Checkpoint
		var batch ledger.Batch
		batch.Observe(&checkpoint.Tracker, reading, reading.Time)
		// Decades of days take so long to write that the fuzzer would report a hang.
		if batch.Len() > 100 {
			return
		}
		file, err := ledger.InMemory(t.Context())
		harness.Must(t, err)
		defer file.Close()
		harness.Must(t, file.Write(t.Context(), &batch, &checkpoint))
	})
}

// FuzzApplicationPage checks that whatever the decoder accepts has one amount for each type, memory and vcores first.
func FuzzApplicationPage(f *testing.F) {
	const heading = "<table><tr><th>\n Total Resource Preempted:\n</th><td>"
	f.Add(heading + "&lt;memory:16384, vCores:8, example.com/ssd: 200Gi, yarn.io/gpu: 4&gt;</td></tr></table>")
	f.Add(heading + "&lt;memory:1, vCores:1, memory: 1, g: 1, g: 2&gt;")
	f.Fuzz(func(t *testing.T, body string) {
		page, err := reply.DecodeApplicationPage(strings.NewReader(body))
		if err != nil {
			return
		}
		if len(page.Preempted) != len(page.Types) || len(page.Types) < resource.FirstCustom {
			t.Fatalf("got %+v", page)
		}
		for i, kind := range page.Types {
			if position, _ := page.Types.Index(kind.Name); position != i || page.Preempted[i] < 0 || kind.Unit.Validate() != nil {
				t.Fatalf("got %+v", page)
			}
		}
	})
}
