package story

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

var (
	missingCommand = regexp.MustCompile(`(?m)([^\s:]+: (?:No such file or directory|(?:command )?not found))$`)
	memoryUsage    = regexp.MustCompile(`Current usage: ([\d.,]+ [KMGTP]?B of [\d.,]+ [KMGTP]?B) physical memory used; ` +
		`([\d.,]+ [KMGTP]?B of [\d.,]+ [KMGTP]?B) virtual memory used`)
	// javaError has those of the JVM's errors whose cure is known.
	javaError = regexp.MustCompile(`java\.lang\.(ClassNotFoundException|NoClassDefFoundError|NoSuchMethodError|UnsupportedClassVersionError|` +
		`OutOfMemoryError: (?:Java heap space|GC overhead))|Error: (Could not find or load main class)`)
)

// describeExit is for an ApplicationMaster that the NodeManager did not stop.
func (j *Job) describeExit(o *Outcome, ending outcome.Ending) {
	switch code := ending.ExitCode; {
	case !ending.Exited:
	case o.Cause == outcome.CommandNotFound:
		j.quote(o, missingCommand.FindStringSubmatch(ending.Message))
	case code == 137:
		o.Summary = strings.Replace(o.Summary, "a signal", "SIGKILL", 1)
		o.Advice = "Most likely the kernel's OOM killer sent it: look in dmesg on the node. If so, raise the ApplicationMaster's memory."
	case code == 143:
		o.Summary = strings.Replace(o.Summary, "a signal", "SIGTERM", 1)
		o.Advice = "Somebody or something on the node stopped it, such as a restart of the NodeManager. Read the NodeManager's log."
	default:
		o.Summary = fmt.Sprintf("Its ApplicationMaster exited with code %d.", code)
		if hint := cmp.Or(hintOfError(ending.Message), j.hintOfCode(code)); hint != "" && ending.Variant == "" {
			o.Advice = hint + " Read the end of its stderr."
		}
	}
}

// hintOfError goes by the last of the JVM's errors in a log. It quotes nothing, so everybody may read it.
func hintOfError(log string) string {
	found := javaError.FindAllStringSubmatch(log, -1)
	if found == nil {
		return ""
	}
	switch name := found[len(found)-1][1]; {
	case name == "UnsupportedClassVersionError":
		return "Its stderr reports a class that was built for a later Java, so most likely the node's Java is too old for the job."
	case name == "NoSuchMethodError":
		return "Its stderr reports a missing method, so most likely its class path has the wrong version of a library."
	case strings.HasPrefix(name, "OutOfMemoryError"):
		return "Its stderr reports a full Java heap, so most likely the ApplicationMaster needs a larger one."
	}
	return "Its stderr reports a missing class, so most likely its class path lacks a jar."
}

// hintOfCode has the codes of the shell, and those of Spark's ApplicationMaster.
func (j *Job) hintOfCode(code int) string {
	switch code {
	case 126:
		return "From the shell, 126 most likely means that a command is not executable."
	case 134, 135, 139:
		return fmt.Sprintf("%d most likely means that the process crashed. A JVM then writes its report to stdout.", code)
	}
	if !strings.EqualFold(j.Type, "spark") {
		return ""
	}
	return map[int]string{
		10: "From Spark, 10 most likely means an exception in its ApplicationMaster, such as a driver that it cannot reach.",
		11: "From Spark, 11 most likely means that too many executors failed.",
		13: "From Spark, 13 most likely means that the job's code ended or failed before it had made a SparkContext on YARN.",
		15: "From Spark, 15 most likely means that the job's code threw an exception.",
	}[code]
}

func (j *Job) describeMemory(o *Outcome, ending outcome.Ending) {
	if usage := memoryUsage.FindStringSubmatch(ending.Message); usage != nil {
		used := usage[1]
		if o.Cause == outcome.VirtualMemory {
			used = usage[2]
		}
		o.Summary = fmt.Sprintf("%s: it used %s.", strings.TrimSuffix(o.Summary, "."), used)
	}
	if o.Cause == outcome.PhysicalMemory {
		o.Advice = sentences(o.Advice, map[string]string{
			"spark":     "In Spark that is spark.driver.memoryOverhead, or in client mode spark.yarn.am.memoryOverhead.",
			"mapreduce": "In MapReduce that is yarn.app.mapreduce.am.resource.mb.",
			"tez":       "In Tez that is tez.am.resource.memory.mb.",
		}[strings.ToLower(j.Type)])
	}
}
