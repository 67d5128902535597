package check

import (
	"math"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	tooFewVotes  = words.Get("check.vote-quorum")
	votesUnseen  = words.Get("doubt.votes")
	grantsUnseen = words.Get("doubt.grants")
)

// election is a node's part in vote-quorum.
type election struct {
	// open is a leadership whose quorum the trace has yet to show.
	open   *leadership
	voters electorate
	// hidden are the terms in which the trace does not show the node's vote.
	hidden []termRange
}

// termRange is the terms from one up to, and not including, another.
type termRange struct{ from, to uint64 }

// hideVotes says that the node's votes are unknown from a term on, until it shows one.
func (el *election) hideVotes(term uint64) {
	el.hidden = append(el.hidden, termRange{term, math.MaxUint64})
}

func (el *election) showVotes(term uint64) {
	if n := len(el.hidden); n > 0 && el.hidden[n-1].to == math.MaxUint64 {
		el.hidden[n-1].to = term
	}
}

func (el *election) hides(term uint64) bool {
	return slices.ContainsFunc(el.hidden, func(r termRange) bool { return r.from <= term && term < r.to })
}

// A new leader has the votes of a quorum of its configuration.
var voteQuorum = invariant{
	Info:  Info{"vote-quorum", "A leader was elected by a quorum", Warning},
	reads: trace.Terms | trace.Roles | trace.Votes | trace.Voters | trace.Everyone,
	kinds: []trace.Kind{trace.Become, trace.Term, trace.Vote},
	lacks: showsVoters(trace.Become, trace.Vote, trace.Term),
	observe: func(c *Checker, e *trace.Event) {
		rec := c.record(e.Node)
		el := &rec.election
		switch {
		case e.Kind == trace.Vote:
			el.showVotes(c.node.Term)
		case e.Kind == trace.Term && e.Restored && c.before.Term == 0:
			el.hidden = slices.Insert(el.hidden, 0, termRange{0, e.Term}) // the trace finds the node in mid-life
		}
		if r := rec.leadership; c.tookOffice() && r.config.Voters != 0 && !r.config.Elects(r.grants) {
			el.open, el.voters = r, c.electorate(r.config)
			c.unsure(votesUnseen, c.name(r.leader), r.term, c.names(r.grants), c.voters(r.config))
		} else if c.tookOffice() && c.showsGrants() && r.config.Voters != 0 && !r.config.Elects(c.received(c.node)) {
			c.unsure(grantsUnseen, c.name(r.leader), r.term, c.names(c.received(c.node)))
		}
		for i := range c.nodes {
			if el := &c.nodes[i].election; el.open != nil && c.settleElection(el) {
				el.open = nil
			}
		}
	},
}

// settleElection judges a leadership that began without a quorum, unless votes that
// are printed later could still make one.
func (c *Checker) settleElection(el *election) (settled bool) {
	r := el.open
	if !c.has(trace.FactMessages) {
		with, against := c.terms.votersFor(r.leader, r.term)
		r.grants = with
		against |= c.state.Where(func(n *trace.Node) bool { return n.Term > r.term && !c.record(n.ID).election.hides(r.term) })
		switch {
		case c.anyQuorum(el.voters, trace.Config.Elects, with):
			return true
		case r.term == 0 || c.seen[trace.Vote] == 0 || c.anyQuorum(el.voters, trace.Config.Elects, with|^against&c.mayHaveVoted(r.term)):
			return false
		}
	}
	c.fail(tooFewVotes.With(c.name(r.leader), r.term, c.names(r.grants), c.voters(r.config)), 0, r.leader).leaderships = []*leadership{r}
	return true
}

// mayHaveVoted returns the nodes that may have cast a vote in a term which the trace has not shown.
func (c *Checker) mayHaveVoted(term uint64) trace.NodeSet {
	return c.state.Where(func(n *trace.Node) bool { return c.mayBeLate() || c.record(n.ID).election.hides(term) })
}
