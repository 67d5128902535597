package check

// This file tells why a trace shows too little for a check to pass.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

var (
	needsMore    = trace.Define("check.lacks.facts", "this kind of trace does not report all that the check needs")
	needsRoles   = trace.Define("check.lacks.roles", "the trace shows no node's role")
	needsLogs    = trace.Define("check.lacks.logs", "the trace shows no log entry")
	needsCommits = trace.Define("check.lacks.commits", "the trace shows no commit index above 0")
	needsTerms   = trace.Define("check.lacks.terms", "the trace shows no node's term")
	needsVotes   = trace.Define("check.lacks.votes", "the trace shows no vote")
	needsCalls   = trace.Define("check.lacks.calls", "the trace shows no client's call")
	needsStart   = trace.Define("check.lacks.start", "the logs hold entries that the trace does not show, as when it starts in mid-life; the others show no breach")
	needsVoters  = trace.Define("check.lacks.voters", "the trace does not say who the voters are throughout")

	needsKind = map[trace.Kind]*trace.Wording{
		trace.Become: needsRoles, trace.Append: needsLogs, trace.Commit: needsCommits,
		trace.Term: needsTerms, trace.Vote: needsVotes, trace.Call: needsCalls,
	}
	needsAspect = map[trace.Aspects]*trace.Wording{trace.Roles: needsRoles, trace.Logs: needsLogs, trace.Terms: needsTerms, trace.Votes: needsVotes}
	needsFact   = []struct {
		fact trace.Facts
		why  *trace.Wording
	}{
		{trace.FactTiming, trace.Define("check.lacks.timing", "the timeouts and faults of this run are unknown")},
		{trace.FactSessions, trace.Define("check.lacks.sessions", "the trace does not say which requests were run and which skipped")},
		{trace.FactMembership, trace.Define("check.lacks.membership", "the trace does not show changes of membership in the log")},
		{trace.FactMessages, trace.Define("check.lacks.messages", "this kind of trace does not promise to show every reply, with the index that it acknowledges")},
		{trace.FactSyncs, trace.Define("check.lacks.syncs", "the trace does not show when disks sync")},
	}
)

// unseen tells which of these kinds of event the source may be unable to report.
func (c *Checker) unseen(kinds ...trace.Kind) *trace.Wording {
	for _, kind := range kinds {
		if c.seen[kind] == 0 && !c.has(trace.FactOrder) {
			return needsKind[kind]
		}
	}
	return nil
}

// shows makes the lacks function of a check that reads these kinds of event.
func shows(kinds ...trace.Kind) func(*Checker) *trace.Wording {
	return func(c *Checker) *trace.Wording { return c.unseen(kinds...) }
}

// showsEntries is shows for a check that compares whole logs.
func showsEntries(kinds ...trace.Kind) func(*Checker) *trace.Wording {
	return func(c *Checker) *trace.Wording {
		if c.tally.midLife {
			return needsStart
		}
		return c.unseen(kinds...)
	}
}

// showsVoters is shows for a check that also counts quorums.
func showsVoters(kinds ...trace.Kind) func(*Checker) *trace.Wording {
	return func(c *Checker) *trace.Wording {
		if why := c.unseen(kinds...); why != nil || c.state.Initial.Voters != 0 {
			return why
		}
		return needsVoters
	}
}

func (c *Checker) whyUnchecked(inv *invariant) *trace.Wording {
	if slices.Contains(c.skipped, inv) {
		return skippedOnRequest
	}
	for _, need := range needsFact {
		if inv.needs.Has(need.fact) && !c.has(need.fact) {
			return need.why
		}
	}
	switch {
	case !c.has(inv.needs):
		return needsMore
	case inv.lacks != nil:
		return inv.lacks(c)
	}
	return nil
}

var unseenEntries = trace.Define("doubt.unseen-entries", `the snapshot of {node} through index {index} stands for entries that no node has shown as committed. They may be the right ones or not. The "log" or "append" lines of the node that took it would settle it`)

// hidesEntries reports whether an event is a snapshot of entries that are unknown,
// and then keeps the check that is observing it from passing.
func (c *Checker) hidesEntries(e *trace.Event) bool {
	if e.Kind != trace.Snapshot || c.has(trace.FactOrder) || c.node.Log == c.before.Log {
		return false
	}
	last := c.node.Log.At(e.Index)
	hidden := last != nil && last.Prev() == nil && (last.Index > 1 || last.Term == 0)
	if hidden {
		c.unsure(unseenEntries, c.name(e.Node), e.Index)
	}
	return hidden
}

var rivalCommit = trace.Define("doubt.rival-commit", `two different entries are committed at index {index}, and the check takes the one that is printed first. The other may have been the first`)

// doubtRivalCommit is for a check that rests on which entry is the committed one.
func (c *Checker) doubtRivalCommit() {
	if index := c.ledger.news.conflict; index != 0 && !c.has(trace.FactOrder) {
		c.unsure(rivalCommit, index)
	}
}
