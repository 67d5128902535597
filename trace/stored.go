package trace

// stored is an Event in little more than a third of the room. It rests on the
// frequent kinds using, besides Index, at most one number and one pointer.
type stored struct {
	kind              Kind
	node, peer        NodeID
	role              Role
	restored, skipped bool
	file              uint16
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

func (s *stored) pack(e *Event) {
	s.kind, s.node, s.peer, s.role, s.restored, s.skipped = e.Kind, e.Node, e.Peer, e.Role, e.Restored, e.Skipped
	s.file, s.line, s.cause, s.time, s.index = uint16(e.File), e.Line, int32(e.Cause), e.Time, e.Index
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

func (s *stored) unpack(e *Event) {
	*e = Event{}
	e.Kind, e.Node, e.Peer, e.Role, e.Restored, e.Skipped = s.kind, s.node, s.peer, s.role, s.restored, s.skipped
	e.File, e.Line, e.Cause, e.Time, e.Index = int32(s.file), s.line, int(s.cause), s.time, s.index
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
