package check

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// ReviewPolicy adds the findings on a policy file, and fails only if that cannot be read. The other arguments may be nil.
func (r *Report) ReviewPolicy(path string, config *capacityconf.Config, nodes *Nodes) error {
	own, err := policy.Load(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	if err != nil {
		finding := Finding{
			Severity: Error, Rule: "bad-policy", File: path, Cases: 1, Message: strings.TrimPrefix(err.Error(), path+": "),
			Fix: "Correct it. The exporter does not start with this file.",
		}
		if placed, ok := errors.AsType[*yamlfile.Error](err); ok {
			finding.Line, finding.Message = placed.Line, placed.Cause.Error()
		}
		r.Findings = slices.Insert(r.Findings, 0, finding)
		r.Errors++
		return nil
	}
	p := &policyReview{review{config: config, warnings: findings{severity: Warning}}, path, own}
	if config != nil {
		p.checkResources()
	}
	if config != nil && config.Root != nil && len(config.Errors) == 0 {
		p.checkQueues()
		p.checkPartitions(nodes)
	} else {
		r.NotChecked = append(r.NotChecked,
			"Whether the policy file's queues and partitions exist. That needs a valid configuration of the Capacity Scheduler in --hadoop.conf-dir.")
	}
	r.Warnings += r.add(&p.warnings)
	return nil
}

type policyReview struct {
	review
	path   string
	policy *policy.Policy
}

func (p *policyReview) unknown(line int, key, rule, message, name string, choices []string) {
	fix := spellingFix
	if nearest := hadoopconf.Nearest(name, choices...); nearest != "" {
		fix = fmt.Sprintf("Did you mean %s?", nearest)
	}
	p.warnings.add(cause{rule, fmt.Sprint(line, name)}, hadoopconf.Property{File: p.path, Line: line, Key: key}, message, fix)
}

// checkQueues passes any name below a parent that creates queues.
func (p *policyReview) checkQueues() {
	var paths []string
	for queue := range p.config.Root.All() {
		paths = append(paths, queue.Path)
	}
	for _, path := range p.policy.Paths() {
		above := path
		for p.config.Queue(above) == nil {
			above = above[:strings.LastIndexByte(above, '.')]
		}
		if found := p.config.Queue(above); above == path || found.Creation != capacity.NoCreation || found.Reservable {
			continue
		}
		if len(p.warnings.list) >= mostPerRule {
			paths = nil // The finding is only counted, so it needs no guess.
		}
		p.unknown(p.policy.Line(path), path, "policy-unknown-queue",
			fmt.Sprintf("There is no queue %s, so its team is not billed and its other keys do nothing.", path), path, paths)
	}
}

func (p *policyReview) checkResources() {
	var names []string
	for _, kind := range p.config.Types {
		names = append(names, kind.Name)
	}
	for _, price := range p.policy.Prices() {
		if !slices.Contains(names, price.Resource) {
			p.unknown(price.Line, "prices", "policy-unknown-resource",
				fmt.Sprintf("There is no resource %s, so this price is never used.", price.Resource), price.Resource, names)
		}
	}
}

func (p *policyReview) checkPartitions(nodes *Nodes) {
	names := append(p.config.Root.Partitions(), cluster.DefaultPartition)
	if nodes != nil {
		names = slices.AppendSeq(names, maps.Keys(nodes.sizes))
	}
	slices.Sort(names)
	for _, price := range p.policy.Prices() {
		if price.Partition != "" && !slices.Contains(names, price.Partition) {
			p.unknown(price.Line, "prices", "policy-unknown-partition",
				fmt.Sprintf("No queue has a capacity on the partition %s, so this price may never be used.", price.Partition), price.Partition, names)
		}
	}
}
