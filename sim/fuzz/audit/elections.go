package audit

// A voter stands when its timer runs out and not before (§5.2), after a trial if
// pre-vote is on (thesis §9.6), and it keeps its promise to a leader (§6).

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// voter is what a node forgets in a crash.
type voter struct {
	// Its election timer last restarted no earlier than the one, and no later than the other.
	timerFrom reading
	timerBy   trace.Time

	promisedUntil reading
	firedAt       trace.Time    // when its timer was last fired by hand, plus one
	preVotes      trace.NodeSet // its own among them, while it holds a trial
	arriving      uint64        // the latest snapshot of which it has had a chunk
}

func (a *Auditor) restartTimer(n *node) { n.timerFrom, n.timerBy = a.read(n), a.now }

func (a *Auditor) promise(n *node) { n.promisedUntil = a.read(n) + span(a.settings.Timeout.Min) }

func (a *Auditor) hasLeader(n *node) bool { return n.lead != nil || a.read(n) < n.promisedUntil }

// mayStand reports whether a node is a voter, or was one before a change that it
// does not know to be committed (thesis §4.2.2).
func (a *Auditor) mayStand(n *node) bool {
	shown := a.shown(n)
	e := shown.Log.ConfigEntry()
	return a.config(n).AllVoters().Has(n.id) ||
		e != nil && e.Index > max(shown.Commit, shown.Snapshot) && a.state.Config(shown.Log.Through(e.Index-1)).AllVoters().Has(n.id)
}

func (a *Auditor) hearLeader(n *node, m *trace.Message) {
	if shown := a.shown(n); m.Term >= shown.Term {
		a.restartTimer(n)
		if a.promise(n); shown.Role != trace.Follower {
			a.impose(n, toFollow)
		}
	}
}

func (a *Auditor) takeTimeout(n *node) {
	if a.mayStand(n) && (!a.leases() || !a.hasLeader(n)) {
		n.firedAt, n.timerBy, n.promisedUntil = a.now+1, a.now, 0
		a.impose(n, toStand)
	}
}

func (a *Auditor) takeTimeoutNow(n *node, m *trace.Message) {
	if m.Term >= a.shown(n).Term && a.mayStand(n) {
		a.impose(n, toStand)
	}
}

func (a *Auditor) takePreVote(n *node, m *trace.Message) {
	if n.preVotes != 0 && m.OK && m.Term == a.shown(n).Term+1 {
		n.preVotes |= trace.SetOf(m.From)
	}
}

func (a *Auditor) changeRole(n *node, role trace.Role) {
	switch role {
	case trace.PreCandidate:
		a.require(a.settings.PreVote != sim.PreVoteOff, n, elections, "without pre-vote a node sends no PreVote")
		a.standByTimer(n)
		n.preVotes = trace.SetOf(n.id)
	case trace.Leader:
		a.beginLeading(n)
	case trace.Follower:
		a.fulfil(n, toFollow)
		if n.preVotes, n.duties[toStand] = 0, a.keptOnFollowing(n); n.lead != nil {
			a.stepDown(n)
		}
	case trace.Candidate:
	}
}

// keptOnFollowing is what is left of the duty to stand when a node becomes a follower.
func (a *Auditor) keptOnFollowing(n *node) trace.Time {
	if a.told(n) {
		return n.duties[toStand]
	}
	return none
}

func (a *Auditor) told(n *node) bool {
	m := a.cause(n)
	return m != nil && m.Type == trace.TimeoutNow && m.Term+1 >= a.shown(n).Term
}

func (a *Auditor) vote(n *node, candidate trace.NodeID) {
	if candidate != n.id {
		a.restartTimer(n)
		return
	}
	told := a.told(n)
	n.toldTerms[a.shown(n).Term] = told
	switch {
	case told:
		a.stand(n)
	case a.settings.PreVote == sim.PreVoteOff:
		a.standByTimer(n)
	default:
		a.require(a.config(n).Quorum(n.preVotes), n, elections, "with pre-vote a node starts an election only after it has won a pre-vote")
		a.stand(n)
	}
	n.preVotes = 0
}

func (a *Auditor) standByTimer(n *node) {
	a.require(n.firedAt == a.now+1 || a.read(n)-n.timerFrom >= span(a.settings.Timeout.Min), n, elections,
		"a node waits an election timeout after it starts, becomes a candidate, votes or hears from a leader")
	a.judgeTimer(n)
	a.stand(n)
}

func (a *Auditor) stand(n *node) {
	a.require(a.mayStand(n), n, elections, "only a voter stands")
	a.fulfil(n, toStand)
	a.restartTimer(n)
}

func (a *Auditor) judgeTimer(n *node) {
	a.require(a.manual || !a.late(n, max(n.timerBy, a.since), a.settings.Timeout.Max+a.syncTime()) || !a.mayStand(n), n, elections,
		"a voter that hears from no leader and grants no vote starts an election within the longest election timeout")
}

func (a *Auditor) canvass(n *node, m *trace.Message) {
	// The request may have waited for the disk, and the log may have changed meanwhile.
	known := a.late(n, n.logChanged, a.syncTime())
	*a.note(m.ID) = note{log: a.shown(n).Log, logKnown: known, transfer: m.Type == trace.RequestVote && n.toldTerms[m.Term]}
	if m.Type == trace.PreVote { // a further trial shows in nothing else
		a.fulfil(n, toStand)
		n.timerBy = a.now
	}
}

func (a *Auditor) takeVoteRequest(n *node, m *trace.Message) {
	shown, candidate := a.shown(n), a.note(m.ID)
	r := request{Message: m, at: a.now, term: shown.Term}
	switch {
	case m.Type == trace.PreVote:
		r.mayGrant = m.Term > shown.Term && !a.hasLeader(n)
	case m.Term < shown.Term:
	case (a.settings.CheckQuorum || a.leases()) && a.hasLeader(n) && !candidate.transfer:
		return
	default:
		r.term, r.mayGrant = m.Term, m.Term > shown.Term || shown.Vote == 0 || shown.Vote == m.From
	}
	r.mayGrant = r.mayGrant && (!candidate.logKnown || candidate.log.UpToDate(shown.Log))
	if r.mayRefuse = !r.mayGrant || !candidate.logKnown; r.mayGrant && m.Type == trace.RequestVote {
		n.timerBy = a.now
	}
	n.requests = append(n.requests, r)
}
