package status

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
)

// anyReason is the filter for all waiting queues.
const anyReason wait.Reason = "any"

// maxFilter bounds a text that every link of the page repeats.
const maxFilter = 1024

// filter is what the reader has chosen to see. It lives in the query string, so that a view can be sent as a link.
type filter struct {
	// Queue is text that a queue's path must contain, in any case.
	Queue     string
	Partition string
	Waiting   wait.Reason
	// All lifts the limit on rows.
	All bool
}

func parseFilter(query url.Values) (filter, error) {
	f := filter{
		Queue:     shorten(strings.TrimSpace(query.Get("queue")), maxFilter),
		Partition: shorten(query.Get("partition"), maxFilter),
		Waiting:   wait.Reason(query.Get("waiting")),
		All:       query.Get("rows") == "all",
	}
	if rows := query.Get("rows"); rows != "" && !f.All {
		return filter{}, fmt.Errorf("rows=%.80q: the only value is all", rows)
	}
	valid := string(anyReason)
	for _, reason := range reasons() {
		if f.Waiting == reason.Name {
			return f, nil
		}
		valid += ", " + string(reason.Name)
	}
	if f.Waiting != "" && f.Waiting != anyReason {
		return filter{}, fmt.Errorf("waiting=%.80q is no wait reason: use one of %s", f.Waiting, valid)
	}
	return f, nil
}

func (f filter) link() string {
	query := url.Values{}
	parameters := map[string]string{"queue": f.Queue, "partition": f.Partition, "waiting": string(f.Waiting)}
	for name, value := range parameters {
		if value != "" {
			query.Set(name, value)
		}
	}
	if f.All {
		query.Set("rows", "all")
	}
	return "?" + query.Encode()
}

func (f filter) matchesName(path string) bool {
	return f.Queue == "" || strings.Contains(strings.ToLower(path), strings.ToLower(f.Queue))
}

// matchesReason takes "" for a queue that does not wait.
func (f filter) matchesReason(reason wait.Reason) bool {
	return f.Waiting == "" || f.Waiting == reason || f.Waiting == anyReason && reason != ""
}

func (f filter) matchesPartition(name string) bool { return f.Partition == "" || f.Partition == name }
