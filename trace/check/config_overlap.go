package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	changeTooSoon  = words.Get("check.config-overlap.uncommitted")
	changeDisjoint = words.Get("check.config-overlap.disjoint")
	changeUnproven = words.Get("check.config-overlap.own-term")
)

// A leader changes the voters only from a committed configuration, to one whose
// quorums all meet the old ones.
var configOverlap = invariant{
	Info:  Info{"config-overlap", "Old and new quorums overlap", Warning},
	needs: trace.FactMembership | trace.FactOrder,
	reads: trace.Logs | trace.Voters,
	kinds: []trace.Kind{trace.Append},
	observe: func(c *Checker, e *trace.Event) {
		n := c.node
		if e.Payload == nil || e.Payload.Config == nil || n.Role != trace.Leader || e.Restored || n.Log == c.before.Log {
			return
		}
		old, next := c.state.Config(c.before.Log), *e.Payload.Config
		if old.Voters == 0 || old.Voters == next.Voters && old.Outgoing == next.Outgoing {
			return
		}
		var message words.Phrase
		switch previous := c.before.Log.ConfigEntry(); {
		case previous != nil && c.ledger.missing(n.Log, previous.Index) != 0, previous != nil && previous.Index > c.ledger.end:
			message = changeTooSoon.With(c.name(n.ID), c.voters(next), e.Index, previous.Index)
		case !quorumsMeet(old, next):
			message = changeDisjoint.With(c.name(n.ID), c.voters(old), c.voters(next))
		case !old.Joint() && !next.Joint() && n.Log.Through(n.Commit).LastTerm() != n.Term:
			message = changeUnproven.With(c.name(n.ID), c.voters(next), n.Term)
		default:
			return
		}
		c.fail(message, e.Index, n.ID).leaderships = []*leadership{c.record(n.ID).leadership}
	},
}

// quorumsMeet reports whether some side of a and some side of b are too alike
// to have disjoint majorities.
func quorumsMeet(a, b trace.Config) bool {
	// shared is how many nodes a majority of x must take from y.
	shared := func(x, y trace.NodeSet) int { return max(0, x.Len()/2+1-(x&^y).Len()) }
	for _, x := range [...]trace.NodeSet{a.Voters, a.Outgoing} {
		for _, y := range [...]trace.NodeSet{b.Voters, b.Outgoing} {
			if x != 0 && y != 0 && shared(x, y)+shared(y, x) > (x&y).Len() {
				return true
			}
		}
	}
	return false
}
