package search

import (
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// newestFirst goes by the ids. Those of a running simulation have no time in them, and follow its made-up history.
func newestFirst(a, b Row) int {
	const undated = "application_0_"
	switch first, second := strings.HasPrefix(a.ID, undated), strings.HasPrefix(b.ID, undated); {
	case first == second:
		return cluster.CompareApplicationIDs(b.ID, a.ID)
	case first:
		return -1
	}
	return 1
}
