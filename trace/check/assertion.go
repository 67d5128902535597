package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	assertionFailed = words.Get("check.assertion")
	programFailed   = words.Get("check.program")
)

// The findings that a run reports of itself. They are not among All, since a
// trace cannot show that there was nothing to report.
var (
	Assertion = Info{"assertion", "A node's own assertions hold", Warning}
	Program   = Info{"program", "The program keeps running, and follows the protocol", Warning}
	Findings  = []Info{Assertion, Program}
)

// recordFailure files the first such finding.
func (c *Checker) recordFailure(e *trace.Event) {
	inv, sentence := &invariant{Info: Assertion}, assertionFailed
	if c.header.Source == trace.FromProgram {
		inv.Info, sentence = Program, programFailed
	}
	if e.Node == 0 || violates(c.violations, inv) {
		return
	}
	n := c.state.Node(e.Node)
	c.tally.present = actionOf(e) // so that the story has the message that led to it
	v := c.fail(sentence.With(c.name(n.ID), trace.Clean(trace.Clip(e.Text, 400))), 0, n.ID)
	v.leaderships = c.terms.of(n.Term)
	for _, line := range e.Fields {
		v.Stderr = append(v.Stderr, trace.Clean(line.Value))
	}
	c.convict(inv, c.now)
}
