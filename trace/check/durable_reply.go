package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	earlyGrant = words.Get("check.durable-reply.grant")
	earlyAck   = words.Get("check.durable-reply.ack")
)

// A grant or an acknowledgement leaves only once the disk holds what it promises.
var durableReply = invariant{
	Info:  Info{"durable-reply", "A node persists before it replies", Warning},
	needs: trace.FactMessages | trace.FactSyncs | trace.FactOrder,
	reads: trace.Votes | trace.Logs,
	kinds: []trace.Kind{trace.Send},
	observe: func(c *Checker, e *trace.Event) {
		m := sent(e)
		if m == nil || !m.OK {
			return
		}
		switch n := c.state.Node(m.From); {
		case isGrant(m) && (n.SyncedTerm < m.Term || n.SyncedTerm == m.Term && n.SyncedVote != m.To):
			c.fail(earlyGrant.With(c.name(n.ID), c.name(m.To), m.Term), 0, n.ID)
		case isAck(m) && n.Synced < m.Index:
			c.fail(earlyAck.With(c.name(n.ID), m.Index, n.Synced), n.Synced+1, n.ID)
		}
	},
}
