package raft

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Ballot is a node's current term and its vote in that term.
type Ballot struct {
	Term     uint64
	VotedFor ID
	led      bool // set only while RestartAsFollower is broken
}

// Saved is the persistent state of Figure 2, and the latest snapshot.
type Saved struct {
	Ballot
	Snapshot *Snapshot // nil if there is none
	Entries  []*Entry  // those after the snapshot
}

// Write is a change to Saved. [Saved.Update] defines what it does.
type Write struct {
	// Seq numbers a node's writes from 1, anew after each start. It is 0 when
	// there is nothing to write, and the other fields then mean nothing.
	Seq uint64
	Ballot
	// Snapshot, unless nil, replaces the old snapshot and all entries.
	Snapshot *Snapshot
	// Entries replace those from index From on.
	From    uint64
	Entries []*Entry
}

// Update applies a write. With it, a Saved is a storage in memory.
func (s *Saved) Update(w *Write) {
	s.Ballot = w.Ballot
	if w.Snapshot != nil {
		s.Snapshot, s.Entries = w.Snapshot, nil
	}
	if len(s.Entries) > 0 {
		s.Entries = s.Entries[:w.From-s.Entries[0].Index]
	}
	s.Entries = extend(s.Entries, w.Entries)
}

// disk tracks how far stable storage lags behind memory.
type disk struct {
	// What has changed since the last Write. Entries before index clean have not.
	ballotChanged, logChanged, snapshotChanged bool
	clean                                      uint64

	issued, synced uint64         // the Seq of the last Write, and of the last that is synced
	pending        []pendingWrite // those between
	syncedIndex    uint64         // the log as it is now is on disk through here
	waiting        []waitingMessage
}

type pendingWrite struct{ seq, lastIndex uint64 }

// waitingMessage may leave once write seq is synced.
type waitingMessage struct {
	seq uint64
	Message
}

func (d *disk) dirty() bool { return d.ballotChanged || d.logChanged || d.snapshotChanged }

func (n *Node) restore(saved Saved) error {
	n.currentTerm, n.votedFor = saved.Term, saved.VotedFor
	s := cmp.Or(saved.Snapshot, &Snapshot{Membership: n.cfg.Initial})
	n.log = newLog(s)
	for i, e := range saved.Entries {
		if want := s.Index + 1 + uint64(i); e.Index != want {
			return fmt.Errorf("raft: the saved log has entry %d where entry %d belongs", e.Index, want)
		}
	}
	n.log.append(saved.Entries)
	n.commitIndex, n.lastApplied = n.log.snapshot.Index, n.log.snapshot.Index
	n.disk = disk{clean: n.log.lastIndex() + 1, syncedIndex: n.log.lastIndex()}
	return nil
}

func (n *Node) ballot() Ballot { return Ballot{Term: n.currentTerm, VotedFor: n.votedFor} }

// append adds entries to the log and to the next write.
func (n *Node) append(entries ...*Entry) {
	first := n.log.lastIndex() + 1
	n.assert(entries[0].Index == first && n.log.lastTerm() <= entries[0].Term && entries[len(entries)-1].Term <= n.currentTerm,
		"entries are consecutive, and their terms never decrease or exceed the node's term")
	n.log.append(entries)
	n.disk.logChanged = true
	n.cfg.Observer.Append(n.log.slice(first, n.log.lastIndex()))
}

// truncate removes entries, if there are any from that index on. Writes under
// way no longer vouch for those indexes.
func (n *Node) truncate(from uint64) {
	if from > n.log.lastIndex() {
		return
	}
	n.assert(from > n.commitIndex, "a committed entry is never overwritten")
	n.assert(n.role != Leader, "a leader only appends to its log")
	n.log.truncate(from)
	d := &n.disk
	d.logChanged, d.clean, d.syncedIndex = true, min(d.clean, from), min(d.syncedIndex, from-1)
	for i := range d.pending {
		d.pending[i].lastIndex = min(d.pending[i].lastIndex, from-1)
	}
	n.cfg.Observer.Truncate(from)
}

// nextWrite gathers the changes since the last one.
func (n *Node) nextWrite() Write {
	d := &n.disk
	d.issued++
	w := Write{Seq: d.issued, Ballot: n.ballot(), From: d.clean}
	if n.breaks(PersistVote) {
		w.VotedFor = None
	}
	w.led = n.breaks(RestartAsFollower) && n.role == Leader
	if d.snapshotChanged {
		w.Snapshot, w.From = n.log.snapshot, n.log.snapshot.Index+1
	}
	last := n.log.lastIndex()
	w.Entries = n.log.slice(w.From, last)
	d.pending = append(d.pending, pendingWrite{w.Seq, last})
	d.ballotChanged, d.logChanged, d.snapshotChanged, d.clean = false, false, false, last+1
	return w
}

// Synced reports that the writes up to and including seq are on stable storage.
func (n *Node) Synced(now time.Duration, seq uint64) {
	n.now = now
	d := &n.disk
	n.assert(seq <= d.issued, "only a write that was requested is synced")
	d.synced = max(d.synced, seq)
	for len(d.pending) > 0 && d.pending[0].seq <= seq {
		d.syncedIndex = d.pending[0].lastIndex
		d.pending = slices.Delete(d.pending, 0, 1)
	}
	n.releaseWaiting()
	if n.role == Leader {
		n.advanceCommit()
	}
}
