package session

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("seek", (*Session).seek)
	_ = handle("step", (*Session).step)
	_ = handle("catch-up", (*Session).catchUp)
)

// seekEvent shows the moment after n events, and speaks of the event focus.
func (s *Session) seekEvent(n, focus int) {
	r := s.run()
	s.at = min(max(n, 0), r.events.Len())
	s.now, s.focus = r.timeOf(s.at), min(max(focus, 0), s.at)
}

func (s *Session) seekTime(t trace.Time) {
	r := s.run()
	s.now, s.focus = min(max(t, 0), r.end()), 0
	s.at = r.eventsBy(s.now)
}

// seekMoment shows the moment after n events, as late as t if no more have
// happened by then.
func (s *Session) seekMoment(n int, t trace.Time) {
	r := s.run()
	if s.seekEvent(n, 0); t <= r.end() && (s.at == r.events.Len() || t <= r.timeOf(s.at+1)) {
		s.now = max(s.now, t)
	}
}

// seek goes to a time, or to just after an event. With Settle it goes on to
// that event's immediate effects.
func (s *Session) seek(args struct {
	Event  *int
	Time   *trace.Time
	Settle bool
},
) (any, error) {
	switch {
	case args.Event != nil && args.Settle:
		s.seekEvent(*args.Event, *args.Event)
		if s.at > 0 {
			s.seekEvent(s.run().settled(s.at), s.at)
		}
	case args.Event != nil && args.Time != nil:
		s.seekMoment(*args.Event, *args.Time)
	case args.Event != nil:
		s.seekEvent(*args.Event, 0)
	case args.Time != nil:
		s.seekTime(*args.Time)
	}
	return nil, nil
}

// lookAhead is how far a step lets a live run go on in search of its goal.
const lookAhead = 2 * trace.Second

// step goes back or forward: by one event, or with Note to an event of note.
func (s *Session) step(args struct{ Back, Note bool }) (any, error) {
	r := s.run()
	var n int
	switch {
	case args.Back && !args.Note:
		n = max(s.at-1, 0)
	case args.Back:
		if n = r.lastNote(s.at); n != 0 && r.settled(n) >= s.at && r.timeOf(n) == s.now {
			n = r.lastNote(n - 1)
		}
	default:
		if n = s.nextEvent(args.Note); n == 0 {
			s.seekTime(r.end())
			return nil, words.Say("error.nothing-next")
		}
	}
	s.seekEvent(n, n)
	if args.Note && n != 0 {
		s.seekEvent(r.settled(n), n)
	}
	return nil, nil
}

// nextEvent returns the event after the moment shown, or the next of note, or 0.
func (s *Session) nextEvent(note bool) int {
	r := s.run()
	find := func() int {
		if i := countThrough(r.index.notes, s.at); note && i < len(r.index.notes) {
			return int(r.index.notes[i])
		} else if !note && s.at < r.events.Len() {
			return s.at + 1
		}
		return 0
	}
	for limit := r.end() + lookAhead; find() == 0 && r.cluster != nil; {
		if next, pending := r.cluster.Next(); !pending || next > limit || s.extend(max(next, r.end()+1)) {
			break
		}
	}
	return find()
}

// catchUp plays on to the time that the page has reached in a recording.
func (s *Session) catchUp(args struct{ Time trace.Time }) (any, error) {
	if args.Time > s.now {
		s.advance(args.Time-s.now, 0)
	}
	return nil, nil
}

// Why playing stops by itself.
const (
	stopViolation = "violation"
	stopReached   = "reached" // the event that the page asked for
	stopEnd       = "end"     // of a trace or a script
	stopLimit     = "limit"
)

// advance plays on for a while, but not past event until unless that is 0. It
// returns why it stopped early, and for a violation the check.
func (s *Session) advance(by trace.Time, until int) (stop, check string) {
	if r := s.run(); r.cluster == nil && s.now >= r.end() {
		_, _ = s.drivable() // a run that cannot go on just ends
	}
	r, before, target := s.run(), s.at, s.now+by
	switch {
	case s.now < r.scriptEnd && target >= r.scriptEnd:
		target, stop = r.scriptEnd, stopEnd
	case r.cluster == nil && target >= r.end():
		stop = stopEnd
	}
	r.judge(true)
	known := slices.Clone(r.checker.Violations())
	if r.cluster != nil && s.extend(target) {
		stop = stopLimit
	}
	r.judge(true)
	s.seekTime(target)
	if until != 0 {
		// Whoever plays up to an event knows what lies on the way.
		if s.at >= until {
			s.seekEvent(until, 0)
			return stopReached, ""
		}
		return stop, ""
	}
	for i, v := range r.checker.Violations() {
		// A history may be refuted a little after the event that spoils it.
		late := len(known) < len(r.checker.Violations()) && (i >= len(known) || known[i].Invariant != v.Invariant)
		if v.Event <= s.at && (v.Event > before || late) {
			s.seekEvent(v.Event, v.Event)
			return stopViolation, v.Invariant
		}
	}
	return stop, ""
}
