package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var falseAck = words.Get("check.ack-matches")

// A follower that acknowledges an index has its leader's log through that index.
var ackMatches = invariant{
	Info:  Info{"ack-matches", "A follower acknowledges only what matches its leader", Warning},
	needs: trace.FactMessages | trace.FactOrder,
	reads: trace.Logs,
	kinds: []trace.Kind{trace.Send},
	observe: func(c *Checker, e *trace.Event) {
		m := sent(e)
		if m == nil || !isAck(m) {
			return
		}
		n, r := c.state.Node(m.From), c.terms.leadershipOf(m.To, m.Term)
		if r == nil {
			return
		}
		index := n.Log.Through(m.Index).Conflict(r.log)
		if end := min(n.Log.LastIndex(), r.log.LastIndex()); index == 0 && end < m.Index {
			index = end + 1
		}
		if index != 0 {
			message := falseAck.With(c.name(n.ID), c.name(r.leader), m.Index, m.Term, index)
			c.failWithLogs(message, index, c.logOf(r.leader, r.log, r.changed), c.logOf(n.ID, n.Log, c.now)).leaderships = []*leadership{r}
		}
	},
}
