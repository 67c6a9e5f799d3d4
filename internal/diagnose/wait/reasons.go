package wait

import (
	"slices"
)

// Reason says what keeps a queue's demand from starting. It is the value of the reason label.
type Reason string

// The names of the reasons. docs/reference/wait-reasons.md says what proves each.
const (
	ReasonResourceAbsent Reason = "resource_absent"
	ReasonZeroMax        Reason = "zero_max"
	ReasonNoNodeFits     Reason = "no_node_fits"
	ReasonQueueMax       Reason = "queue_max"
	ReasonAncestorMax    Reason = "ancestor_max"
	ReasonAppLimit       Reason = "app_limit"
	ReasonAMLimit        Reason = "am_limit"
	ReasonUserLimit      Reason = "user_limit"
	ReasonPartitionFull  Reason = "partition_full"
	ReasonFragmented     Reason = "fragmented"
	ReasonLocality       Reason = "locality"
	ReasonReserved       Reason = "reserved"
	ReasonPhantomUsage   Reason = "phantom_usage"
	ReasonBehind         Reason = "behind_other_work"
	ReasonNodesReserved  Reason = "nodes_reserved"
	ReasonMayBorrow      Reason = "may_borrow"
	ReasonUnknown        Reason = "unknown"
)

// Class is the kind of obstacle that a reason is. Classes can be joined with |.
type Class int

// The classes.
const (
	// ClassNodes is demand that no node of its partition could hold.
	ClassNodes Class = 1 << iota
	// ClassMaximum is the maximum of a queue.
	ClassMaximum
	// ClassAdmission keeps an application from starting at all, whatever it asks for.
	ClassAdmission
	// ClassUser is the limit on what one user holds.
	ClassUser
	// ClassRoom is the lack of free space.
	ClassRoom
	// ClassOrder is the order in which the scheduler serves requests.
	ClassOrder
	// ClassBooks is a mistake in the scheduler's own totals.
	ClassBooks

	// ClassLimit is every obstacle that a setting lifts.
	ClassLimit = ClassMaximum | ClassAdmission | ClassUser
)

// ReasonInfo is one row of the table of reasons.
type ReasonInfo struct {
	Name  Reason
	Class Class
	// Title and Description are for people.
	Title, Description string
	// Permanent is true if the demand can never start as things are. Of the other reasons, each Wait says so itself.
	Permanent bool
	// prove returns the zero Obstacle unless the snapshot proves the reason for some of the demand.
	prove func(*analyzer, *demand, *partitionSpace) Obstacle
	// impliedBy lists the earlier reasons beside which this one would say nothing new.
	impliedBy []Reason
	// lastResort is true for a reason that is tried only where no other is proved.
	lastResort bool
}

