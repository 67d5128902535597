package playground

import (
	"context"
	"errors"
	"slices"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/fuzz"
	"github.com/raft-playground/raft-playground/raft/scenario"
	"github.com/raft-playground/raft-playground/raft/sim"
	"github.com/raft-playground/raft-playground/trace"
)

var (
	_ = handle("script", (*Session).loadScript)
	_ = handle("catalogue", (*Session).catalogue)
	_ = handle("vocabulary", (*Session).vocabulary)
	_ = handle("search", (*Session).search)
)

// ScriptRequest says which script to play, and how.
type ScriptRequest struct {
	// ID names a built-in script. Without one, Text is the script.
	ID, Text string
	// Contrast plays the script's other run, and Setup adds lines of set-up.
	Contrast bool
	Setup    [][]string
	// Both keeps the script as written as a second branch, and compares the two.
	Both bool
}

// Played is what a script has to say of its run.
type Played struct {
	Title  [2]string `json:"title"` // in English and Chinese
	Events int       `json:"events"`
	// Marks is the narration.
	Marks []Narration `json:"marks"`
	// Failures are the expectations that did not hold.
	Failures []failure `json:"failures"`
	// Violation is the first event that violates a check, or 0.
	Violation int `json:"violation"`
}

// Narration is what a script says at some moment.
type Narration struct {
	Line   int        `json:"line"`
	Events int        `json:"events"`
	Time   trace.Time `json:"time"`
	Text   [2]string  `json:"text"` // in English and Chinese
}

func (q *ScriptRequest) parse() (written, wanted *scenario.Script, err error) {
	if q.ID != "" {
		written, err = scenario.Builtin(q.ID)
	} else {
		written, err = scenario.Parse("script", q.Text)
	}
	if err != nil {
		return nil, nil, err
	}
	setup := q.Setup
	if q.Contrast {
		setup = slices.Concat(written.Contrast, setup)
	}
	wanted, err = written.With(setup...)
	return written, wanted, err
}

// loadScript shows the start of a script's run. If it fails, the session is as before.
func (s *Session) loadScript(q ScriptRequest) (any, error) {
	written, wanted, err := q.parse()
	if err != nil {
		return nil, err
	}
	r, player, err := playScript(wanted)
	if err != nil {
		return nil, err
	}
	var other *Run
	if q.Both {
		if other, _, err = playScript(written); err != nil {
			return nil, err
		}
	}
	s.show(r, say("branch.main"))
	if other != nil {
		s.branches = append(s.branches, &branch{run: other})
		s.current.Name, s.branches[1].Name = say("branch.contrast"), say("branch.written")
		if len(r.header.Broken) > len(other.header.Broken) {
			s.current.Name, s.branches[1].Name = say("branch.without"), say("branch.with")
		}
		s.use(s.current, s.branches[1])
	}
	s.seekEvent(r.firstStep(), 0)

	played := Played{Title: [2]string{wanted.Title.English, wanted.Title.Chinese}, Events: r.events.Len(), Violation: r.firstViolation()}
	for _, m := range player.Marks {
		played.Marks = append(played.Marks, Narration{m.Line, m.Events, m.Time, [2]string{m.Text.English, m.Text.Chinese}})
	}
	for _, err := range player.Failures {
		if at, ok := errors.AsType[*scenario.Error](err); ok {
			played.Failures = append(played.Failures, failure{Message: at.Error(), Line: at.Line})
		}
	}
	return played, nil
}

// firstStep returns how many events merely set the cluster up.
func (r *Run) firstStep() int {
	n := r.eventsBy(0)
	if len(r.actions) > 0 {
		n = min(n, int(r.actions[0])-1)
	}
	return n
}

func (r *Run) firstViolation() int {
	if r.judge(false); len(r.report.Violations) > 0 {
		return r.report.Violations[0].Event
	}
	return 0
}

// Catalogue is what never changes: the checks and the rules.
type Catalogue struct {
	Checks []CheckInfo `json:"checks"`
	Rules  []RuleInfo  `json:"rules"`
}

// CheckInfo names a check.
type CheckInfo struct {
	ID    string `json:"id"`
	Title *Text  `json:"title"`
	Class string `json:"class"`
}

// RuleInfo names a rule that can be broken.
type RuleInfo struct {
	ID      string `json:"id"`
	Summary *Text  `json:"summary"`
}

func (*Session) catalogue(struct{}) (any, error) {
	var c Catalogue
	for _, info := range allChecks {
		c.Checks = append(c.Checks, CheckInfo{info.ID, checkTitle(info.ID), info.Class.String()})
	}
	for _, rule := range raft.Rules() {
		c.Rules = append(c.Rules, RuleInfo{rule.String(), &Text{Key: "rule.summary." + rule.String(), English: rule.Summary()}})
	}
	return c, nil
}

// Word is an action of the script language.
type Word struct {
	Usage   string `json:"usage"`
	Meaning *Text  `json:"meaning"`
}

func (*Session) vocabulary(struct{}) (any, error) {
	var words []Word
	for _, doc := range sim.VerbDocs() {
		words = append(words, Word{doc.Name + " " + doc.Arguments, &Text{Key: "verb." + doc.Name, English: doc.Meaning}})
	}
	return words, nil
}

// Found is how far a search has come. In the end it has a script.
type Found struct {
	Seeds   uint64 `json:"seeds"`
	Check   *Text  `json:"check,omitempty"` // the one that fails, once one does
	Before  int    `json:"before,omitempty"`
	Actions int    `json:"actions,omitempty"` // after shrinking
	Script  string `json:"script,omitempty"`
}

// search tries random faults on a cluster without a rule until a check fails,
// and shrinks that run. It may never end: the page gives it a worker of its own.
func (s *Session) search(args struct{ Rule string }) (any, error) {
	rules := raft.Rules()
	i := slices.IndexFunc(rules, func(r raft.Rule) bool { return r.String() == args.Rule })
	if i < 0 {
		return nil, say("error.no-rule", "rule", args.Rule)
	}
	for found := (Found{Seeds: 1}); ; found.Seeds++ {
		trial, err := fuzz.Try(found.Seeds, fuzz.Options{Broken: rules[i : i+1], Harm: true})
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
