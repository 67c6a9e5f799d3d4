package reply

import (
	"bytes"
	"fmt"
	"io"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// Diagnostics can hold a whole log. They start with Hadoop's verdict, and end with the exception.
const (
	diagnosticsHead = 2 << 10
	diagnosticsTail = 4 << 10
)

// detail is the parts of an application that are kept only where they are wanted, because they are large.
type detail uint8

const (
	withUsage detail = 1 << iota
	withRequests
	withText
)

// Applications is the reply to /ws/v1/cluster/apps, or to /ws/v1/cluster/apps/ID.
type Applications struct {
	Header
	Applications []Application
	// Size is that of a list, in bytes, without the excess of long strings.
	Size int64
}

// Application is one entry of the reply, which is Hadoop's AppInfo.
type Application struct {
	ID, Name, User, Type string
	// Tags are separated by commas.
	Tags string
	// Queue is a full path, or only the last part.
	Queue string
	// State is in lower case.
	State string
	// StartedTime, LaunchTime and ElapsedTime are in milliseconds. LaunchTime stays that of the first attempt.
	StartedTime, LaunchTime, ElapsedTime cluster.Optional[int64]
	Diagnostics                          Diagnostics
	// AMPartition is from amNodeLabelExpression. It is empty if the reply has none.
	AMPartition string
	// NonFiniteQueueUsage is true if queueUsagePercentage is infinite or NaN.
	NonFiniteQueueUsage bool
	RunningContainers   cluster.Optional[int64]
	// Allocated and Reserved hold memory and vcores, which is all that Fair and FIFO give.
	Allocated, Reserved [resource.FirstCustom]int64
	// Usages is nil if the reply has no resourceInfo, or it was not wanted.
	Usages []Usage
	// Requests are left out if the caller may not view the application.
	Requests []ResourceRequest
	Priority int64
	Account  Account
}

// Diagnostics is what an application's diagnostics say.
type Diagnostics struct {
	// Text is kept only from the reply about one application.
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

// DecodeApplications reads the reply to /ws/v1/cluster/apps.
// It leaves out their usage by partition unless that is wanted, and the applications that have ended, of which
// a gateway that drops the query lets thousands through.
func DecodeApplications(body io.Reader, usage bool) (*Applications, error) {
	var wanted detail
	if usage {
		wanted = withUsage
	}
	return decodeApplications(body, wanted, jsonstream.MaxBytes, func(a *Application) bool { return !a.Ended() })
}

// DecodeRequests reads the same reply for its resourceRequests. Past a size, it gives jsonstream.ErrLimit.
func DecodeRequests(body io.Reader, maxSize int64) (*Applications, error) {
	return decodeApplications(body, withRequests, maxSize, func(*Application) bool { return true })
}

// DecodeWorkload reads the same reply for all that the scheduler knows of each live application.
func DecodeWorkload(body io.Reader) (*Applications, error) {
	return decodeApplications(body, withUsage|withRequests, jsonstream.MaxBytes, func(a *Application) bool { return a.Live() })
}

// DecodeApplication reads the reply to /ws/v1/cluster/apps/ID.
func DecodeApplication(body io.Reader) (*Applications, error) {
	var one Applications
	header, err := decodeMember(body, "app", func(d *decoder) {
		if application := d.application(withRequests | withText); application.ID != "" {
			one.Applications = []Application{application}
		}
	})
	one.Header = header
	return ifWhole(&one, err)
}

// DecodeEnded reads the same reply for the applications that ended at or after a time, in milliseconds since 1970,
// whether or not the query that says so arrived. It keeps those whose time is hidden from the caller.
func DecodeEnded(body io.Reader, since int64) (*Applications, error) {
	return decodeApplications(body, 0, jsonstream.MaxBytes, func(a *Application) bool {
		finished := a.Account.FinishedTime.Value
		return a.Ended() && (finished == 0 || finished >= since)
	})
}

// DecodeFinishing reads the same reply for the applications that have ended and that the scheduler still has.
// Only those have resourceInfo, or hold memory.
func DecodeFinishing(body io.Reader) (*Applications, error) {
	return decodeApplications(body, withUsage|withRequests, jsonstream.MaxBytes, func(a *Application) bool {
		return a.Ended() && (len(a.Usages) > 0 || a.Allocated[resource.Memory] > 0)
	})
}

// Live reports whether the application is accepted or running. A gateway that drops the query lets others through.
func (a *Application) Live() bool {
	return a.State == cluster.ApplicationAccepted || a.State == cluster.ApplicationRunning
}

// Ended reports whether the application is in a final state.
func (a *Application) Ended() bool {
	return a.State == "finished" || a.State == "failed" || a.State == "killed"
}

func decodeApplications(body io.Reader, wanted detail, maxSize int64, keep func(*Application) bool) (*Applications, error) {
	var applications Applications
	header, err := decodeList(body, "apps", "app", func(d *decoder) {
		d.LimitSize(maxSize)
		application := d.application(wanted)
		if application.ID != "" && keep(&application) {
			d.ChargeMemory(int(unsafe.Sizeof(application)))
			applications.Applications = append(applications.Applications, application)
		}
		applications.Size = d.Size()
	})
	applications.Header = header
	return ifWhole(&applications, err)
}

func (d *decoder) application(wanted detail) Application {
	unknown := [...]int64{resource.Unknown, resource.Unknown}
	application := Application{Allocated: unknown, Reserved: unknown}
	for key := range d.Object() {
		switch string(key) {
		case "id":
			application.ID = d.Text()
		case "name":
			application.Name = d.Message()
		case "user":
			application.User = d.Text()
		case "applicationType":
			application.Type = d.Text()
		case "applicationTags":
			application.Tags = d.Message()
		case "queue":
			application.Queue = d.queuePath()
		case "state":
			application.State = d.lowerCase()
		case "startedTime":
			application.StartedTime = d.count()
		case "launchTime":
			application.LaunchTime = d.count()
		case "elapsedTime":
			application.ElapsedTime = d.count()
		case "diagnostics":
			application.Diagnostics = d.diagnostics(wanted)
		case "priority":
			application.Priority = d.count().Value
		case "amNodeLabelExpression":
			application.AMPartition = d.partition()
		case "queueUsagePercentage":
			application.NonFiniteQueueUsage = d.IsNonFinite()
		case "clusterUsagePercentage":
			d.IsNonFinite()
		case "runningContainers":
			application.RunningContainers = d.count()
		case "allocatedMB":
			application.Allocated[resource.Memory] = d.amount()
		case "allocatedVCores":
			application.Allocated[resource.VCores] = d.amount()
		case "reservedMB":
			application.Reserved[resource.Memory] = d.amount()
		case "reservedVCores":
			application.Reserved[resource.VCores] = d.amount()
		case "resourceRequests":
			if wanted&withRequests != 0 {
				application.Requests = d.resourceRequests()
			}
		case "resourceInfo":
			if wanted&withUsage != 0 {
				application.Usages = d.usages([]Usage{})
			}
		default:
			d.accountMember(&application.Account, key)
		}
	}
	return application
}

// diagnostics looks for the messages of CSAMContainerLaunchDiagnosticsConstants, FiCaSchedulerApp and FSAppAttempt.
func (d *decoder) diagnostics(wanted detail) Diagnostics {
	var found Diagnostics
	text := d.Bytes()
	if wanted&withText != 0 {
		found.Text = d.Excerpt(text, diagnosticsHead, diagnosticsTail)
	}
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
