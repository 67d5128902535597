package session

import (
	"errors"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var _ = handle("act", (*Session).act)

// drivable returns the shown run with a simulator behind it. For one that came
// as events, that is its recipe's run, provided that the two are the same.
func (s *Session) drivable() (*Run, error) { return s.drivableWithin(sim.MaxWork) }

func (s *Session) drivableWithin(work int) (*Run, error) {
	r := s.run()
	switch {
	case r.cluster != nil:
		return r, nil
	case r.unrepeatable != nil:
		return nil, *r.unrepeatable
	case r.header.Recipe == "":
		return nil, words.Say("error.no-recipe")
	}
	again, err := replay(r.header.Recipe, sim.Limits{Events: r.events.Len(), Work: work})
	switch {
	case errors.Is(err, trace.LimitError(r.events.Len())),
		err == nil && (again.essentials(again.events.Len()) != r.essentials(r.events.Len()) || again.events.Fingerprint() != r.events.Fingerprint()):
		return nil, words.Say("error.other-run")
	case err != nil:
		return nil, err
	}
	again.header.Name = r.header.Name
	s.current.run = again
	s.at, s.focus = again.events.Counterpart(&r.events, s.at), again.events.Counterpart(&r.events, s.focus)
	s.changed()
	return again, nil
}

// essentials counts the events up to a number that every release reports for this run.
func (r *Run) essentials(through int) (n int) {
	for _, e := range r.events.Range(1, through) {
		if !e.Kind.Incidental() {
			n++
		}
	}
	return n
}

// rewound makes a live run again, as far as a time and with only its first few actions.
func (r *Run) rewound(actions int, until trace.Time) (*Run, error) {
	again, err := simulate(r.header.Name, r.settings, r.cluster.History()[:actions], until)
	if err != nil {
		return nil, err
	}
	shared := r.eventsBy(until)
	if actions < len(r.actions) {
		shared = min(shared, int(r.actions[actions])-1)
	}
	if difference := r.repeatedBy(again, shared); difference != nil {
		return nil, *difference
	}
	return again, nil
}

// Acted is the outcome of an action.
type Acted struct {
	Branched bool `json:"branched"`
	// Refused says why the node that was asked has turned the action down.
	Refused words.Phrase `json:"refused,omitzero"`
}

// act does a line of script, given as words, at the moment shown.
func (s *Session) act(args struct{ Words []string }) (any, error) {
	action, err := sim.ParseAction(args.Words...)
	if err == nil {
		err = s.raft().Profile().Allows(action)
	}
	if err != nil {
		return nil, err
	}
	r, err := s.drivable()
	if err != nil {
		return nil, err
	}
	done := countThrough(r.actions, s.at)
	past := s.now < r.end() || done < len(r.actions)
	if past {
		if err := s.roomForBranch(); err != nil {
			return nil, err
		}
		if r, err = r.rewound(done, s.now); err != nil {
			return nil, err
		}
	}
	if r.full() {
		return nil, words.Say("stop.limit", MaxLiveEvents)
	}
	before := r.events.Len()
	applied, err := r.cluster.Do(action)
	if err == nil && !applied {
		err = r.whyIdle(action, args.Words)
	}
	if err != nil {
		return nil, err
	}
	if past {
		s.addBranch(r, words.Say("branch.from", len(s.branches)+1, trace.Clip(action.String(), shortText), s.now-s.now%trace.Millisecond))
	}
	r.scriptEnd = 0
	s.changed()
	s.seekEvent(r.events.Len(), before+1)
	r.judge(true)
	for _, v := range slices.Backward(r.checker.Violations()) {
		if v.Event > before {
			s.seekEvent(v.Event, v.Event)
			s.halted = v.Invariant
		}
	}
	return Acted{past, r.refusalAfter(before, args.Words[0])}, nil
}
