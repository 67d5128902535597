package session

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/trace"
)

// chaos is the chaos switch: the next action, and when it is due.
type chaos struct {
	*fuzz.Chaos
	run    *Run
	due    trace.Time
	action sim.Action
}

var _ = handle("chaos", (*Session).setChaos)

func (s *Session) setChaos(args struct{ On bool }) (any, error) {
	s.chaos = nil
	if !args.On {
		return nil, nil
	}
	r, err := s.drivable()
	if err == nil {
		s.chaos = &chaos{Chaos: fuzz.NewChaos(r.settings.Seed + uint64(r.events.Len()))}
	}
	return nil, err
}

// extend lets the shown run go on to a time, under chaos if that is on, and
// reports whether a limit stopped it.
func (s *Session) extend(t trace.Time) (limited bool) {
	r, c := s.run(), s.chaos
	for c != nil && t > r.end() {
		if c.run != r {
			var wait trace.Time
			wait, c.action = c.Next(r.head.State)
			c.run, c.due = r, r.end()+wait
		}
		if c.due > t {
			break
		}
		if r.runUntil(c.due) {
			return true
		}
		if _, err := r.cluster.Do(c.action); err != nil {
			return true
		}
		c.run = nil
		s.version++
	}
	return r.runUntil(t)
}
