package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
)

// exitUnreadable is check's status when it could not read what it was given.
const exitUnreadable = 2

type checkFlags struct {
	*connectionFlags
	confDir, scenario, format string
	policyFile                string
	all, asEdit               bool
	// These are false for a value from the environment, which may be meant for another command.
	scenarioGiven, urlGiven, policyGiven bool
}

func checkCommand(app *kingpin.Application) command {
	clause := app.Command("check", "Review a Hadoop configuration, a policy file, or both. With --scenario or --yarn.url, also print what each queue gets. Exits 1 on errors, 2 if it cannot be read.")
	flags := &checkFlags{}
	clause.Flag("hadoop.conf-dir", "Directory with capacity-scheduler.xml or fair-scheduler.xml, and Hadoop's other files. Defaults to $HADOOP_CONF_DIR.").
		PlaceHolder("DIR").StringVar(&flags.confDir)
	clause.Flag("scenario", "Scenario file with the nodes for which to work out each queue's amounts.").
		PlaceHolder("FILE").IsSetByUser(&flags.scenarioGiven).StringVar(&flags.scenario)
	clause.Flag("queues.policy-file", "Policy file to review, also against the configuration's queues and resources.").
		PlaceHolder("FILE").IsSetByUser(&flags.policyGiven).StringVar(&flags.policyFile)
	clause.Flag("format", "Format of the report: text or json.").
		Default("text").EnumVar(&flags.format, "text", "json")
	clause.Flag("all", "With --yarn.url, also list the amounts that stay as they are.").BoolVar(&flags.all)
	addAsEditFlag(clause, &flags.asEdit)
	flags.connectionFlags = addConnectionFlags(clause)
	clause.GetFlag("yarn.url").IsSetByUser(&flags.urlGiven)
	const example = "--hadoop.conf-dir /etc/hadoop/conf"
	return command{clause: clause, example: example, run: flags.run, interruptedStatus: exitUnreadable}
}

func (f *checkFlags) run(ctx context.Context, stdout, _ io.Writer) error {
	if f.policyFile != "" && cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR")) == "" {
		f.policyGiven = true
		return f.finish(stdout, &check.Report{Findings: []check.Finding{}}, nil, nil)
	}
	config, err := f.inspect()
	if err != nil {
		return &exitError{exitUnreadable, err}
	}
	// The findings are worth having even if the nodes cannot be read.
	var nodes *check.Nodes
	var nodesErr error
	if config.Root != nil && len(config.Errors) == 0 {
		nodes, nodesErr = f.nodes(ctx, config)
	}
	if ctx.Err() != nil {
		return &exitError{exitUnreadable, errInterrupted}
	}
	report := check.Review(config, nodes)
	if config.Root == nil && (f.scenario != "" || len(f.urls) > 0) {
		report.NotChecked = append(report.NotChecked, "Amounts and present use, which need the Capacity Scheduler.")
	}
	if err = f.finish(stdout, report, config, nodes); nodesErr != nil {
		return &exitError{exitUnreadable, nodesErr}
	}
	return err
}

// finish adds the policy file to a report, and writes it.
func (f *checkFlags) finish(stdout io.Writer, report *check.Report, config *capacityconf.Config, nodes *check.Nodes) error {
	if f.policyGiven {
		if err := report.ReviewPolicy(f.policyFile, config, nodes); err != nil {
			return &exitError{exitUnreadable, fmt.Errorf("--queues.policy-file: %w", err)}
		}
	}
	write := func(to io.Writer) error { return report.WriteText(to, f.all) }
	if f.format == "json" {
		write = report.WriteJSON
	}
	if err := write(stdout); err != nil {
		return &exitError{exitUnreadable, err}
	}
	if report.Errors > 0 {
		return &exitError{status: exitFailed}
	}
	return nil
}

func (f *checkFlags) inspect() (*capacityconf.Config, error) {
	directory := cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR"))
	if directory == "" {
		return nil, errors.New("check needs --hadoop.conf-dir or HADOOP_CONF_DIR, or --queues.policy-file")
	}
	switch {
	case f.scenarioGiven && f.urlGiven:
		return nil, errors.New("--scenario and --yarn.url both give the nodes: choose one")
	case f.urlGiven:
		f.scenario = ""
	}
	return check.Inspect(hadoopconf.Dir(directory))
}

// nodes returns nil if no flag gives any.
func (f *checkFlags) nodes(ctx context.Context, config *capacityconf.Config) (*check.Nodes, error) {
	if f.scenario != "" {
		loaded, err := scenario.Load(f.scenario)
		if err != nil {
			return nil, err
		}
		return check.ScenarioNodes(loaded, config.Types)
	}
	if len(f.urls) == 0 {
		return nil, nil
	}
	provider, err := f.connect()
	if err != nil {
		return nil, err
	}
	defer provider.Close()
	snapshot, err := liveCluster(ctx, provider)
	if err != nil {
		return nil, fmt.Errorf("cannot read the live cluster: %w", err)
	}
	nodes, err := check.LiveNodes(snapshot, config.Types)
	if stored := provider.StoredQueues(ctx, snapshot); stored != nil && err == nil {
		nodes.CompareWithStore(config.CompareWithStore(stored, f.asEdit))
	}
	return nodes, err
}

func addAsEditFlag(clause *kingpin.CmdClause, target *bool) {
	clause.Flag("as-edit", "With --yarn.url and a mutable configuration store, treat every difference between capacity-scheduler.xml "+
		"and the store as your edit, even if the file may be out of date.").BoolVar(target)
}

func liveCluster(ctx context.Context, provider *rm.Provider) (*cluster.Snapshot, error) {
	// The scheduler alone does not give what a queue holds of custom resources.
	snapshot := provider.Snapshot(ctx, cluster.WholeCluster|cluster.ApplicationUsage|cluster.ConfigurationStore)
	if snapshot.Has(cluster.SourceScheduler) {
		return snapshot, nil
	}
	if snapshot.Standby() {
		return nil, errors.New("the ResourceManager is a standby: pass --yarn.url for each member of the HA set")
	}
	var causes []error
	for _, manager := range snapshot.ResourceManagers {
		causes = append(causes, manager.Err)
	}
	for _, source := range snapshot.Sources {
		causes = append(causes, source.Err)
	}
	return nil, cmp.Or(append(causes, errors.New("it gave no queues"))...)
}
