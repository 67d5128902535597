package fuzz

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// heal ends every fault but crashes. Routes may keep a delay that is not too long.
func (r *run) heal() {
	s := r.state()
	r.do("heal")
	r.do(among(r.dice, "release", "drop"), "*", "*")
	r.held = 0
	for _, setting := range []string{"loss", "duplication", "reordering"} {
		r.do("set", setting, "0%")
	}
	for id := range s.Faults.Paused.All() {
		r.do("resume", name(id))
	}
	for id := range s.Faults.Stuck.All() {
		r.do("disk", name(id), "working")
	}
	for _, clock := range s.Faults.Clocks {
		r.do("clock", name(clock.Node), "100%")
	}
	if s.Faults.Slow {
		r.do("delay", "*", "*", "normal")
	}
}

func (r *run) restart(nodes trace.NodeSet) {
	for id := range nodes.All() {
		r.do("restart", name(id))
	}
}

// awaitProgress leaves the cluster alone for as long as the progress check allows.
func (r *run) awaitProgress() {
	// In election timeouts: just more than the check allows, a step at a time.
	const longestWait, step = 28, 4
	for waited := 0; waited == 0 || waited < longestWait && r.checker.OwesProgress(); waited += step {
		r.runUntil(step*r.settings.Timeout.Max, r.checker.Progressed)
	}
	if r.checker.Progressed() {
		r.stats.reach(progressed)
	}
}

// healAndWait ends the faults, though not always every crash, and gives the
// cluster a write and as long as the progress check allows.
func (r *run) healAndWait() {
	s := r.state()
	r.do("set", "write-rate", "0")
	r.do("set", "read-rate", "0")
	r.heal()

	// A bare quorum has no vote to spare, which is where elections get stuck.
	var stayDown trace.NodeSet
	if leader := s.Leader(); leader != nil && r.chance(40) {
		config := s.Config(leader.Log)
		for id := leader.ID; config.Quorum(s.Everyone() &^ stayDown &^ trace.SetOf(id)); id = r.member(s.Everyone() &^ stayDown) {
			stayDown |= trace.SetOf(id)
			r.do("crash", name(id))
		}
	}
	r.restart(down(s) &^ stayDown)
	if r.chance(25) {
		r.rankTimers(s.Everyone()&^stayDown, r.cluster.Settings().Timeout)
	}
	r.do("set", "timers", "auto")
	r.do("put", "z", "1")
	r.awaitProgress()
	r.do("get", "x")
	r.settle()
}

// rankTimers gives each node its own part of the range of timeouts, so that one
// is always first. Progress must not depend on luck in who that is.
func (r *run) rankTimers(nodes trace.NodeSet, all sim.Range) {
	width := (all.Max - all.Min) / trace.Time(nodes.Len()+1) / ms * ms
	for from := all.Min; nodes != 0; from += width + width/4/ms*ms {
		id := r.member(nodes)
		nodes &^= trace.SetOf(id)
		r.do("timer", name(id), sim.Range{Min: min(from, all.Max-width), Max: min(from+width, all.Max)}.String())
	}
}
