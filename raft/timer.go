package raft

import (
	"math"
	"time"
)

// Never is the deadline of a timer that is not running.
const Never time.Duration = math.MaxInt64

// longAgo is before any reading of a clock. 0 is not, since a clock may have any origin.
const longAgo time.Duration = math.MinInt64

// Deadline returns the time at which Tick next has something to do. Ask again
// after every Output.
func (n *Node) Deadline() time.Duration {
	if n.lead != nil {
		return min(n.lead.heartbeatDue, n.lead.transfer.deadline)
	}
	return n.electionDeadline
}

// Tick fires the timers that are due.
func (n *Node) Tick(now time.Duration) {
	switch {
	case now < n.Deadline():
	case n.role == Leader:
		n.Heartbeat(now)
	default:
		n.Campaign(now)
	}
}

// restartTimer draws a new election timeout. Figure 2 allows three occasions: a
// message from the current leader, starting an election, and granting a vote.
// Besides, a node that has no timer, at boot or on ceasing to lead, starts one.
func (n *Node) restartTimer() {
	if !n.mayStand() {
		n.stopTimer()
		return
	}
	n.electionDeadline = n.now + n.cfg.ElectionTimeout + max(n.cfg.Jitter(), 0)
	n.cfg.Observer.Timer(n.electionDeadline)
}

func (n *Node) stopTimer() {
	if n.electionDeadline != Never {
		n.electionDeadline = Never
		n.cfg.Observer.Timer(Never)
	}
}
