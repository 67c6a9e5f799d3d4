// Package check reviews a Hadoop configuration: what the ResourceManager would refuse, what it would accept
// but operators regret, and what each queue would get on a given set of nodes.
package check

import (
	"fmt"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/fair"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// Severity says whether Hadoop would refuse what a finding is about.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one fault, shown by its first case. Line is 0 if the key is missing and belongs to no queue.
type Finding struct {
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Key      string   `json:"key"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// Cases counts all that have this cause, and Also names the next few.
	Cases int      `json:"cases"`
	Also  []string `json:"also,omitempty"`
}

// Report is the outcome of a review.
type Report struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Findings has the errors first, and then follows the files.
	Findings []Finding `json:"findings"`
	// LeftOut counts, by rule, the errors and warnings that are too many to list.
	LeftOut map[string]int `json:"left_out,omitempty"`
	// NotChecked names, in sentences, what can still stop the ResourceManager or was not reviewed.
	NotChecked []string `json:"not_checked"`
	// Amounts is empty without nodes, and when the files have errors.
	Amounts []Amount `json:"amounts,omitempty"`
	// Store is set for a live cluster with a mutable one.
	Store cluster.Store `json:"store,omitempty"`
	// Changes are from the live cluster: any key under a mutable store, and otherwise those that it publishes.
	Changes []capacityconf.Change `json:"changes,omitempty"`

	// Lead is the lines that the text starts with.
	Lead []string `json:"-"`
}

// Inspect reads the configuration of any scheduler, and fails only if a file cannot be read or is not XML.
func Inspect(source hadoopconf.Source) (*capacityconf.Config, error) {
	config, err := capacityconf.Inspect(source)
	if err != nil || config.Scheduler != cluster.Fair {
		return config, err
	}
	problems, err := fair.Review(config.Site(), config.Types, config.MaximumAllocation)
	if err != nil {
		return nil, err
	}
	config.Errors = append(config.Errors, problems.Errors...)
	config.Warnings = append(config.Warnings, problems.Warnings...)
	config.Unchecked = append(config.Unchecked, problems.Unchecked...)
	return config, nil
}

// review holds a configuration while its warnings are gathered.
type review struct {
	config           *capacityconf.Config
	errors, warnings findings
	changes          []capacityconf.Change
}

// warn reports a case that has its own cause.
func (r *review) warn(at hadoopconf.Property, rule, message, fix string) {
	r.warnings.addProblems([]hadoopconf.Problem{{Property: at, Rule: rule, Message: message, Fix: fix}})
}

// warnOfKey reports a key, together with the others of the same cause.
func (r *review) warnOfKey(c cause, at hadoopconf.Property, message, fix string) {
	if !r.warnings.count(c, func() string { return at.Key }) {
		r.warnings.add(c, at, message, fix)
	}
}

// Review checks a configuration, on some nodes unless they are nil. With live nodes it counts the queues
// that the cluster has auto-created. It changes neither argument.
func Review(config *capacityconf.Config, nodes *Nodes) *Report {
	r := &review{config: config, errors: findings{severity: Error}, warnings: findings{severity: Warning}}
	r.errors.addProblems(config.Errors)
	r.warnings.addProblems(config.Warnings)
	report := &Report{Findings: []Finding{}, NotChecked: notChecked(config, nodes)}
	r.checkScheduler()
	if config.Root != nil {
		r.checkKeys()
	}
	// What follows from a refused tree would be noise.
	if len(config.Errors) == 0 {
		r.checkNodeSizes(nodes)
	}
	if config.Root != nil && len(config.Errors) == 0 {
		r.checkDefaultQueue()
		r.checkPlacesOfSettings()
		r.checkACLs()
		report.Amounts = r.checkQueues(nodes)
	}
	if nodes != nil && nodes.store != nil {
		r.reportStore(report, nodes.store)
	} else if report.Changes = r.changes; len(r.changes) > 0 {
		report.Lead = append([]string{"Settings that change:"}, capacityconf.ListChanges(r.changes)...)
	}
	if slices.ContainsFunc(report.Amounts, func(a Amount) bool { return a.TodayMax != nil && a.TodayAllocated == nil }) {
		report.NotChecked = append(report.NotChecked, "Present use where the live cluster did not give it.")
	}
	report.Errors, report.Warnings = report.add(&r.errors), report.add(&r.warnings)
	return report
}

// reportStore replaces what the files alone say of the store with what the ResourceManager says.
func (r *review) reportStore(report *Report, store *capacityconf.StoreComparison) {
	report.Store, report.Changes, report.Lead = store.Store, store.Changes, store.Lines()
	if store.Err == nil {
		report.NotChecked = slices.DeleteFunc(report.NotChecked, func(item string) bool { return item == capacityconf.StoreUnchecked })
	}
	r.warnings.list = slices.DeleteFunc(r.warnings.list, func(f *Finding) bool { return f.Rule == "mutable-store" })
	if store.MayBeStale {
		report.Amounts = nil
		r.warn(r.config.Root.Declared, "mutable-store",
			fmt.Sprintf("This file may be older than the %s store, so it was not checked as a change to the live queues.", store.Store),
			"Start from the store's configuration, or pass --as-edit.")
	}
}

// checkScheduler warns where a report without errors could be taken for one on the Capacity Scheduler's queues.
func (r *review) checkScheduler() {
	class := r.config.Lookup(capacityconf.SchedulerKey)
	switch {
	case r.config.Scheduler == cluster.FIFO:
		r.warn(class, "not-capacity",
			"The FIFO scheduler has no queues, so only resource types, allocation limits and node amounts were checked.",
			"Use the Capacity Scheduler to give teams queues of their own.")
	case r.config.Scheduler == cluster.Fair && r.config.Site().Has(hadoopconf.CapacityFile):
		r.warn(class, "not-capacity",
			"The scheduler is Fair, so the queues in "+hadoopconf.CapacityFile+" have no effect, and were not checked.",
			"Remove that file if Fair is meant, or else remove this key.")
	}
}

func notChecked(config *capacityconf.Config, nodes *Nodes) []string {
	items := slices.Clone(config.Unchecked)
	for scheduler, file := range map[cluster.Scheduler]string{
		cluster.Capacity: hadoopconf.FairFile, cluster.Fair: hadoopconf.CapacityFile,
	} {
		if config.Scheduler == scheduler && config.Site().Has(file) {
			items = append(items, file+", since "+capacityconf.SchedulerKey+" does not choose its scheduler.")
		}
	}
	if nodes != nil && nodes.today != nil && nodes.today.Scheduler != cluster.Capacity {
		items = append(items, "The refresh: the live cluster has another scheduler, which only a restart replaces.")
	}
	if nodes != nil && nodes.today != nil && nodes.today.Scheduler == cluster.Capacity && nodes.store == nil {
		items = append(items, otherChangesUnchecked)
	}
	return append(items, "Settings outside the scheduler, such as addresses, security, HA and recovery.")
}

func (r *Report) add(f *findings) int {
	shown, leftOut := f.sorted()
	r.Findings = append(r.Findings, shown...)
	for rule, count := range leftOut {
		if r.LeftOut == nil {
			r.LeftOut = map[string]int{}
		}
		r.LeftOut[rule] += count
	}
	return len(f.list)
}
