package fuzz

import (
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// moment is a kind of event just after which a fault is likely to matter.
type moment int

const (
	noMoment moment = iota
	stood
	voted
	elected
	proposed
	copied
	reconfigured
	synced
	committed
	truncated
	snapshotted
	answered
	// The sending of each type of message is a moment too, so that a rare type
	// gets as much attention as heartbeats do.
	sent
	moments = sent + 11
)

// momentOf judges an event by the state before it.
func momentOf(e *trace.Event, s *trace.State) moment {
	switch {
	case e.Kind == trace.Send:
		return sent + moment(slices.Index(sim.MessageTypes, e.Msg.Type))
	case e.Restored:
		return noMoment
	}
	switch e.Kind {
	case trace.Vote:
		if e.Peer == e.Node {
			return stood
		}
		return voted
	case trace.Become:
		if e.Role == trace.Leader {
			return elected
		}
	case trace.Append:
		switch {
		case e.Payload.Config != nil:
			return reconfigured
		case s.Node(e.Node).Role == trace.Leader:
			return proposed
		}
		return copied
	case trace.Sync:
		return synced
	case trace.Commit:
		if s.Node(e.Node).Role == trace.Leader {
			return committed
		}
	case trace.Truncate:
		return truncated
	case trace.Snapshot:
		return snapshotted
	case trace.Return:
		return answered
	default:
	}
	return noMoment
}

// aim is what a move should strike at. Whatever is unset, the move picks itself.
type aim struct {
	moment  moment
	node    trace.NodeID
	message *trace.Message
	rare    bool // few of its type have been sent
}
