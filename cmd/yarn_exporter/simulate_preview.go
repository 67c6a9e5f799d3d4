package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/sim/preview"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// preview captures the live cluster, and reports what a refresh from --hadoop.conf-dir would do to it.
func (f *simulateFlags) preview(ctx context.Context, stdout io.Writer, bar *progress) error {
	switch {
	case f.scenario != "":
		return &exitError{exitUsage, errors.New("--scenario and --yarn.url both give the nodes and the work: choose one")}
	case f.confDir == "":
		return &exitError{exitUsage, errors.New("--yarn.url needs --hadoop.conf-dir, with the configuration to preview")}
	}
	options, err := f.collectorOptions()
	if err != nil {
		return err
	}
	// A fault in the files should cost the ResourceManager nothing.
	config, err := capacityconf.Load(hadoopconf.Dir(f.confDir))
	if err != nil {
		return f.asRefusedRefresh(err)
	}
	captured, err := f.live.capture(ctx, bar, true)
	if err != nil {
		return err
	}
	config, lead, err := f.queuesToPreview(config, captured.Stored)
	if err != nil {
		return err
	}
	logger := f.newLogger(bar)
	caveats := append(f.missingSite(), captured.State.Unseen...)
	warnings := warningsTo(logger, time.Now())
	var unmodelled []hadoopconf.Property
	warnings.Unmodelled = func(p hadoopconf.Property) {
		if p.Key != capacityconf.StoreKey || captured.Stored == nil {
			unmodelled = append(unmodelled, p)
		}
	}
	warnings.Refused = func(err error) { caveats = append(caveats, fmt.Sprintf("Left out: %s.", err)) }
	simulated, err := preview.Refresh(config, captured.State, captured.Snapshot, warnings)
	if err != nil {
		return f.asRefusedRefresh(err)
	}
	if err := runToEnd(ctx, simulated, 0, bar, func() {}); err != nil {
		return err
	}
	caveats = append(caveats, preview.NotModelled(unmodelled)...)
	if f.once && !f.report {
		for _, caveat := range append(lead, caveats...) {
			logger.Warn("The prediction may be off", "why", caveat)
		}
		yarn, err := exporter.Simulate(simulated, options)
		if err != nil {
			return err
		}
		return yarn.Series.WriteText(ctx, stdout)
	}
	outcome := preview.NewOutcome(ctx, simulated, captured.Snapshot)
	outcome.Caveats = caveats
	var text strings.Builder
	for _, line := range lead {
		fmt.Fprintln(&text, wording.Printable(line))
	}
	if len(lead) > 0 {
		fmt.Fprintln(&text)
	}
	if _, err := fmt.Fprintf(stdout, "%s%s It has %s and %s.\n", &text, captured.State.Description,
		wording.Plural(len(captured.State.Nodes), "node"),
		wording.Plural(len(captured.State.Applications), "application")); err != nil {
		return err
	}
	return outcome.WriteText(stdout)
}

// queuesToPreview takes a mutable store's own queues in place of a file that may be stale, and says so.
func (f *simulateFlags) queuesToPreview(file *capacityconf.Config, stored *cluster.StoredQueues) (*capacityconf.Config, []string, error) {
	if stored == nil || file.Root == nil {
		return file, nil, nil
	}
	switch comparison := file.CompareWithStore(stored, f.asEdit); {
	case !comparison.MayBeStale:
		return file, comparison.Lines(), nil
	case comparison.Err != nil:
		return nil, nil, errors.New(strings.Join(comparison.Lines(), "\n"))
	default:
		return comparison.Stored, append(comparison.Lines(), "What follows is for the store's own queues."), nil
	}
}

// missingSite warns that defaults stand in for the cluster's own settings.
func (f *simulateFlags) missingSite() []string {
	if _, err := os.Stat(filepath.Join(f.confDir, hadoopconf.YarnSiteFile)); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return []string{"The directory has no yarn-site.xml, so preemption is taken to be off, and the allocation limits to " +
		"be Hadoop's defaults."}
}

func (f *simulateFlags) asRefusedRefresh(err error) error {
	if _, refused := errors.AsType[capacityconf.RefusedError](err); !refused {
		return err
	}
	lines := append([]string{err.Error()}, f.missingSite()...)
	return fmt.Errorf("the ResourceManager would refuse this refresh, and keep its queues as they are:\n%s",
		strings.Join(lines, "\n"))
}
