package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

const spellingFix = "Correct its spelling, or remove it."

// checkKeys finds the keys that Hadoop passes over in silence.
func (r *review) checkKeys() {
	ofCluster, ofQueue, groups := clusterSettings(), queueSettings(), settingGroups()
	for _, p := range r.config.Keys("") {
		key, hasPrefix := strings.CutPrefix(p.Key, capacity.Prefix)
		switch words := strings.Split(key, "."); {
		case !hasPrefix:
			r.checkPrefix(p, words, ofQueue, groups)
		case words[0] == "root":
			r.checkQueueKey(p, words[1:], ofQueue, groups)
		case ofCluster.MatchString(key):
		case ofQueue.MatchString(key) && words[0] != "ordering-policy":
			r.warn(p, "unknown-key", "Hadoop 3.4 has this setting only for a queue, and ignores the key.",
				"Put a queue's full path before the setting, or remove the key.")
		case settingStart(words, ofQueue, groups) > 0 && hadoopconf.Nearest(words[0], "root") == "" &&
			!slices.Contains([]string{"user", "ordering-policy"}, words[0]):
			r.warnOfKey(cause{"unknown-queue", words[0]}, p,
				"This key has no effect, because its queue's path does not start at root.",
				"Write the full path, as in "+capacity.Prefix+"root."+key+".")
		default:
			r.warn(p, "unknown-key", "Hadoop 3.4 has no such setting for the cluster, and ignores the key.",
				spellingFix)
		}
	}
}

// checkPrefix finds a key that was meant for this scheduler: it starts nearly right, or ends as a queue's key does.
func (r *review) checkPrefix(p hadoopconf.Property, words []string, settings, groups *regexp.Regexp) {
	if strings.HasPrefix(p.Key, "yarn.scheduler.fair.") {
		return
	}
	rest := words[min(3, len(words)):]
	if root := slices.Index(words, "root"); root >= 0 && settingStart(words[root+1:], settings, groups) >= 0 {
		rest = words[root:]
	} else if hadoopconf.Nearest(strings.Join(words[:len(words)-len(rest)], ".")+".", capacity.Prefix) == "" {
		return
	}
	start := strings.Join(words[:len(words)-len(rest)], ".")
	r.warnOfKey(cause{"unknown-key", start}, p,
		"Hadoop ignores this key, because it does not start with "+capacity.Prefix,
		"Write "+capacity.Prefix+strings.Join(rest, ".")+", or remove it.")
}

// queueOf finds the deepest queue that the words after root name, and the words that are left.
func (r *review) queueOf(words []string) (*capacity.Queue, []string) {
	q := r.config.Root
	for ; len(words) > 1 && r.config.Queue(q.Path+"."+words[0]) != nil; words = words[1:] {
		q = r.config.Queue(q.Path + "." + words[0])
	}
	return q, words
}

func (r *review) checkQueueKey(p hadoopconf.Property, words []string, settings, groups *regexp.Regexp) {
	q, words := r.queueOf(words)
	switch setting := settingStart(words, settings, groups); {
	case setting < 0:
		name, fix := strings.Join(words, "."), spellingFix
		if successor := renamedSettings()[name]; successor != "" {
			fix = "This is an older name. Write " + successor + ", or remove it."
		}
		r.warnOfKey(cause{"unknown-key", name}, p,
			"Hadoop 3.4 has no such setting for a queue or a template, and ignores the key.", fix)
	case setting > 0 && words[0] != "*" && q.Creation == capacity.NoCreation:
		r.warnOfKey(cause{"unknown-queue", q.Path + "." + words[0]}, p,
			fmt.Sprintf("There is no queue %s.%s, so this key has no effect.", q.Path, strings.Join(words[:setting], ".")),
			fmt.Sprintf("Add %s to %s%s.queues, correct the path, or remove the key.", words[0], capacity.Prefix,
				q.Path))
	}
}

// settingStart finds the word at which queues' names end and a setting starts, or returns -1.
func settingStart(words []string, settings, groups *regexp.Regexp) int {
	rest := strings.Join(words, ".")
	for i, word := range words {
		if settings.MatchString(rest) {
			return i
		}
		if groups.MatchString(word) {
			break
		}
		rest = strings.TrimPrefix(rest[len(word):], ".")
	}
	return -1
}
