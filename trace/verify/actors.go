package verify

// This file tells a whole run from one node's or one client's part of it.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// names is a set that stops at two, which is enough to tell one from many.
type names []string

func (n *names) add(name string) {
	if len(*n) < 2 && !slices.Contains(*n, name) {
		*n = append(*n, name)
	}
}

// Actors is who has events of their own in an input.
type Actors struct {
	nodes, clients names
	singleVoter    bool
}

// noteActor goes by what a node alone can report. Others may name it in a
// membership or a message.
func (r *Run) noteActor(e *trace.Event) {
	switch {
	case e.Kind == trace.Call:
		r.clients.add(e.Op.Client)
	case e.Node != 0 && (trace.Term <= e.Kind && e.Kind <= trace.Restart || e.Kind == trace.Wipe || e.Kind == trace.Progress):
		r.nodes |= trace.SetOf(e.Node)
	}
}

func (a *Actors) add(r *Run) {
	for id := range r.nodes.All() {
		a.nodes.add(r.State.Name(id))
	}
	for _, client := range r.clients {
		a.clients.add(client)
	}
	members := r.State.Initial.Members()
	a.singleVoter = a.singleVoter || members.Len() == 1 && members == r.nodes
}

// Whole reports whether the input shows a whole cluster, for all that can be told.
func (a Actors) Whole() bool { return len(a.nodes) > 1 || a.singleVoter }

// PartsOfOneRun tells whether several inputs belong together, because there is
// one for each "node" or for each "client". Otherwise it returns "". Alone, each
// would pass checks that together they may violate.
func PartsOfOneRun(inputs []Actors) string {
	nodes, clients := 0, map[string]bool{}
	for _, a := range inputs {
		switch {
		case a.Whole():
			return ""
		case len(a.nodes) == 1:
			nodes++
		case len(a.clients) == 1:
			clients[a.clients[0]] = true
		}
	}
	switch {
	case nodes > 1:
		return "node"
	case len(clients) > 1 && len(clients) == len(inputs):
		return "client"
	}
	return ""
}
