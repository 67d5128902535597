package text

import (
	"bytes"

	"github.com/valyala/fastjson"
)

// Limits on looking ahead: how far, and how many bytes may be parsed for it
// beyond aheadRatio times those of the input.
const (
	aheadLines = 20_000
	aheadBytes = 16 << 20
	aheadRatio = 8
)

// lookahead holds the lines that were read before their turn.
type lookahead struct {
	queue  [][]byte
	queued int // bytes
	spent  int // bytes parsed, less what the input has earned
	peeker fastjson.Parser
}

func (a *lookahead) dequeue() []byte {
	text := a.queue[0]
	a.queue[0], a.queue, a.queued = nil, a.queue[1:], a.queued-len(text)
	return text
}

// Upcoming is Line.Ahead for this file alone.
func (s *Scanner) Upcoming(yield func(*Line) bool) {
	s.Text = bytes.Clone(s.Text)
	var l Line
	for i := 0; i < aheadLines && s.spent < aheadBytes; i++ {
		if i == len(s.queue) {
			if s.queued > aheadBytes || !s.lines.Scan() {
				return
			}
			text := bytes.Clone(s.lines.Bytes())
			s.queue, s.queued, s.spent = append(s.queue, text), s.queued+len(text), s.spent-aheadRatio*(len(text)+1)
		}
		l = Line{Name: s.Name, File: s.File, Number: s.Number + int32(i) + 1, Text: s.queue[i]}
		s.spent += len(l.Text) + 1
		if _, starts := l.Test(); starts || l.parse(&s.peeker) != nil || l.Object != nil && !yield(&l) {
			return
		}
	}
}
