package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var assertionFailed = words.Get("check.assertion")

// Assertion is the finding that a node reports of itself. It is not among All,
// since a trace cannot show that a node has no failed assertion to report.
var Assertion = Info{"assertion", "A node's own assertions hold", Warning}

// recordFailure files the first such finding.
func (c *Checker) recordFailure(e *trace.Event) {
	inv := &invariant{Info: Assertion}
	if e.Node != 0 && !violates(c.violations, inv) {
		n := c.state.Node(e.Node)
		c.tally.present = actionOf(e) // so that the story has the message that led to it
		c.fail(assertionFailed.With(c.name(n.ID), trace.Clean(trace.Clip(e.Text, 400))), 0, n.ID).reigns = c.terms.of(n.Term)
		c.convict(inv, c.now)
	}
}
