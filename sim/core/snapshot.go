package core

import (
	"slices"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
	"github.com/raft-playground/raft-playground/trace"
)

func (r *replica) Snapshot(entries uint64) (finish func()) {
	status := r.node.Status()
	if status.LastApplied < status.SnapshotIndex+entries {
		return nil
	}
	s, state := r.node.BeginSnapshot(), r.server.Store.Freeze()
	r.decide(snapshotBegun, status.LastApplied, status.LastApplied-status.SnapshotIndex)
	return func() {
		s.Data = r.encode(state)
		r.node.Compact(s)
	}
}

// restored takes the outcome of reading a snapshot into the state machine.
func (r *replica) restored(err error) {
	if err != nil {
		r.host.ReportFailure("a snapshot can be decoded")
	}
}

// snapshotEvent takes the digest from the snapshot's bytes, not from the store
// that they were made of, so that the checker sees what they lack.
func (r *replica) snapshotEvent(s *raft.Snapshot, installed bool) trace.Event {
	r.host.Spend(len(s.Data))
	store, _ := kv.NewStore(r.plain(s).Data, raft.Broken{}) // reading it for real reports the error
	return trace.Event{
		Kind: trace.Snapshot, Index: s.Index, Term: s.Term,
		Config: traceConfig(&s.Membership), Digest: store.Digest(), Installed: installed,
	}
}

// encode returns the bytes of a snapshot. Where they are to differ between nodes,
// the first is the node's id, and masks the rest.
func (r *replica) encode(state kv.Frozen) []byte {
	if !r.host.Settings().SnapshotsDiffer {
		return state.Encode()
	}
	id := byte(r.host.ID())
	return slices.Insert(masked(state.Encode(), id), 0, id)
}

// plain returns a snapshot, which may be nil, with the bytes that package kv reads.
func (r *replica) plain(s *raft.Snapshot) *raft.Snapshot {
	if !r.host.Settings().SnapshotsDiffer || s == nil || len(s.Data) == 0 {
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
