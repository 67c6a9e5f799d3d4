package suggest

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// MostGrowth is by how many times its nodes a partition is enlarged, at most, to meet the objectives.
const MostGrowth = 8

// Shortfall is a partition on which some queues miss their wait objective.
type Shortfall struct {
	Partition string   `json:"partition"`
	Queues    []string `json:"queues"`
	// Nodes is how many more would meet the objectives, or 0 if even MostGrowth does not.
	Nodes int `json:"nodes_needed,omitzero"`
	// CutShort is true if the time ran out. Fewer nodes may do then, and 0 says nothing.
	CutShort bool `json:"cut_short,omitzero"`
}

// Shortfalls replays a suggestion on more and more nodes, for each partition on which it misses an objective.
func Shortfalls(ctx context.Context, request Request, found *Suggestion) (shortfalls []Shortfall, _ error) {
	ctx, cancel := context.WithDeadline(ctx, request.Deadline)
	defer cancel()
	missed := missedOn(newStanding(found.Result, 0, request.Policy))
	for _, partition := range slices.Sorted(maps.Keys(missed)) {
		own := Shortfall{Partition: partition, Queues: missed[partition]}
		_, nodes, _ := request.Workload.UsualNode(partition) // One that never had nodes gets none.
		// Few are too few, and own.Nodes, unless 0, are enough.
		for few, next := 0, (nodes+3)/4; next > few && next <= MostGrowth*nodes; {
			added := replay.Added{}
			maps.Copy(added, request.Added)
			added[partition] += next
			result, err := request.Workload.Predict(ctx, found.Config, added, func(share float64) {
				request.Progress("Replaying with "+wording.Plural(next, "more node"), share)
			})
			if own.CutShort = errors.Is(err, context.DeadlineExceeded); own.CutShort {
				break
			}
			if err != nil {
				return nil, err
			}
			if len(missedOn(newStanding(result, 0, request.Policy))[partition]) == 0 {
				own.Nodes = next
			} else {
				few = next
			}
			if next = (few + own.Nodes) / 2; own.Nodes == 0 {
				next = min(2*few, MostGrowth*nodes)
			}
		}
		shortfalls = append(shortfalls, own)
	}
	return shortfalls, nil
}

func missedOn(s *standing) map[string][]string {
	queues := map[string][]string{}
	for _, own := range s.places {
		if own.miss > 0 {
			queues[own.Partition] = append(queues[own.Partition], own.Queue)
		}
	}
	return queues
}
