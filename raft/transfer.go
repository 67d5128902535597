package raft

import (
	"errors"
	"time"
)

// Errors of a leadership transfer.
var (
	ErrTransferring = errors.New("raft: the leader is transferring leadership to another node")
	ErrBadTarget    = errors.New("raft: leadership can go only to another voter")
)

// transfer is a leader's attempt to hand over (thesis §3.10).
type transfer struct {
	target   ID
	deadline time.Duration
	told     bool // TimeoutNow has left since the last heartbeat
}

var noTransfer = transfer{deadline: Never}

// Transfer makes the leader stop taking proposals, bring the target up to date
// and tell it to stand at once. It gives up after an election timeout.
func (n *Node) Transfer(now time.Duration, target ID) error {
	n.now = now
	if err := n.acceptsProposals(); err != nil {
		return err
	}
	if target == n.cfg.ID || !n.Membership().IsVoter(target) {
		return ErrBadTarget
	}
	n.decide(transferStarted, uint64(target), n.lead.follower(target).matchIndex, n.log.lastIndex())
	n.lead.transfer = transfer{target: target, deadline: now + n.cfg.ElectionTimeout}
	return nil
}

func (n *Node) handOverIfCaughtUp() {
	t := &n.lead.transfer
	if t.target == None || t.told {
		return
	}
	if f := n.lead.follower(t.target); f != nil && f.matchIndex == n.log.lastIndex() {
		n.decide(transferReady, uint64(t.target), f.matchIndex)
		n.send(Message{Type: TimeoutNow, To: t.target, Term: n.currentTerm})
		// The message releases the followers from their promise, and may arrive at
		// any time, even after the leader has given up.
		t.told, n.lead.leaseForfeited = true, true
	}
}

// reviewTransfer has TimeoutNow repeated, or gives up.
func (n *Node) reviewTransfer() {
	t := &n.lead.transfer
	t.told = false
	if n.now >= t.deadline {
		n.decide(transferAbandoned, uint64(t.target), uint64(n.cfg.ElectionTimeout))
		*t = noTransfer
		if n.breaks(LeaseEndsOnTransfer) {
			n.lead.leaseForfeited = false
		}
	}
}

// handleTimeoutNow skips the pre-vote, which a live leader would make it lose.
func (n *Node) handleTimeoutNow(m *Message) {
	if n.role != Leader && n.mayStand() {
		n.decide(toldToStand, uint64(m.From))
		n.startElection(true)
	}
}
