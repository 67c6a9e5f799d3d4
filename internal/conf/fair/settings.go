package fair

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// checkSettings validates the scheduler's keys in yarn-site.xml. It follows FairScheduler.initScheduler.
func (r *review) checkSettings() {
	known := []string{prefix + "allocation.file"}
	read := func(name string) hadoopconf.Property {
		known = append(known, prefix+name)
		return r.Read(prefix + name)
	}
	for name := range strings.FieldsSeq(`allow-undeclared-pools user-as-default-queue continuous-scheduling-enabled
		am.preemption assignmultiple sizebasedweight dynamic.max.assign migration.mode no-terminal-rule.check`) {
		r.Boolean(read(name), false)
	}
	for name := range strings.FieldsSeq("locality.threshold.node locality.threshold.rack reservable-nodes") {
		r.Float(read(name), 0)
	}
	for name := range strings.FieldsSeq("locality-delay-node-ms locality-delay-rack-ms update-interval-ms") {
		r.Integer(read(name), 0, 64)
	}
	r.Integer(read("continuous-scheduling-sleep-ms"), 0, 32)
	r.Integer(read("max.assign"), 0, 32)
	r.Float(r.Read("yarn.scheduler.reservation-threshold.increment-multiple"), 0)
	threshold, beforeKill := read("preemption.cluster-utilization-threshold"), read("waitTimeBeforeKill")
	beforeCheck := read("waitTimeBeforeNextStarvationCheck")
	if r.Boolean(read("preemption"), false) {
		r.Integer(beforeKill, 0, 32)
		r.Integer(beforeCheck, 0, 64)
		if r.Float(threshold, 0) >= 1 {
			r.Warn(threshold, "no-effect", "The cluster's use never exceeds this fraction, so nothing is preempted.",
				"Write 0.8 for 80%.")
		}
	}
	r.checkIncrements()
	r.checkSpelling(known)
}

// checkIncrements follows FairSchedulerConfiguration.getIncrementAllocation.
func (r *review) checkIncrements() {
	for position, declared := range r.types {
		name, older, bits := declared.Name, "yarn.scheduler.increment-allocation-vcores", 32
		if position == resource.Memory {
			name, older, bits = "memory-mb", "yarn.scheduler.increment-allocation-mb", 64
		}
		p := r.Read("yarn.resource-types." + name + ".increment-allocation")
		var increment int64
		switch {
		case p.IsSet():
			increment = r.increment(p, declared.Unit)
		case position < resource.FirstCustom:
			p = r.Read(older)
			increment = r.Integer(p, 1, bits)
		}
		if position < resource.FirstCustom && increment <= 0 {
			r.Refuse(p, "bad-allocation", "The increment is not above 0.", "Raise it, or remove the key.")
		}
	}
}

func (r *review) increment(p hadoopconf.Property, declared resource.Unit) int64 {
	if match := regexp.MustCompile(`^([0-9]+) ?([a-zA-Z]*)$`).FindStringSubmatch(p.Value); match != nil {
		amount, err := strconv.ParseInt(match[1], 10, 64)
		if err == nil && match[2] != "" {
			amount, err = resource.Convert(amount, resource.Unit(match[2]), declared)
		}
		if err == nil {
			return amount
		}
	}
	r.BadNumber(p, "a whole number with an optional unit", "Write it as 512 or 1Gi, with no space around it.")
	return 1
}

func (r *review) checkSpelling(keys []string) {
	for _, p := range r.WithPrefix("") {
		if slices.Contains(keys, p.Key) || strings.HasPrefix(p.Key, prefix+"am.preemption.") {
			continue
		}
		fix := "Correct its spelling, or remove it."
		if meant := hadoopconf.Nearest(p.Key, keys...); meant != "" {
			fix = fmt.Sprintf("Write %s, or remove it.", meant)
		} else if !strings.HasPrefix(p.Key, prefix) {
			continue
		}
		r.Warn(p, "unknown-key", "Hadoop 3.4 has no such setting, and ignores the key.", fix)
	}
}
