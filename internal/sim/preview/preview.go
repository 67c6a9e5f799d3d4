// Package preview predicts what a refresh of the queues would do to a captured cluster. See docs/guide/preview.md.
package preview

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scheduler"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// Refresh returns a scheduler that starts from a captured state, under a new configuration. The snapshot is the
// capture's. If Hadoop would refuse the refresh, the error is a capacityconf.RefusedError.
func Refresh(config *capacityconf.Config, state *scenario.State, live *cluster.Snapshot,
	options scheduler.Options) (*scheduler.Scheduler, error) {
	if config.Root == nil {
		return nil, errors.New("the new files choose another scheduler than Capacity, which takes a restart")
	}
	for _, kind := range live.Types {
		if _, declared := config.Types.Index(kind.Name); !declared {
			return nil, fmt.Errorf("the cluster has the resource %q, which the new files do not declare: "+
				"put its resource-types.xml and yarn-site.xml beside the new capacity-scheduler.xml", kind.Name)
		}
	}
	next, err := config.AsRefreshOf(live)
	if err != nil {
		return nil, err
	}
	for _, app := range state.Applications {
		if q := next.Queue(app.Queue); q == nil || !q.Leaf {
			return nil, fmt.Errorf("%s would no longer be a leaf, and still has applications, such as %s: "+
				"stop it and let them end first", wording.Printable(app.Queue), wording.Printable(app.Application))
		}
	}
	// The refresh has carried over the auto-created queues that outlive it.
	kept := *state
	kept.Queues = nil
	return scheduler.New(next, kept.Scenario(), options)
}

// Outcome is what has become of a captured cluster.
type Outcome struct {
	// Before has the queues of the live cluster. It is nil for a capture from a file, which has none.
	Before, After *cluster.Snapshot
	Changes       []scheduler.Change
	Waits         []wait.Wait
	// Elapsed is the simulated time that it took to come to rest.
	Elapsed time.Duration
	// Dominant is true if every resource is scheduled by, and not memory alone.
	Dominant bool
	// Caveats are sentences on what the prediction lacks.
	Caveats []string
}

// NewOutcome reads a scheduler that has run to its end.
func NewOutcome(ctx context.Context, simulated *scheduler.Scheduler, before *cluster.Snapshot) *Outcome {
	after := simulated.Snapshot(ctx, cluster.WholeCluster|cluster.ApplicationUsage|cluster.SourceRequests)
	return &Outcome{
		Before: before, After: after, Changes: simulated.Changes(), Waits: wait.Analyze(after),
		Dominant: after.Calculator == cluster.DominantCalculator, Elapsed: after.Time.Sub(after.ResourceManagers[0].Started.Value),
	}
}
