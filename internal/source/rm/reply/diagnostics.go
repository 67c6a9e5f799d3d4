package reply

import (
	"bytes"
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Diagnostics is what an application's diagnostics say.
type Diagnostics struct {
	// Text is shortened. From a list it is kept only of an application that has ended badly.
	Text string
	// AMLimitExceeded is true if they name the queue's or the user's ApplicationMaster limit.
	AMLimitExceeded bool
	// AMSize is the memory and vcores that Fair says are over that limit, or zeros.
	AMSize [resource.FirstCustom]int64
	// QueueAppLimit and UserAppLimit are true if they name one of Fair's limits on running applications.
	QueueAppLimit, UserAppLimit bool
	// AMPartition is empty if they name none.
	AMPartition string
}

// Ending is the part of an AppInfo that says how the application has ended, or will.
type Ending struct {
	// Cause is empty until it has ended. Attempt is the last one's number, if the diagnostics have it.
	Cause   outcome.Cause
	Attempt int
	// AMNode and AMLogsURL are of the latest attempt, once that has a container.
	AMNode, AMLogsURL string
	// TrackingURL is kept only from the reply about one application.
	TrackingURL string
	// LogAggregation is in lower case.
	LogAggregation string
	// Expires is the end of its lifetime, as Hadoop writes it.
	Expires string
}

func (d *decoder) endingMember(ending *Ending, key []byte) {
	switch string(key) {
	case "masterNodeId":
		ending.AMNode = d.Text()
	case "amContainerLogs":
		ending.AMLogsURL = d.Text()
	case "logAggregationStatus":
		ending.LogAggregation = d.lowerCase()
	case "timeouts":
		for range d.WrappedList("timeout") { // LIFETIME is the only type.
			d.at("expiryTime", func() { ending.Expires = d.Text() })
		}
	}
}

// diagnostics reads the text that was set aside, since its meaning depends on members that can follow it.
func (d *decoder) diagnostics(application *Application, wanted detail) {
	if application.Ended() {
		ending := outcome.Read(application.State, application.Account.FinalStatus, string(d.text))
		application.Ending.Cause, application.Ending.Attempt = ending.Cause, ending.Attempt
	} else {
		application.Diagnostics = d.obstacles(d.text)
	}
	if wanted&withText != 0 || application.Ended() && application.Ending.Cause != outcome.Succeeded {
		application.Diagnostics.Text = d.Keep([]byte(outcome.Shorten(string(d.text))))
	}
}

// obstacles looks for the messages of CSAMContainerLaunchDiagnosticsConstants, FiCaSchedulerApp and FSAppAttempt.
func (d *decoder) obstacles(text []byte) Diagnostics {
	var found Diagnostics
	found.AMLimitExceeded = bytes.Contains(text, []byte("AM resource limit exceeded")) ||
		bytes.Contains(text, []byte("exceeds maximum AM resource allowed"))
	if _, size, named := bytes.Cut(text, []byte("(Resource request: ")); named && found.AMLimitExceeded {
		// In any other form the size stays 0, which fits everywhere.
		_, _ = fmt.Sscanf(string(size), "<memory:%d, vCores:%d", &found.AMSize[resource.Memory], &found.AMSize[resource.VCores])
	}
	if bytes.Contains(text, []byte("has reached the maximum limit of runnable applications")) {
		found.UserAppLimit = bytes.Contains(text, []byte(`The user "`))
		found.QueueAppLimit = !found.UserAppLimit
	}
	_, rest, _ := bytes.Cut(text, []byte("AM Partition = "))
	if label, _, ended := bytes.Cut(rest, []byte(";")); ended {
		found.AMPartition = partitionName(d.Intern(bytes.TrimSpace(label)))
	}
	return found
}
