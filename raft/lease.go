package raft

import "time"

// A lease rests on a promise: a node that has heard from a leader neither votes
// nor stands for one election timeout. While a majority is so bound there can
// be no successor, and the leader may answer reads by itself (thesis §6.4.1).

// longestLease is what is left of the promise if the follower's clock runs as
// fast, and the leader's as slow, as the drift bound allows.
func longestLease(electionTimeout time.Duration, maxDrift int) time.Duration {
	return electionTimeout * time.Duration(100-maxDrift) / time.Duration(100+maxDrift)
}

// renewLease counts from when the acknowledged request was sent. The promise
// began no earlier, and the reply may have taken any time at all.
func (n *Node) renewLease(f *follower, m *Message) {
	start := m.SentAt
	if n.breaks(LeaseFromSend) {
		start = n.now
	}
	f.leaseUntil = max(f.leaseUntil, start+n.cfg.Lease)
}

// leaseLeft returns how long the lease has to run: 0 or less if there is none.
func (n *Node) leaseLeft() time.Duration {
	l := n.lead
	switch {
	case !n.cfg.Leases || l.leaseForfeited:
		return 0
	case n.leasedByElection():
		return l.electedAt + n.cfg.Lease - n.now
	}
	until := reachedByQuorum(n, n.now+n.cfg.Lease, func(f *follower) time.Duration { return f.leaseUntil })
	return max(until, n.now) - n.now
}

// leasedByElection is never true in Raft: a vote promises nothing about time.
func (n *Node) leasedByElection() bool {
	return n.breaks(LeaseFromSend) && n.cfg.Leases && n.now < n.lead.electedAt+n.cfg.Lease
}

// rememberPromise assumes, on a restart, that a promise was made just before
// the crash. A node still in term 0 cannot have made one.
func (n *Node) rememberPromise() {
	if n.cfg.Leases && n.currentTerm > 0 && !n.breaks(LeaseSurvivesRestart) {
		n.leaderAliveUntil = n.now + n.cfg.ElectionTimeout
	}
}
