package sim

import (
	"slices"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
)

// takingSnapshot is a snapshot that a node is writing.
type takingSnapshot struct {
	raft.Snapshot
	state kv.Frozen
}

// blocked reports whether the node can do nothing else until its snapshot is written.
func (h *host) blocked() bool { return h.taking != nil && h.c.settings.BlockingSnapshots }

func (h *host) snapshotIfDue() {
	if threshold := h.c.settings.SnapshotThreshold; threshold > 0 {
		h.beginSnapshot(threshold)
	}
}

// beginSnapshot starts one if that compacts at least so many entries.
func (h *host) beginSnapshot(entries uint64) bool {
	status := h.node.Status()
	// Between an input and its output, the state machine may be behind the node.
	if h.taking != nil || h.disk.stuck || h.batchDone.queued() || status.LastApplied < status.SnapshotIndex+entries {
		return false
	}
	h.taking = &takingSnapshot{h.node.BeginSnapshot(), h.server.Store.Freeze()}
	h.decide(snapshotBegun, status.LastApplied, status.LastApplied-status.SnapshotIndex)
	h.c.schedule(&h.snapshotDone, h.c.settings.SnapshotTime)
	return true
}

func (h *host) finishSnapshot() {
	s := h.taking.Snapshot
	s.Data = h.encode(h.taking.state)
	h.taking = nil
	h.unpark()
	h.node.Compact(s)
	h.drain()
	h.snapshotIfDue()
}

// encode returns the bytes of a snapshot. Where they are to differ between nodes,
// the first is the node's id, and masks the rest.
func (h *host) encode(state kv.Frozen) []byte {
	if !h.c.settings.SnapshotsDiffer {
		return state.Encode()
	}
	return slices.Insert(masked(state.Encode(), byte(h.id)), 0, byte(h.id))
}

// plain returns a snapshot, which may be nil, with the bytes that package kv reads.
func (c *Cluster) plain(s *raft.Snapshot) *raft.Snapshot {
	if !c.settings.SnapshotsDiffer || s == nil || len(s.Data) == 0 {
		return s
	}
	plain := *s
	plain.Data = masked(slices.Clone(s.Data[1:]), s.Data[0])
	return &plain
}

func masked(data []byte, mask byte) []byte {
	for i := range data {
		data[i] ^= mask
	}
	return data
}
