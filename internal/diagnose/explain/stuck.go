package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/story"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/wording"
)

// slowSave is how long a submission may be in NEW_SAVING before that is worth a word. It usually takes milliseconds.
const slowSave = 5 * time.Second

// StoreAdvice is for submissions that hang in NEW_SAVING.
const StoreAdvice = "Check the store that yarn.resourcemanager.store.class names, usually ZooKeeper or HDFS, and the ResourceManager's log."

// SlowSaves says that submissions hang in the state store, or nothing if none is seen to.
func SlowSaves(saving []cluster.Application) string {
	oldest := cluster.OldestAge(saving)
	// One whose age ACLs hide may have come this moment, but hardly two.
	if oldest.Known && oldest.Value < slowSave || !oldest.Known && len(saving) < 2 {
		return ""
	}
	text := plural(int64(len(saving)), "application") + " in NEW_SAVING"
	if oldest.Known {
		text += ", for up to " + wording.Duration(oldest.Value)
	}
	return "The ResourceManager's state store is slow or does not answer: it delays " + text + "."
}

func describeStarting(a *cluster.Application, s *cluster.Snapshot) string {
	saving := append(slices.DeleteFunc(slices.Clone(s.Saving), func(other cluster.Application) bool { return other.ID == a.ID }), *a)
	state := strings.ToUpper(a.State)
	switch slow := SlowSaves(saving); {
	case a.State == cluster.ApplicationSaving && slow != "":
		return fmt.Sprintf("%s is in state %s. %s %s", a.ID, state, slow, StoreAdvice)
	case a.State == cluster.ApplicationSaving:
		return fmt.Sprintf("%s is in state %s: it is being written to the state store, and the scheduler does not have it yet.", a.ID, state)
	}
	return fmt.Sprintf("%s is in state %s: the scheduler does not have it yet.", a.ID, state)
}

// addSaving tells of the submissions to a queue that have not reached it.
func addSaving(answer *Explanation, s *cluster.Snapshot) {
	if answer.Status == StatusNotFound {
		return
	}
	elsewhere := func(a cluster.Application) bool {
		return answer.Queue != s.Root.Path && !strings.HasPrefix(a.Queue+".", answer.Queue+".")
	}
	switch own, all := SlowSaves(slices.DeleteFunc(slices.Clone(s.Saving), elsewhere)), SlowSaves(s.Saving); {
	case own != "" && answer.Status != StatusWaiting:
		answer.Status, answer.Summary = StatusWaiting, fmt.Sprintf("Submissions to %s hang. %s %s", answer.Queue, own, StoreAdvice)
	case all != "":
		answer.note("%s %s", all, StoreAdvice)
	}
}

// addUnhealthyNodes tells of the unhealthy nodes where work waits. With no node left, they are the whole answer.
func addUnhealthyNodes(answer *Explanation, s *cluster.Snapshot) {
	told := map[string]bool{}
	for i := range answer.Waits {
		w := &answer.Waits[i]
		unhealthy, running := nodesOn(s, w.Partition)
		if len(unhealthy) == 0 {
			continue
		}
		count := countUnhealthy(s, unhealthy, running)
		state := fmt.Sprintf("%s %s reports: %s.", count, unhealthy[0].ID, story.HealthReport(unhealthy[0]))
		advice := story.NodeAdvice(unhealthy[0])
		if running == 0 {
			w.Cure = mendNodesFirst(w.Cure, advice)
			if !w.Reason.Is(wait.ClassAdmission) {
				w.Obstacle = state
			}
		}
		switch {
		case told[w.Partition]:
		case running > 0:
			answer.note("%s %s", state, advice)
		case !slices.ContainsFunc(answer.Waits, func(other Wait) bool { return other.Partition != w.Partition }):
			answer.Summary = fmt.Sprintf("Work waits in %s, and no node can take it. %s", answer.Queue, count)
			if answer.Application != nil {
				answer.Summary = fmt.Sprintf("%s waits in %s, and no node can take it. %s", answer.Application.ID, answer.Queue, count)
			}
		}
		told[w.Partition] = true
	}
}

// mendNodesFirst keeps the cures that take the request to other nodes, as alternatives.
func mendNodesFirst(cure Cure, advice string) Cure {
	mend := Cure{Remedy: RemedyNodes, Advice: advice, Settings: []Setting{}, Effects: []Effect{}, NeedsRoom: true}
	for _, other := range append([]Cure{cure}, cure.Alternatives...) {
		if other.Alternatives = nil; other.RequestChange != nil {
			mend.Alternatives = append(mend.Alternatives, other)
		}
	}
	return mend
}

func nodesOn(s *cluster.Snapshot, partition string) (unhealthy []*cluster.Node, running int) {
	for i := range s.Nodes.Value {
		switch node := &s.Nodes.Value[i]; {
		case node.Partition != partition:
		case node.State == cluster.NodeUnhealthy:
			unhealthy = append(unhealthy, node)
		case node.State == cluster.NodeRunning:
			running++
		}
	}
	return unhealthy, running
}

func countUnhealthy(s *cluster.Snapshot, unhealthy []*cluster.Node, running int) string {
	where := ""
	if partition := unhealthy[0].Partition; len(s.Partitions) > 1 {
		where = " of " + capacity.PartitionName(partition)
	}
	count := fmt.Sprintf("%d of the %d live nodes%s are", len(unhealthy), len(unhealthy)+running, where)
	switch {
	case running == 0 && len(unhealthy) == 1:
		count = "The only live node" + where + " is"
	case running == 0:
		count = fmt.Sprintf("All %d live nodes%s are", len(unhealthy), where)
	case len(unhealthy) == 1:
		count = fmt.Sprintf("1 of the %d live nodes%s is", running+1, where)
	}
	return count + " UNHEALTHY."
}
