package session

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

var _ = handle("describe", (*Session).describe)

// Happening is a line of the timeline's tooltip.
type Happening struct {
	Event int          `json:"event"`
	Time  trace.Time   `json:"time"`
	Text  words.Phrase `json:"text"`
}

// describe words an event, and for one that sends a message all that becomes of that.
func (s *Session) describe(args struct{ Event int }) (any, error) {
	if s.current == nil {
		return nil, words.Say("error.no-branch")
	}
	r, all := s.run(), []Happening{}
	tell := func(n int) { all = append(all, Happening{n, r.timeOf(n), r.tell(n)}) }
	if args.Event < 1 || args.Event > r.events.Len() {
		return all, nil
	}
	tell(args.Event)
	stops := r.layout.Stops(args.Event)
	for _, n := range stops[:min(len(stops), check.MaxStory)] {
		tell(int(n))
	}
	if end := r.partner(args.Event); end > args.Event {
		tell(end)
	}
	return all, nil
}
