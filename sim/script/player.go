package script

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Player is a script being played. Afterwards its Cluster can be driven on by
// hand, until it is closed.
type Player struct {
	Cluster *sim.Cluster
	// Checker has had every event, and holds the state that they fold into.
	Checker *check.Checker

	// Failures are the expectations that did not hold, each an *Error.
	Failures []error
	// Idle lists the steps that did nothing: an action that did not apply, or a
	// wait for something that never came. That is no error, since a script is also
	// played with other seeds and with rules broken. See Mistakes.
	Idle []Step
	// Marks is the narration, placed in the run.
	Marks []Mark

	script *Script
	step   *Step
	tally  tally
	sink   trace.Sink
	// afterStep, if set, is called after each step, played or passed over.
	afterStep func()
}

// Play runs a script to its end, and sends the run to sink unless that is nil.
// An error means that a limit was reached or the sink failed; the Player then
// has what came before.
func (s *Script) Play(sink trace.Sink) (*Player, error) {
	p := &Player{sink: sink}
	return p, p.play(s, sim.Options{Name: s.Name, Recipe: s.Recipe()}, (*playerSink)(p))
}

// Check is Play for the verdict alone. It leaves out what is only for display
// unless the script may ask about that, so events can have other numbers.
func (s *Script) Check() (*Player, error) {
	p := new(Player)
	defer p.Close()
	return p, p.play(s, sim.Options{Terse: !s.asks()}, (*playerSink)(p))
}

// Rehearse is the cheapest way to learn a run's fingerprint, or that it passes
// a limit. It judges and keeps nothing.
func (s *Script) Rehearse(limits sim.Limits) (fingerprint uint32, err error) {
	var f trace.Fingerprint
	_, err = s.rehearse(sim.Options{Limits: limits, Terse: !s.asks()}, &f)
	return f.Sum(), err
}

// rehearse plays without a checker, unless the script needs one.
func (s *Script) rehearse(options sim.Options, sink trace.Sink) (*Player, error) {
	p := &Player{sink: sink}
	defer p.Close()
	if s.asks() {
		sink = (*playerSink)(p)
	}
	return p, p.play(s, options, sink)
}

// asks reports whether some step needs to know how the run stands.
func (s *Script) asks() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return !step.drives || step.waits })
}

func (p *Player) play(s *Script, options sim.Options, sink trace.Sink) (err error) {
	p.script = s
	if p.Cluster, err = sim.New(s.Settings, options, sink); err != nil {
		return &Error{s.Name, 0, err}
	}
	for i := range s.Steps {
		if p.step = &s.Steps[i]; p.step.drives || p.step.in&s.variant != 0 {
			if err := cmp.Or(p.step.play(p), p.Cluster.Err()); err != nil {
				return &Error{s.Name, p.step.Line, err}
			}
		}
		if p.afterStep != nil {
			p.afterStep()
		}
	}
	return nil
}

// Record plays a script and keeps the run in memory.
func (s *Script) Record() (*trace.Trace, *Player, error) {
	t := new(trace.Trace)
	p, err := s.Play(t)
	return t, p, err
}

// Close ends the run for good: see Cluster.Close.
func (p *Player) Close() {
	if p.Cluster != nil {
		p.Cluster.Close()
	}
}

func (p *Player) idle(why words.Phrase) {
	step := *p.step
	step.idle = why
	p.Idle = append(p.Idle, step)
}

// playerSink is a Player, as the sink of its cluster.
type playerSink Player

func (p *playerSink) Begin(h trace.Header) error {
	p.Checker = check.New(h)
	if p.sink == nil {
		return nil
	}
	return p.sink.Begin(h)
}

func (p *playerSink) Add(e *trace.Event) error {
	p.tally.add(e)
	if err := p.Checker.Add(e); err != nil || p.sink == nil {
		return err
	}
	return p.sink.Add(e)
}
