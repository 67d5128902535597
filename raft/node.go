package raft

import (
	"errors"
	"time"
)

// Role is a node's part in its current term (§5.1).
type Role uint8

// The roles. A pre-candidate is a follower that is holding a trial election.
const (
	Follower Role = iota
	PreCandidate
	Candidate
	Leader
)

// ErrNotLeader refuses what only a leader can do. [Node.Leader] may know who can.
var ErrNotLeader = errors.New("raft: this node is not the leader")

// Node is one member of a Raft cluster. It is not safe for concurrent use.
type Node struct {
	cfg Config
	now time.Duration // the time given with the latest input

	// Persistent state.
	currentTerm uint64
	votedFor    ID
	log         log

	// Volatile state. Both indexes restart at the snapshot.
	commitIndex uint64
	lastApplied uint64
	role        Role
	leader      ID // of currentTerm, if known

	electionDeadline time.Duration // never, on a node that cannot stand
	// leaderAliveUntil is one shortest election timeout after a leader was last
	// heard. It outlasts a change of term, since a lease may rest on it.
	leaderAliveUntil time.Duration

	votes    []ID        // the grants so far, on a candidate or pre-candidate
	lead     *leadership // nil unless role is Leader
	incoming incomingSnapshot

	disk      disk
	out, last *Output // the one being filled, and the one that the caller holds
	decision  Decision
}

// New returns a node that starts from what its disk holds: the zero Saved on
// first boot.
func New(cfg Config, saved Saved, now time.Duration) (*Node, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	n := &Node{cfg: cfg, now: now, leaderAliveUntil: longAgo, out: new(Output), last: new(Output)}
	if err := n.restore(saved); err != nil {
		return nil, err
	}
	n.rememberPromise()
	if saved.led && n.breaks(RestartAsFollower) {
		n.becomeLeader()
	} else {
		n.restartTimer()
	}
	return n, nil
}

// Role returns the node's role.
func (n *Node) Role() Role { return n.role }

// Leader returns the leader of the current term, or None if it is not known.
func (n *Node) Leader() ID { return n.leader }

// Status is a node's state at one moment.
type Status struct {
	Ballot
	SnapshotIndex, LastIndex, CommitIndex, LastApplied uint64
}

// Status returns the node's state.
func (n *Node) Status() Status {
	return Status{n.ballot(), n.log.snapshot.Index, n.log.lastIndex(), n.commitIndex, n.lastApplied}
}

// Entries returns the log after the snapshot. It must not be changed.
func (n *Node) Entries() []*Entry { return n.log.slice(n.log.snapshot.Index+1, n.log.lastIndex()) }

// Step handles a message from another node.
func (n *Node) Step(now time.Duration, m *Message) {
	n.now = now
	if !n.admit(m) {
		return
	}
	switch m.Type {
	case RequestVote:
		n.handleRequestVote(m)
	case RequestVoteReply:
		n.handleVoteReply(m)
	case PreVote:
		n.handlePreVote(m)
	case PreVoteReply:
		n.handlePreVoteReply(m)
	case AppendEntries:
		n.followLeader(m.From)
		n.handleAppendEntries(m)
		n.restartTimer()
	case InstallSnapshot:
		n.followLeader(m.From)
		n.handleInstallSnapshot(m)
		n.restartTimer()
	case AppendEntriesReply, InstallSnapshotReply:
		n.handleFollowerReply(m)
	case TimeoutNow:
		n.handleTimeoutNow(m)
	}
}
