package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// byName is the column of an application's name. It is no key.
const byName = "name"

// entry is where some usage, a wait or an end is booked.
type entry struct {
	application *ledger.Application
	ledger.Owner
	partition string
	day       *day
}

func (e *entry) label(key string) string {
	switch key {
	case ByQueue:
		return e.Queue
	case ByTeam:
		return e.Team
	case ByUser:
		return e.application.User
	case ByApplication:
		return e.application.ID
	case byName:
		return e.application.Name
	case ByType:
		return e.application.Type
	case ByPartition:
		return e.partition
	case ByCause:
		return string(e.application.Cause)
	case ByDay:
		return e.day.date
	case ByMonth:
		return e.day.date[:len(monthLayout)]
	}
	return tagValue(e.application.Tags, key[len(TagPrefix):])
}

// tagValue ignores the case of the name, as Hadoop turns tags into lower case. Of several values the least counts,
// so that usage is billed once.
func tagValue(tags []string, name string) (value string) {
	for _, tag := range tags {
		if n := len(name); len(tag) > n+1 && (tag[n] == '=' || tag[n] == ':') && strings.EqualFold(tag[:n], name) {
			value = min(cmp.Or(value, tag[n+1:]), tag[n+1:])
		}
	}
	return value
}

// filter is one key of Query.Where.
type filter struct {
	key    string
	values []string
}

func (e *entry) passes(filters []filter) bool {
	for _, f := range filters {
		label := e.label(f.key)
		if !slices.ContainsFunc(f.values, func(value string) bool { return matches(f.key, label, value) }) {
			return false
		}
	}
	return true
}

func matches(key, label, value string) bool {
	switch {
	case key == ByQueue:
		rest, ok := strings.CutPrefix(label, value)
		return ok && (rest == "" || rest[0] == '.')
	case key == ByType, key == ByCause, strings.HasPrefix(key, TagPrefix):
		return strings.EqualFold(label, value)
	}
	return label == value
}

// MainPartition is where an application used most of the custom resources, or else most memory.
// It is empty if none of its usage has a partition.
func MainPartition(a *ledger.Application) string {
	type use struct {
		partition      string
		custom, memory float64
	}
	uses := make([]use, 1, 4)
	for i := range a.Usage {
		run := &a.Usage[i]
		if run.Partition == "" {
			continue
		}
		at := slices.IndexFunc(uses, func(own use) bool { return own.partition == run.Partition })
		if at < 0 {
			at, uses = len(uses), append(uses, use{partition: run.Partition})
		}
		uses[at].memory += run.Consumed.At(resource.Memory)
		for position := resource.FirstCustom; position < len(run.Consumed); position++ {
			uses[at].custom += run.Consumed[position]
		}
	}
	return slices.MaxFunc(uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.custom, b.custom), cmp.Compare(a.memory, b.memory))
	}).partition
}
