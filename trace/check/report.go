package check

import (
	"maps"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Verdict is the outcome of all checks together.
type Verdict string

// The verdicts.
const (
	OK       Verdict = "ok"       // every check that could be made holds
	Violated Verdict = "violated" // at least one does not
	Unknown  Verdict = "unknown"  // none is violated, but one ran out of budget
	// Unchecked says that the trace shows too little for any check.
	Unchecked Verdict = "unchecked"
)

// Report is the judgement of a run.
type Report struct {
	Verdict    Verdict
	Events     int
	Violations []Violation // the first breach of each invariant, in order
	// Unchecked names the checks for which the trace shows too little, and
	// Unknown those that ran out of budget. Neither kind has passed.
	Unchecked, Unknown []string
	// Why has the reason for each check in Unchecked and Unknown.
	Why map[string]words.Phrase
	// Doubts has, for those of Unchecked that a single point of the input keeps
	// from passing, that point. Its Text is the reason.
	Doubts  map[string]Step
	Summary Summary
	// Test is the result of the test that printed the run, or nil. It has no part in the Verdict.
	Test *Test
}

// Test is how a test ended.
type Test struct {
	Outcome string        // trace.Passed, or the way in which it failed
	Lines   []trace.Field // the tester's own lines about a failure, by line number
}

// Violation is the first breach of one invariant.
type Violation struct {
	Invariant string
	Class     Class

	Event int    // counted from 1
	File  string // with Line, where text input has the event
	Line  int    // 0 unless the input is text
	Time  trace.Time
	// Source is the "file:line" in the traced program, if the trace has it.
	Source string

	Message words.Phrase
	Nodes   []trace.NodeID
	Index   uint64    // the place in the logs, or 0
	Logs    []NodeLog // to be shown side by side

	// Key and Ops are, for linearizability, the operations that have no order.
	Key string
	Ops []Operation

	// Stderr is, for a program that has failed, the end of its standard error.
	Stderr []string

	// Story tells how it came to this, in at most MaxStory steps.
	Story []Step

	// The check leaves these for the story.
	leaderships []*leadership
	steps       []Step
}

// NodeLog is the log that a node had after some event.
type NodeLog struct {
	Node  trace.NodeID
	Name  string
	Log   trace.Log
	Event int
}

// Operation is a client's operation. The Value of a get is what it returned.
type Operation struct {
	trace.Op
	// Call and Return are event numbers. Return is 0 if it had not returned.
	Call, Return int
}

// Report judges the run so far. More events may be added afterwards.
func (c *Checker) Report() Report {
	var undecided *register
	if c.active&(1<<slices.Index(causesFirst, &linearizability)) != 0 {
		undecided = c.searchHistory()
	}
	r := Report{Verdict: OK, Events: c.state.Events, Why: map[string]words.Phrase{}, Summary: c.summary(), Test: c.test}
	r.Violations, r.Doubts = c.ifEndedHere()
	for _, inv := range invariants {
		doubt, doubted := r.Doubts[inv.ID]
		delete(r.Doubts, inv.ID)
		why := c.whyUnchecked(inv)
		if cause, found := c.obscured[why]; found {
			why, doubt, doubted = nil, cause, true
		}
		switch {
		case violates(r.Violations, inv):
		case why != nil:
			r.Unchecked, r.Why[inv.ID] = append(r.Unchecked, inv.ID), why.With()
		case doubted:
			r.Unchecked, r.Why[inv.ID], r.Doubts[inv.ID] = append(r.Unchecked, inv.ID), doubt.Text, doubt
		case inv == &linearizability && undecided != nil:
			r.Verdict, r.Unknown, r.Why[inv.ID] = Unknown, append(r.Unknown, inv.ID), outOfBudget.With(quote(undecided.key.name))
		}
	}
	if len(r.Violations) > 0 {
		r.Verdict = Violated
	} else if len(r.Unchecked) == len(invariants) {
		r.Verdict = Unchecked
	}
	return r
}

// ifEndedHere returns the violations and the doubts as they would be if no event followed.
func (c *Checker) ifEndedHere() ([]Violation, map[string]Step) {
	violations, doubts := c.violations, c.doubts
	defer func() { c.violations, c.doubts = violations, doubts }()
	c.doubts = maps.Clone(doubts)
	for i, inv := range causesFirst {
		if c.observing = inv; inv.atEnd != nil && c.active&(1<<i) != 0 {
			inv.atEnd(c)
		}
	}
	return c.violations, c.doubts
}

func violates(violations []Violation, inv *invariant) bool {
	return IndexOf(violations, inv.ID) >= 0
}

// IndexOf returns the position of the first violation of a check, or -1.
func IndexOf(violations []Violation, id string) int {
	return slices.IndexFunc(violations, func(v Violation) bool { return v.Invariant == id })
}
