package raft

import "time"

// checkQuorum deposes a leader that no majority has answered for an election
// timeout. It can commit nothing, and its heartbeats would keep those who still
// hear it from electing another (thesis §6.2).
func (n *Node) checkQuorum() {
	heard := reachedByQuorum(n, n.now, func(f *follower) time.Duration { return f.heardAt })
	if silence := n.now - heard; silence >= n.cfg.ElectionTimeout {
		n.decide(quorumLost, uint64(silence), uint64(n.cfg.ElectionTimeout))
		n.becomeFollower()
	}
}

// protectsLeader reports whether to ignore a RequestVote, term and all. That
// keeps a removed server from deposing a working leader (§6), and is the
// promise on which a lease rests. The leader itself may waive it.
func (n *Node) protectsLeader(m *Message) bool {
	return (!n.cfg.SkipCheckQuorum || n.cfg.Leases) && n.hasLiveLeader() && !m.Transfer
}
