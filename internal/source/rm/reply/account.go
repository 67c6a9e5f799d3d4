package reply

import (
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// Account is the part of an AppInfo that says what the application has used, and how it ended.
type Account struct {
	// FinalStatus is in lower case.
	FinalStatus string
	// ClusterID and FinishedTime are in milliseconds since 1970.
	ClusterID, FinishedTime   cluster.Optional[int64]
	Unmanaged                 bool
	Seconds, PreemptedSeconds ResourceSeconds
	Preempted                 [resource.FirstCustom]int64
	PreemptedContainers       int64
}

// ResourceSeconds are in each type's declared unit, which the reply does not state.
type ResourceSeconds struct {
	BuiltIn [resource.FirstCustom]int64
	Custom  []NamedAmount
}

// NamedAmount is an amount of a custom resource.
type NamedAmount struct {
	Name   string
	Amount int64
}

// accountMember reads a member of an AppInfo if it belongs to the account.
func (d *decoder) accountMember(account *Account, key []byte) {
	switch string(key) {
	case "finalStatus":
		account.FinalStatus = d.lowerCase()
	case "clusterId":
		account.ClusterID = d.count()
	case "finishedTime":
		account.FinishedTime = d.count()
	case "unmanagedApplication":
		account.Unmanaged = d.flag().Value
	case "memorySeconds":
		account.Seconds.BuiltIn[resource.Memory] = d.amount()
	case "vcoreSeconds":
		account.Seconds.BuiltIn[resource.VCores] = d.amount()
	case "resourceSecondsMap":
		d.resourceSeconds(&account.Seconds)
	case "preemptedMemorySeconds":
		account.PreemptedSeconds.BuiltIn[resource.Memory] = d.amount()
	case "preemptedVcoreSeconds":
		account.PreemptedSeconds.BuiltIn[resource.VCores] = d.amount()
	case "preemptedResourceSecondsMap":
		d.resourceSeconds(&account.PreemptedSeconds)
	case "numAMContainerPreempted", "numNonAMContainerPreempted":
		account.PreemptedContainers += d.count().Value
	case "preemptedResourceMB":
		account.Preempted[resource.Memory] = d.amount()
	case "preemptedResourceVCores":
		account.Preempted[resource.VCores] = d.amount()
	}
}

// resourceSeconds reads a map, which before Hadoop 3.5 repeats the member "entry" in place of a list.
func (d *decoder) resourceSeconds(seconds *ResourceSeconds) {
	for range d.WrappedList("entry") {
		var entry NamedAmount
		for key := range d.Object() {
			switch string(key) {
			case "key":
				entry.Name = d.Text()
			case "value":
				entry.Amount = d.amount()
			}
		}
		if position, ok := d.types[:resource.FirstCustom].Index(entry.Name); ok {
			seconds.BuiltIn[position] = entry.Amount
		} else if entry.Amount != 0 {
			d.ChargeMemory(int(unsafe.Sizeof(entry)))
			seconds.Custom = append(seconds.Custom, entry)
		}
	}
}
