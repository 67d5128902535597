package session

// This file sets two runs side by side.

import (
	"reflect"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Parting is the first event of each of two runs that the other lacks.
type Parting struct {
	Time trace.Time `json:"time"`
	A    Step       `json:"a"`
	B    Step       `json:"b"`
}

// parting is the search for where the two compared runs part.
type parting struct {
	found    *Parting
	searched int // how many events the shown run had then
}

// findParting compares the runs again once they have grown by a share, so that
// two that stay alike cost no more than they take to simulate.
func (s *Session) findParting() {
	a, b := s.run(), s.compared.run
	if p := &s.parting; p.found != nil || a.events.Len() <= p.searched+p.searched/8 {
		return
	}
	s.parting.searched = a.events.Len()
	if b.cluster != nil {
		b.runUntil(a.end())
	}
	same := sameBefore(a, b) - 1
	d := render.DiffAfter(a.Trace(), b.Trace(), a.eventsBy(same), b.eventsBy(same))
	if d == nil || d.A == 0 && d.B == 0 {
		return
	}
	p := &Parting{Time: min(a.end(), b.end())}
	for _, side := range []struct {
		run   *Run
		event int
		step  *Step
	}{{a, d.A, &p.A}, {b, d.B, &p.B}} {
		*side.step = Step{Event: side.run.events.Len(), Text: words.Say("compare.nothing")}
		if side.event != 0 {
			*side.step = Step{Event: side.event, Text: side.run.tell(side.event)}
			p.Time = min(p.Time, side.run.timeOf(side.event))
		}
	}
	// One run may merely have been simulated further than the other.
	if d.A != 0 && d.B != 0 || p.Time < min(a.end(), b.end()) {
		s.parting.found = p
	}
}

// sameBefore returns a time before which two runs cannot differ: our Raft makes
// the same run of the same settings and actions. It is 0 if nothing is known.
func sameBefore(a, b *Run) trace.Time {
	if a.cluster == nil || b.cluster == nil || a.program() != nil || !reflect.DeepEqual(a.settings, b.settings) {
		return 0
	}
	x, y := a.cluster.History(), b.cluster.History()
	for len(x) > 0 && len(y) > 0 && x[0].At == y[0].At && x[0].String() == y[0].String() {
		x, y = x[1:], y[1:]
	}
	t := min(a.end(), b.end())
	for _, rest := range [][]sim.Timed{x, y} {
		if len(rest) > 0 {
			t = min(t, rest[0].At)
		}
	}
	return t
}

// inStep returns how many events r has had at the moment that another run shows.
// Within one instant, it does no more actions than that run has done.
func (r *Run) inStep(shown *Run, at int, now trace.Time) int {
	n := r.eventsBy(now)
	done := countThrough(shown.actions, at) - countThrough(shown.actions, shown.eventsBy(now-1))
	next := countThrough(r.actions, r.eventsBy(now-1)) + done
	if at < shown.eventsBy(now) && next < len(r.actions) {
		return min(n, int(r.actions[next])-1)
	}
	return n
}
