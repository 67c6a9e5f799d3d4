package story

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

var (
	// askedQueue is for a job that only a ledger has, which keeps no made-up name of a queue.
	askedQueue = regexp.MustCompile(` to (?:unknown|ambiguous|non-leaf) queue ?: (\S+)`)
	// refusingQueue can be a parent of the application's.
	refusingQueue = regexp.MustCompile(`^(?:\S+: )?Queue (\S+) (?:is STOPPED|already has (\d{1,9}) )`)
)

const capacityPrefix = "yarn.scheduler.capacity."

// describeQueue joins an ending with the queues as they are now.
func (j *Job) describeQueue(o *Outcome, ending outcome.Ending) {
	path, limit := j.Queue, ""
	if match := refusingQueue.FindStringSubmatch(ending.Message); match != nil && o.Cause.Rejected() {
		if limit = match[2]; strings.HasPrefix(path+".", match[1]+".") {
			path = match[1]
		}
	}
	var settings cluster.QueueSettings
	if queue := j.findQueue(path); queue != nil {
		settings = queue.Settings
	}
	switch cause, variant := o.Cause, ending.Variant; {
	case cause == outcome.BadQueue:
		j.describeBadQueue(o, ending)
	case cause == outcome.QueueStopped:
		o.Summary = fmt.Sprintf("It was rejected: %s was STOPPED.", path)
		o.Advice = fmt.Sprintf("Use another queue, or set %s%s.state to RUNNING and refresh the queues.", capacityPrefix, path)
	case cause == outcome.QueueFull && variant == "" && limit != "":
		o.Summary = fmt.Sprintf("It was rejected: %s had reached its limit of applications, which was %s.", path, limit)
		o.Advice = fmt.Sprintf("Submit it again when others have ended, or raise %s%s.maximum-applications.", capacityPrefix, path)
	case cause == outcome.Preempted && variant == "":
		o.Summary = strings.Replace(o.Summary, "its queue", cmp.Or(path, "its queue"), 1)
		if strings.HasPrefix(j.Account.Diagnostics, "Application "+j.ID+" failed 1 times") && j.lastAttempt() < 2 {
			o.Summary += " It was allowed one attempt."
		}
	case cause == outcome.TooLarge && settings.MaximumAllocation.Complete():
		memory, vcores := settings.MaximumAllocation[resource.Memory], settings.MaximumAllocation[resource.VCores]
		o.Advice += fmt.Sprintf(" The largest in %s has %s and %s.", path,
			j.Snapshot.Types[resource.Memory].Unit.Words(memory), wording.Plural(int(vcores), "vcore"))
	case cause == outcome.Lifetime && variant == "":
		j.describeLifetime(o, settings)
	}
}

func (j *Job) findQueue(path string) *cluster.Queue {
	if j.Snapshot.Root == nil {
		return nil
	}
	return j.Snapshot.Root.Find(path)
}

// describeLifetime names a queue's setting only if that is the lifetime which the application had.
func (j *Job) describeLifetime(o *Outcome, settings cluster.QueueSettings) {
	if j.Expires.IsZero() || j.Account.Submitted.IsZero() {
		return
	}
	lifetime := j.Expires.Sub(j.Account.Submitted).Round(time.Second)
	// Hadoop counts from when the submission arrived, which is a little before its startedTime.
	is := func(seconds int64) bool {
		return seconds > 0 && (time.Duration(seconds)*time.Second-lifetime).Abs() <= time.Second
	}
	setting, seconds := "default-application-lifetime", settings.DefaultLifetime
	if is(settings.MaxLifetime) {
		setting, seconds = "maximum-application-lifetime", settings.MaxLifetime
	}
	if !is(seconds) {
		o.Summary = fmt.Sprintf("It had reached the end of its lifetime of %s, counted from submission.", wording.Duration(lifetime))
		if o.Advice = "Ask for a longer lifetime, up to the queue's maximum-application-lifetime."; j.findQueue(j.Queue) != nil {
			o.Owner, o.Advice = outcome.Job, "No setting of its queue has that value now, so most likely the job asked for it. "+o.Advice
		}
		return
	}
	o.Summary = fmt.Sprintf("It had reached %s's %s of %d s, counted from submission.", j.Queue, setting, seconds)
	o.Advice = fmt.Sprintf("Use a queue with a longer lifetime, or raise %s%s.%s.", capacityPrefix, j.Queue, setting)
	if setting == "maximum-application-lifetime" && settings.DefaultLifetime == seconds {
		o.Advice += " If default-application-lifetime is set, raise that too."
	}
}

func (j *Job) describeBadQueue(o *Outcome, ending outcome.Ending) {
	name := j.AskedQueue
	if match := askedQueue.FindStringSubmatch(ending.Message); name == "" && match != nil {
		name = match[1]
	}
	var leaves, same, below []string
	for leaf := range j.Snapshot.Root.Leaves() {
		// An auto-created queue is somebody's own.
		if !leaf.AutoCreated && leaf.State != "stopped" && leaf.State != "draining" {
			leaves = append(leaves, leaf.Path)
		}
		if strings.HasSuffix(leaf.Path, "."+name) {
			same = append(same, leaf.Path)
		} else if strings.Contains("."+leaf.Path, "."+name+".") {
			below = append(below, leaf.Path)
		}
	}
	// A submitter chooses the name, so it is shown only if it is Hadoop's default, part of a real path, or text may be.
	shown := "of that name"
	if name != "" && (j.ShowText || name == "default" || name == "root.default" || len(same)+len(below) > 0) {
		shown = fmt.Sprintf("%.200s", name)
	}
	switch ending.Variant {
	case outcome.UnknownQueue:
		o.Summary = fmt.Sprintf("It was rejected: there was no queue %s.", shown)
		o.Advice = sentences(o.Advice, nearMatches(name, leaves), listed("The leaves are", leaves))
	case outcome.AmbiguousQueue:
		if len(same) > 1 {
			o.Summary = fmt.Sprintf("It was rejected: %s can be %s.", shown, wording.Abridge(same))
			o.Summary = strings.Replace(o.Summary, ", "+same[len(same)-1]+".", " or "+same[len(same)-1]+".", 1)
		}
	case outcome.ParentQueue:
		o.Advice = sentences(o.Advice, listed("The leaves below it are", below))
	case outcome.NoPlacement:
		if j.Snapshot.Root != nil && name != "" && len(same)+len(below) == 0 {
			o.Summary += fmt.Sprintf(" There is no queue %s, and no rule created one.", shown)
		}
		o.Advice = sentences(o.Advice, nearMatches(name, leaves), listed("The leaves are", leaves))
	}
}

func listed(lead string, paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return fmt.Sprintf("%s: %s.", lead, wording.Abridge(paths))
}

// nearMatches are the leaves whose path or last part is the name's, or a likely misspelling of it.
func nearMatches(name string, leaves []string) string {
	last := func(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
	var shortNames []string
	for _, leaf := range leaves {
		shortNames = append(shortNames, last(leaf))
	}
	nearest := hadoopconf.Nearest(last(name), shortNames...)
	if nearest == "" {
		nearest = last(hadoopconf.Nearest(name, leaves...))
	}
	return listed("Nearest to the name", slices.DeleteFunc(slices.Clone(leaves), func(leaf string) bool { return last(leaf) != nearest }))
}
