package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	droppedCommitted = words.Get("check.commit-kept")
	forgotCommitted  = words.Get("check.commit-kept.restart")

	lostUnsynced = words.Get("doubt.lost-unsynced")
	lostUnseen   = words.Get("doubt.lost-unseen")
)

// A node keeps a committed entry if it knows of the commit, or if its term is
// at least the commit term. In an older term it may still obey a stale leader.
var commitKept = invariant{
	Info:  Info{"commit-kept", "No node removes a committed entry", Warning},
	reads: trace.Terms | trace.Logs | trace.Data | trace.Commits | trace.Everyone,
	kinds: []trace.Kind{trace.Truncate, trace.Snapshot, trace.Commit},
	lacks: shows(trace.Append, trace.Commit, trace.Term),
	observe: func(c *Checker, e *trace.Event) {
		if c.doubtRivalCommit(); e.Kind == trace.Commit {
			c.judgeEarlierDrops()
			return
		}
		n, old := c.node, &c.before
		index := firstLost(old.Log, n.Log)
		lost := old.Log.At(index)
		if lost == nil || lost.Term == 0 {
			return
		}
		announced := e.Restored && !c.record(n.ID).lives.unannounced
		unsynced := index > old.Synced && (e.Restored || c.mayRestartUnseen(n))
		switch {
		case unsynced && announced:
		case !c.isCommitted(lost) || index > old.Commit && index > c.ledger.committedBy(n.Term):
			c.rememberDrop(n, lost)
		case unsynced:
			c.unsure(lostUnseen, c.name(n.ID), label(lost))
		case e.Restored && c.mayNotHavePersisted(n, lost):
			c.unsure(lostUnsynced, c.name(n.ID), label(lost))
		case announced:
			c.failWithLogs(forgotCommitted.With(c.name(n.ID), label(lost)), index, c.committedLog(index), c.logOf(n.ID, n.Log, c.now))
		default:
			c.failWithLogs(droppedCommitted.With(c.name(n.ID), label(lost)), index, c.committedLog(index), c.logOf(n.ID, n.Log, c.now))
		}
	},
}

func (c *Checker) isCommitted(e *trace.Entry) bool {
	committed := c.ledger.at(e.Index)
	return committed != nil && committed.Term != 0 && e.Matches(committed)
}

// mayNotHavePersisted reports whether a correct node that shows no syncs can have
// lost an entry in a crash: the commit did not need its copy, and the write may
// have been under way, as a leader's own may always be.
func (c *Checker) mayNotHavePersisted(n *trace.Node, lost *trace.Entry) bool {
	config, last := c.state.Config(n.Log), c.record(n.ID).lives
	if config.Voters == 0 {
		config.Voters = c.state.Everyone()
	}
	return !n.ShowsSyncs && config.Commits(c.holders(lost)) && (last.led || lost.Index > last.commit)
}

var droppedEarly = words.Get("doubt.dropped-early")

// drop is the first of some entries that a node lost before they were known to be committed.
type drop struct {
	entry *trace.Entry
	term  uint64
	at    moment
}

// rememberDrop keeps a drop in case the commit is printed late.
func (c *Checker) rememberDrop(n *trace.Node, lost *trace.Entry) {
	if !c.has(trace.FactOrder) && lost.Index > c.ledger.end {
		c.record(n.ID).drops = append(c.record(n.ID).drops, drop{lost, n.Term, c.now})
	}
}

// judgeEarlierDrops looks at the drops whose index has now been committed.
func (c *Checker) judgeEarlierDrops() {
	if c.has(trace.FactOrder) || !c.ledger.news.stepped {
		return
	}
	for i := range c.nodes {
		rec, open := &c.nodes[i], 0
		for _, d := range rec.drops {
			if d.entry.Index > c.ledger.end {
				rec.drops[open] = d
				open++
			} else if c.isCommitted(d.entry) && d.entry.Index <= c.ledger.committedBy(d.term) {
				c.doubt(c.observing, d.at, droppedEarly.With(c.name(trace.NodeID(i+1)), label(d.entry)))
			}
		}
		rec.drops = rec.drops[:open]
	}
}
