package raft

import (
	"errors"
	"math"
	"time"
)

// ErrTooManyReads refuses a read while 65,536 others are waiting.
var ErrTooManyReads = errors.New("raft: too many reads are waiting")

const maxWaitingReads = 1 << 16

// ReadResult ends a read. If OK, the state machine is recent enough to answer
// it, once the entries of the same Output are applied. Otherwise the node has
// ceased to lead.
type ReadResult struct {
	ID uint64
	OK bool
}

// reads holds the waiting reads, oldest first.
type reads struct {
	unplaced    []uint64 // wait for the leader to learn its commit index
	unconfirmed []read   // wait for a round
}

type read struct {
	id    uint64
	index uint64 // the commit index that it must see
	round uint64 // the first round to leave after it arrived
}

// Read asks for a linearizable read that bypasses the log (§8, thesis §6.4).
// The id is the caller's own, and comes back in Output.Reads.
func (n *Node) Read(now time.Duration, id uint64) error {
	n.now = now
	if n.role != Leader {
		return ErrNotLeader
	}
	r := &n.lead.reads
	if len(r.unplaced)+len(r.unconfirmed) >= maxWaitingReads {
		return ErrTooManyReads
	}
	r.unplaced = append(r.unplaced, id)
	if !n.knowsCommitIndex() {
		n.decide(readAwaitsCommit, n.currentTerm, n.commitIndex)
	}
	return nil
}

func (n *Node) knowsCommitIndex() bool {
	return n.committedInTerm() || n.breaks(ReadAfterNoOp) || n.leasedByElection()
}

func (n *Node) serveReads() {
	r := &n.lead.reads
	if len(r.unplaced) > 0 && n.knowsCommitIndex() {
		for _, id := range r.unplaced {
			n.placeRead(id)
		}
		r.unplaced = r.unplaced[:0]
	}
	if len(r.unconfirmed) == 0 {
		return
	}

	confirmed := reachedByQuorum(n, math.MaxUint64, func(f *follower) uint64 { return f.round })
	for len(r.unconfirmed) > 0 && r.unconfirmed[0].round <= confirmed {
		n.decide(readConfirmed, r.unconfirmed[0].index, r.unconfirmed[0].round)
		n.finishRead(r.unconfirmed[0].id, true)
		r.unconfirmed = r.unconfirmed[1:]
	}
	// One round is out at a time, and all reads that arrive meanwhile share the next.
	if waiting := r.unconfirmed; len(waiting) > 0 {
		first := waiting[0]
		if n.cfg.UnbatchedReads {
			first = waiting[len(waiting)-1]
		}
		n.lead.roundWanted = n.lead.roundWanted || first.round > n.lead.round
	}
}

// placeRead notes the commit index for a read. That is not enough: a successor
// may have committed more. Only a lease, or a majority's answer to a round that
// leaves from now on, shows that there is none.
func (n *Node) placeRead(id uint64) {
	l := n.lead
	switch left := n.leaseLeft(); {
	case left > 0:
		n.decide(readLeased, n.commitIndex, uint64(left))
		n.finishRead(id, true)
	case n.breaks(ConfirmLeadership):
		n.decide(readUnconfirmed, n.commitIndex)
		n.finishRead(id, true)
	default:
		reason := readAwaitsRound
		roundUnderWay := len(l.reads.unconfirmed) > 0 && l.reads.unconfirmed[0].round <= l.round
		if roundUnderWay && !n.cfg.UnbatchedReads {
			reason = readAwaitsNextRound
		}
		n.decide(reason, n.commitIndex, l.round+1)
		l.reads.unconfirmed = append(l.reads.unconfirmed, read{id, n.commitIndex, l.round + 1})
	}
}

// confirmRound notes which round a follower's reply answers.
func (n *Node) confirmRound(f *follower, m *Message) {
	f.round = max(f.round, m.Round)
	if waiting := n.lead.reads.unconfirmed; n.breaks(FreshReadRound) && len(waiting) > 0 {
		f.round = waiting[len(waiting)-1].round
	}
}

func (n *Node) finishRead(id uint64, ok bool) {
	n.out.Reads = append(n.out.Reads, ReadResult{id, ok})
}

func (n *Node) failReads() {
	for _, r := range n.lead.reads.unconfirmed {
		n.finishRead(r.id, false)
	}
	for _, id := range n.lead.reads.unplaced {
		n.finishRead(id, false)
	}
}
