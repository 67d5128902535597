package check

import "github.com/raft-playground/raft-playground/trace"

var (
	snapshotUncommitted = trace.Define("check.snapshot-prefix.uncommitted", "{node} has a snapshot through index {index}, but only index {commit} is committed")
	snapshotTerm        = trace.Define("check.snapshot-prefix.term", "the snapshot of {node} gives term {term} for its last index, but the committed entry there is {committed}")
	snapshotConfig      = trace.Define("check.snapshot-prefix.config", "the snapshot of {node} through index {index} has another membership than the committed log has there")
	snapshotState       = trace.Define("check.snapshot-prefix.state", "the snapshot of {node} through index {index} holds another state than applying the log gave")
	snapshotTail        = trace.Define("check.snapshot-prefix.tail", "{node} installed a snapshot that ends with {entry}, which its log did not hold, and yet kept the entries after it")

	needsDigests   = trace.Define("check.lacks.digests", "the trace has no digests of the state machine")
	snapshotEarly  = trace.Define("doubt.snapshot-early", `{node} has a snapshot through index {index}, and no node has shown that commit index. Either it is printed late, or the snapshot holds entries that were not committed. A "commit" before the snapshot would settle it`)
	snapshotOpaque = trace.Define("doubt.snapshot-state", `nothing shows whether the snapshot of {node} holds the state at index {index} or another. A "digest" on the snapshot and on the apply of that index would settle it`)
)

// A snapshot is a committed prefix of the log, and what follows it belongs to it.
var snapshotPrefix = invariant{
	Info:  Info{"snapshot-prefix", "A snapshot equals a committed prefix", Warning},
	reads: trace.Logs | trace.Commits | trace.Applies | trace.Digests,
	kinds: []trace.Kind{trace.Snapshot},
	lacks: func(c *Checker) *trace.Wording {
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
