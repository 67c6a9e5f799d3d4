package reply_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// FuzzRequests checks that whatever either decoder accepts asks for containers, and has text for its diagnostics.
func FuzzRequests(f *testing.F) {
	const application = `{"id":"1","user":"u","queue":"a","state":"ACCEPTED","startedTime":1,"diagnostics":"é","resourceRequests":[` +
		`{"priority":1,"resourceName":"*","numContainers":2,"relaxLocality":false,"nodeLabelExpression":"x","capability":` + gpus + `},` +
		`{"priority":1,"resourceName":"/rack","numContainers":1},{"placementConstraint":"notin,node,a","numContainers":1}]}`
	f.Add(`{"apps":{"app":[` + application + `]}}`)
	f.Add(`{"app":` + application + `}`)
	replies := seedReplies(f)
	f.Fuzz(func(t *testing.T, body string) {
		listed, err := reply.DecodeRequests(strings.NewReader(body), 1<<20)
		if err != nil {
			listed, err = reply.DecodeApplication(strings.NewReader(body))
		}
		if err != nil {
			return
		}
		snapshot := snapshotOf(replies)
		reconcile.AddRequests([]*reply.Applications{listed}, listed, snapshot)
		for _, entry := range listed.Applications {
			if !utf8.ValidString(entry.Diagnostics.Text + entry.Name) {
				t.Errorf("got %+v", entry)
			}
			for _, request := range reconcile.Requests(entry.Requests, listed.Types, snapshot) {
				if request.Containers <= 0 || request.Partition == "" {
					t.Errorf("got %+v", request)
				}
			}
		}
	})
}

func FuzzAttempts(f *testing.F) {
	f.Add(`{"appAttempts":{"appAttempt":[{"id":2,"startTime":"5"},{"id":-1,"startTime":NaN}]}}`)
	f.Fuzz(func(t *testing.T, body string) {
		latest, _ := reply.DecodeLatestAttempt(strings.NewReader(body))
		if latest.Number < 0 {
			t.Errorf("attempt %d started at %d", latest.Number, latest.StartTime)
		}
	})
}

func FuzzSchedulerKind(f *testing.F) {
	f.Add(`{"beans":[{"name":"Hadoop:service=ResourceManager,name=QueueMetrics,q0=root","FairShareMB":1}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		kind, err := reply.DecodeSchedulerKind(strings.NewReader(body))
		if known := kind == cluster.Capacity || kind == cluster.Fair || kind == cluster.FIFO; kind != "" && (!known || err != nil) {
			t.Errorf("got %q, %v", kind, err)
		}
	})
}

func FuzzLastReservation(f *testing.F) {
	f.Add(`{"scheduler":{"schedulerInfo":{"health":{"operationsInfo":[{"operation":"last-reservation","nodeId":"n:1","queue":"root.a"}]}}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		if last, _ := reply.DecodeLastReservation(strings.NewReader(body)); !utf8.ValidString(last.Node + last.Queue) {
			t.Errorf("got %+v", last)
		}
	})
}
