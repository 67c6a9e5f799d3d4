package reply

import (
	"io"
	"slices"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// detail is the parts of an application that are kept only where they are wanted, because they are large.
type detail uint8

const (
	withUsage detail = 1 << iota
	withRequests
	// withText keeps the diagnostics of any application, and not only of one that has ended badly.
	withText
)

// Applications is the reply to /ws/v1/cluster/apps, or to /ws/v1/cluster/apps/ID.
type Applications struct {
	Header
	Applications []Application
	// Saving are those in NEW_SAVING, which DecodeApplications sets apart.
	Saving []Application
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
	// Label is appNodeLabelExpression.
	Label string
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
	Ending   Ending
}

// DecodeApplications reads the reply to /ws/v1/cluster/apps.
// It leaves out their usage by partition unless that is wanted, and the applications that have ended, of which
// a gateway that drops the query lets thousands through.
func DecodeApplications(body io.Reader, usage bool) (*Applications, error) {
	var wanted detail
	if usage {
		wanted = withUsage
	}
	listed, err := decodeApplications(body, wanted, jsonstream.MaxBytes, func(a *Application) bool { return !a.Ended() })
	if err != nil {
		return nil, err
	}
	listed.Applications = slices.DeleteFunc(listed.Applications, func(a Application) bool {
		if a.State == cluster.ApplicationSaving {
			listed.Saving = append(listed.Saving, a)
		}
		return a.State == cluster.ApplicationSaving
	})
	return listed, nil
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
	header, err := newDecoder(body).decodeMember("app", func(d *decoder) {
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
	var kept []*Application
	header, err := decodeList(body, "apps", "app", func(d *decoder) {
		d.LimitSize(maxSize)
		application := d.application(wanted)
		if application.ID != "" && keep(&application) {
			d.ChargeMemory(int(unsafe.Sizeof(application)))
			kept = append(kept, &application)
		}
	})
	applications.Header, applications.Applications = header, values(kept)
	return ifWhole(&applications, err)
}

func (d *decoder) application(wanted detail) Application {
	unknown := [...]int64{resource.Unknown, resource.Unknown}
	application := Application{Allocated: unknown, Reserved: unknown}
	d.text = d.text[:0]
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
			d.text = append(d.text, d.Bytes()...)
		case "priority":
			application.Priority = d.count().Value
		case "appNodeLabelExpression":
			application.Label = d.Text()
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
		case "trackingUrl":
			if wanted&withText != 0 {
				application.Ending.TrackingURL = d.Text()
			}
		case "masterNodeId", "amContainerLogs", "logAggregationStatus", "timeouts":
			d.endingMember(&application.Ending, key)
		default:
			d.accountMember(&application.Account, key)
		}
	}
	d.diagnostics(&application, wanted)
	return application
}
