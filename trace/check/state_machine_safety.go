package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	commitsDiffer       = words.Get("check.state-machine-safety.commits")
	applyAfterCommit    = words.Get("check.state-machine-safety.apply")
	appliesDiffer       = words.Get("check.state-machine-safety.applies")
	commitAfterApplying = words.Get("check.state-machine-safety.commit")
	statesDiffer        = words.Get("check.state-machine-safety.state")

	snapshotOfWhom = words.Get("doubt.snapshot-of-whom")
)

// Every node that commits or applies an index has the same entry there.
var stateMachineSafety = invariant{
	Info:  Info{"state-machine-safety", "Every node commits and applies the same entries", Safety},
	reads: trace.Logs | trace.Data | trace.Commits | trace.Applies | trace.Applied | trace.Digests | trace.Everyone,
	kinds: []trace.Kind{trace.Append, trace.Commit, trace.Snapshot, trace.Apply},
	lacks: func(c *Checker) *words.Wording {
		if len(c.applies.unlogged) > 0 || len(c.applies.digests) > 0 && !c.tally.midLife {
			return nil
		}
		return showsEntries(trace.Append, trace.Commit)(c)
	},
	observe: func(c *Checker, e *trace.Event) {
		n, news := c.node, &c.ledger.news
		switch {
		case e.Kind == trace.Apply:
			if c.compareApply(e); c.breach == nil {
				c.compareDigest(e)
			}
		case news.conflict != 0:
			first := c.committedLog(news.conflict)
			message := commitsDiffer.With(c.name(n.ID), entryAt(n.Log, news.conflict), c.name(first.Node), entryAt(first.Log, news.conflict))
			c.failWithLogs(message, news.conflict, first, c.logOf(n.ID, n.Log, c.now))
		case e.Kind == trace.Snapshot && e.Term == 0 && c.before.Log.Through(e.Index).Conflict(n.Log) != 0:
			c.unsure(snapshotOfWhom, c.name(n.ID), e.Index)
		case c.hidesEntries(e):
		case news.to > news.oldEnd && len(c.applies.unlogged) > 0:
			for _, entry := range n.Log.Range(news.oldEnd+1, news.to) {
				if c.compareWithApplied(commitAfterApplying, entry) {
					break
				}
			}
		}
	},
}

// compareDigest is for a trace that may not show what made two states differ.
func (c *Checker) compareDigest(e *trace.Event) {
	if c.has(trace.FactOrder) || e.Digest == 0 {
		return
	}
	if first, known := c.applies.digests[e.Index]; known && first.digest != e.Digest {
		c.fail(statesDiffer.With(c.name(e.Node), e.Index, c.name(first.node)), e.Index, first.node, e.Node)
	}
}

func (c *Checker) compareApply(e *trace.Event) {
	if e.Payload == nil {
		return
	}
	n, applied := c.node, &trace.Entry{Index: e.Index, Payload: e.Payload}
	switch committed := c.ledger.at(e.Index); {
	case committed == nil || committed.Payload == nil:
		if _, known := c.applies.unlogged[e.Index]; known {
			c.compareWithApplied(appliesDiffer, applied)
			return
		}
		if c.applies.unlogged == nil {
			c.applies.unlogged = map[uint64]firstApply{}
		}
		c.applies.unlogged[e.Index] = firstApply{e.Payload, n.ID, c.now}
	case !committed.Payload.Matches(e.Payload):
		first := c.committedLog(e.Index)
		message := applyAfterCommit.With(c.name(n.ID), label(applied), c.name(first.Node), label(committed))
		c.failWithLogs(message, e.Index, first, c.logOf(n.ID, n.Log, c.now))
	}
}

// compareWithApplied reports whether entry differs from what was applied at its index.
func (c *Checker) compareWithApplied(w *words.Wording, entry *trace.Entry) bool {
	first := c.applies.unlogged[entry.Index]
	if first.payload.Matches(entry.Payload) {
		return false
	}
	other := label(&trace.Entry{Index: entry.Index, Payload: first.payload})
	v := c.fail(w.With(c.name(c.node.ID), label(entry), c.name(first.node), other), entry.Index, first.node, c.node.ID)
	v.steps = []Step{c.step(first.at, storyApplied.With(c.name(first.node), other))}
	return true
}
