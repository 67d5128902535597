package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var twoLeaders = words.Get("check.election-safety")

// At most one node ever leads a term, whether or not the leaderships overlap.
var electionSafety = invariant{
	Info:  Info{"election-safety", "At most one leader per term", Safety},
	reads: trace.Terms | trace.Roles | trace.Everyone,
	kinds: []trace.Kind{trace.Become, trace.Term},
	lacks: shows(trace.Become, trace.Term),
	observe: func(c *Checker, _ *trace.Event) {
		// Term 0 means that the trace has not shown the node's term.
		if n := c.node; c.tookOffice() && n.Term != 0 {
			if leaderships := c.terms.of(n.Term); leaderships[0].leader != n.ID {
				first := leaderships[0].leader
				c.fail(twoLeaders.With(c.name(first), c.name(n.ID), n.Term), 0, first, n.ID).leaderships = leaderships[:2]
			}
		}
	},
}
