package session

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// timelineIndex is what the space-time diagram and the steps need of a whole run.
type timelineIndex struct {
	roles      [][]roleSpan // for each node
	faults     []int32      // the events after which links are cut, and are whole again, in turn
	notes      []int32      // the events of note
	milestones []int32      // those of them that the diagram names
	lastDrawn  int          // the latest event that changed the diagram
	clients    []string     // the first few
}

// roleSpan is a node's role and term, from an event on.
type roleSpan struct {
	event int32
	role  int // a trace.Role, or down
	term  uint64
}

const (
	down        = int(trace.Leader) + 1
	clientLanes = 12
)

func (x *timelineIndex) add(r *Run, e *trace.Event) {
	n := int32(r.events.Len())
	switch e.Kind {
	case trace.Boot:
		x.roles = append(x.roles, []roleSpan{{event: n}})
	case trace.Term, trace.Become, trace.Crash, trace.Restart, trace.Wipe:
		node := r.head.Node(e.Node)
		span := roleSpan{n, int(node.Role), node.Term}
		if node.Down {
			span.role = down
		}
		x.roles[e.Node-1] = append(x.roles[e.Node-1], span)
	case trace.Fault:
		if cut, wasCut := len(e.Faults.Cut) > 0, len(x.faults)%2 == 1; cut != wasCut {
			x.faults = append(x.faults, n)
		}
	case trace.Call:
		if len(x.clients) < clientLanes && !slices.Contains(x.clients, e.Op.Client) {
			x.clients = append(x.clients, e.Op.Client)
			slices.Sort(x.clients)
		}
	default:
	}
	if r.drawn(e) {
		x.lastDrawn = r.events.Len()
	}
	if r.ofNote(e) {
		x.notes = append(x.notes, n)
	}
	if r.milestoneKind(e) != "" {
		x.milestones = append(x.milestones, n)
	}
}

// drawn reports whether an event changes the diagram. A message that arrives
// when it was due does not: its line was drawn when it left.
func (r *Run) drawn(e *trace.Event) bool {
	switch e.Kind {
	case trace.Deliver:
		return e.Time != e.Msg.Due
	case trace.Vote, trace.Append, trace.Truncate, trace.Sync, trace.Commit, trace.Apply, trace.Timer, trace.Progress, trace.Decision:
		return r.milestoneKind(e) != ""
	default:
		return true
	}
}
