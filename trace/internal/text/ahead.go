package text

import (
	"bytes"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace/gotest"
)

// Limits on looking ahead: how far, and how many bytes may be parsed for it
// beyond aheadRatio times those of the input. The files of a merge share the bytes.
const (
	aheadLines = 20_000
	aheadBytes = 16 << 20
	aheadRatio = 8
)

// lookahead holds the lines that were read before their turn.
type lookahead struct {
	queue  []part
	taken  int // how many of them have had their turn
	room   int // this file's share of aheadBytes
	queued int // bytes
	spent  int // bytes parsed, less what the input has earned
	peeker fastjson.Parser
	// borrowed says that the present line lies in the buffer of the lineReader.
	borrowed bool
}

func (s *Scanner) enqueue(l gotest.Line) {
	if s.taken > len(s.queue)/2 {
		s.queue, s.taken = slices.Delete(s.queue, 0, s.taken), 0
	}
	old := len(s.queue)
	s.queue = s.finder.appendParts(s.queue, l)
	for _, p := range s.queue[old:] {
		s.queued += len(p.text)
	}
}

func (a *lookahead) dequeue() part {
	p := a.queue[a.taken]
	a.taken, a.queued = a.taken+1, a.queued-len(p.text)
	return p
}

// readAhead adds a line to the queue, and reports whether there was one.
func (s *Scanner) readAhead() bool {
	if s.queued > s.room {
		return false
	}
	if s.borrowed {
		s.keep()
	}
	l, err := s.lines.next()
	if err != nil {
		return false
	}
	l.Text = bytes.Clone(l.Text)
	s.spent -= aheadRatio * (len(l.Text) + 1)
	s.enqueue(l)
	return true
}

// keep copies what still lies in the buffer that reading on would overwrite.
func (s *Scanner) keep() {
	s.Text, s.borrowed = bytes.Clone(s.Text), false
	for i := s.taken; i < len(s.queue); i++ {
		p := &s.queue[i]
		p.text, p.object = bytes.Clone(p.text), bytes.Clone(p.object)
	}
}

// Upcoming is Line.Ahead for this file alone.
func (s *Scanner) Upcoming(yield func(*Line) bool) {
	l := Line{Name: s.Name, File: s.File, Omissions: new(Omissions)}
	for i := 0; i < aheadLines && s.spent < s.room; i++ {
		if s.taken+i == len(s.queue) && !s.readAhead() {
			return
		}
		l.set(s.queue[s.taken+i], &s.peeker)
		s.spent += len(l.Text) + 1
		if l.Holds == BrokenEvent || l.Holds == Event && !yield(&l) || l.Holds != Event && gotest.Separates(l.Text) {
			return
		}
	}
}
