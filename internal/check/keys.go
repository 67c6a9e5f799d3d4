package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/hadoopconf"
)

// isQueueSetting reports whether Hadoop knows a word as the first of a queue's setting.
func isQueueSetting(word string) bool {
	switch word {
	case "queues", "capacity", "maximum-capacity", "state", "priority", "ordering-policy", "allow-zero-capacity-sum",
		"accessible-node-labels", "default-node-label-expression", "multi-node-sorting",
		"minimum-user-limit-percent", "user-limit-factor", "user-settings",
		"maximum-applications", "max-parallel-apps", "maximum-am-resource-percent",
		"maximum-allocation", "maximum-allocation-mb", "maximum-allocation-vcores",
		"maximum-application-lifetime", "default-application-lifetime", "default-application-priority",
		"disable_preemption", "intra-queue-preemption",
		"auto-create-child-queue", "leaf-queue-template", "auto-queue-creation-v2",
		"reservable", "average-capacity", "instantaneous-max-capacity", "show-reservations-as-queues":
		return true
	}
	return strings.HasPrefix(word, "acl_") || strings.HasPrefix(word, "reservation-")
}

// checkKeys finds the keys that Hadoop passes over in silence.
func (r *review) checkKeys() {
	for _, p := range r.config.Keys(hadoopconf.Prefix) {
		words := strings.Split(strings.TrimPrefix(p.Key, hadoopconf.Prefix), ".")
		if words[0] == "root" {
			r.checkQueueKey(p, words[1:])
		} else if len(words) > 1 && slices.Contains([]string{"queues", "capacity", "maximum-capacity", "state"}, words[len(words)-1]) {
			r.warn(p, "unknown-queue", "This key has no effect, because its queue's path does not start at root.", "Write the full path, as in "+hadoopconf.Prefix+"root.NAME.capacity.")
		}
	}
}

func (r *review) checkQueueKey(p hadoopconf.Property, words []string) {
	q := r.config.Root
	for ; len(words) > 1 && r.config.Queue(q.Path+"."+words[0]) != nil; words = words[1:] {
		q = r.config.Queue(q.Path + "." + words[0])
	}
	switch setting := slices.IndexFunc(words, isQueueSetting); {
	case setting < 0 || (words[0] == "accessible-node-labels" && len(words) > 2 && !isLabelSetting(words[2:])):
		r.warn(p, "unknown-key", "Hadoop 3.4 has no such setting for a queue, and ignores the key.", "Correct its spelling, or remove it.")
	case setting > 0 && words[0] != "*" && q.Creation == hadoopconf.NoCreation:
		r.warn(p, "unknown-queue", fmt.Sprintf("There is no queue %s.%s, so this key has no effect.", q.Path, strings.Join(words[:setting], ".")),
			fmt.Sprintf("Add %s to %s%s.queues, correct the path, or remove the key.", words[0], hadoopconf.Prefix, q.Path))
	}
}

func isLabelSetting(words []string) bool {
	return slices.Contains([]string{"capacity", "maximum-capacity", "maximum-am-resource-percent"}, strings.Join(words, "."))
}
