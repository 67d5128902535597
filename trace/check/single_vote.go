package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	votedTwice = words.Get("check.single-vote")
	voteLost   = words.Get("doubt.vote-lost")
)

// A node votes for one candidate in a term. A crash may lose a vote that no
// other node has learned of.
var singleVote = invariant{
	Info:  Info{"single-vote", "One vote per node and term", Warning},
	reads: trace.Terms | trace.Votes,
	kinds: []trace.Kind{trace.Vote, trace.Become, trace.Send, trace.Deliver, trace.Sync},
	lacks: shows(trace.Vote, trace.Term),
	observe: func(c *Checker, e *trace.Event) {
		term, b := c.ballotIn(e)
		if b == nil || term == 0 {
			return
		}
		for _, other := range c.terms.ballots[term] {
			first, second := other, *b
			if first.at.event > second.at.event {
				first, second = second, first
			}
			if other.voter != b.voter || other.candidate == b.candidate || first.at.event < c.record(b.voter).lives.wiped {
				continue
			}
			voter := c.state.Node(b.voter)
			mayBeLost := first.life != second.life || !first.synced && c.mayRestartUnseen(voter)
			if first.shown || !mayBeLost {
				name := c.name(voter.ID)
				v := c.fail(votedTwice.With(name, c.name(first.candidate), c.name(second.candidate), term), 0, voter.ID)
				v.steps = []Step{c.step(first.at, storyVoted.With(name, c.name(first.candidate), term))}
				return
			}
			if c.header.Facts&(trace.FactMessages|trace.FactSyncs) == 0 {
				c.unsure(voteLost, c.name(voter.ID), c.name(first.candidate), c.name(second.candidate), term)
			}
		}
	},
}

// ballotIn returns the vote that an event casts or makes known, or nil.
func (c *Checker) ballotIn(e *trace.Event) (term uint64, b *ballot) {
	m, exact := e.Msg, c.has(trace.FactMessages)
	switch {
	case e.Kind == trace.Sync:
		if c.printsSyncs(c.node) {
			if b := c.terms.find(e.Term, e.Node, e.Peer); b != nil {
				b.synced = true
			}
		}
		return 0, nil
	case e.Kind == trace.Vote:
		// Where a trace has neither messages nor syncs, a vote for another stands for its grant.
		if b = c.terms.find(c.node.Term, e.Node, e.Peer); b != nil && e.Peer != e.Node && c.seen[trace.Send] == 0 && !exact && !c.node.ShowsSyncs {
			b.shown = true
		}
		return c.node.Term, b
	case e.Kind == trace.Become:
		if !c.tookOffice() || !exact && c.winsWithoutOwnVote(c.node) {
			return 0, nil
		}
		term, b = c.node.Term, c.terms.find(c.node.Term, e.Node, e.Node)
	case exact:
		if sent(e) == nil || m.Type != trace.RequestVote && !isGrant(m) {
			return 0, nil
		}
		candidate := m.From
		if isGrant(m) {
			candidate = m.To
		}
		term, b = m.Term, c.cast(m.Term, m.From, candidate)
	case sent(e) != nil && !c.state.Node(m.From).ShowsSyncs && c.state.Node(m.From).Vote == m.To:
		// Each program names its messages as it likes, so any to the candidate may be the grant.
		term = c.state.Node(m.From).Term
		b = c.terms.find(term, m.From, m.To)
	case e.Kind == trace.Deliver && isGrant(m):
		// In a foreign trace a Send may only be queued: arrival is the proof. A request
		// for votes proves nothing, since a candidate may count its own vote later.
		term, b = m.Term, c.terms.find(m.Term, m.From, m.To)
	}
	if b != nil {
		b.shown = true
	}
	return term, b
}

// winsWithoutOwnVote reports whether a new leader's own vote is not stored yet, and
// need not have counted. If a program shows its syncs, the other grants must show that.
func (c *Checker) winsWithoutOwnVote(n *trace.Node) bool {
	if n.SyncedTerm == n.Term && n.SyncedVote == n.ID {
		return false
	}
	config := c.state.ConfigOf(n)
	return c.has(trace.FactSyncs) || config.Voters != 0 && config.Elects(c.received(n)&^trace.SetOf(n.ID))
}
