package raft

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// ID names a node. It is never 0. A node whose disk is erased should come back under
// a new ID: with the old one, it may complete a quorum of a membership long gone.
type ID uint64

// None is the ID of no node.
const None ID = 0

// Config sets up a node. ID, Initial and Jitter are required; the zero value of
// every other field is correct Raft. All nodes of a cluster must agree on
// Initial, ElectionTimeout, Leases and MaxDrift.
type Config struct {
	ID ID
	// Initial is the membership with which the cluster was founded. A node that
	// joins later is given the same, and is not in it.
	Initial Membership

	// ElectionTimeout is the shortest election timeout. The default is 150 ms.
	ElectionTimeout time.Duration
	// Jitter draws what is added to it, anew each time the timer restarts.
	// Up to one more ElectionTimeout is usual (§5.2).
	Jitter func() time.Duration
	// Heartbeat is the time between a leader's heartbeats. The default is a
	// third of ElectionTimeout.
	Heartbeat time.Duration

	// SkipPreVote leaves out the trial round before an election (thesis §9.6).
	SkipPreVote bool
	// SkipCheckQuorum lets a leader without a majority lead on (thesis §6.2), and
	// lets any candidate depose one that has it (§6).
	SkipCheckQuorum bool
	SkipNoOp        bool // a new leader appends no entry of its own, as in the paper's figures

	Backtracking Backtracking
	MaxEntries   int // in one AppendEntries; the default is 64
	MaxBytes     int // of commands in one AppendEntries, unless it has just one; the default is 1 MiB
	MaxInFlight  int // appends to one follower that await a reply; the default is 16, and 1 means no pipelining
	ChunkSize    int // bytes in one InstallSnapshot; the default is 64 KiB
	// MaxUncommitted is how many bytes of its own entries a leader may have
	// uncommitted before Propose returns ErrBusy. An entry counts as its command
	// and 64 bytes more. The default is 16 MiB.
	MaxUncommitted int
	// KeepEntries is how many of the entries that a snapshot covers stay in
	// memory, so that a follower which is a little behind needs no snapshot. The
	// default is 5,000, and a negative number keeps none.
	KeepEntries int

	// UnbatchedReads gives each read a round of heartbeats of its own.
	UnbatchedReads bool
	// Leases lets a leader answer reads without a round (thesis §6.4.1). This is
	// safe only while every clock keeps within MaxDrift of the true rate.
	Leases bool
	// MaxDrift is in percent. The default is 10.
	MaxDrift int
	// Lease shortens the lease. The default is the longest that is safe.
	Lease time.Duration

	// Observer is told of every change and decision as it happens.
	Observer Observer
	// OnAssertion is called when the node is about to break an invariant of Raft.
	// If it returns, the node goes on. The default panics with the error.
	OnAssertion func(*AssertionError)
	// Unsafe switches rules of Raft off, to show what they prevent.
	Unsafe Broken
}

// withDefaults fills in what is unset, and refuses what cannot work.
func (c Config) withDefaults() (Config, error) {
	c.ElectionTimeout = cmp.Or(c.ElectionTimeout, 150*time.Millisecond)
	c.Heartbeat = cmp.Or(c.Heartbeat, c.ElectionTimeout/3)
	c.MaxEntries = cmp.Or(c.MaxEntries, 64)
	c.MaxBytes = cmp.Or(c.MaxBytes, 1<<20)
	c.MaxUncommitted = cmp.Or(c.MaxUncommitted, 16<<20)
	c.KeepEntries = max(cmp.Or(c.KeepEntries, 5000), 0)
	c.MaxInFlight = cmp.Or(c.MaxInFlight, 16)
	c.ChunkSize = cmp.Or(c.ChunkSize, 64<<10)
	c.MaxDrift = cmp.Or(c.MaxDrift, 10)
	if c.Observer == nil {
		c.Observer = NopObserver{}
	}
	switch {
	case c.ID == None:
		return c, errors.New("raft: Config.ID must not be 0")
	case c.Jitter == nil:
		return c, errors.New("raft: Config.Jitter is required: without random timeouts, split votes repeat forever")
	case c.Heartbeat <= 0 || c.Heartbeat >= c.ElectionTimeout:
		return c, fmt.Errorf("raft: the heartbeat interval (%v) must be positive and shorter than the election timeout (%v)", c.Heartbeat, c.ElectionTimeout)
	case min(c.MaxEntries, c.MaxBytes, c.MaxUncommitted, c.MaxInFlight, c.ChunkSize, c.MaxDrift) < 0 || c.MaxDrift >= 100:
		return c, errors.New("raft: Config's limits must not be negative, and MaxDrift must be under 100")
	}
	longest := longestLease(c.ElectionTimeout, c.MaxDrift)
	if c.Lease = cmp.Or(c.Lease, longest); c.Lease > longest {
		return c, fmt.Errorf("raft: a lease of %v is unsafe: with a timeout of %v and %d%% drift, the longest is %v", c.Lease, c.ElectionTimeout, c.MaxDrift, longest)
	}
	var err error
	c.Initial, err = c.Initial.normalized()
	return c, err
}