// Reasons lists every reason in order of precedence: what can never start, then the limits, and last the space on
// the nodes. A limit comes before space because more space would not help.
func Reasons() []ReasonInfo {
	return []ReasonInfo{
		{
			Name: ReasonResourceAbsent, Class: ClassNodes, Title: "Not on this partition", Permanent: true, prove: (*analyzer).absent,
			Description: "The partition has none of this resource. The demand cannot start until a node brings some.",
		},
		{
			Name: ReasonZeroMax, Class: ClassMaximum, Title: "Maximum is 0", Permanent: true, prove: (*analyzer).zeroMax,
			Description: "The queue may hold none of this resource on this partition. " +
				"The demand cannot start until its maximum is raised.",
		},
		{
			Name: ReasonNoNodeFits, Class: ClassNodes, Title: "Too large for any node", Permanent: true, prove: (*analyzer).noNodeFits,
			impliedBy:   []Reason{ReasonResourceAbsent},
			Description: "No node of the partition is large enough for a waiting container, even when empty.",
		},
		{
			Name: ReasonQueueMax, Class: ClassMaximum, Title: "At its maximum", prove: (*analyzer).queueMax,
			impliedBy:   []Reason{ReasonResourceAbsent, ReasonZeroMax, ReasonNoNodeFits},
			Description: "A waiting container would take the queue past its own maximum.",
		},
		{
			Name: ReasonAncestorMax, Class: ClassMaximum, Title: "Parent at maximum", prove: (*analyzer).ancestorMax,
			impliedBy:   []Reason{ReasonResourceAbsent, ReasonZeroMax, ReasonNoNodeFits},
			Description: "A waiting container would take a queue above this one past its maximum.",
		},
		{
			Name: ReasonAppLimit, Class: ClassAdmission, Title: "Application limit", prove: (*analyzer).appLimit,
			Description: "The queue, a queue above it or the user already runs as many applications as it may.",
		},
		{
			Name: ReasonAMLimit, Class: ClassAdmission, Title: "ApplicationMaster limit", prove: (*analyzer).amLimit,
			Description: "The limit on ApplicationMasters keeps an application from starting.",
		},
		{
			Name: ReasonUserLimit, Class: ClassUser, Title: "User limit", prove: (*analyzer).userLimit,
			Description: "A user who asks for more is already over the queue's limit for one user.",
		},
		{
			Name: ReasonPartitionFull, Class: ClassRoom, Title: "Partition full", prove: (*analyzer).partitionFull,
			impliedBy:   []Reason{ReasonResourceAbsent, ReasonNoNodeFits},
			Description: "All of the partition's nodes together have too little free for a waiting container.",
		},
		{
			Name: ReasonFragmented, Class: ClassRoom, Title: "Scattered over nodes", prove: (*analyzer).fragmented,
			impliedBy:   []Reason{ReasonResourceAbsent, ReasonNoNodeFits, ReasonPartitionFull},
			Description: "Enough is free in total, but no one node has enough for a waiting container.",
		},
		{
			Name: ReasonLocality, Class: ClassRoom, Title: "Needs particular nodes", prove: (*analyzer).locality,
			impliedBy:   []Reason{ReasonResourceAbsent, ReasonNoNodeFits},
			Description: "A waiting container may start only on certain hosts or racks, and none of them has room for it.",
		},
		{
			Name: ReasonReserved, Class: ClassRoom, Title: "Waits for its reserved node", lastResort: true, prove: (*analyzer).ownReservation,
			Description: "A node is reserved for a waiting container, which starts there once enough other work has ended.",
		},
		{
			Name: ReasonPhantomUsage, Class: ClassBooks, Title: "Miscounted usage", lastResort: true, prove: (*analyzer).phantomUsage,
			Description: "The scheduler counts usage that no container has, and by that count a waiting container would pass a maximum.",
		},
		{
			Name: ReasonBehind, Class: ClassOrder, Title: "Behind other work", lastResort: true, prove: (*analyzer).behind,
			Description: "The scheduler first tries a request that does not fit, and keeps the free room for it.",
		},
		{
			Name: ReasonNodesReserved, Class: ClassRoom, Title: "Nodes reserved for others", lastResort: true, prove: (*analyzer).nodesReserved,
			Description: "Each node with room for a waiting container is reserved for another container.",
		},
		{
			Name: ReasonMayBorrow, Class: ClassOrder, Title: "Waits to borrow",
			Description: "A container cannot start on the default partition, and waits for a non-exclusive one to lend it room. " +
				"The scheduler lends last, after all requests for that label.",
		},
		{
			Name: ReasonUnknown, Title: "Reason unknown",
			Description: "What Hadoop publishes proves no obstacle.",
		},
	}
}

// Info returns the reason's row of the table.
func (r Reason) Info() ReasonInfo { return Reasons()[r.row()] }

func (r Reason) row() int {
	return slices.IndexFunc(Reasons(), func(row ReasonInfo) bool { return row.Name == r })
}

// Is reports whether the reason is of one of the classes.
func (r Reason) Is(classes Class) bool { return r.Info().Class&classes != 0 }
