package raft

import (
	"slices"
	"time"
)

// Campaign does what the election timeout does, without waiting for it.
func (n *Node) Campaign(now time.Duration) {
	n.now = now
	switch {
	case n.role == Leader:
	case !n.mayStand():
		n.decide(notAVoter)
	case n.cfg.Leases && n.hasLiveLeader():
		n.decide(promiseKept, uint64(n.leaderAliveUntil-now))
	default:
		n.leader, n.leaderAliveUntil = None, now
		if n.cfg.SkipPreVote {
			n.startElection(false)
		} else {
			n.startPreVote()
		}
	}
}

// startElection makes the node a candidate in a new term (§5.2).
func (n *Node) startElection(transfer bool) {
	term := n.currentTerm + 1
	if n.breaks(NewTermPerElection) && n.role != Candidate && n.currentTerm > 0 {
		term = n.currentTerm
	}
	n.decide(electionStarted, term, n.log.lastIndex(), n.log.lastTerm())
	if term > n.currentTerm {
		n.enterTerm(term)
	}
	n.setRole(Candidate)
	n.vote(n.cfg.ID)
	n.canvass(Message{Type: RequestVote, Term: term, Transfer: transfer})
	// Its own vote counts like any other: once it is on disk.
	n.send(Message{Type: RequestVoteReply, To: n.cfg.ID, Term: term, OK: true})
}

// canvass starts a count of votes, and sends the request to every other voter.
func (n *Node) canvass(request Message) {
	n.votes = n.votes[:0]
	n.restartTimer()
	request.LastLogIndex, request.LastLogTerm = n.log.lastIndex(), n.log.lastTerm()
	for _, id := range n.Membership().allVoters() {
		if id != n.cfg.ID {
			request.To = id
			n.send(request)
		}
	}
}

// handleRequestVote answers whatever the node's own configuration says of
// either of them, since that may be out of date (thesis §4.1).
func (n *Node) handleRequestVote(m *Message) {
	granted := false
	switch {
	case n.votedFor != None && n.votedFor != m.From:
		n.decide(voteSpent, uint64(m.From), m.Term, uint64(n.votedFor))
	case !n.upToDate(m):
		n.decideOnLog(voteRefusedLog, m)
	case n.breaks(LearnerVotes) && !n.Membership().IsVoter(n.cfg.ID):
		n.decide(voteRefusedLearner, uint64(m.From), m.Term)
	default:
		n.decideOnLog(voteGranted, m)
		n.vote(m.From)
		granted = true
	}
	postpones := granted || n.breaks(ResetTimerOnGrantOnly)
	if postpones && n.role != Leader {
		n.restartTimer()
	}
	n.reply(m, Message{OK: granted})
}

// upToDate reports whether a candidate's log is at least as up to date as this
// node's: by the last term, and only then by length (§5.4.1).
func (n *Node) upToDate(m *Message) bool {
	return m.LastLogTerm > n.log.lastTerm() ||
		m.LastLogTerm == n.log.lastTerm() && m.LastLogIndex >= n.log.lastIndex() ||
		n.breaks(ElectionRestriction)
}

func (n *Node) decideOnLog(reason *Reason, m *Message) {
	n.decide(reason, uint64(m.From), m.Term, m.LastLogIndex, m.LastLogTerm, n.log.lastIndex(), n.log.lastTerm())
}

func (n *Node) vote(candidate ID) {
	if n.votedFor != candidate {
		n.assert(n.votedFor == None, "a node votes once in a term")
		n.votedFor = candidate
		n.disk.ballotChanged = true
		n.cfg.Observer.Vote(candidate)
	}
}

func (n *Node) handleVoteReply(m *Message) {
	if n.role == Candidate && m.OK && n.countVote(m.From) {
		n.decideWith(n.votes, electionWon, n.currentTerm)
		n.becomeLeader()
	}
}

// countVote records a grant, and reports whether there now is a quorum.
func (n *Node) countVote(voter ID) bool {
	if !slices.Contains(n.votes, voter) || n.breaks(CountVoteOnce) {
		n.votes = append(n.votes, voter)
	}
	return n.isQuorum(n.votes)
}
