package raft

import "slices"

// admit compares a message's term with the node's own, which comes before all
// else (§5.1). It reports whether the message is still to be handled.
func (n *Node) admit(m *Message) bool {
	switch {
	case m.Type == PreVote, m.Type == PreVoteReply && m.OK:
		return true // these name a term that nobody has entered

	case m.Term < n.currentTerm && m.Type.isReply():
		if n.breaks(IgnoreOldTermReply) {
			return true
		}
		n.decide(staleReply, uint64(m.From), m.Term, n.currentTerm)
		return false

	case m.Term < n.currentTerm:
		n.decide(staleRequest, uint64(m.From), m.Term, n.currentTerm)
		if m.Type != TimeoutNow {
			n.reply(m, Message{}) // tells the sender of the newer term
		}
		return false

	case m.Type == RequestVote && n.protectsLeader(m):
		n.decide(voteIgnored, uint64(m.From), m.Term, uint64(n.leader))
		return false

	case m.Term > n.currentTerm && n.fromRemovedNode(m):
		return false

	case m.Term > n.currentTerm:
		n.decide(higherTerm, uint64(m.From), m.Term, n.currentTerm)
		if n.role != Leader || !n.breaks(StepDownOnHigherTerm) {
			n.becomeFollower()
		}
		n.enterTerm(m.Term)
	}
	return true
}

// enterTerm moves to a later term, in which the node has not voted.
func (n *Node) enterTerm(term uint64) {
	n.assert(term > n.currentTerm, "a term never decreases")
	n.currentTerm, n.votedFor, n.leader = term, None, None
	n.disk.ballotChanged = true
	// What has not left yet speaks for a term that is over, and of a log that
	// the next leader may change.
	n.disk.waiting = n.disk.waiting[:0]
	n.out.Messages = slices.DeleteFunc(n.out.Messages, func(m Message) bool { return m.Type.isReply() })
	n.cfg.Observer.Term(term)
}

func (n *Node) setRole(role Role) {
	if n.role != role {
		n.role = role
		n.cfg.Observer.Role(role)
	}
}

// becomeFollower leaves a running election timer alone: being outvoted is no
// sign of a working leader.
func (n *Node) becomeFollower() {
	n.setRole(Follower)
	if n.lead != nil {
		n.failReads()
		n.finishChange(ErrLeadershipLost)
		n.lead, n.leader = nil, None
		n.restartTimer()
	}
}

// followLeader notes a message from the leader of the current term.
func (n *Node) followLeader(leader ID) {
	n.assert(n.leader == None || n.leader == leader, "a term has at most one leader")
	if n.role != Follower {
		n.decide(leaderFound, uint64(leader), n.currentTerm)
		n.becomeFollower()
	}
	n.leader = leader
	n.leaderAliveUntil = n.now + n.cfg.ElectionTimeout
	if n.breaks(OneVotePerTerm) {
		n.vote(None)
	}
}

// hasLiveLeader reports whether the node leads, or has heard from a leader
// within the shortest election timeout.
func (n *Node) hasLiveLeader() bool {
	return n.role == Leader || n.now < n.leaderAliveUntil
}
