package raft

// Backtracking is how a leader looks for the point at which a follower's log
// last agrees with its own (the end of §5.3).
type Backtracking uint8

// The three ways. In the first two, a follower whose log is too short names the
// index after its last, and the leader goes there.
const (
	// ByTerm: the follower names its conflicting term and that term's first index.
	// A leader that has the term goes just past its own last entry of it.
	ByTerm Backtracking = iota
	// ByIndex: the leader goes to the first index of the conflicting term.
	ByIndex
	// ByStep: nextIndex falls by one, as in Figure 2.
	ByStep
)

// rejectAppend answers an append that failed the consistency check, with a hint.
func (n *Node) rejectAppend(m *Message) {
	reply := Message{PrevLogIndex: m.PrevLogIndex, Round: m.Round, SentAt: m.SentAt}
	if last := n.log.lastIndex(); m.PrevLogIndex > last {
		n.decide(rejectedShort, uint64(m.From), m.PrevLogIndex, last)
		reply.ConflictIndex = last + 1
	} else {
		term := n.log.term(m.PrevLogIndex)
		n.decide(rejectedConflict, uint64(m.From), m.PrevLogIndex, m.PrevLogTerm, term)
		reply.ConflictIndex, reply.ConflictTerm = n.log.firstFrom(term), term
	}
	n.reply(m, reply)
}

// backtrack lowers nextIndex after a rejection.
func (n *Node) backtrack(f *follower, m *Message) {
	probed := m.PrevLogIndex
	// Messages come late and twice. Only a rejection of what the leader is trying
	// now says anything new.
	current := probed == f.nextIndex-1 || f.pipelining && probed < f.nextIndex
	overtaken := probed <= f.matchIndex || f.snapshot != nil
	if !current || overtaken {
		n.decide(staleRejection, uint64(f.id), probed, f.nextIndex)
		return
	}

	next, reason := m.ConflictIndex, backtrackedToIndex
	switch {
	case n.cfg.Backtracking == ByStep:
		next, reason = probed, backtrackedOne
	case m.ConflictTerm == 0:
		reason = backtrackedToEnd
	case n.cfg.Backtracking == ByTerm:
		if after := n.log.firstFrom(m.ConflictTerm + 1); n.log.term(after-1) == m.ConflictTerm {
			next, reason = after, backtrackedPastTerm
		}
	}
	next = max(min(next, probed), f.matchIndex+1)
	n.decide(reason, uint64(f.id), probed, next, m.ConflictTerm)
	n.probeFrom(f, next)
}
