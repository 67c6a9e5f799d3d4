//go:build integration

package churn

import (
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
	"github.com/yarnexporter/yarn_exporter/test/lab"
)

// Nodes and applications count as claims too, so that the same bounds serve for all.
// A node that is down has its state as its kind.
const (
	runningNode          lab.ClaimKind = "running"
	activeApplication    lab.ClaimKind = "active application"
	pendingApplication   lab.ClaimKind = "pending application"
	lingeringApplication lab.ClaimKind = "lingering application"
	anyApplication       lab.ClaimKind = "application"
)

// state is the cluster at one moment.
type state []lab.Claim

func newState(truth lab.Truth, down map[string]scenario.NodeState) state {
	claims, nothing := slices.Clone(truth.Claims), resource.Vector{0, 0, 0}
	for _, node := range truth.Nodes {
		claims = append(claims, lab.Claim{Kind: runningNode, ID: node.ID, Node: node.Name, Partition: node.Partition, Count: 1, Amounts: node.Size})
	}
	for node, state := range down {
		claims = append(claims, lab.Claim{Kind: lab.ClaimKind(state), ID: node, Node: node, Count: 1, Amounts: nothing})
	}
	for _, application := range truth.Applications {
		kinds := []lab.ClaimKind{pendingApplication, anyApplication}
		if application.Active {
			kinds[0] = activeApplication
		}
		if application.State == "FINISHING" {
			kinds = append(kinds, lingeringApplication)
		}
		for _, kind := range kinds {
			claims = append(claims, lab.Claim{
				Kind: kind, ID: application.ID, Application: application.Name, Queue: application.Queue, Count: 1, Amounts: amSize,
			})
		}
	}
	return claims
}

// window is every state that the cluster was in during one scrape: the one before it, and one after each step.
type window []state

// named returns the claim of a kind with an id, in any state.
func (w window) named(kind lab.ClaimKind, id string) lab.Claim {
	for _, state := range w {
		for i := range state {
			if state[i].Kind == kind && state[i].ID == id {
				return state[i]
			}
		}
	}
	return lab.Claim{}
}

// size bounds a partition's.
func (w window) size(partition string) bounds { return w.bounds(runningNode, on(partition)) }

// bounds is the least and the most that a right sum can be. At rest the two are equal.
type bounds struct {
	least, most                     resource.Vector
	leastContainers, mostContainers int64
}

func (b bounds) exact() bool { return b.leastContainers == b.mostContainers }

// bounds counts at least the chosen claims that lasted through the window, and at most those that were ever there,
// each once. So a move changes nothing for a queue above both of its ends.
func (w window) bounds(kind lab.ClaimKind, chosen func(lab.Claim) bool) bounds {
	type span struct {
		amounts     resource.Vector
		least, most int64
		states      int
	}
	spans := map[string]*span{}
	for i, state := range w {
		for _, claim := range state {
			// A container can begin and end within one step.
			ended := (kind == lab.Allocated || kind == lab.Placed) && (claim.Kind == lab.Released || claim.Kind == lab.Preempted)
			// Hadoop asks again for one that a lost node had not started, even if its attempt fails in the same step.
			ended = ended || kind == lab.Pending && claim.Kind == lab.Released && !slices.ContainsFunc(state, func(node lab.Claim) bool {
				return node.Kind == runningNode && node.Node == claim.Node
			})
			if ended && i > 0 && chosen(claim) && spans[claim.ID] == nil {
				spans[claim.ID] = &span{amounts: claim.Amounts, most: 1}
			}
			if claim.Kind != kind || !chosen(claim) {
				continue
			}
			if spans[claim.ID] == nil {
				spans[claim.ID] = &span{amounts: claim.Amounts, least: claim.Count}
			}
			s := spans[claim.ID]
			s.least, s.most, s.states = min(s.least, claim.Count), max(s.most, claim.Count), s.states+1
		}
	}
	result := bounds{least: resource.Vector{0, 0, 0}, most: resource.Vector{0, 0, 0}}
	for _, s := range spans {
		if s.states < len(w) {
			s.least = 0
		}
		result.least, result.most = result.least.Add(times(s.amounts, s.least)), result.most.Add(times(s.amounts, s.most))
		result.leastContainers += s.least
		result.mostContainers += s.most
	}
	return result
}

// mostUsed counts reservations too, as the schedulers' limits do.
func (w window) mostUsed(chosen func(lab.Claim) bool) resource.Vector {
	return w.bounds(lab.Allocated, chosen).most.Add(w.bounds(lab.Reserved, chosen).most)
}

// mostTaken is mostUsed for the space on the nodes.
func (w window) mostTaken(chosen func(lab.Claim) bool) resource.Vector {
	return w.bounds(lab.Placed, chosen).most.Add(w.bounds(lab.Reserved, chosen).most)
}

func times(amounts resource.Vector, count int64) resource.Vector {
	return amounts.Map(func(_ int, amount int64) int64 { return amount * count })
}

// under chooses the claims at or below a queue, on one partition or with "" on all.
func under(queue, partition string) func(lab.Claim) bool {
	return func(claim lab.Claim) bool {
		return strings.HasPrefix(claim.Queue+".", queue+".") && on(partition)(claim)
	}
}

// on chooses the claims on one partition, or with "" on all.
func on(partition string) func(lab.Claim) bool {
	return func(claim lab.Claim) bool { return partition == "" || claim.Partition == partition }
}

func onNode(node string) func(lab.Claim) bool {
	return func(claim lab.Claim) bool { return claim.Node == node }
}
