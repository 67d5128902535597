package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	oldTermCommit = words.Get("check.commit-quorum.term")
	tooFewCopies  = words.Get("check.commit-quorum")
	noCopies      = words.Get("check.commit-quorum.none")

	copiesUnseen = words.Get("doubt.copies")
)

// openCommit is a leader's latest commit, until the trace shows its quorum.
type openCommit struct {
	entry  *trace.Entry
	voters electorate
	copies trace.NodeSet // seen so far
	at     moment        // when it was last looked at
}

// A leader commits only an entry of its own term that a quorum has on disk.
var commitQuorum = invariant{
	Info:  Info{"commit-quorum", "A leader commits only what a quorum has stored", Warning},
	reads: trace.Terms | trace.Roles | trace.Logs | trace.Data | trace.Commits | trace.Voters | trace.Everyone,
	kinds: []trace.Kind{trace.Commit, trace.Snapshot, trace.Term},
	lacks: showsVoters(trace.Become, trace.Append, trace.Commit, trace.Term),
	observe: func(c *Checker, e *trace.Event) {
		n := c.node
		switch news := c.ledger.news; {
		case e.Restored || n.Commit <= c.before.Commit:
		case n.Role == trace.Leader && e.Kind == trace.Commit:
			c.openCommit(n, n.Log.At(n.Commit))
		case news.to > news.oldEnd && !c.has(trace.FactOrder):
			c.doubtFirstCommit(n, n.Log.At(news.to))
		}
		// A node that is just entering a term may go on to show the entry.
		var entering trace.NodeID
		if e.Kind == trace.Term {
			entering = n.ID
		}
		for i := 0; i < len(c.nodes) && c.breach == nil; i++ {
			open := &c.nodes[i].openCommit
			if open.at = c.now; open.entry != nil && c.settleCommit(trace.NodeID(i+1), open, entering) {
				open.entry = nil
			}
		}
	},
	// No node is still entering a term.
	atEnd: func(c *Checker) {
		for i := range c.nodes {
			if open := c.nodes[i].openCommit; open.entry != nil && c.settleCommit(trace.NodeID(i+1), &open, 0) && c.breach != nil {
				c.convict(c.observing, open.at)
				return
			}
		}
	},
}

func (c *Checker) openCommit(n *trace.Node, entry *trace.Entry) {
	config := c.state.Config(n.Log)
	switch {
	case entry == nil || entry.Term == 0:
	case entry.Term != n.Term && n.Term != 0:
		c.fail(oldTermCommit.With(c.name(n.ID), n.Term, label(entry)), entry.Index, n.ID).leaderships = []*leadership{c.record(n.ID).leadership}
	case config.Voters != 0:
		copies, voters := c.holders(entry), c.electorate(config)
		// One line may show both a commit and the change of members that came after it.
		if !c.has(trace.FactOrder) {
			voters.before = c.state.Config(n.Log.Through(entry.Index))
		}
		if config.Commits(copies) && (voters.before.Voters == 0 || voters.before.Commits(copies)) {
			c.record(n.ID).openCommit.entry = nil
			return
		}
		c.unsure(copiesUnseen, c.name(n.ID), label(entry), (copies & config.AllVoters()).Len(), c.voters(config))
		c.record(n.ID).openCommit = openCommit{entry: entry, voters: voters, copies: copies}
	}
}

// doubtFirstCommit is for a node that shows a commit before any leader has, such
// as a leader that stepped down in the same step.
func (c *Checker) doubtFirstCommit(n *trace.Node, entry *trace.Entry) {
	config, copies := c.state.Config(n.Log), c.holders(entry)
	if entry != nil && entry.Term != 0 && config.Voters != 0 && !config.Commits(copies) {
		c.unsure(copiesUnseen, c.name(n.ID), label(entry), (copies & config.AllVoters()).Len(), c.voters(config))
	}
}

// settleCommit judges a commit, unless copies that are printed later could
// still make its quorum.
func (c *Checker) settleCommit(leader trace.NodeID, open *openCommit, entering trace.NodeID) (settled bool) {
	open.copies |= c.holders(open.entry)
	if c.anyQuorum(open.voters, trace.Config.Commits, open.copies) {
		return true
	}
	possible := open.copies | c.state.Where(func(n *trace.Node) bool {
		holds := n.Log.LastIndex() >= open.entry.Index && n.Log.At(open.entry.Index).Matches(open.entry)
		return holds || n.Term <= open.entry.Term || n.ID == entering && c.before.Term <= open.entry.Term
	})
	if c.mayBeLate() && c.anyQuorum(open.voters, trace.Config.Commits, possible) {
		return false
	}
	message := noCopies.With(c.name(leader), label(open.entry))
	if open.copies != 0 {
		message = tooFewCopies.With(c.name(leader), label(open.entry), c.names(open.copies), c.voters(open.voters.Config))
	}
	nodes := []trace.NodeID{leader}
	for id := range open.voters.AllVoters().All() {
		nodes = append(nodes, id)
	}
	c.fail(message, open.entry.Index, nodes...)
	return true
}
