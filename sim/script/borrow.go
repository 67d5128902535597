package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
)

// tuning are the settings that only shape messages and logs. A script may go its way without them.
var tuning = []sim.Ability{"pipeline", "max-entries", "max-bytes", "chunk-size", "backtracking", "keep-entries", "no-op"}

// Borrow returns a built-in script for any Raft. Its narration and its other run
// are about our own, so for another it has only the actions, and those
// expectations that any trace can answer. They show whether the run has gone the
// way that the script means; only the checks say whether it is right.
func Borrow(raft sim.Raft, id string) (*Script, error) {
	ours, err := Builtin(id)
	if err != nil || raft == core.Raft {
		return ours, err
	}
	s := &Script{Name: id, Title: ours.Title, Settings: sim.Defaults(raft), variant: asWritten, Borrowed: true}
	s.Settings.LendNoOp = ours.Settings.NoOp
	split := newSplitter()
	for _, line := range ours.Settings.Lines(false) {
		words, _ := split(line) // it has been read once
		if slices.Contains(tuning, sim.Ability(words[1])) && !raft.Profile().Can(sim.Ability(words[1])) {
			continue
		}
		if err := s.Settings.Configure(words...); err != nil {
			return nil, &Error{id, 0, err}
		}
	}
	if err := s.Settings.Validate(); err != nil {
		return nil, &Error{id, 0, err}
	}
	for _, step := range ours.Steps {
		words, _ := split(strings.TrimPrefix(step.Text, "normally "))
		if !step.drives && !slices.Contains([]string{"expect", "measure", "keep"}, words[0]) || step.judges {
			continue
		}
		err := s.parseStep(step.Line, words)
		if _, unable := errors.AsType[*sim.UnableError](err); unable && (!step.drives || words[0] == "timer") {
			if s.Steps = s.Steps[:len(s.Steps)-1]; step.drives && s.leftOut == nil {
				s.leftOut = &Error{id, step.Line, err}
			}
		} else if err != nil {
			return nil, &Error{id, step.Line, err}
		}
	}
	return s, nil
}

// Detour returns the first line at which a borrowed script's run left the way
// that it takes in our own Raft, or nil.
func (p *Player) Detour() (*Error, error) {
	ours, err := Builtin(p.script.Name)
	if err != nil {
		return nil, err
	}
	usual, err := ours.Check()
	if err != nil {
		return nil, err
	}
	var first *Error
	if len(p.Failures) > 0 {
		first, _ = errors.AsType[*Error](p.Failures[0])
	}
	for _, step := range p.Idle {
		if !slices.ContainsFunc(usual.Idle, func(s Step) bool { return s.Line == step.Line }) && (first == nil || step.Line < first.Line) {
			first = &Error{ours.Name, step.Line, fmt.Errorf("%q did nothing", step.Text)}
		}
	}
	return cmp.Or(p.script.leftOut, first, p.otherEnd(usual)), nil
}

// otherEnd tells how a run ends otherwise than the usual one, if it does. An
// expectation that something has not happened also holds in a run that is stuck.
func (p *Player) otherEnd(usual *Player) *Error {
	for _, client := range slices.Sorted(maps.Keys(usual.tally.calls)) {
		if usual.tally.calls[client].returned != 0 && p.tally.calls[client].returned == 0 {
			return &Error{p.script.Name, 0, fmt.Errorf("%s gets no answer", client)}
		}
	}
	nodes := p.Checker.State().Nodes
	for i, n := range usual.Checker.State().Nodes {
		if i >= len(nodes) || nodes[i].Term != n.Term || nodes[i].Commit < n.Commit {
			return &Error{p.script.Name, 0, fmt.Errorf("%s does not end in term %d with commit index %d", n.Name, n.Term, n.Commit)}
		}
	}
	return nil
}
