package audit

// A leader sends heartbeats, but no needless ones (§5.2). It steps down when it
// must and not before (thesis §6.2), and takes nothing on while it hands over (thesis §3.10).

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// leadership is what is remembered of a leader, for one term.
type leadership struct {
	followers [sim.MaxNodes + 1]follower
	// rounds counts the reads, the transfers and the heartbeats fired by hand. Each may start a round.
	rounds int

	transfers   int
	target      trace.NodeID // of the first
	handingOver reading      // the first lasts until then
	// promoting is the commit index when a promotion was first asked for, plus one.
	promoting      uint64
	learner        trace.NodeID // the one that it has agreed to promote, or 0
	promotedBy     reading      // when it may give that up
	reconfiguredAt trace.Time
}

// follower is what the messages between a leader and another node show.
type follower struct {
	flow
	removal
	heardAt reading
	// confirmed is when the latest append that it has answered was sent, plus one;
	// and round is the same for heartbeats alone.
	confirmed, round reading
	promised         reading // no request that it has answered was sent later
	sentAt           trace.Time
	// repeats are the heartbeats and the chunks that are sent again; and TimeoutNow.
	repeats, timeoutNows pace
}

// pace is the latest message of a kind that only a round of heartbeats calls for.
type pace struct {
	next   reading // when the timer allows another
	rounds int     // how many of the leadership's it has used
}

func (l *leadership) allowRound() { l.rounds++ }

func (a *Auditor) keepPace(n *node, p *pace) {
	now := a.read(n)
	if now < p.next {
		p.rounds++
		a.require(p.rounds <= n.lead.rounds, n, leading, "a leader resends a request only once in a heartbeat interval, or for a read")
	}
	p.next = now + span(a.settings.Heartbeat) - a.outputSpan(n)
}

func (a *Auditor) beginLeading(n *node) {
	n.lead = new(leadership)
	for id := range n.lead.followers {
		n.lead.followers[id] = follower{heardAt: a.read(n), sentAt: a.now}
	}
	shown := a.shown(n)
	if e := shown.Log.ConfigEntry(); e != nil && e.Index > shown.Snapshot {
		a.changeMembers(n, e.Index, a.state.Config(shown.Log.Through(e.Index-1)), *e.Payload.Config)
	}
}

func (a *Auditor) stepDown(n *node) {
	m, config := a.cause(n), a.config(n)
	isRequest := m != nil && m.Type != trace.RequestVoteReply && m.Type != trace.PreVoteReply &&
		m.Type != trace.AppendEntriesReply && m.Type != trace.InstallSnapshotReply
	outranked := m != nil && m.Term > a.shown(n).Term && (isRequest || config.Members().Has(m.From))
	removed := !config.AllVoters().Has(n.id) && a.shown(n).Log.ConfigEntry().Index <= a.shown(n).Commit
	heard := a.quorum(n, func(f *follower) bool {
		return !f.former && a.read(n)-f.heardAt < span(a.settings.Timeout.Min)-a.outputSpan(n)
	})
	a.require(outranked || removed || a.settings.CheckQuorum && !heard, n, leading,
		"a leader steps down only for a member's higher term, for its own removal, or by check-quorum")

	n.lead, n.duties[toServeRead], n.duties[toHandOver] = nil, none, none
	n.timerFrom, n.timerBy = a.read(n)-a.outputSpan(n), a.now
	if len(n.reads) > 0 {
		a.impose(n, toAnswerRead)
	}
}

// quorum reports whether a leader is one together with the followers of which something is true.
func (a *Auditor) quorum(n *node, is func(*follower) bool) bool {
	config, set := a.config(n), trace.SetOf(n.id)
	for id := range config.AllVoters().All() {
		if is(&n.lead.followers[id]) {
			set |= trace.SetOf(id)
		}
	}
	return config.Quorum(set)
}

func (a *Auditor) timerRuns() bool { return !a.manual || a.settings.Timers == sim.TimersLeader }

func (a *Auditor) judgeLeader(n *node) {
	for id := range a.state.Everyone().All() {
		if id != n.id {
			a.judgeSilence(n, id)
		}
	}
	// It looks at its quorum with each round, if it has not done so for a heartbeat interval.
	limit := a.settings.Timeout.Min + 2*(a.settings.Heartbeat+a.outputTime())
	if a.settings.CheckQuorum && a.timerRuns() && a.late(n, max(a.since, n.lead.reconfiguredAt), limit) {
		a.require(a.quorum(n, func(f *follower) bool { return a.read(n)-f.heardAt <= span(limit) }), n, leading,
			"with check-quorum a leader steps down when no quorum has answered for an election timeout")
	}
}

