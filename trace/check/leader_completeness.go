package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var leaderLacks = words.Get("check.leader-completeness")

// The leader of a term holds every entry that was committed in a lower one.
// The commit may come before the election or after it.
var leaderCompleteness = invariant{
	Info:  Info{"leader-completeness", "A leader has every committed entry", Safety},
	reads: trace.Terms | trace.Roles | trace.Logs | trace.Data | trace.Commits | trace.Everyone,
	kinds: []trace.Kind{trace.Become, trace.Term, trace.Append, trace.Truncate, trace.Commit, trace.Snapshot},
	lacks: showsEntries(trace.Become, trace.Append, trace.Commit, trace.Term),
	observe: func(c *Checker, e *trace.Event) {
		n := c.node
		c.hidesEntries(e)
		c.doubtRivalCommit()
		if r := c.record(n.ID).leadership; r != nil && (c.tookOffice() || e.Kind == trace.Truncate) {
			c.demandComplete(r, n.Log, c.now)
		}
		if c.ledger.news.stepped {
			for _, r := range c.terms.after(n.Term) {
				c.demandComplete(r, r.elected, r.start)
			}
		}
	},
}

func (c *Checker) demandComplete(r *leadership, log trace.Log, at moment) {
	if r.term == 0 || c.breach != nil {
		return
	}
	through := c.ledger.committedBy(r.term - 1)
	if index := c.ledger.missing(log, through); index != 0 {
		// After a fork, an entry of a later term can lie below those that are due.
		if e := c.ledger.at(index); e != nil && e.Term >= r.term && (log.LastIndex() < through || c.ledger.conflict(log, through, through) != 0) {
			index = through
		}
		committed := c.committedLog(index)
		message := leaderLacks.With(c.name(r.leader), r.term, entryAt(committed.Log, index), c.ledger.commitTerm(index))
		c.failWithLogs(message, index, committed, c.logOf(r.leader, log, at)).leaderships = []*leadership{r}
	}
}
