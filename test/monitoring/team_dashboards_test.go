//go:build integration

package monitoring

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// In the backfill, root.research.notebooks goes from the team research to interactive after an hour.
func expectTheTeamToNarrowThePanels(t *testing.T, prometheus *harness.Prometheus, start time.Time) {
	t.Helper()
	g, gpus := grafana{prometheus, 6 * time.Hour, start.Add(3 * time.Hour)}, view{"pair", train, "a100", gpu}
	for _, uid := range []string{overview, queueBoard, gpuBoard} {
		g.expectOffer(t, uid, "team", gpus, "interactive")
	}
	for _, c := range []struct{ uid, title, team, want string }{
		{gpuBoard, "Hours held by queue", "research", train + "_(count)"},
		{gpuBoard, "Hours held by queue", "interactive", notebooks + "_(count)"},
		{gpuBoard, "Hours by team", "interactive", "interactive_(count)"},
		{overview, "Failed applications", "research", train},
		{overview, "Failed applications", "interactive", "(none)"},
	} {
		panels := shippedDashboard(t, c.uid).Panels
		chosen := panels[slices.IndexFunc(panels, func(p panel) bool { return p.Title == c.title })]
		chosen.Targets[0].Expr = strings.ReplaceAll(chosen.Targets[0].Expr, "$team", c.team)
		if shown := g.values(t, chosen, gpus); len(shown) != 1 || shown[0].Name != c.want {
			t.Errorf("%s for %s shows %v, want only %s", c.title, c.team, shown.Values(), c.want)
		}
	}
}
