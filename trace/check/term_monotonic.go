package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	termFell      = words.Get("check.term-monotonic")
	termForgotten = words.Get("check.term-monotonic.restart")

	termLost = words.Get("doubt.term-lost")
)

// A node's term never falls. A crash may lose a term that was neither persisted
// nor sent.
var termMonotonic = invariant{
	Info:  Info{"term-monotonic", "A node's term never decreases", Warning},
	reads: trace.Terms,
	kinds: []trace.Kind{trace.Term, trace.Sync, trace.Send, trace.Vote, trace.Become, trace.Append, trace.Unsure},
	lacks: shows(trace.Term),
	observe: func(c *Checker, e *trace.Event) {
		raise := func(id trace.NodeID, term uint64) {
			rec := c.record(id)
			rec.termFloor = max(rec.termFloor, term)
		}
		switch n := c.node; e.Kind {
		case trace.Unsure:
			if d := e.Doubt; d.Effect == trace.MaybeRestart && d.About&trace.Terms != 0 {
				c.doubt(c.observing, c.now, d.Why())
			}
		case trace.Term:
			c.judgeTerm(e)
		case trace.Sync:
			raise(n.ID, e.Term)
		case trace.Send:
			m := sent(e)
			if m == nil {
				return
			}
			from := c.state.Node(m.From)
			c.record(m.From).sentInTerm = from.Term
			answersInTerm := !from.ShowsSyncs && from.Role == trace.Follower && m.Term == from.Term
			if answersInTerm || c.has(trace.FactMessages) && m.Type != trace.PreVote && (m.Type != trace.PreVoteReply || !m.OK) {
				raise(m.From, m.Term)
			}
		default:
			// Without syncs, a node has persisted a term once it works with others
			// in it. A killed instance may still stand, but all alone.
			if !n.ShowsSyncs && (e.Kind == trace.Append || n.Role == trace.Leader || n.Vote != 0 && n.Vote != n.ID) {
				raise(n.ID, n.Term)
			}
		}
	},
}

func (c *Checker) judgeTerm(e *trace.Event) {
	n, rec, old := c.node, c.record(e.Node), c.before.Term
	switch forgot := e.Term < rec.termFloor; {
	case e.Restored && forgot && !rec.lives.unannounced:
		c.fail(termForgotten.With(c.name(n.ID), e.Term, rec.termFloor), 0, n.ID)
	case e.Term >= old:
	case forgot || !e.Restored:
		c.fail(termFell.With(c.name(n.ID), old, e.Term), 0, n.ID)
	case c.header.Facts&(trace.FactMessages|trace.FactSyncs) == 0 && (!n.ShowsSyncs || c.seen[trace.Send] == 0 || rec.sentInTerm > e.Term):
		c.unsure(termLost, c.name(n.ID), e.Term, old)
	}
}
