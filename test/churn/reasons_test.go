//go:build integration

package churn

import (
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// checkReasons takes a reason for false if it held for none of the leaf's requests at any time of the window.
func (j *judge) checkReasons() {
	for _, sample := range slices.Concat(j.series.Select("yarn_queue_wait_reason_info"), j.series.Select("yarn_queue_unsatisfiable_demand_info")) {
		inLeaf, position := under(sample.Labels["queue"], sample.Labels["partition"]), slices.Index(resources, sample.Labels["limiting_resource"])
		holds := func(request lab.Claim) bool {
			return request.Kind == lab.Pending && inLeaf(request) && j.obstructs(sample.Labels["reason"], position, request)
		}
		if sample.Labels["reason"] != "unknown" && !slices.ContainsFunc(slices.Concat(j.window...), holds) {
			j.faultf("%s is false", sample)
		}
	}
	if len(j.window) == 1 && !j.acls {
		for _, sample := range j.missedReasons() {
			j.faultf("%s misses an obstacle", sample)
		}
	}
}

// obstructs reports whether an obstacle can have stood in a request's way, in one resource or with -1 in any.
func (j *judge) obstructs(reason string, position int, request lab.Claim) bool {
	size := j.size(request.Partition).least
	over := func(used, limit resource.Vector) bool {
		wanted := used.Add(request.Amounts)
		return position < 0 && wanted.Exceeds(limit) || position >= 0 && wanted[position] > limit[position]
	}
	atMaximum := func(queue string) bool {
		return over(j.mostUsed(under(queue, request.Partition)), j.maximum(queue, size))
	}
	// Where its own partition can never hold a request, the obstacle is on the one that it may borrow.
	space := request.Partition
	if j.mayBorrow(request) && !j.fitsNode(request, space, nothingTaken) {
		space = sharedLabel
	}
	switch reason {
	case "resource_absent":
		return position >= 0 && size[position] == 0 && request.Amounts[position] > 0
	case "no_node_fits":
		return !j.fitsNode(request, request.Partition, nothingTaken)
	case "queue_max":
		return atMaximum(request.Queue)
	case "ancestor_max":
		return strings.HasPrefix(request.Queue, "root.b.") && atMaximum("root.b")
	case "partition_full":
		return over(j.mostTaken(on(space)), j.size(space).least)
	case "fragmented":
		return !j.fitsNode(request, space, func(node string) resource.Vector { return j.mostTaken(onNode(node)) })
	case "user_limit":
		inLeaf := under(request.Queue, request.Partition)
		own := j.mostUsed(func(claim lab.Claim) bool {
			return inLeaf(claim) && j.users[claim.Application] == j.users[request.Application]
		})
		// With a factor of 1 a user's limit is the guarantee, of which this is the smaller.
		limit := size.Map(func(_ int, amount int64) int64 { return int64(float64(amount) * share(userLimited, 1)) })
		return !j.fair && request.Queue == userLimited && over(own, limit)
	case "reserved":
		return j.bounds(lab.Reserved, func(claim lab.Claim) bool {
			there := claim.Partition == request.Partition || j.mayBorrow(request) && claim.Partition == sharedLabel
			return there && claim.Application == request.Application && slices.Equal(claim.Amounts, request.Amounts)
		}).mostContainers > 0
	case "nodes_reserved":
		return !j.fitsNode(request, request.Partition, func(node string) resource.Vector {
			if j.bounds(lab.Reserved, onNode(node)).mostContainers > 0 {
				return nodes[node]
			}
			return j.mostTaken(onNode(node))
		})
	case "phantom_usage":
		return slices.ContainsFunc(lineage(request.Queue), func(queue string) bool {
			booked := j.mostBooked(queue, request.Partition)
			return over(booked, j.maximum(queue, size)) && booked[position] > j.bounds(lab.Allocated, under(queue, request.Partition)).least[position]
		})
	case "behind_other_work":
		return !j.fair && slices.ContainsFunc(slices.Concat(j.window...), func(other lab.Claim) bool {
			return other.Kind == lab.Pending && other.ID != request.ID && other.Partition == request.Partition && j.stopsOffers(other, request)
		})
	case "may_borrow":
		own := []string{"user_limit", "partition_full", "fragmented", "nodes_reserved", "behind_other_work"}
		blocked := j.passesBooks(request) || slices.ContainsFunc(own, func(own string) bool { return j.obstructs(own, -1, request) })
		return blocked && j.mayBorrow(request) && j.size(sharedLabel).mostContainers > 0
	case "am_limit":
		return !j.fair && j.bounds(pendingApplication, under(request.Queue, "")).mostContainers > 0
	}
	// The work gives cause for no other reason.
	return false
}

// stopsOffers reports whether a request passes a maximum, which stops all others, or fits no node, which stops its application's.
func (j *judge) stopsOffers(request, other lab.Claim) bool {
	fits := j.fitsNode(request, request.Partition, func(node string) resource.Vector { return j.mostTaken(onNode(node)) })
	return j.passesBooks(request) || request.Application == other.Application && !fits
}

// passesBooks reports whether a request passes a maximum by the scheduler's own totals.
func (j *judge) passesBooks(request lab.Claim) bool {
	return slices.ContainsFunc(lineage(request.Queue), func(queue string) bool {
		return j.mostBooked(queue, request.Partition).Add(request.Amounts).Exceeds(j.maximum(queue, j.size(request.Partition).least))
	})
}

func (j *judge) mostBooked(queue, partition string) resource.Vector {
	most := j.mostUsed(under(queue, partition))
	for _, claim := range slices.Concat(j.window...) {
		if claim.Kind == lab.Booked && claim.Queue == queue && claim.Partition == partition {
			most = most.Max(claim.Amounts)
		}
	}
	return most
}

func lineage(queue string) []string {
	if queue == "root" {
		return []string{queue}
	}
	return append(lineage(parentOf(queue)), queue)
}

func nothingTaken(string) resource.Vector { return resource.Zero() }

func (j *judge) mayBorrow(request lab.Claim) bool {
	return !j.fair && !request.AM && request.Partition == cluster.DefaultPartition
}

// fitsNode reports whether a node that was on a partition throughout has room for a request.
func (j *judge) fitsNode(request lab.Claim, partition string, taken func(node string) resource.Vector) bool {
	return slices.ContainsFunc(nodeNames(), func(node string) bool {
		size := j.bounds(runningNode, func(claim lab.Claim) bool { return claim.Node == node && claim.Partition == partition }).least
		return !taken(node).Add(request.Amounts).Exceeds(size)
	})
}

// missedReasons returns the series that say unknown although a request of the leaf fitted no node, or no maximum.
// It is for a window of one state.
func (j *judge) missedReasons() harness.Series {
	placed := func(node string) resource.Vector { return j.bounds(lab.Placed, onNode(node)).most }
	blocked := func(request lab.Claim) bool {
		if j.mayBorrow(request) && j.fitsNode(request, sharedLabel, placed) {
			return false
		}
		// A reserved container has passed the maximums.
		unreserved := j.fair || j.bounds(lab.Reserved, under(request.Queue, request.Partition)).mostContainers == 0
		atMaximum := func(queue string) bool {
			held := j.bounds(lab.Allocated, under(queue, request.Partition)).most
			return held.Add(request.Amounts).Exceeds(j.maximum(queue, j.size(request.Partition).most))
		}
		return !j.fitsNode(request, request.Partition, placed) || unreserved && (atMaximum(request.Queue) || atMaximum(parentOf(request.Queue)))
	}
	return slices.DeleteFunc(j.series.Select("yarn_queue_wait_reason_info reason=unknown"), func(sample harness.Sample) bool {
		inLeaf := under(sample.Labels["queue"], sample.Labels["partition"])
		return !slices.ContainsFunc(j.window[0], func(request lab.Claim) bool {
			return request.Kind == lab.Pending && inLeaf(request) && !j.lingers(request) && blocked(request)
		})
	})
}

// lingers reports whether a claim's application has ended, and so waits for nothing.
func (j *judge) lingers(claim lab.Claim) bool {
	return j.bounds(lingeringApplication, func(other lab.Claim) bool { return other.Application == claim.Application }).mostContainers > 0
}
