// Package reconcile joins a ResourceManager's replies into one model of its cluster. Hadoop publishes most values more
// than once, and some of them wrongly: this is where the right one is chosen, or none.
//
// Cluster makes no request. It returns a snapshot with its doubts, the caller fetches what settles them, and calls again.
//
// The replies are of different moments, and so are the parts of one. So a value is either one reading, or a sum over
// a list that has each application once, or a join that a second witness confirms. Any other is left out.
//
// # Capacity Scheduler
//
// Hadoop reads its queues one by one and without a lock, so an application that changes queue is in two leaves, or in
// none. Known drift is first subtracted from the amounts of /scheduler (drift.go). They then stand, unless:
//
//   - The leaves do not add up to their parent or to root's percentage, or add up to more than the nodes hold (sums.go).
//   - The list has other applications than the leaves count, or shows one in another queue than before.
//   - Something is reserved, since a move leaves the reservation on the old queue.
//   - An amount is negative, an empty leaf has usage, or a node has changed label.
//
// In doubt, the applications' resourceInfo decides (settle.go), once its own drift is taken out (placement.go). A list
// that is sure to have every application is taken whole, and never mixed with the leaves' values. Without a usable
// list, the queues are read once more. If they still do not add up, the leaves keep their values, a parent has
// Hadoop's own, and root has none. A misplaced reservation is then corrected from REST's count or an MBean (reserved.go).
//
// Where the books are wrong, they are kept beside the truth just as Hadoop gave them (booked.go). Containers are counted
// from a source that has the leaf's settled amount (containers.go). Pending ones on a label, which only an MBean counts,
// are otherwise counted from the requests, those of finishing applications included (requestcounts.go).
//
// # Fair Scheduler
//
// Allocated amounts and container counts come from REST. Where leaves and parent differ after a second read, the total
// that a move did not affect is used. Pending amounts and reserved custom resources come from a current MBean
// (fairusage.go), or else from the applications' requests (fairrequests.go). A reservation's GPUs are those of the
// requested size with the same memory and vcores.
//
// # MBeans
//
// Hadoop caches them for its metrics period. One is current if REST's fresh counts and amounts equal its own, or if
// Hadoop has renewed them for two reads in a row (memory.go). Gauges of any other are left out. Counters are kept.
package reconcile
