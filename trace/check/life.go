package check

import "github.com/raft-playground/raft-playground/trace"

// lives is what the checks remember of a node's crashes and restarts.
type lives struct {
	// number counts the restarts, also those that the trace only suggests.
	number int
	// unannounced says that the latest is one of those.
	unannounced bool
	// wiped is the event at which the node last became a new one, or 0.
	wiped int32
	// As the last life ended: whether the node led, and its commit index.
	led    bool
	commit uint64
}

func (c *Checker) recordLife(e *trace.Event) {
	switch rec := c.record(e.Node); e.Kind {
	case trace.Append:
		rec.hiddenLog = nil
	case trace.Crash:
		c.endLife(&c.before)
	case trace.Restart:
		rec.restarts++
		c.endLife(&c.before)
		c.beginLife(e.Node, true)
	case trace.Wipe:
		rec.lives.wiped, rec.termFloor, rec.applier = c.now.event, 0, applier{}
	default:
	}
}

func (c *Checker) endLife(n *trace.Node) {
	if l := &c.record(n.ID).lives; !n.Down {
		l.led, l.commit = n.Role == trace.Leader, n.Commit
	}
}

func (c *Checker) beginLife(id trace.NodeID, announced bool) {
	l := &c.record(id).lives
	l.number, l.unannounced = l.number+1, !announced
}

// printsSyncs reports whether a node says for itself what its disk holds, in a
// trace that does not promise that of every node.
func (c *Checker) printsSyncs(n *trace.Node) bool { return n.ShowsSyncs && !c.has(trace.FactSyncs) }

// mayRestartUnseen reports whether a node can lose what it has not synced
// without any sign of a restart in the trace.
func (c *Checker) mayRestartUnseen(n *trace.Node) bool {
	return c.printsSyncs(n) && c.seen[trace.Restart] == 0
}
