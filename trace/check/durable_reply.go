package check

import "github.com/raft-playground/raft-playground/trace"

var (
	earlyGrant = trace.Define("check.durable-reply.grant", "{node} granted {candidate} its vote in term {term} before that vote was on its disk")
	earlyAck   = trace.Define("check.durable-reply.ack", "{node} acknowledged index {index} when its disk held the log only through index {synced}")
)

// A grant or an acknowledgement leaves only once the disk holds what it promises.
var durableReply = invariant{
	Info:  Info{"durable-reply", "A reply waits for the disk", Warning},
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
