//go:build !small

package session

import (
	"context"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/trace/words"
)

var _ = handle("search", (*Session).search)

// Found is how far a search has come. In the end it has a script.
type Found struct {
	Seeds   uint64       `json:"seeds"`
	Check   words.Phrase `json:"check,omitzero"` // the one that fails, once one does
	Before  int          `json:"before,omitempty"`
	Actions int          `json:"actions,omitempty"` // after shrinking
	Script  string       `json:"script,omitempty"`
}

// search tries random faults on a cluster without a rule until a check fails,
// and shrinks that run. It may never end: the page gives it a worker of its own.
func (s *Session) search(args struct{ Rule string }) (any, error) {
	rules := core.Rules()
	i := slices.IndexFunc(rules, func(r sim.Rule) bool { return r.ID == args.Rule })
	if i < 0 {
		return nil, words.Say("error.no-rule", args.Rule)
	}
	collectSeldom()
	for found := (Found{Seeds: 1}); ; found.Seeds++ {
		trial, err := fuzz.Try(found.Seeds, fuzz.Options{Broken: []string{args.Rule}, Harm: true})
		if err != nil {
			return nil, err
		}
		f := trial.Failure
		if f != nil {
			found.Check, found.Before = checkTitle(f.Invariant), f.Actions()
		}
		s.report(found)
		if f != nil {
			f = fuzz.Shrink(context.Background(), f)
			found.Actions, found.Script = f.Actions(), f.Script().Plain()
			return found, nil
		}
	}
}
