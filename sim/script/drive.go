package script

// This file has the steps that move a run: actions, and the ways to let time pass.

import (
	"strconv"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// patience is how long "settle" and "until" go on unless told otherwise.
const patience = 10 * trace.Second

func readAction(w *sim.Words) func(*Player) error {
	a := w.Action()
	return func(p *Player) error { return p.act(a) }
}

func (p *Player) act(a sim.Action) error {
	applied, err := p.Cluster.Do(a)
	if !applied && err == nil {
		p.idle(words.Say("script.idle", a, p.Cluster.Now()))
	}
	return err
}

// readAt reads "at TIME [ACTION]". Since the time is absolute, removing one such
// line moves no other.
func readAt(w *sim.Words) func(*Player) error {
	t := w.Time(0)
	if !w.More() {
		return timedStep(t, nil).play
	}
	return timedStep(t, new(w.Action())).play
}

func timedStep(t trace.Time, a *sim.Action) Step {
	step := Step{Text: "at " + t.String(), drives: true}
	if a != nil {
		step.Text += " " + a.String()
	}
	step.play = func(p *Player) error {
		if err := p.Cluster.RunUntil(t); err != nil || a == nil {
			return err
		}
		return p.act(*a)
	}
	return step
}

// readWait reads "wait TIME".
func readWait(w *sim.Words) func(*Player) error {
	t := w.Time(0)
	return func(p *Player) error { return p.Cluster.RunUntil(p.Cluster.Now() + t) }
}

// readSettle reads "settle": run until no message moves and no disk is busy.
func readSettle(*sim.Words) func(*Player) error {
	return func(p *Player) error {
		came, err := p.Cluster.Await(patience, p.Cluster.Settled)
		if !came && err == nil {
			p.idle(words.Say("script.unsettled", p.Cluster.Now()))
		}
		return err
	}
}

// readUntil reads "until [within TIME] CONDITION".
func readUntil(w *sim.Words) func(*Player) error {
	limit := patience
	if w.Accept("within") {
		limit = w.Time(0)
	}
	c := readCondition(w)
	return func(p *Player) error {
		var answer string
		came, err := p.Cluster.Await(limit, func() bool {
			answer = c.query(p)
			return c.holds(answer)
		})
		if !came && err == nil {
			p.idle(words.Say("script.never", p.step.Text, strconv.Quote(trace.Clip(answer, 100)), p.Cluster.Now()))
		}
		return err
	}
}
