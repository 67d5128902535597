package jepsen

// This file finds the operations in a file of EDN.

import (
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	unknownKey = words.Get("jepsen.key")
	cutShort   = words.Get("doubt.jepsen.cut-short")
)

// ednSyntax is maps one after the other, with or without a list around them.
type ednSyntax struct {
	closer byte  // of the list, while it is open
	listAt int32 // the line on which that starts
	formAt int32 // and that on which the present form does
	begun  bool
	closed bool

	index    int64 // the latest :index, if there was one
	numbered bool
}

func (s *ednSyntax) read(r *Reader, l *text.Line) bool {
	for rest := l.Text; l.Err() == nil; {
		if !r.parser.midway() {
			if rest = skipBlank(rest); len(rest) == 0 {
				break
			}
			if s.takeBracket(l, rest[0]) {
				rest = rest[1:]
				continue
			}
			r.parser.reset()
			s.formAt, s.begun = l.Number, true
		}
		left, whole, err := r.parser.feed(rest)
		if err != nil {
			l.Refuse(words.Say("edn.invalid", err))
		} else if !whole {
			break
		} else if form := r.parser.form(); form.kind() != absent {
			// An operation, and what is wrong with it, is at the line on which it starts.
			last := l.Number
			l.Number = s.formAt
			s.takeMap(r, l, form)
			l.Number = last
		}
		rest = left
	}
	return true
}

// takeBracket reports whether a byte between two forms starts or ends the list.
func (s *ednSyntax) takeBracket(l *text.Line, b byte) bool {
	switch {
	case s.closed:
		l.Refuse(words.Say("edn.extra"))
	case (b == '[' || b == '(') && !s.begun:
		s.closer, s.listAt, s.begun = closers[b], l.Number, true
	case (b == ']' || b == ')') && (s.closer == b || s.closer == 0):
		// The list may have started on a line of its own, before anything showed this to be a history.
		s.closer, s.closed = 0, true
	default:
		return false
	}
	return true
}

func (s *ednSyntax) takeMap(r *Reader, l *text.Line, m value) {
	if m.kind() != table {
		l.Refuse(words.Say("edn.no-map", m, `{:process 0, :type :invoke, :f :read, :value nil}`))
		return
	}
	var (
		o           op
		time, index value
	)
	for k, v := range m.entries() {
		var field *value
		switch string(k.source()) {
		case ":process":
			field = &o.process
		case ":type":
			field = &o.step
		case ":f":
			field = &o.f
		case ":value":
			field = &o.value
		case ":key":
			field = &o.key
		case ":time":
			field = &time
		case ":index":
			field = &index
		case ":error", ":exception", ":node", ":final?":
			continue
		default:
			if slices.Contains([]string{":k", ":keys", ":id", ":register", ":path"}, string(k.source())) {
				o.otherKey = k
			}
			l.PassOver(unknownKey, k.source())
			continue
		}
		if field.kind() != absent {
			l.Refuse(words.Say("edn.key-twice", k))
		}
		*field = v
	}
	// Jepsen gives -1 to an operation that has no index or time.
	if n := integer(l, ":index", index); n >= 0 {
		if s.numbered && n <= s.index {
			l.Refuse(words.Say("edn.index", n, s.index))
		}
		s.index, s.numbered = n, true
	}
	o.nanos = integer(l, ":time", time)
	r.take(l, &o)
}

// integer returns -1 for nil.
func integer(l *text.Line, name string, v value) int64 {
	if v.isNil() {
		return -1
	}
	n, err := strconv.ParseInt(string(v.source()), 10, 64)
	if err != nil {
		l.Refuse(words.Say("edn.not-whole", name, v))
	}
	return n
}

func (s *ednSyntax) end(r *Reader, _ *text.Line) {
	if r.parser.midway() {
		r.doubt(s.formAt, trace.NewDoubt(trace.Incomplete, trace.Calls, cutShort.With()))
	} else if s.closer != 0 {
		r.doubt(s.listAt, trace.NewDoubt(trace.Incomplete, trace.Calls, cutShort.With()))
	}
}
