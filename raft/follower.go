package raft

import (
	"slices"
	"time"
)

// follower is a leader's knowledge of another member. Only the functions of
// this file move its indexes, and they keep matchIndex < nextIndex.
type follower struct {
	id         ID
	nextIndex  uint64 // the next entry to send
	matchIndex uint64 // the logs agree, on its disk, through here; never falls

	// pipelining says that the logs are known to join up, so nextIndex moves on
	// as entries leave. Otherwise the leader probes: it sends one append, and
	// moves nextIndex by the answer.
	pipelining bool
	inFlight   []uint64 // the last index of each append that awaits a reply
	sentRound  uint64   // the round in which the latest of them left

	snapshot *Snapshot // the one being sent, or nil
	offset   int       // of its next chunk
	// catchingUp lasts from the start of a snapshot until it has all that is committed.
	catchingUp bool

	removal removal

	addedAt    time.Duration // when this leader made it a member, or longAgo
	advancedAt time.Duration // when it last took entries or a chunk

	heardAt    time.Duration // its latest reply, for check-quorum
	round      uint64        // the latest round that it has acknowledged
	leaseUntil time.Duration // how long its promise can be counted on
}

func (n *Node) newFollower(id ID) *follower {
	f := &follower{id: id, heardAt: n.now, advancedAt: n.now, addedAt: longAgo, leaseUntil: longAgo}
	n.setIndexes(f, n.log.lastIndex()+1, 0)
	return f
}

// trackMembers keeps one follower for each other member of the latest configuration.
func (n *Node) trackMembers() {
	membership, index := n.log.membership(n.log.lastIndex())
	var followers []*follower
	for _, id := range membership.members() {
		if id == n.cfg.ID {
			continue
		}
		f := n.lead.follower(id)
		if f == nil || f.removed() {
			if f = n.newFollower(id); n.lead.round > 0 {
				f.addedAt = n.now
			}
		}
		followers = append(followers, f)
	}
	for _, f := range n.lead.followers {
		switch {
		case membership.isMember(f.id):
		case n.breaks(TellRemovedNode):
			n.cfg.Observer.Progress(f.id, 0, 0)
		default:
			if followers = append(followers, f); !f.removed() {
				f.removal = removal{index: index, since: n.now}
			}
		}
	}
	n.lead.followers = followers
}

// answers reports whether a follower has replied within two election timeouts.
func (n *Node) answers(f *follower) bool { return n.now-f.heardAt < 2*n.cfg.ElectionTimeout }

// stalled reports whether a follower has taken nothing for ten election
// timeouts, counted from a time at the earliest.
func (n *Node) stalled(f *follower, since time.Duration) bool {
	return n.now-max(f.advancedAt, since) >= 10*n.cfg.ElectionTimeout
}

func (n *Node) setIndexes(f *follower, next, match uint64) {
	n.assert(f.matchIndex <= match && match < next && next <= n.log.lastIndex()+1, "matchIndex never decreases, and nextIndex is after it and within the log")
	if next != f.nextIndex || match != f.matchIndex {
		f.nextIndex, f.matchIndex = next, match
		n.cfg.Observer.Progress(f.id, next, match)
	}
}

// hasRoom reports whether another append may leave before a reply comes.
func (n *Node) hasRoom(f *follower) bool {
	return len(f.inFlight) == 0 || f.pipelining && len(f.inFlight) < n.cfg.MaxInFlight
}

// sent notes a request that takes the follower through index last.
func (n *Node) sent(f *follower, last uint64) {
	f.inFlight, f.sentRound = append(f.inFlight, last), n.lead.round
	if f.pipelining {
		n.setIndexes(f, last+1, f.matchIndex)
	}
}

// matched notes that the follower's log agrees through index, as of a round.
func (n *Node) matched(f *follower, index, round uint64) {
	if f.snapshot != nil && index >= f.snapshot.Index {
		f.snapshot = nil
	}
	probing := !f.pipelining && f.snapshot == nil
	if probing && index >= f.nextIndex-1 {
		f.pipelining = n.cfg.MaxInFlight > 1
		// If a later heartbeat is answered and the probe is not, the probe is lost.
		probeLost := round > f.sentRound
		if f.pipelining || index >= f.nextIndex || probeLost {
			f.inFlight = f.inFlight[:0]
		}
	}
	match := max(f.matchIndex, index)
	if match > f.matchIndex {
		f.advancedAt, f.catchingUp = n.now, f.catchingUp && match < n.commitIndex
	}
	f.inFlight = slices.DeleteFunc(f.inFlight, func(last uint64) bool { return last <= match })
	n.setIndexes(f, max(f.nextIndex, match+1), match)
}

// probeFrom gives up on what is in flight, and goes back to probing.
func (n *Node) probeFrom(f *follower, next uint64) {
	f.pipelining, f.inFlight = false, f.inFlight[:0]
	n.setIndexes(f, next, f.matchIndex)
}
