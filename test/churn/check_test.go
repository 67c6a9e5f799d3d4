//go:build integration

package churn

import (
	"fmt"
	"math"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

var kinds = []lab.ClaimKind{lab.Allocated, lab.Reserved, lab.Pending}

// judge checks one scrape.
type judge struct {
	setup
	window
	series  harness.Series
	users   map[string]string
	asked   map[string][]resource.Vector
	settled bool
	faults  []string
}

func (j *judge) faultf(format string, arguments ...any) {
	j.faults = append(j.faults, fmt.Sprintf(format, arguments...))
}

// inLabUnits gives memory in MiB.
func inLabUnits(sample harness.Sample) float64 {
	if sample.Labels["resource"] == "memory" {
		return sample.Value / (1 << 20)
	}
	return sample.Value
}

func (j *judge) within(sample harness.Sample, least, most int64) {
	if value := inLabUnits(sample); value < float64(least) || value > float64(most) {
		j.faultf("%s is %v, not %d to %d", sample, value, least, most)
	}
}

// check requires each selected series to be an amount, or without a resource a count, of some claims.
func (j *judge) check(selector string, truth func(labels map[string]string) bounds) {
	for _, sample := range j.series.Select(selector) {
		b := truth(sample.Labels)
		if position := slices.Index(resources, sample.Labels["resource"]); position >= 0 {
			j.within(sample, b.least[position], b.most[position])
		} else {
			j.within(sample, b.leastContainers, b.mostContainers)
		}
	}
}

// checkSigns leaves out the series that show Hadoop's own books.
func (j *judge) checkSigns() {
	for _, sample := range j.series {
		if !(sample.Value >= 0) && sample.Name != "yarn_queue_booked_resources" && sample.Labels["condition"] != "negative" {
			j.faultf("%s is %v", sample, sample.Value)
		}
	}
}

func (j *judge) checkAmounts() {
	for _, kind := range kinds {
		ofOwner := func(labels map[string]string) bounds {
			inQueue, application := under(labels["queue"], labels["partition"]), j.named(anyApplication, labels["application"]).Application
			return j.bounds(kind, func(claim lab.Claim) bool {
				if labels["application"] != "" { // Its queue is read at a moment of its own.
					return claim.Application == application && on(labels["partition"])(claim)
				}
				return inQueue(claim) && (labels["user"] == "" || j.users[claim.Application] == labels["user"])
			})
		}
		for _, owner := range []string{"queue", "user", "application"} {
			j.check(fmt.Sprintf("yarn_%s_%s_resources", owner, kind), ofOwner)
			j.check(fmt.Sprintf("yarn_%s_%s_containers", owner, kind), ofOwner)
		}
	}
}

// checkBooks is for a cluster at rest, since a total has no lasting parts that would bound it.
func (j *judge) checkBooks() {
	if len(j.window) == 1 {
		j.check("yarn_queue_booked_resources figure=used", func(labels map[string]string) bounds {
			return j.bounds(lab.Booked, func(claim lab.Claim) bool {
				return claim.Queue == labels["queue"] && claim.Partition == labels["partition"]
			})
		})
	}
}

func (j *judge) checkApplications() {
	inQueue := func(kind lab.ClaimKind) func(map[string]string) bounds {
		return func(labels map[string]string) bounds { return j.bounds(kind, under(labels["queue"], "")) }
	}
	atMost := func(labels map[string]string) bounds {
		b := inQueue(anyApplication)(labels)
		return bounds{least: resource.Vector{0, 0, 0}, most: b.most, mostContainers: b.mostContainers}
	}
	j.check("yarn_queue_applications state=active", inQueue(activeApplication))
	j.check("yarn_queue_applications state=pending", inQueue(pendingApplication))
	j.check("yarn_queue_live_applications", atMost)
	j.check("yarn_queue_am_limited_applications", atMost)
	j.check("yarn_queue_am_used_resources", atMost)
	j.check("yarn_applications_unresolved", func(map[string]string) bounds { return bounds{} })
	j.check("yarn_applications_hidden", func(map[string]string) bounds {
		if j.acls {
			return atMost(map[string]string{"queue": "root"})
		}
		return bounds{}
	})
}

func (j *judge) checkNodes() {
	j.check("yarn_partition_capacity_resources", func(labels map[string]string) bounds { return j.size(labels["partition"]) })
	j.check("yarn_partition_free_resources", func(labels map[string]string) bounds {
		size, placed := j.size(labels["partition"]), j.bounds(lab.Placed, on(labels["partition"]))
		return bounds{least: size.least.Sub(placed.most), most: size.most.Sub(placed.least)}
	})
	j.check("yarn_node_allocated_*", func(labels map[string]string) bounds {
		return j.bounds(lab.Placed, onNode(j.named(runningNode, labels["node"]).Node))
	})
	for _, kind := range []lab.ClaimKind{runningNode, "lost", "unhealthy"} {
		if counted := j.series.Select("yarn_nodes state=" + string(kind)); len(counted) > 0 {
			b := j.bounds(kind, on(""))
			j.within(harness.Sample{Name: "the sum of yarn_nodes", Labels: map[string]string{"state": string(kind)}, Value: counted.Sum()},
				b.leastContainers, b.mostContainers)
		}
	}
}

// checkSettings allows either configuration and any size of the window, since a change can fall in the middle of a reply.
func (j *judge) checkSettings() {
	fits := func(selector string, expected func(queue string, configuration int, size resource.Vector) float64) {
		for _, sample := range j.series.Select(selector) {
			if !slices.ContainsFunc(j.window, func(s state) bool {
				size := window{s}.size(sample.Labels["partition"]).most
				near := func(configuration int) bool {
					want := expected(sample.Labels["queue"], configuration, size)
					return math.Abs(inLabUnits(sample)-want) <= want/1000
				}
				return near(0) || near(1)
			}) {
				j.faultf("%s is %v, which fits neither configuration", sample, inLabUnits(sample))
			}
		}
	}
	fits("yarn_queue_max_resources resource=memory", func(queue string, _ int, size resource.Vector) float64 {
		if _, limited := maximums[queue]; j.fair && !limited { // Fair gives a queue's own limit, whatever its parent's is.
			queue = "root"
		}
		return float64(j.maximum(queue, size)[resource.Memory])
	})
	if j.fair {
		return
	}
	fits("yarn_queue_absolute_capacity_ratio", func(queue string, configuration int, _ resource.Vector) float64 {
		return share(queue, configuration)
	})
	fits("yarn_queue_guaranteed_resources resource=memory", func(queue string, configuration int, size resource.Vector) float64 {
		return share(queue, configuration) * float64(size[resource.Memory])
	})
	fits("yarn_queue_max_applications", func(string, int, resource.Vector) float64 { return maxApplications })
}
