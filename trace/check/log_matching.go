package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	twoPayloads     = words.Get("check.log-matching.payload")
	twoPredecessors = words.Get("check.log-matching.predecessor")

	snapshotOfWhich = words.Get("doubt.snapshot-of-which")
)

// Over the whole run, an index and a term name one payload and one predecessor.
var logMatching = invariant{
	Info:  Info{"log-matching", "Logs that share an entry match up to it", Safety},
	reads: trace.Logs | trace.Data | trace.Everyone,
	kinds: []trace.Kind{trace.Append, trace.Snapshot},
	lacks: showsEntries(trace.Append),
	atEnd: func(c *Checker) {
		if c.unlabelled != nil && violates(c.violations, &stateMachineSafety) {
			c.doubt(c.observing, *c.unlabelled, snapshotOfWhich.With())
		}
	},
	observe: func(c *Checker, e *trace.Event) {
		n := c.node
		if e.Kind == trace.Snapshot && e.Term == 0 && c.unlabelled == nil {
			c.unlabelled = new(c.now)
		}
		if n.Log == c.before.Log || c.hidesEntries(e) {
			return
		}
		// A snapshot gives a new predecessor to the entry that follows it.
		entry := n.Log.At(e.Index)
		if e.Kind == trace.Snapshot {
			entry = n.Log.At(e.Index + 1)
		}
		if entry == nil || entry.Term == 0 {
			return
		}
		first := c.state.FirstSeen(entry.Index, entry.Term)
		if first == nil || first == entry {
			return
		}
		var v *Violation
		switch own, other := entry.Prev(), first.Prev(); {
		case own != nil && other != nil && own.Term != other.Term && own.Term != 0 && other.Term != 0:
			v = c.fail(twoPredecessors.With(c.name(n.ID), label(entry), own.Term, other.Term), own.Index, n.ID)
		case !entry.Matches(first):
			v = c.fail(twoPayloads.With(c.name(n.ID), label(entry), label(first)), entry.Index, n.ID)
		default:
			return
		}
		v.leaderships = c.terms.of(entry.Term)
		if l, found := c.logWith(first); found {
			c.failWithLogs(v.Message, v.Index, l, v.Logs[0]).leaderships = v.leaderships
			c.breach.steps = []Step{c.step(c.now, storyHolds.With(c.name(l.Node), entryAt(l.Log, v.Index), v.Index))}
		}
	},
}

// logWith finds a log that holds this very entry: its leader's, or any node's.
func (c *Checker) logWith(entry *trace.Entry) (NodeLog, bool) {
	for _, n := range c.state.Nodes {
		if n.Log.At(entry.Index) == entry {
			return c.logOf(n.ID, n.Log, c.now), true
		}
	}
	for _, r := range c.terms.of(entry.Term) {
		if r.log.At(entry.Index) == entry {
			return c.logOf(r.leader, r.log, r.changed), true
		}
	}
	return NodeLog{}, false
}
