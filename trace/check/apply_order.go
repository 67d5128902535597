package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	commitFell     = words.Get("check.apply-order.commit-fell")
	commitPastEnd  = words.Get("check.apply-order.commit-past-end")
	appliedOutside = words.Get("check.apply-order.uncommitted")
	appliedAstray  = words.Get("check.apply-order.sequence")
	snapshotBehind = words.Get("check.apply-order.snapshot")

	commitWithoutLog = words.Get("doubt.commit-without-log")
	applyAhead       = words.Get("doubt.apply-ahead")
	applyGap         = words.Get("doubt.apply-gap")
)

// applier is where a node's state machine stands.
type applier struct {
	last uint64 // the last index that it took in this life, as an entry or a snapshot
	// earlier is the same for its last life. A state machine on disk may go on from there.
	earlier uint64
	// entry is the last entry that it applied, and at is when.
	entry uint64
	at    moment
}

// Between restarts the commit index rises within the log, and entries are
// applied one by one behind it.
var applyOrder = invariant{
	Info:  Info{"apply-order", "Entries are committed and applied in order", Warning},
	reads: trace.Logs | trace.Commits | trace.Applies,
	kinds: []trace.Kind{trace.Commit, trace.Apply, trace.Snapshot, trace.Restart, trace.Unsure},
	lacks: shows(trace.Commit),
	observe: func(c *Checker, e *trace.Event) {
		switch e.Kind {
		case trace.Unsure:
			if d := e.Doubt; d.Effect == trace.MaybeRestart && e.Node != 0 {
				if d.About&(trace.Commits|trace.Applies) != 0 {
					c.doubt(c.observing, c.now, d.Why())
				}
				c.restartApplier(c.state.Node(e.Node))
			}
		case trace.Restart:
			c.restartApplier(&c.before)
		case trace.Snapshot:
			c.applies.snapshots.add(e.Index)
			if c.has(trace.FactOrder) && e.Installed && e.Index < c.before.Applied {
				c.fail(snapshotBehind.With(c.name(e.Node), e.Index, c.before.Applied), e.Index, e.Node)
			}
		case trace.Commit:
			c.judgeCommitIndex(e)
		default:
			c.judgeApply(e)
		}
	},
	atEnd: func(c *Checker) {
		for i := range c.state.Nodes {
			c.doubtApplyAhead(&c.state.Nodes[i])
		}
	},
}

func (c *Checker) restartApplier(n *trace.Node) {
	c.doubtApplyAhead(n)
	a := &c.record(n.ID).applier
	*a = applier{earlier: max(a.last, a.earlier)}
}

// doubtApplyAhead is for a node that will show no further commit index.
func (c *Checker) doubtApplyAhead(n *trace.Node) {
	if a := c.record(n.ID).applier; a.entry > n.Commit && !c.has(trace.FactOrder) {
		c.doubt(c.observing, a.at, applyAhead.With(c.name(n.ID), a.entry, n.Commit))
	}
}

func (c *Checker) judgeCommitIndex(e *trace.Event) {
	n, applied := c.node, c.record(e.Node).applier.entry
	switch pastEnd := e.Index > n.Log.LastIndex(); {
	case e.Index < c.before.Commit && !e.Restored:
		c.fail(commitFell.With(c.name(n.ID), c.before.Commit, e.Index), e.Index+1, n.ID)
	case pastEnd && c.unseen(trace.Append) == nil:
		c.fail(commitPastEnd.With(c.name(n.ID), e.Index, n.Log.LastIndex()), e.Index, n.ID)
	case e.Index < applied && !e.Restored:
		// An apply may be printed before its commit, so it is judged only now.
		c.fail(appliedOutside.With(c.name(n.ID), applied, e.Index), applied, n.ID)
	case pastEnd:
		c.unsure(commitWithoutLog, c.name(n.ID), e.Index)
	}
}

func (c *Checker) judgeApply(e *trace.Event) {
	n, a := c.node, &c.record(e.Node).applier
	if c.has(trace.FactApplies) {
		a.last = c.before.Applied
	}
	switch {
	case e.Installed:
		c.judgeHandOver(e, a.last)
	case e.Index <= a.last || e.Index != a.last+1 && c.skipsEntry(a, e.Index):
		c.fail(appliedAstray.With(c.name(n.ID), e.Index, a.last), e.Index, n.ID)
	case c.has(trace.FactOrder) && e.Index > n.Commit:
		c.fail(appliedOutside.With(c.name(n.ID), e.Index, n.Commit), e.Index, n.ID)
	}
	if a.last = e.Index; !e.Installed {
		a.entry, a.at = e.Index, c.now
		if !c.has(trace.FactApplies) {
			c.applies.indexes.add(e.Index)
		}
	}
}

func (c *Checker) judgeHandOver(e *trace.Event, last uint64) {
	if e.Index < last {
		c.fail(snapshotBehind.With(c.name(e.Node), e.Index, last), e.Index, e.Node)
	}
	// This program does print its hand-overs, so one that was taken for granted may not have happened.
	if c.applies.showsHandOvers = true; c.applies.assumed.Wording != nil {
		c.doubt(c.observing, c.applies.assumedAt, c.applies.assumed)
	}
}

// skipsEntry reports whether a node that applies index, which is not the next,
// is sure to have passed over an entry. A trace may leave out no-ops, and a
// snapshot stands for its own hand-over unless the trace shows hand-overs.
func (c *Checker) skipsEntry(a *applier, index uint64) bool {
	if c.has(trace.FactApplies) {
		return true
	}
	n, r, from := c.node, &c.applies, a.last
	// As it starts, a service may read a snapshot, or its own state, from the disk.
	startsUnseen := a.last == 0 && !c.has(trace.FactHandOvers)
	if startsUnseen {
		from = a.earlier
	}
	needsHandOver := !startsUnseen && (r.showsHandOvers || c.has(trace.FactHandOvers))
	stateIsLate := index > min(n.Commit, n.Log.LastIndex())
	for skipped := index - 1; skipped > from; skipped-- {
		switch inSnapshot := skipped <= n.Snapshot || stateIsLate; {
		case inSnapshot && r.snapshots.has(skipped) && !needsHandOver:
			if !startsUnseen && r.assumed.Wording == nil {
				r.assumed, r.assumedAt = applyGap.With(c.name(n.ID), index, skipped), c.now
			}
			return false
		case !startsUnseen && r.indexes.has(skipped) && (!inSnapshot || needsHandOver):
			return true
		case r.indexes.has(skipped) || !c.isNoOp(n.Log.At(skipped)):
			c.unsure(applyGap, c.name(n.ID), index, skipped)
			return false
		}
	}
	return false
}

// isNoOp reports whether the trace shows that an entry has nothing for the state machine.
func (c *Checker) isNoOp(e *trace.Entry) bool {
	switch {
	case e == nil:
		return false
	case e.Payload == nil:
		return c.applies.showsData && e.Term != 0
	}
	return e.Payload.Config != nil || *e.Payload == trace.Payload{}
}

// indexSet is a set of log indexes, which mostly lie close together.
type indexSet map[uint64]uint64

func (s *indexSet) add(index uint64) {
	if *s == nil {
		*s = indexSet{}
	}
	(*s)[index/64] |= 1 << (index % 64)
}

func (s *indexSet) has(index uint64) bool { return (*s)[index/64]&(1<<(index%64)) != 0 }
