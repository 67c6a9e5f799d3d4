package story

import (
	"cmp"
	"fmt"
	"strings"
)

// logsURL is that of the latest ApplicationMaster that had a container.
func (j *Job) logsURL() (url string) {
	for _, attempt := range j.Attempts {
		url = cmp.Or(attempt.LogsURL, url)
	}
	return cmp.Or(j.Account.AMLogsURL, url)
}

// neverRan is true if the application is known to have had no container.
func (j *Job) neverRan() bool {
	a := &j.Account
	ran := j.State == "finished" || !a.Launched.IsZero() || a.Attempts > 0 || j.lastNode() != "" || j.logsURL() != ""
	return !ran && !a.Hidden && !a.Unmanaged && !j.onlyDays()
}

func (j *Job) addLogs(o *Outcome) {
	if j.neverRan() || j.Snapshot.Simulated {
		return
	}
	o.LogsURL, o.LogsCommand = j.Page, "yarn logs -applicationId "+j.ID
	switch j.LogAggregation {
	case "disabled":
		o.LogsNote = "Log aggregation is DISABLED, so the command may find nothing. The node keeps the logs for yarn.nodemanager.log.retain-seconds."
	case "failed", "time_out", "running_with_failure":
		o.LogsNote = fmt.Sprintf("Log aggregation is in state %s, so the command may miss some logs.", strings.ToUpper(j.LogAggregation))
	}
	switch logs := j.logsURL(); {
	case !strings.HasPrefix(logs, "http://") && !strings.HasPrefix(logs, "https://"):
	case j.ShowText:
		o.LogsURL = logs
	default:
		o.LogsNote = sentences(o.LogsNote, "The link to the container's logs has the user's name in it, so it needs --web.show-names.")
	}
}
