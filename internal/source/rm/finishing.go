package rm

import (
	"context"
	"fmt"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// finishingOverlap covers the time between an application's end and its being listed as finished.
const finishingOverlap = 10 * time.Second

// finishingCursor is where the next list of finishing applications starts.
type finishingCursor struct {
	// since is on the ResourceManager's clock, in milliseconds since 1970.
	since int64
	// lingering is true if the last list had any. They are followed for as long as they linger.
	lingering bool
}

// finishing returns the applications that have ended and that the scheduler still has, or nil after a failure.
// It asks only for those that ended since the last call, or were still finishing then.
func (a *activeCache) finishing(ctx context.Context) *reply.Applications {
	ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
	defer cancel()
	now := time.Now().Add(a.client.ClockAhead())
	cursor := a.finishingFrom.Load()
	since := cursor.since
	if !cursor.lingering {
		since = max(since, now.Add(-maxFinishing).UnixMilli())
	}
	// The end of the period changes nothing, except that Hadoop's cache has no list for it.
	target := fmt.Sprintf("/ws/v1/cluster/apps?states=FINISHED&finishedTimeBegin=%d&finishedTimeEnd=%d&deSelects=%s",
		since, now.Add(time.Hour).UnixMilli(), "timeouts,appNodeLabelExpression")
	listed, err := hadoophttp.GetJSON(ctx, a.client, target, reply.DecodeFinishing)
	if err != nil {
		return nil
	}
	next := now.Add(-finishingOverlap).UnixMilli()
	for i := range listed.Applications {
		next = min(next, max(listed.Applications[i].Account.FinishedTime.Value, since))
	}
	a.finishingFrom.Store(&finishingCursor{since: next, lingering: len(listed.Applications) > 0})
	return listed
}
