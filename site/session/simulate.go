package session

// This file makes runs with the simulator, and lets them go on.

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

func (r *Run) script() *script.Script {
	if r.released != nil {
		return r.released
	}
	return script.FromHistory(r.header.Name, r.settings, r.cluster.History(), r.cluster.Now())
}

// recipe returns what makes the run again on our own Raft. A program's run has none.
func (r *Run) recipe() string {
	if r.cluster == nil || r.program() != nil {
		return r.header.Recipe
	}
	return r.script().Recipe()
}

// drivable reports whether the reader can act on the run.
func (r *Run) drivable() bool { return r.cluster != nil || r.header.Recipe != "" && !r.unread }

// play makes the run of a script, which can then be driven on by hand.
func play(script *script.Script) (*Run, *script.Player, error) {
	r := &Run{settings: script.Settings}
	p, err := script.Play(r)
	if err != nil {
		p.Close()
		return nil, nil, err
	}
	r.cluster, r.checker = p.Cluster, p.Checker
	if program := r.program(); program != nil {
		program.live = append(program.live, r)
	}
	return r, p, nil
}

// playScript is play for a script that somebody wrote.
func playScript(script *script.Script) (*Run, *script.Player, error) {
	// A rehearsal finds a limit before the run fills the browser's memory. A program does not run there.
	if _, native := script.Settings.Raft.(*program); !native {
		if _, err := script.Rehearse(sim.Limits{}); err != nil {
			return nil, nil, err
		}
	}
	r, p, err := play(script)
	if err == nil {
		r.scriptEnd = r.end()
	}
	return r, p, err
}

// replay makes the run of a recipe, unless that passes the limits.
func replay(recipe string, limits sim.Limits) (*Run, error) {
	script, err := script.ParseRecipe(recipe, limits)
	if err != nil {
		return nil, err
	}
	r, _, err := play(script)
	return r, err
}

// simulate makes a run from its settings and actions, as far as a time.
func simulate(name string, settings sim.Settings, history []sim.Timed, until trace.Time) (*Run, error) {
	r, _, err := play(script.FromHistory(name, settings, history, until))
	return r, err
}

// full reports whether a live run has to stop. It does so short of the
// simulator's own limits, past which its recipe would not play again.
func (r *Run) full() bool {
	return r.events.Len() >= MaxLiveEvents || r.cluster.Work() >= sim.MaxWork*9/10
}

// runUntil lets a live run go on, and reports whether a limit stopped it.
func (r *Run) runUntil(t trace.Time) (limited bool) {
	for r.cluster.Now() < t {
		next, pending := r.cluster.Next()
		if !pending || next > t {
			next = t
		}
		if r.full() || r.cluster.RunUntil(next) != nil {
			return true
		}
	}
	return false
}
