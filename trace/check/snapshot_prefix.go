package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	snapshotUncommitted = words.Get("check.snapshot-prefix.uncommitted")
	snapshotTerm        = words.Get("check.snapshot-prefix.term")
	snapshotConfig      = words.Get("check.snapshot-prefix.config")
	snapshotState       = words.Get("check.snapshot-prefix.state")
	snapshotTail        = words.Get("check.snapshot-prefix.tail")

	needsDigests   = words.Get("check.lacks.digests")
	snapshotEarly  = words.Get("doubt.snapshot-early")
	snapshotOpaque = words.Get("doubt.snapshot-state")
)

// A snapshot is a committed prefix of the log, and what follows it belongs to it.
var snapshotPrefix = invariant{
	Info:  Info{"snapshot-prefix", "A snapshot equals a committed prefix", Warning},
	reads: trace.Logs | trace.Commits | trace.Applies | trace.Digests,
	kinds: []trace.Kind{trace.Snapshot},
	lacks: func(c *Checker) *words.Wording {
		if c.has(trace.FactDigests) || len(c.applies.digests) > 0 {
			return nil
		}
		return needsDigests
	},
	observe: func(c *Checker, e *trace.Event) {
		n, last, ordered := c.node, &trace.Entry{Index: e.Index, Term: e.Term}, c.has(trace.FactOrder)
		committed, end := c.ledger.logAt(e.Index).Through(e.Index), c.ledger.news.oldEnd
		applied, wasApplied := c.applies.digests[e.Index]
		early, hasDigests := e.Index > end && !e.Restored, wasApplied && c.hasDigest(e)
		switch {
		case e.Index == 0:
		case early && ordered:
			c.fail(snapshotUncommitted.With(c.name(n.ID), e.Index, end), e.Index, n.ID)
		case !last.Matches(committed.Last()):
			c.fail(snapshotTerm.With(c.name(n.ID), e.Term, entryAt(committed, e.Index)), e.Index, n.ID)
		case e.Config != nil && *e.Config != c.state.Config(committed) && ordered:
			c.fail(snapshotConfig.With(c.name(n.ID), e.Index), e.Index, n.ID)
		case hasDigests && e.Digest != applied.digest:
			c.fail(snapshotState.With(c.name(n.ID), e.Index), e.Index, n.ID)
		case n.Log.LastIndex() > e.Index && !last.Matches(c.before.Log.At(e.Index)):
			c.failWithLogs(snapshotTail.With(c.name(n.ID), label(last)), e.Index, c.committedLog(e.Index), c.logOf(n.ID, c.before.Log, c.now))
		case early:
			c.unsure(snapshotEarly, c.name(n.ID), e.Index)
		case !hasDigests && !ordered:
			c.unsure(snapshotOpaque, c.name(n.ID), e.Index)
		}
	},
}
