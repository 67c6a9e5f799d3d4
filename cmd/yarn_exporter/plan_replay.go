package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/sim/plan"
	"github.com/yarnexporter/yarn_exporter/internal/sim/replay"
)

const (
	// mostAddedNodes is the limit on a scenario's nodes too.
	mostAddedNodes = 100_000
	// searchTime lets a suggestion be written within three minutes.
	searchTime = 170 * time.Second
)

type replayFlags struct {
	confDir, compare, suggest string
	addNodes                  []string
}

func (f *replayFlags) declare(clause *kingpin.CmdClause) {
	clause.Flag("hadoop.conf-dir", "Directory with today's Hadoop files. The recorded jobs are replayed under them.").
		PlaceHolder("DIR").StringVar(&f.confDir)
	clause.Flag("compare", "Replay the jobs under the Hadoop files in this directory too.").PlaceHolder("DIR").StringVar(&f.compare)
	clause.Flag("add-nodes", "Replay the jobs with N more nodes of a partition's usual size. The default partition is _default. Repeat it for others.").
		PlaceHolder("PARTITION=N").StringsVar(&f.addNodes)
	clause.Flag("suggest", "Search for better guarantees and maximums, and write the files into this new or empty directory.").
		PlaceHolder("DIR").StringVar(&f.suggest)
}

func (f *replayFlags) asksForChange() bool { return f.compare+f.suggest != "" || len(f.addNodes) > 0 }

// question finds what is wrong with the flags and the files before the ledger is read.
func (f *replayFlags) question() (q plan.Question, err error) {
	switch {
	case f.confDir == "" && f.asksForChange():
		return q, &exitError{exitUsage, errors.New("--compare, --add-nodes and --suggest need today's files: pass --hadoop.conf-dir")}
	case f.confDir == "":
		return q, nil
	case f.compare != "" && f.suggest != "":
		return q, &exitError{exitUsage, errors.New("pass either --compare or --suggest")}
	}
	q.Added, q.SuggestInto, q.Deadline = replay.Added{}, f.suggest, time.Now().Add(searchTime)
	for _, given := range f.addNodes {
		partition, number, _ := strings.Cut(given, "=")
		count, err := strconv.Atoi(number)
		if q.Added[partition] += count; err != nil || count < 1 || q.Added[partition] > mostAddedNodes {
			return q, &exitError{exitUsage, fmt.Errorf("--add-nodes is %q: write a partition and from 1 to %d nodes, as in _default=2", given, mostAddedNodes)}
		}
	}
	if q.Today, err = capacityconf.Load(hadoopconf.Dir(f.confDir)); err != nil {
		return q, fmt.Errorf("--hadoop.conf-dir: %w", err)
	}
	if f.suggest != "" {
		if err := q.Today.CheckCopy(f.suggest); err != nil {
			return q, fmt.Errorf("--suggest: %w", err)
		}
	}
	if f.compare != "" {
		if q.Other, err = capacityconf.Load(hadoopconf.Dir(f.compare)); err != nil {
			return q, fmt.Errorf("--compare: %w", err)
		}
	}
	return q, nil
}

// replayAndWrite still writes what the plan has where the ledger, the scheduler or the folder allow no more.
func (f *replayFlags) replayAndWrite(ctx context.Context, made *plan.Plan, question plan.Question, stderr io.Writer, write func() error) error {
	if question.Today == nil {
		return write()
	}
	bar := newProgress(stderr)
	question.Progress = func(doing string, share float64) { bar.showLine("%s (%.0f%%)", doing, 100*share) }
	err := made.Replay(ctx, question)
	bar.clear()
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case err == nil:
		return write()
	case !errors.Is(err, plan.ErrNeedsCapacity) && !errors.Is(err, plan.ErrTooShort) && !errors.Is(err, plan.ErrNotWritten) && !errors.Is(err, replay.ErrNoNodes):
		return err
	case f.asksForChange():
		return errors.Join(write(), err)
	}
	made.Warnings = append([]string{fmt.Sprintf("There is no replay: %v.", err)}, made.Warnings...)
	return write()
}
