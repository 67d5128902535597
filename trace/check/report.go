package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// Verdict is the outcome of all checks together.
type Verdict string

// The verdicts.
const (
	OK       Verdict = "ok"       // every check that could be made holds
	Violated Verdict = "violated" // at least one does not
	Unknown  Verdict = "unknown"  // none is violated, but one ran out of budget
)

// Report is the judgement of a run.
type Report struct {
	Verdict    Verdict
	Events     int
	Violations []Violation // the first breach of each invariant, in order
	// Unchecked names the checks for which the trace shows too little, and
	// Unknown those that ran out of budget. Neither kind has passed.
	Unchecked, Unknown []string
	// Why has the reason for each check in Unchecked and Unknown.
	Why     map[string]trace.Phrase
	Summary Summary
}

// Violation is the first breach of one invariant.
type Violation struct {
	Invariant string
	Class     Class

	Event int    // counted from 1
	File  string // with Line, where text input has the event
	Line  int    // 0 unless the input is text
	Time  trace.Time

	Message trace.Phrase
	Nodes   []trace.NodeID
	Index   uint64    // the place in the logs, or 0
	Logs    []NodeLog // to be shown side by side

	// Key and Ops are, for linearizability, the operations that have no order.
	Key string
	Ops []Operation

	// Story tells how it came to this, in at most MaxStory steps.
	Story []Step

	// The check leaves these for the story.
	reigns []*reign
	steps  []Step
}

// NodeLog is the log that a node had after some event.
type NodeLog struct {
	Node  trace.NodeID
	Name  string
	Log   trace.Log
	Event int
}

// Operation is a client's operation. The Value of a get is what it returned.
type Operation struct {
	trace.Op
	// Call and Return are event numbers. Return is 0 if it had not returned.
	Call, Return         int
	CallTime, ReturnTime trace.Time
	CallLine, ReturnLine int
}

var (
	needsMore    = trace.Define("check.lacks.facts", "this kind of trace does not report all that the check needs")
	needsRoles   = trace.Define("check.lacks.roles", "the trace shows no node's role")
	needsLogs    = trace.Define("check.lacks.logs", "the trace shows no log entry")
	needsCommits = trace.Define("check.lacks.commits", "the trace shows no commit index")
	needsTerms   = trace.Define("check.lacks.terms", "the trace shows no node's term")
	needsVotes   = trace.Define("check.lacks.votes", "the trace shows no vote")
	needsCalls   = trace.Define("check.lacks.calls", "the trace shows no client's call")
	needsStart   = trace.Define("check.lacks.start", "the logs hold entries that the trace does not show, as when it starts in mid-life; the others show no breach")
	needsVoters  = trace.Define("check.lacks.voters", "the trace does not say who the voters are throughout")

	needsKind = map[trace.Kind]*trace.Wording{
		trace.Become: needsRoles, trace.Append: needsLogs, trace.Commit: needsCommits,
		trace.Term: needsTerms, trace.Vote: needsVotes, trace.Call: needsCalls,
	}
	needsFact = []struct {
		fact trace.Facts
		why  *trace.Wording
	}{
		{trace.FactTiming, trace.Define("check.lacks.timing", "the timeouts and faults of this run are unknown")},
		{trace.FactDigests, trace.Define("check.lacks.digests", "the trace has no digests of the state machine")},
		{trace.FactSessions, trace.Define("check.lacks.sessions", "the trace does not say which requests were run and which skipped")},
		{trace.FactMembership, trace.Define("check.lacks.membership", "the trace does not show changes of membership in the log")},
		{trace.FactSyncs, trace.Define("check.lacks.syncs", "the trace does not show when disks sync")},
		{trace.FactMessages, trace.Define("check.lacks.messages", "the trace does not show when each reply leaves and what it acknowledges")},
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

// Report judges the run so far. More events may be added afterwards.
func (c *Checker) Report() Report {
	undecided := c.searchHistory()
	r := Report{Verdict: OK, Events: c.state.Events, Violations: c.withOpenCommits(), Why: map[string]trace.Phrase{}, Summary: c.summary()}
	for _, inv := range invariants {
		why := c.whyUnchecked(inv)
		switch {
		case violates(r.Violations, inv):
		case why != nil:
			r.Unchecked, r.Why[inv.ID] = append(r.Unchecked, inv.ID), why.With()
		case inv == &linearizability && undecided != nil:
			r.Verdict, r.Unknown, r.Why[inv.ID] = Unknown, append(r.Unknown, inv.ID), outOfBudget.With(quote(undecided.key))
		}
	}
	if len(r.Violations) > 0 {
		r.Verdict = Violated
	}
	return r
}

func violates(violations []Violation, inv *invariant) bool {
	return slices.ContainsFunc(violations, func(v Violation) bool { return v.Invariant == inv.ID })
}

func (c *Checker) name(id trace.NodeID) string { return shorten(trace.Lettered(c.state.Name(id))) }

func (c *Checker) names(set trace.NodeSet) string {
	var names []string
	for id := range set.All() {
		names = append(names, c.name(id))
	}
	return strings.Join(names, ", ")
}

// label writes an entry as the paper's readers do: "2:1" is index 2, term 1.
func label(e *trace.Entry) string {
	s := strconv.FormatUint(e.Index, 10)
	if e.Term != 0 {
		s += ":" + strconv.FormatUint(e.Term, 10)
	}
	switch p := e.Payload; {
	case p == nil:
	case p.Op != nil:
		s += " (" + shorten(p.Op.String()) + ")"
	case p.Data != "":
		s += " (" + shorten(strings.ReplaceAll(p.Data, `"`, "")) + ")"
	}
	return s
}

// shorten makes text from a trace fit for a sentence.
func shorten(s string) string { return trace.Clean(trace.Clip(s, 49)) }

func quote(s string) string { return `"` + shorten(s) + `"` }