func (a *Auditor) judgeSilence(n *node, id trace.NodeID) {
	f := &n.lead.followers[id]
	if a.timerRuns() && a.late(n, max(f.sentAt, a.since), a.settings.Heartbeat+2*a.outputTime()) {
		a.require(!a.config(n).Members().Has(id) && !a.mustTell(n, id), n, leading,
			"a leader sends in each heartbeat interval to every member, and to a removed node that does not yet know of its removal")
	}
	a.require(!f.owed || !a.late(n, f.owedSince, a.outputTime()) || !a.config(n).Members().Has(id), n, replication,
		"a leader sends new entries at once, as far as the pipeline has room")
}

func (a *Auditor) sendAsLeader(n *node, m *trace.Message) {
	if a.require(n.lead != nil, n, leading, "only a leader sends a leader's requests"); n.lead == nil {
		return
	}
	shown, f := a.shown(n), &n.lead.followers[m.To]
	if m.Type == trace.TimeoutNow {
		a.require(n.lead.transfers > 0 && f.acked >= shown.Log.LastIndex(), n, leading, "TimeoutNow goes only to a target that has the leader's whole log")
		a.require(m.To == n.lead.target || a.read(n) >= n.lead.handingOver, n, leading, "a leader transfers leadership to one node at a time")
		a.fulfil(n, toHandOver)
		a.keepPace(n, &f.timeoutNows)
		return
	}
	a.require(!a.settings.NoOp || shown.Log.LastTerm() == shown.Term, n, leading, "with no-op on, a new leader appends an entry")
	a.judgeSilence(n, m.To)
	a.fulfil(n, toServeRead)
	*a.note(m.ID) = note{sentAt: a.read(n), heartbeat: m.Type == trace.AppendEntries && m.Entries == 0, removal: a.sendToRemoved(n, m)}
	if f.sentAt, f.owed = a.now, false; !f.former {
		a.replicate(n, f, m)
	}
}

func (a *Auditor) takeFollowerReply(n *node, m *trace.Message) {
	// A rejection without an index answers a request of an earlier term.
	if n.lead == nil || m.Term != a.shown(n).Term || !m.OK && m.Index == 0 {
		return
	}
	f, request := &n.lead.followers[m.From], a.note(m.ID)
	if f.heardAt = a.read(n); m.Type == trace.AppendEntriesReply {
		f.confirmed = max(f.confirmed, request.sentAt+1)
		f.promised = max(f.promised, request.sentAt)
	} else {
		f.promised = f.heardAt
	}
	if request.heartbeat {
		f.round = max(f.round, request.sentAt+1)
		a.confirmRead(n)
	}
	f.told = f.told || m.OK && f.removedAt != 0 && request.removal == f.removedAt && m.Index >= f.removedAt
	a.acknowledge(n, f, m)
	a.offerTimeoutNow(n)
	if m.From == n.lead.learner {
		a.offerPromotion(n)
	}
}

func (a *Auditor) takeTransfer(n *node, target trace.NodeID) {
	n.lead.rounds += 2 // its first TimeoutNow and its end are both out of step with the heartbeats
	if n.lead.transfers++; n.lead.transfers == 1 {
		n.lead.target, n.lead.handingOver = target, a.read(n)+span(a.settings.Timeout.Min)
		a.offerTimeoutNow(n)
	}
}

func (a *Auditor) offerTimeoutNow(n *node) {
	l, config := n.lead, a.config(n)
	if f := &l.followers[l.target]; l.target != 0 && f.acked == a.shown(n).Log.LastIndex() && f.timeoutNows.next == 0 &&
		!f.former && !config.Joint() && a.read(n)+a.outputSpan(n) < l.handingOver {
		a.impose(n, toHandOver)
	}
}

func (a *Auditor) appendAsLeader(n *node, e *trace.Event) {
	a.require(a.read(n) >= n.lead.handingOver || e.Payload.Config != nil && a.config(n).Joint(), n, leading,
		"a leader accepts no proposal during a leadership transfer")
	switch {
	case e.Payload.Config != nil:
		a.reconfigure(n, e.Index, *e.Payload.Config)
		a.fulfil(n, toAnswerRead) // a read of the same batch now needs the new quorum
	case e.Payload.Op != nil:
		a.appendWrite(n, e.Payload)
	default:
		a.require(a.settings.NoOp, n, leading, "with no-op off, a new leader appends nothing")
	}
	for id := range a.state.Everyone().All() {
		a.offer(&n.lead.followers[id], e.Index)
	}
}
