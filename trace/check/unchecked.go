package check

// This file tells why a trace shows too little for a check to pass.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	needsMore    = words.Get("check.lacks.facts")
	needsRoles   = words.Get("check.lacks.roles")
	needsLogs    = words.Get("check.lacks.logs")
	needsCommits = words.Get("check.lacks.commits")
	needsTerms   = words.Get("check.lacks.terms")
	needsVotes   = words.Get("check.lacks.votes")
	needsCalls   = words.Get("check.lacks.calls")
	needsStart   = words.Get("check.lacks.start")
	needsVoters  = words.Get("check.lacks.voters")

	needsKind = map[trace.Kind]*words.Wording{
		trace.Become: needsRoles, trace.Append: needsLogs, trace.Commit: needsCommits,
		trace.Term: needsTerms, trace.Vote: needsVotes, trace.Call: needsCalls,
	}
	needsAspect = map[trace.Aspects]*words.Wording{trace.Roles: needsRoles, trace.Logs: needsLogs, trace.Terms: needsTerms, trace.Votes: needsVotes}
	needsFact   = []struct {
		fact trace.Facts
		why  *words.Wording
	}{
		{trace.FactTiming, words.Get("check.lacks.timing")},
		{trace.FactSessions, words.Get("check.lacks.sessions")},
		{trace.FactMembership, words.Get("check.lacks.membership")},
		{trace.FactMessages, words.Get("check.lacks.messages")},
		{trace.FactSyncs, words.Get("check.lacks.syncs")},
	}
)

// unseen tells which of these kinds of event the source may be unable to report.
func (c *Checker) unseen(kinds ...trace.Kind) *words.Wording {
	for _, kind := range kinds {
		if c.seen[kind] == 0 && !c.has(trace.FactOrder) {
			return needsKind[kind]
		}
	}
	return nil
}

// shows makes the lacks function of a check that reads these kinds of event.
func shows(kinds ...trace.Kind) func(*Checker) *words.Wording {
	return func(c *Checker) *words.Wording { return c.unseen(kinds...) }
}

// showsEntries is shows for a check that compares whole logs.
func showsEntries(kinds ...trace.Kind) func(*Checker) *words.Wording {
	return func(c *Checker) *words.Wording {
		if c.tally.midLife {
			return needsStart
		}
		return c.unseen(kinds...)
	}
}

// showsVoters is shows for a check that also counts quorums.
func showsVoters(kinds ...trace.Kind) func(*Checker) *words.Wording {
	return func(c *Checker) *words.Wording {
		if why := c.unseen(kinds...); why != nil || c.state.Initial.Voters != 0 {
			return why
		}
		return needsVoters
	}
}

func (c *Checker) whyUnchecked(inv *invariant) *words.Wording {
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

var unseenEntries = words.Get("doubt.unseen-entries")

// hidesEntries reports whether an event is a snapshot of entries that are unknown,
// and then keeps the check that is observing it from passing.
func (c *Checker) hidesEntries(e *trace.Event) bool {
	if e.Kind != trace.Snapshot || c.has(trace.FactOrder) || c.node.Log == c.before.Log {
		return false
	}
	hidden := c.node.Log.At(e.Index).Unseen()
	if hidden {
		c.unsure(unseenEntries, c.name(e.Node), e.Index)
	}
	return hidden
}

var rivalCommit = words.Get("doubt.rival-commit")

// doubtRivalCommit is for a check that rests on which entry is the committed one.
func (c *Checker) doubtRivalCommit() {
	if index := c.ledger.news.conflict; index != 0 && !c.has(trace.FactOrder) {
		c.unsure(rivalCommit, index)
	}
}
