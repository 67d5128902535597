package check

// This file follows what a leader hears from each follower.

import (
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
)

// replies is what a follower has told the leader of one term.
type replies struct {
	term  uint64
	acked uint64 // the highest index that it has acknowledged
	// advanced is its latest reply that showed a step forward: more entries, more
	// of a snapshot, or a rejection further back in the log.
	advanced moment
	latest   trace.Time

	rejected uint64 // the lowest index that it has rejected since it last took entries, or 0
	chunks   chunks
	// snapshots are those that it has completed since it last took entries.
	snapshots []completedSnapshot
	excused   uint64 // snapshots through this index may have been sent while it was silent
}

// chunks is what a follower has received since it last completed a snapshot.
type chunks struct {
	count, snapshots int
	index            uint64 // of the latest snapshot
	offset           uint64 // the most bytes that it has held
	first, latest    moment
}

type completedSnapshot struct {
	index uint64
	at    moment
}

func (c *Checker) noteReply(m *trace.Message) {
	if m.From == 0 || m.To == 0 || m.Type != trace.AppendEntriesReply && m.Type != trace.InstallSnapshotReply {
		return
	}
	leader, r := c.state.Node(m.To), &c.record(m.From).progress.replies
	if leader.Role != trace.Leader {
		return
	}
	c.breakSilence(leader, m.From)
	if m.Term != leader.Term || m.Term < r.term {
		return
	}
	if m.Term > r.term {
		*r = replies{term: m.Term}
	}
	// A leader need not keep a snapshot, or the entries after it, for a silent follower.
	if c.now.time-r.latest >= c.header.MinTimeout && c.knowsTimers() {
		r.chunks.count, r.snapshots, r.excused = 0, nil, leader.Snapshot
	}
	if r.latest = c.now.time; r.take(m, c.now) {
		r.advanced = c.now
	}
	if r.acked >= leader.Commit { // it has caught up, so a further snapshot is not one of a row
		r.snapshots = nil
	}
}

// take reports whether a reply shows a step forward.
func (r *replies) take(m *trace.Message, now moment) bool {
	isChunk := m.Type == trace.InstallSnapshotReply
	switch {
	case m.Index <= r.acked:
		return false
	case m.OK && isChunk:
		if m.Index > r.excused {
			r.snapshots = append(r.snapshots, completedSnapshot{m.Index, now})
		}
	case m.OK:
		r.snapshots = nil
	case isChunk:
		return r.chunks.take(m, now)
	case r.rejected == 0 || m.Index < r.rejected:
		r.rejected = m.Index
		return true
	default:
		return false
	}
	r.acked, r.rejected, r.chunks = m.Index, 0, chunks{}
	return true
}

// take reports whether the follower holds more of a snapshot than before. A leader
// may start over with a later one, but not again and again. If the trace gives no
// offset, each further chunk of one snapshot is taken to be a step forward.
func (k *chunks) take(m *trace.Message, now moment) bool {
	if k.count == 0 {
		k.first, k.snapshots, k.index = now, 0, 0
	}
	if m.Index < k.index {
		return false
	}
	same := m.Index == k.index
	if !same {
		if k.snapshots++; k.snapshots <= manySnapshots {
			k.offset = 0
		}
	}
	k.count, k.index, k.latest = k.count+1, m.Index, now
	value, given := trace.Lookup(m.Fields, "offset")
	if !given {
		return same
	}
	offset, err := strconv.ParseUint(value, 10, 64)
	more := offset > k.offset
	k.offset = max(k.offset, offset)
	return more || err != nil && same
}

// repliesTo returns what a follower has told a leader in its present term.
func (c *Checker) repliesTo(leader *trace.Node, id trace.NodeID) *replies {
	if r := &c.record(id).progress.replies; r.term == leader.Term {
		return r
	}
	return &noReplies
}

var noReplies replies

// forgetCatchingUp is for when a leader may start over with some followers: with a
// snapshot, or with its search for the end of their logs.
func (c *Checker) forgetCatchingUp(followers trace.NodeSet) {
	for id := range followers.All() {
		r := &c.record(id).progress.replies
		r.rejected, r.chunks, r.snapshots = 0, chunks{}, nil
	}
}
