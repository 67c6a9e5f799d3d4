package capture

import (
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// pseudonyms numbers the names of one kind in the order in which they are met.
type pseudonyms struct {
	prefix string
	given  map[string]string
}

func newPseudonyms(prefix string) *pseudonyms { return &pseudonyms{prefix, map[string]string{}} }

func (p *pseudonyms) replace(name *string) {
	if p.given[*name] == "" {
		p.given[*name] = p.prefix + strconv.Itoa(len(p.given)+1)
	}
	*name = p.given[*name]
}

// Anonymize replaces, in the state, the names of nodes, applications, users, application types and auto-created
// queues. Those of other queues, of labels and of resources stay, since they have to match Hadoop's files.
func (c *Cluster) Anonymize() {
	nodes, applications := newPseudonyms("node"), newPseudonyms("application")
	users, types := newPseudonyms("user"), newPseudonyms("type")
	paths := map[string]string{}
	renameQueues(c.Snapshot.Root, c.Snapshot.Root.Path, paths)

	state := c.State
	state.Description = "Captured from a live cluster, with names replaced."
	for i := range state.Nodes {
		nodes.replace(&state.Nodes[i].Name)
	}
	for i := range state.Queues {
		state.Queues[i].Path = paths[state.Queues[i].Path]
	}
	for i := range state.Applications {
		app := &state.Applications[i]
		applications.replace(&app.Application)
		users.replace(&app.User)
		types.replace(&app.Type)
		app.Queue = paths[app.Queue]
		for _, set := range app.Containers {
			for _, names := range [...][]string{set.Running, set.Reserved} {
				for i := range names {
					nodes.replace(&names[i])
				}
			}
		}
	}
}

// renameQueues gives each path its new one. Auto-created queues are often named after users.
func renameQueues(q *cluster.Queue, path string, paths map[string]string) {
	paths[q.Path] = path
	for i, child := range q.Children {
		name := strings.TrimPrefix(child.Path, q.Path)
		if child.AutoCreated {
			name = ".auto-created" + strconv.Itoa(i+1)
		}
		renameQueues(child, path+name, paths)
	}
}
