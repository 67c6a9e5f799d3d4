package capture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

// mostReservations bounds those of one request, whatever amounts a reply gives.
const mostReservations = 10_000

// reservation is one reserved container: that of an application's request, on some node of a partition.
type reservation struct {
	app       *application
	request   int
	partition string
}

func (r reservation) size() resource.Vector { return r.app.Requests[r.request].Size }

// placeReservations chooses their nodes, of which the ResourceManager gives only the last. A reserved node is large
// enough for the container and has too little free. One that has room for other waiting containers is the likeliest,
// since they would otherwise have started there.
func (b *builder) placeReservations(last reply.LastReservation) {
	var reservations []reservation
	waiting := map[string][]resource.Vector{}
	for _, app := range b.applications {
		for _, usage := range app.Usage {
			reservations = append(reservations, app.reservationsOn(usage)...)
		}
		for _, request := range app.Requests {
			sizes := waiting[request.Partition]
			if !slices.ContainsFunc(sizes, func(size resource.Vector) bool { return equal(size, request.Size) }) {
				waiting[request.Partition] = append(sizes, request.Size)
			}
		}
	}
	if n := b.nodesByID[last.Node]; n != nil {
		at := slices.IndexFunc(reservations, func(r reservation) bool {
			return strings.HasSuffix("."+r.app.Queue, "."+last.Queue) && r.suits(n)
		})
		if at >= 0 {
			reservations[at].take(n)
			reservations = slices.Delete(reservations, at, at+1)
		}
	}
	b.unseen.reservations = len(reservations)
	roomFor := map[*node]int{}
	for _, n := range b.nodes {
		for _, size := range waiting[n.Partition] {
			if !size.Exceeds(n.free) {
				roomFor[n]++
			}
		}
	}
	likeliest := slices.Clone(b.nodes)
	slices.SortStableFunc(likeliest, func(x, y *node) int { return cmp.Compare(roomFor[y], roomFor[x]) })
	match(reservations, likeliest)
}

// reservationsOn divides a reserved amount among the requests. One without a label may have reserved any partition.
func (app *application) reservationsOn(usage cluster.Usage) (reservations []reservation) {
	left := known(usage.Reserved)
	for _, whole := range []bool{true, false} {
		for i, request := range app.Requests {
			count := timesIn(request.Size, left)
			if request.Partition != usage.Partition && request.Partition != cluster.DefaultPartition ||
				whole && !equal(scaled(request.Size, count), left) {
				continue
			}
			for range min(count, mostReservations) {
				reservations = append(reservations, reservation{app, i, usage.Partition})
			}
			left = left.Sub(scaled(request.Size, count))
		}
	}
	return reservations
}

func (r reservation) suits(n *node) bool {
	return n.Partition == r.partition && !r.size().Exceeds(n.Capacity) && r.size().Exceeds(n.free)
}

// match gives each reservation a node, in the nodes' order. Those that few nodes suit choose first.
func match(reservations []reservation, nodes []*node) {
	choices := map[reservation]int{}
	for _, r := range reservations {
		if _, counted := choices[r]; counted {
			continue
		}
		for _, n := range nodes {
			if r.suits(n) {
				choices[r]++
			}
		}
	}
	slices.SortStableFunc(reservations, func(a, b reservation) int { return cmp.Compare(choices[a], choices[b]) })
	for _, r := range reservations {
		at := slices.IndexFunc(nodes, func(n *node) bool { return !n.reserved && r.suits(n) })
		if at >= 0 {
			r.take(nodes[at])
		}
	}
}

func (r reservation) take(n *node) {
	if r.app.reserved == nil {
		r.app.reserved = map[int][]string{}
	}
	n.reserved = true
	r.app.reserved[r.request] = append(r.app.reserved[r.request], n.ID)
}
