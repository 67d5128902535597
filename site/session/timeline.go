package session

import "github.com/raft-playground/raft-playground/trace"

// timelineIndex is what the steps, the diagram's marks and the answers need of a whole run.
type timelineIndex struct {
	notes      []int32 // the events of note
	milestones []int32 // those of them that the diagram names
	lastDrawn  int     // the latest event that changed the diagram
	elections  elections
}

func (x *timelineIndex) add(r *Run, e *trace.Event) {
	n := int32(r.events.Len())
	x.elections.add(r.head, e)
	if r.ofNote(e) {
		x.notes = append(x.notes, n)
	}
	if r.milestoneKind(e) != "" {
		x.milestones, x.lastDrawn = append(x.milestones, n), int(n)
	} else if changesLanes(e) {
		x.lastDrawn = int(n)
	}
}

// changesLanes reports whether an event changes the diagram's bars or lines. A
// message that arrives when it was due does not: its line was drawn when it left.
func changesLanes(e *trace.Event) bool {
	switch e.Kind {
	case trace.Deliver:
		return e.Time != e.Msg.Due
	case trace.Vote, trace.Append, trace.Truncate, trace.Sync, trace.Commit, trace.Apply, trace.Timer, trace.Progress, trace.Decision:
		return false
	default:
		return true
	}
}
