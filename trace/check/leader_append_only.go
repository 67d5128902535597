package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	leaderRemoved = words.Get("check.leader-append-only")
	leaderResumed = words.Get("check.leader-append-only.resumed")
)

// While it leads a term, a node never removes or changes an entry of its log.
var leaderAppendOnly = invariant{
	Info:  Info{"leader-append-only", "A leader only appends to its log", Safety},
	reads: trace.Terms | trace.Roles | trace.Logs | trace.Data | trace.StepDown,
	kinds: []trace.Kind{trace.Become, trace.Truncate, trace.Snapshot},
	lacks: shows(trace.Become, trace.Append, trace.Term),
	observe: func(c *Checker, _ *trace.Event) {
		n, r := c.node, c.record(c.node.ID).leadership
		if r == nil || r.term == 0 && c.tookOffice() { // the trace does not show which term it leads
			return
		}
		old := c.logOf(n.ID, c.before.Log, c.now)
		old.Event--
		if c.tookOffice() {
			old = c.logOf(n.ID, r.log, r.changed)
		}
		index := firstLost(old.Log, n.Log)
		if index == 0 {
			return
		}
		message := leaderRemoved.With(c.name(n.ID), entryAt(old.Log, index), n.Term)
		if c.tookOffice() {
			message = leaderResumed.With(c.name(n.ID), n.Term, entryAt(old.Log, index))
		}
		c.failWithLogs(message, index, old, c.logOf(n.ID, n.Log, c.now)).leaderships = []*leadership{r}
	},
}
