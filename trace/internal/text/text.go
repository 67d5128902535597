// Package text is what the importers of JSON traces share: finding the objects
// among a program's other output, reading their fields with errors that name the
// line, and numbering the nodes and messages of a run. It knows no rule of Raft.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/valyala/fastjson"
)

// Limits on an input, and on one line of it.
const (
	MaxLines   = 50_000_000
	MaxLine    = 4 << 20 // bytes
	MaxNesting = fastjson.MaxDepth
)

// Content is what a line holds.
type Content uint8

// The contents.
const (
	Output      Content = iota // the program's other output, or nothing
	Event                      // its Object is an event
	BrokenEvent                // it starts as an event and cannot be read; Err says why
	OpenObject                 // it ends inside an object, which may have been an event
)

// Line is one line of input, or one event if the line has several. It is valid
// until the next is scanned.
type Line struct {
	Name         string // of the file
	File, Number int32
	Text         []byte
	Holds        Content
	// Object is the JSON object on the line, or nil if it has none.
	Object *fastjson.Object
	// Ahead yields the events that follow this one within its top-level test,
	// and after them those of the other files of a merge. It uses none of them up,
	// and leaves this line's Object valid. It may end early, to bound time and memory.
	Ahead iter.Seq[*Line]
	// Omissions collects what is passed over.
	Omissions *Omissions

	err error
}

// Scanner reads text a line at a time.
type Scanner struct {
	Line
	// Verbatim, if set, starts the lines that are known to be no JSON, and are not searched for events.
	Verbatim string

	lines  *lineReader
	finder finder
	parser fastjson.Parser
	lookahead
}

// NewScanner reads r, which is the file with that index among those that are
// read together. isEvent tells the objects that are events from other output.
func NewScanner(r io.Reader, files []string, file int, isEvent func(*fastjson.Object) bool, omissions *Omissions) *Scanner {
	s := &Scanner{
		Line:  Line{Name: files[file], File: int32(file), Omissions: omissions},
		lines: newLineReader(files[file], r), finder: finder{isEvent: isEvent},
	}
	s.Ahead, s.room = s.Upcoming, aheadBytes/len(files)
	return s
}

// Lines returns how many lines of the file have been read.
func (s *Scanner) Lines() int { return int(s.lines.last) }

// Scan moves to the next line. It returns io.EOF after the last. After any
// error there are no more lines.
func (s *Scanner) Scan() error {
	s.Object, s.err = nil, nil
	if s.taken == len(s.queue) {
		l, err := s.lines.next()
		if err != nil {
			return err
		}
		s.Number, s.Text, s.Holds, s.borrowed = l.Number, l.Text, Output, true
		if len(l.Text) == 0 || s.Verbatim != "" && bytes.HasPrefix(l.Text, []byte(s.Verbatim)) {
			return nil
		}
		if s.Object = s.finder.soleEvent(l.Text, &s.parser); s.Object != nil {
			s.Holds = Event
			return nil
		}
		s.enqueue(l)
	}
	s.set(s.dequeue(), &s.parser)
	// A reader that fails tears its last line, which is then not the program's fault.
	if cause := s.lines.source.err; s.Holds == BrokenEvent && cause != nil && !errors.Is(cause, io.EOF) {
		s.lines.err, s.queue, s.taken = fmt.Errorf("%s: %w", s.Name, cause), nil, 0
		return s.lines.err
	}
	return nil
}

func (l *Line) set(p part, parser *fastjson.Parser) {
	l.Number, l.Text, l.Holds, l.Object, l.err = p.number, p.text, p.holds, nil, nil
	if p.object != nil {
		v, err := parser.ParseBytes(p.object)
		if l.Object = v.GetObject(); err != nil {
			l.Holds, p.broken = BrokenEvent, invalid(err)
		}
	}
	if p.broken != nil {
		l.Refuse(p.broken)
	}
}
