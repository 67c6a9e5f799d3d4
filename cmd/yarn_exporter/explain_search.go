package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// searchFlags make explain list applications.
type searchFlags struct {
	filter   search.Filter
	from, to string
}

func (f *searchFlags) addSearchFlags(clause *kingpin.CmdClause) {
	flag := func(name, placeholder, help string, into *string) {
		clause.Flag(name, "List the applications "+help).NoEnvar().PlaceHolder(placeholder).StringVar(into)
	}
	flag("queue", "QUEUE", "in this queue and below it.", &f.filter.Queue)
	flag("state", "STATE", "in this state: "+strings.Join(search.States(), ", ")+".", &f.filter.State)
	flag("cause", "CAUSE", "that ended with this cause, such as physical_memory.", &f.filter.Cause)
	flag("user", "USER", "of this user.", &f.filter.User)
	flag("name", "TEXT", "whose name has this text.", &f.filter.Name)
	flag("tag", "TAG", "with this tag.", &f.filter.Tag)
	flag("from", "DATE", "that were alive on or after this day, as YYYY-MM-DD in UTC.", &f.from)
	flag("to", "DATE", "that were alive on or before this day.", &f.to)
	clause.Flag("limit", "Most applications to list.").NoEnvar().Default(strconv.Itoa(search.DefaultLimit)).IntVar(&f.filter.Limit)
}

func (f *searchFlags) searches() bool {
	return f.filter != search.Filter{Limit: f.filter.Limit} || f.from+f.to != ""
}

// list reads only the ledgers if there is no provider.
func (f *explainFlags) list(ctx context.Context, provider *rm.Provider, searcher *search.Searcher, stdout io.Writer) error {
	if explain.LooksLikeID(f.subject) {
		return &exitError{exitUsage, errors.New("give an application id, or flags that list applications, but not both")}
	}
	filter := f.filter
	filter.Queue = cmp.Or(filter.Queue, f.subject)
	if err := cmp.Or(filter.SetDays(f.from, f.to), filter.Validate()); err != nil {
		return &exitError{exitUsage, err}
	}
	snapshot := &cluster.Snapshot{Time: time.Now()}
	if provider != nil {
		snapshot = provider.Snapshot(ctx, cluster.SourceScheduler|cluster.SourceNodes|cluster.SourceApps)
		if err := explain.Unusable(snapshot); err != nil && len(f.ledgers) == 0 {
			return withExplainAdvice(err)
		}
	}
	found, err := searcher.Find(ctx, snapshot, filter)
	if err != nil {
		return fmt.Errorf("search: %w", err)
	}
	if f.format == "json" {
		return wording.WriteJSON(stdout, found)
	}
	return found.WriteText(stdout)
}
