package trace

import "math"

// stored is an Event in little more than a third of the room. Most events have,
// besides Index, at most one number and one pointer. Any other is kept whole,
// whatever its kind, so nothing here depends on which kind uses which field.
type stored struct {
	kind          Kind
	node, peer    NodeID
	role          Role
	flags         uint8
	numberIs      numberField
	place         uint16 // in Trace.places
	cause, line   int32
	time          Time
	index, number uint64
	more          any
}

// The bits of stored.flags.
const (
	isRestored = 1 << iota
	isSkipped
)

// numberField says which field of the Event a stored number is.
type numberField uint8

const (
	theTerm numberField = iota
	theNext
	theDeadline
	theDigest
)

// worded is what a stored event with a Text or Fields points to.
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

// placeOf returns the number of a place, unless there are too many.
func (t *Trace) placeOf(p place) (number uint16, fits bool) {
	if number, fits = t.placeNumbers[p]; fits || len(t.places) == math.MaxUint16 {
		return number, fits
	}
	if t.places = append(t.places, p); t.placeNumbers == nil {
		t.placeNumbers = map[place]uint16{}
	}
	t.placeNumbers[p] = uint16(len(t.places))
	return uint16(len(t.places)), true
}

// pack fills in a zero stored.
func (t *Trace) pack(s *stored, e *Event) {
	s.kind, s.node, s.peer, s.role = e.Kind, e.Node, e.Peer, e.Role
	s.line, s.cause, s.time, s.index = e.Line, int32(e.Cause), e.Time, e.Index
	if e.Restored {
		s.flags |= isRestored
	}
	if e.Skipped {
		s.flags |= isSkipped
	}
	fits := true
	if e.File != 0 || e.Source != "" {
		s.place, fits = t.placeOf(place{e.File, e.Source})
	}
	numbers, pointers := 0, 0
	if e.Term != 0 {
		s.number, s.numberIs, numbers = e.Term, theTerm, numbers+1
	}
	if e.Next != 0 {
		s.number, s.numberIs, numbers = e.Next, theNext, numbers+1
	}
	if e.Deadline != 0 {
		s.number, s.numberIs, numbers = uint64(e.Deadline), theDeadline, numbers+1
	}
	if e.Digest != 0 {
		s.number, s.numberIs, numbers = uint64(e.Digest), theDigest, numbers+1
	}
	if e.Text != "" || e.Fields != nil {
		s.more, pointers = &worded{e.Text, e.Fields, e.Msg}, pointers+1
	} else if e.Msg != nil {
		s.more, pointers = e.Msg, pointers+1
	}
	if e.Payload != nil {
		s.more, pointers = e.Payload, pointers+1
	}
	if e.Op != nil {
		s.more, pointers = e.Op, pointers+1
	}
	rare := e.Installed || e.Config != nil || e.Faults != nil || e.Doubt != nil
	if rare || !fits || numbers > 1 || pointers > 1 {
		s.more = new(*e)
	}
}

func (t *Trace) unpack(s *stored, e *Event) {
	*e = Event{}
	e.Kind, e.Node, e.Peer, e.Role, e.Restored, e.Skipped = s.kind, s.node, s.peer, s.role, s.flags&isRestored != 0, s.flags&isSkipped != 0
	e.Line, e.Cause, e.Time, e.Index = s.line, int(s.cause), s.time, s.index
	if s.place != 0 {
		e.File, e.Source = t.places[s.place-1].file, t.places[s.place-1].source
	}
	switch s.numberIs {
	case theTerm:
		e.Term = s.number
	case theNext:
		e.Next = s.number
	case theDeadline:
		e.Deadline = Time(s.number)
	case theDigest:
		e.Digest = uint32(s.number)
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
