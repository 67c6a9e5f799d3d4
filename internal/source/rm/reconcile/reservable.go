package reconcile

import (
	"slices"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// Fair gives a reservation's memory and vcores, and only the request that it is for has the rest. But a reservation
// can outlast its request, until its node's next heartbeat.

const (
	// maxReservableSizes keeps a long-lived application that asks for ever new sizes from growing without end.
	maxReservableSizes = 32
	// heartbeatWithin is three times a NodeManager's default interval.
	heartbeatWithin = 3 * time.Second
)

// Reservable is what the lists so far say of the sizes that one application's reserved containers can have.
type Reservable struct {
	sizes []resource.Vector
	// unseenUntil is how long one may be for a request that no list had, on the clock of readAt.
	unseenUntil int64
	// allocated and asked are memory, by the latest list. The key is a request's priority and id.
	allocated int64
	asked     map[[2]int64]int64
}

// ReservableSizes gives RequestLists.Reservable, from the lists and its previous value.
func ReservableSizes(lists []*reply.Applications, earlier map[string]Reservable) map[string]Reservable {
	result := map[string]Reservable{}
	for _, list := range lists {
		for i := range list.Applications {
			if entry := &list.Applications[i]; len(entry.Requests) > 0 || entry.Reserved[resource.Memory] > 0 || entry.Allocated[resource.Memory] > 0 {
				result[entry.ID] = earlier[entry.ID].next(entry, earlier != nil)
			}
		}
	}
	return result
}

// next keeps the earlier sizes while the application has a reservation.
func (r Reservable) next(entry *reply.Application, compare bool) Reservable {
	now, reserved := Reservable{allocated: entry.Allocated[resource.Memory]}, entry.Reserved[resource.Memory]
	if reserved > 0 && len(r.sizes) <= maxReservableSizes {
		now.sizes, now.unseenUntil = slices.Clone(r.sizes), r.unseenUntil
	}
	if len(entry.Requests) > 0 {
		now.asked = map[[2]int64]int64{}
	}
	for _, request := range entry.Requests {
		if !slices.ContainsFunc(now.sizes, func(size resource.Vector) bool { return agree(size, request.Capability) }) {
			now.sizes = append(now.sizes, request.Capability)
		}
		if memory, _ := request.Capability.At(resource.Memory); request.ResourceName == anyLocation {
			now.asked[[2]int64{request.Priority, request.AllocationRequestID}] += memory * request.Containers
		}
	}
	// What it has gained beyond its earlier requests was for a newer one, which may have come and gone.
	gained := now.allocated - r.allocated
	for key, memory := range r.asked {
		gained -= max(memory-now.asked[key], 0)
	}
	if compare && slices.ContainsFunc(now.sizes, func(size resource.Vector) bool {
		memory, _ := size.At(resource.Memory)
		return memory <= min(gained, reserved)
	}) {
		now.unseenUntil = readAt(entry) + heartbeatWithin.Milliseconds()
	}
	return now
}

// readAt is the ResourceManager's clock when it described an application, in milliseconds.
func readAt(entry *reply.Application) int64 { return entry.StartedTime.Value + entry.ElapsedTime.Value }
