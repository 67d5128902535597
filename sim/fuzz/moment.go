package fuzz

import (
	"slices"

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
	moments = sent + messageTypes
)

// messageTypes is how many types have a moment of their own. They get them in the
// order in which a run shows them, and any further ones share.
const messageTypes = 11

func (r *run) sending(messageType string) moment {
	i := slices.Index(r.types, messageType)
	if i < 0 {
		i, r.types = len(r.types), append(r.types, messageType)
	}
	return sent + moment(i%messageTypes)
}

// momentOf judges an event by the state before it.
func (r *run) momentOf(e *trace.Event, s *trace.State) moment {
	switch {
	case e.Kind == trace.Send:
		return r.sending(e.Msg.Type)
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
		case e.Payload != nil && e.Payload.Config != nil:
			return reconfigured
		case s.Node(e.Node).Role == trace.Leader:
			return proposed
		}
		return copied
	case trace.Cluster:
		if e.Node != 0 && s.Node(e.Node).View != nil {
			return reconfigured
		}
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
