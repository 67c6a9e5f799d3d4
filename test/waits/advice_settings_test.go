//go:build integration

package waits

import (
	"maps"
)

type keys = map[string]string

func merged(all ...keys) keys {
	result := keys{}
	for _, some := range all {
		maps.Copy(result, some)
	}
	return result
}

// capacities gives root.team, root.other, root.team.a and root.team.b theirs, on a label or with "" on the default
// partition. All else is Hadoop's default.
func capacities(label, team, other, a, b string) keys {
	settings := keys{"root.queues": "team,other", "root.team.queues": "a,b"}
	key := ".capacity"
	if label != "" {
		key = ".accessible-node-labels." + label + key
		settings["root"+key] = "100"
	}
	for queue, value := range (keys{"root.team": team, "root.other": other, "root.team.a": a, "root.team.b": b}) {
		if value != "" {
			settings[queue+key] = value
		}
	}
	return settings
}

func percentages(more keys) keys { return merged(capacities("", "40", "60", "25", "75"), more) }
func weights(more keys) keys     { return merged(capacities("", "2w", "3w", "1w", "3w"), more) }

func absolute(more keys) keys {
	return merged(capacities("", "[memory=24576,vcores=24]", "[memory=32768,vcores=32]", "[memory=6144,vcores=6]", "[memory=18432,vcores=18]"), more)
}

const capacityACL, fairACL = "root.acl_administer_queue", "root.aclAdministerApps"

// closed lets only yarn.admin.acl view another user's application.
func closed(settings keys) keys { return merged(settings, keys{capacityACL: " "}) }

func asks(queue string, count int, each size) placedJob {
	return placedJob{job: hold(queue, count, each)}
}

func (j placedJob) labelled() placedJob      { j.label = "x"; return j }
func (j placedJob) on(node int) placedJob    { j.node = node; return j }
func (j placedJob) by(user string) placedJob { j.user = user; return j }

func withAM(queue string, am size) placedJob { return placedJob{job: job{queue: queue, am: am}} }

var (
	roomy    = []size{{64, 64, 8}}
	noLimits = keys{"root.team.a.user-limit-factor": "100", "root.team.b.user-limit-factor": "100", "root.other.user-limit-factor": "100"}
)

const onX = ".accessible-node-labels.x."
