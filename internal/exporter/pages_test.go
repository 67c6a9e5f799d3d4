package exporter

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/ha"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
)

// slowCluster answers in 11 s.
type slowCluster struct{ Cluster }

func (slowCluster) Snapshot(ctx context.Context, _ cluster.Want) *cluster.Snapshot {
	manager := cluster.ResourceManager{Address: "rm", Active: true}
	select {
	case <-time.After(11 * time.Second):
	case <-ctx.Done():
		manager.Active, manager.Err = false, ha.ErrTimeout
	}
	return &cluster.Snapshot{Time: time.Now(), ResourceManagers: []cluster.ResourceManager{manager}}
}

func TestThePagesWaitAsLongAsTheScrapes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		yarn, err := Simulate(slowCluster{}, series.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer yarn.Close()
		handler := yarn.Handler(status.Options{}, 0)
		for _, step := range [][2]string{{"/", "<title>Timed out"}, {"/metrics", "yarn_up 1"}, {"/", ">Active<"}} {
			request, response := httptest.NewRequest(http.MethodGet, step[0], nil), httptest.NewRecorder()
			if step[0] == "/metrics" {
				request.Header.Set("X-Prometheus-Scrape-Timeout-Seconds", "30")
			}
			if handler.ServeHTTP(response, request); !strings.Contains(response.Body.String(), step[1]) {
				t.Errorf("%s lacks %q", step[0], step[1])
			}
		}
	})
}
