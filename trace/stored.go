package trace

import "math"

// stored is an Event in little more than a third of the room. It rests on the
// frequent kinds using, besides Index, at most one number and one pointer.
type stored struct {
	kind              Kind
	node, peer        NodeID
	role              Role
	restored, skipped bool
	place             uint16 // in Trace.places
	cause, line       int32
	time              Time
	index, number     uint64
	more              any
}

// worded is what a stored event with a Text points to.
type worded struct {
	text   string
	fields []Field
	msg    *Message
}

// place is what many events share of their origin.
type place struct {
	file   int32
	source string
}

// placeOf returns the number of an event's place, unless there are too many.
func (t *Trace) placeOf(e *Event) (number uint16, fits bool) {
	p := place{e.File, e.Source}
	if p == (place{}) {
		return 0, true
	}
	if number, fits = t.placeNumbers[p]; fits || len(t.places) == math.MaxUint16 {
		return number, fits
	}
	if t.places = append(t.places, p); t.placeNumbers == nil {
		t.placeNumbers = map[place]uint16{}
	}
	t.placeNumbers[p] = uint16(len(t.places))
	return uint16(len(t.places)), true
}

func (t *Trace) pack(s *stored, e *Event) {
	s.kind, s.node, s.peer, s.role, s.restored, s.skipped = e.Kind, e.Node, e.Peer, e.Role, e.Restored, e.Skipped
	s.line, s.cause, s.time, s.index = e.Line, int32(e.Cause), e.Time, e.Index
	var fits bool
	if s.place, fits = t.placeOf(e); !fits || e.Installed {
		s.more = new(*e)
		return
	}
	switch e.Kind {
	case Become, Vote, Truncate, Commit, Crash, Restart:
	case Term, Sync:
		s.number = e.Term
	case Append:
		s.number, s.more = e.Term, e.Payload
	case Apply:
		s.number, s.more = uint64(e.Digest), e.Payload
	case Send, Deliver, Duplicate, Hold:
		s.more = e.Msg
	case Call, Return:
		s.more = e.Op
	case Timer:
		s.number = uint64(e.Deadline)
	case Progress:
		s.number = e.Next
	case Decision, Action, Note, Drop:
		s.more = &worded{e.Text, e.Fields, e.Msg}
	default:
		s.more = new(*e)
	}
}

func (t *Trace) unpack(s *stored, e *Event) {
	*e = Event{}
	e.Kind, e.Node, e.Peer, e.Role, e.Restored, e.Skipped = s.kind, s.node, s.peer, s.role, s.restored, s.skipped
	e.Line, e.Cause, e.Time, e.Index = s.line, int(s.cause), s.time, s.index
	if s.place != 0 {
		e.File, e.Source = t.places[s.place-1].file, t.places[s.place-1].source
	}
	switch s.kind {
	case Apply:
		e.Digest = uint32(s.number)
	case Timer:
		e.Deadline = Time(s.number)
	case Progress:
		e.Next = s.number
	default:
		e.Term = s.number
	}
	switch more := s.more.(type) {
	case *Payload:
		e.Payload = more
	case *Message:
		e.Msg = more
	case *Op:
		e.Op = more
	case *worded:
		e.Text, e.Fields, e.Msg = more.text, more.fields, more.msg
	case *Event:
		*e = *more
	}
}
