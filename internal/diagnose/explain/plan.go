package explain

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/wait"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// withheldUser stands for a user's name in a setting.
const withheldUser = "USER"

// planner works out the settings that let some of a leaf's demands start on one partition.
// It raises each limit that would stop them, be it proved now or only met next, and by no more than they need.
type planner struct {
	*leafView
	*proposal
	partition  string
	candidates []candidate
	// wanted is how much more the leaf is to hold.
	wanted resource.Vector
	// positions has each key's place among the settings.
	positions map[string]int
}

// proposal is the settings of one cure, with what follows from them.
type proposal struct {
	variant
	settings []Setting
	// drafts has one for each partition whose capacities or maximums were looked at.
	drafts map[string]*draft
	// granted has the guarantees that were set, which the maximums have to cover.
	granted map[place]resource.Vector
	// factor and percent are the leaf's new user-limit-factor and minimum-user-limit-percent, or 0.
	factor, percent float32
	// fairMaximums has each new maxResources.
	fairMaximums map[*cluster.Queue]resource.Vector
	// changed has the queues with a new setting, and users those with a new limit on applications.
	changed map[*cluster.Queue]bool
	users   []string
	// opened has the queues that gain access to the label, and admitting those with a new limit on applications.
	opened, admitting []*cluster.Queue
	// imposesOn is a queue that may not have had the limit on applications that is set.
	imposesOn     *cluster.Queue
	needsUserName bool
	// note says what the settings mean for the leaf itself.
	note string
	// doubt says which unpublished limit may be in the way too.
	doubt string
	// variants are the other ways that are worth offering.
	variants []variant
}

// variant picks one of several ways to cure a wait. The zero value is the least invasive.
type variant struct {
	// lead starts the advice, and says when to take this way.
	lead string
	// guarantee gives a share to a leaf that has none, where a maximum alone would do.
	guarantee bool
	// suspect counts through the limits on applications that may be the one in the way.
	suspect int
}

type place struct {
	queue     *cluster.Queue
	partition string
}

// plan works out one proposal for candidates on the same partition.
func (v *leafView) plan(partition string, candidates []candidate, way variant) *proposal {
	p := &planner{
		leafView: v, partition: partition, candidates: candidates, positions: map[string]int{},
		proposal: &proposal{
			variant: way, drafts: map[string]*draft{}, granted: map[place]resource.Vector{},
			fairMaximums: map[*cluster.Queue]resource.Vector{}, changed: map[*cluster.Queue]bool{},
		},
	}
	// What follows from a partition's size is wrong until its nodes are back.
	if len(candidates) == 0 || !v.size(partition).Complete() || v.NodesRejoining {
		return p.proposal
	}
	p.wanted = p.wantedAmounts()
	switch {
	case v.isCapacity():
		p.planCapacity()
	case v.Scheduler == cluster.Fair:
		p.planFair()
	}
	return p.proposal
}

func (p *planner) draft() *draft {
	if p.drafts[p.partition] == nil {
		p.drafts[p.partition] = p.newDraft(p.partition)
	}
	return p.drafts[p.partition]
}

// search is limits.Smallest for a value that edits the draft. It takes each edit back.
func (p *planner) search(low, high int, set func(value int), enough func() bool) (int, bool) {
	d := p.draft()
	settings, positions, changed, edited := p.settings, p.positions, p.changed, d.edited
	defer func() { p.settings, p.positions, p.changed, d.edited = settings, positions, changed, edited }()
	return limits.Smallest(low, high, func(value int) bool {
		p.settings, p.positions, p.changed, d.edited = slices.Clone(settings), maps.Clone(positions), maps.Clone(changed), maps.Clone(edited)
		set(value)
		return enough()
	})
}

func (p *planner) meets(reason wait.Reason) bool {
	return slices.ContainsFunc(p.candidates, func(a candidate) bool { return a.Has(reason) })
}

// why words a setting's purpose, and marks one that is not in the way yet.
func (p *planner) why(purpose string, reason wait.Reason) string {
	if p.meets(reason) {
		return purpose
	}
	return purpose + ". That limit would stop it next"
}

func (p *planner) whyMaximum(queue *cluster.Queue, raised resource.Vector) string {
	purpose := "Raises the maximum of " + queue.Path
	if shift := p.shift(on(queue, p.partition).Max, raised); shift != nil {
		purpose += " " + shift.String()
	}
	if !slices.ContainsFunc(p.candidates, func(a candidate) bool { return a.Meets(wait.ClassMaximum) }) {
		purpose = p.why(purpose, wait.ReasonQueueMax)
	}
	if p.startsAM() {
		purpose += ". The job can need more once its ApplicationMaster runs"
	}
	return purpose
}

func (p *planner) set(setting Setting) {
	if i, found := p.positions[setting.Key]; found {
		p.settings[i] = setting
	} else {
		p.positions[setting.Key], p.settings = len(p.settings), append(p.settings, setting)
	}
}

func (p *planner) userInKey(name string) string {
	if p.options.ShowUsers {
		return name
	}
	p.needsUserName = true
	return withheldUser
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 32) }

// agree gives a limit that several proposals raise its highest value in all of them, so that none undoes another.
func agree(proposals map[string]*proposal) {
	highest := map[string]float64{}
	for range 2 { // The first round finds the values, and the second hands them out.
		for _, p := range proposals {
			for i, setting := range p.settings {
				if value, err := strconv.ParseFloat(setting.Value, 64); err == nil && !strings.HasSuffix(setting.Key, "."+limits.Capacity) {
					if value < highest[setting.Key] && value > 0 {
						p.settings[i].Value = number(highest[setting.Key])
					}
					highest[setting.Key] = max(highest[setting.Key], value)
				}
			}
		}
	}
}
