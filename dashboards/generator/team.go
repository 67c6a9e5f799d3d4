package main

import (
	"fmt"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

// The team variable holds one team, or a pattern for all.
const (
	chosenTeam = `team=~"$team"`
	otherTeams = `team!~"$team"`
)

func teamVariable() *dashboard.QueryVariableBuilder {
	return variable("team", "Team", series(policy)).IncludeAll(true).AllValue(".*").Current(dashboard.VariableOption{
		Text: dashboard.StringOrArrayOfString{String: new("All")}, Value: dashboard.StringOrArrayOfString{String: new("$__all")},
	})
}

// ofTeam keeps the chosen team's queues. It drops the others, so that "All" works without a policy file.
// It looks at the whole time shown, because a queue that is gone can still have hours. A graph does that once, at its end.
func ofTeam(expr string) string {
	others := fmt.Sprintf("present_over_time(%s[$__range] @ end()) unless on (queue) %s @ end()", series(policy, otherTeams), series(policy, chosenTeam))
	return fmt.Sprintf("((%s) unless on (queue) (%s))", expr, others)
}

// top keeps the chosen team's queues with the highest values.
func top(count int, expr string) string { return fmt.Sprintf("topk(%d, %s)", count, ofTeam(expr)) }

// orNoneOfTeam is for a ranking that falls back on root's value, which is not the chosen team's.
func orNoneOfTeam(ranking string) string {
	return withLabel(orZero(ofTeam(ranking), ranking), "queue", "(none)")
}
