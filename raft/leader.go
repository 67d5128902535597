package raft

import (
	"errors"
	"time"
)

// Why a leader refuses a proposal.
var (
	// ErrEmptyProposal: a command of no bytes would read as a no-op.
	ErrEmptyProposal = errors.New("raft: a proposal must not be empty")
	// ErrBusy: see Config.MaxUncommitted. Try again once entries have been committed.
	ErrBusy = errors.New("raft: too many entries are waiting to be committed")
)

// leadership is what a node knows only while it leads, for one term.
type leadership struct {
	electedAt time.Duration
	followers []*follower // every other member, learners included, and removed nodes until they are told

	// round counts the heartbeats of this term. Every request carries it.
	round        uint64
	heartbeatDue time.Duration
	roundWanted  bool          // the next Output starts one
	reviewedAt   time.Duration // when it last looked at its quorum and its transfer

	uncommitted int // the size of its own entries after the commit index

	reads    reads
	transfer transfer
	// change is the membership that it was asked for, until that has an outcome.
	change    *Membership
	promotion *promotion
	// leaseForfeited is set for the rest of the term once a TimeoutNow has left.
	leaseForfeited bool
}

func (l *leadership) follower(id ID) *follower {
	for _, f := range l.followers {
		if f.id == id {
			return f
		}
	}
	return nil
}

func (n *Node) becomeLeader() {
	n.assert(n.votedFor == n.cfg.ID && n.role == Candidate, "only a candidate becomes leader")
	n.setRole(Leader)
	n.stopTimer()
	n.leader = n.cfg.ID
	n.lead = &leadership{electedAt: n.now, reviewedAt: n.now, heartbeatDue: n.now, roundWanted: true, transfer: noTransfer}
	n.trackMembers()
	n.trackFormerMembers()
	if n.breaks(RestartAsFollower) {
		n.disk.ballotChanged = true
	}
	// Only an entry of its own term can tell it what is committed (§8).
	if !n.cfg.SkipNoOp {
		n.appendOwn(&Entry{})
	}
}

// Propose appends a command to the leader's log and returns its index. The
// command took effect if it comes out of Output.Committed, and may never do so.
// The node keeps the bytes.
func (n *Node) Propose(now time.Duration, command []byte) (uint64, error) {
	n.now = now
	if err := n.acceptsProposals(); err != nil {
		return 0, err
	}
	if len(command) == 0 {
		return 0, ErrEmptyProposal
	}
	e := &Entry{Command: command}
	if waiting := n.lead.uncommitted; waiting > 0 && e.size() > n.cfg.MaxUncommitted-waiting {
		return 0, ErrBusy
	}
	n.appendOwn(e)
	return n.log.lastIndex(), nil
}

func (n *Node) acceptsProposals() error {
	switch {
	case n.role != Leader:
		return ErrNotLeader
	case n.lead.transfer.target != None:
		n.decide(transferBlocks, uint64(n.lead.transfer.target))
		return ErrTransferring
	}
	return nil
}

func (n *Node) appendOwn(e *Entry) {
	e.Index, e.Term = n.log.lastIndex()+1, n.currentTerm
	n.lead.uncommitted += e.size()
	n.append(e)
}

// Heartbeat does what a leader's timer does, without waiting for it.
func (n *Node) Heartbeat(now time.Duration) {
	n.now = now
	if n.role != Leader {
		return
	}
	n.lead.roundWanted = true
	n.review()
}

// review is what a leader does in each heartbeat interval, besides sending.
func (n *Node) review() {
	n.lead.reviewedAt = n.now
	n.reviewTransfer()
	if !n.cfg.SkipCheckQuorum {
		n.checkQuorum()
	}
}

// leadOn does all that the inputs since the last Output have made possible.
// Waiting until now is what batches proposals into one append, and reads into
// one round.
func (n *Node) leadOn() {
	l := n.lead
	n.reviewPromotion()
	n.serveReads()
	// A round for reads stands in for a heartbeat, and postpones the next. Steady
	// reads would postpone it for ever, so the round does its review too.
	reviewDue := n.now-l.reviewedAt >= n.cfg.Heartbeat
	if l.roundWanted && reviewDue && !n.breaks(ReviewDuringReads) {
		if n.review(); n.role != Leader {
			return
		}
	}
	if l.roundWanted {
		n.reviewRemovals()
		l.round++
		l.heartbeatDue = n.now + n.cfg.Heartbeat
	}
	for _, f := range l.followers {
		n.replicate(f, l.roundWanted)
	}
	l.roundWanted = false
	n.handOverIfCaughtUp()
}
