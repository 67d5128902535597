package check

// Slow timing outlasts its setting: a message or a sync that began while it held
// takes as long as it would have. This file tells when the last of them is over.

import "github.com/raft-playground/raft-playground/trace"

type slowness struct {
	holds   bool          // as of the latest Fault event
	until   trace.Time    // when the last slow message arrives, or the last slow sync ended
	syncing trace.NodeSet // the nodes that may still be in a slow sync
}

func (c *Checker) noteSlowness(e *trace.Event) {
	switch s := &c.progress.slow; {
	case e.Kind == trace.Fault:
		if s.holds {
			s.syncing |= c.state.Where(func(n *trace.Node) bool {
				return !n.Down && (n.SyncedTerm != n.Term || n.SyncedVote != n.Vote || n.Synced < n.Log.LastIndex())
			})
		}
		s.holds = e.Faults.Slow && c.knowsTimers()
	case e.Kind == trace.Sync || e.Kind == trace.Crash:
		if s.syncing.Has(e.Node) {
			s.syncing, s.until = s.syncing&^trace.SetOf(e.Node), max(s.until, e.Time)
		}
	case s.holds && e.Msg != nil:
		s.until = max(s.until, e.Msg.Due, e.Deadline)
	}
}

func (c *Checker) isSlow() bool {
	s := &c.progress.slow
	return c.state.Faults.Slow || c.now.time < s.until || s.syncing != 0 && s.syncing&c.running() != 0
}
