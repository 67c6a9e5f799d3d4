package lab

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// ClaimKind says whether a claim is met.
type ClaimKind string

// The kinds of claim. What is reserved is also pending.
const (
	Allocated ClaimKind = "allocated"
	Reserved  ClaimKind = "reserved"
	Pending   ClaimKind = "pending"
	// Placed is a container by its node's account, which keeps a released one until a heartbeat reports its end.
	Placed ClaimKind = "placed"
	// Released and Preempted are containers that have ended since the previous Truth.
	Released  ClaimKind = "released"
	Preempted ClaimKind = "preempted"
	// Booked is no container, but what Capacity's running total says that a queue uses on a partition. It drifts.
	Booked ClaimKind = "booked"
)

// Truth is what the scheduler's own objects hold.
type Truth struct {
	// Nodes are those that the scheduler has: none that is lost or unhealthy.
	Nodes        []Node
	Applications []Application
	Claims       []Claim
}

// Node is a node as the scheduler has it.
type Node struct {
	// ID is Hadoop's name for it.
	Name, ID, Partition string
	Size                resource.Vector
}

// Application is an application that the scheduler has.
type Application struct {
	// ID is Hadoop's name for it.
	Name, ID, Queue, User string
	// State is the ResourceManager's inner one, which is FINISHING while an ApplicationMaster lingers.
	State string
	// Attempt is the id of its present attempt.
	Attempt string
	// Active is true once Capacity's limits have let it in, or under Fair once it has had a container.
	Active bool
}

// Claim is a container or a request.
type Claim struct {
	Kind ClaimKind
	// ID stays the same for as long as the claim lasts.
	ID, Application, Queue string
	// Node is empty for a request. Partition is the node's present one, or the one that a request asks for.
	Node, Partition string
	// Count is the number of containers, each of the size in Amounts.
	Count   int64
	Amounts resource.Vector
	AM      bool
	// Created is zero for a request, and Finished for all but a container that has ended.
	Created, Finished time.Time
}

// Truth reads the scheduler's objects. It sends no heartbeat.
func (r *RM) Truth(ctx context.Context) (Truth, error) {
	rows, err := r.driver.call(ctx, "truth", nil)
	if err != nil {
		return Truth{}, err
	}
	var truth Truth
	for _, row := range rows {
		switch row.Get("kind") {
		case "node":
			size, err := r.amounts(row)
			if err != nil {
				return Truth{}, err
			}
			truth.Nodes = append(truth.Nodes, Node{row.Get("node"), row.Get("id"), cmp.Or(row.Get("partition"), cluster.DefaultPartition), size})
		case "application":
			truth.Applications = append(truth.Applications, Application{
				Name: row.Get("application"), ID: row.Get("id"), Queue: row.Get("queue"), User: row.Get("user"),
				State: row.Get("state"), Attempt: row.Get("attempt"), Active: row.Get("active") == "true",
			})
		default:
			claim, err := r.claim(row)
			if err != nil {
				return Truth{}, err
			}
			truth.Claims = append(truth.Claims, claim)
		}
	}
	r.place(truth)
	return truth, nil
}

func (r *RM) claim(row url.Values) (claim Claim, err error) {
	claim = Claim{
		Kind: ClaimKind(row.Get("kind")), ID: row.Get("id"), AM: row.Get("master") == "true",
		Application: row.Get("application"), Queue: row.Get("queue"), Node: row.Get("node"), Partition: row.Get("label"),
	}
	for field, moment := range map[string]*time.Time{"created": &claim.Created, "finished": &claim.Finished} {
		if milliseconds, err := strconv.ParseInt(row.Get(field), 10, 64); err == nil {
			*moment = time.UnixMilli(milliseconds)
		}
	}
	if claim.Count, err = strconv.ParseInt(row.Get("count"), 10, 64); err != nil {
		return claim, err
	}
	claim.Amounts, err = r.amounts(row)
	return claim, err
}

// place gives each claim its queue and partition. Where the scheduler has dropped its application or node, the steps say.
func (r *RM) place(truth Truth) {
	queues, partitions := map[string]string{}, map[string]string{}
	for _, application := range truth.Applications {
		queues[application.Name] = application.Queue
	}
	for _, node := range truth.Nodes {
		partitions[node.Name] = node.Partition
	}
	for i := range truth.Claims {
		claim := &truth.Claims[i]
		claim.Queue = cmp.Or(claim.Queue, queues[claim.Application], r.queues[claim.Application])
		claim.Partition = cmp.Or(claim.Partition, partitions[claim.Node], r.partitions[claim.Node], cluster.DefaultPartition)
	}
}
