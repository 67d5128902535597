package core

import (
	"cmp"
	"math"
	"slices"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/trace"
)

// disk is what the host's disk holds, and what is on its way there.
type disk struct {
	saved    raft.Saved
	unsynced []write
	// changedFrom is the lowest index that the node has lost since its last write, or 0.
	changedFrom uint64
	stored      uint64 // the Seq of the latest write in saved
}

// write is one that is not synced yet. The disk's entries from an index on are no longer the node's.
type write struct {
	raft.Write
	changedFrom uint64
}

func (d *disk) change(from uint64) { d.changedFrom = min(cmp.Or(d.changedFrom, from), from) }

// firstReplaced returns the first index at which the node's log, as its writes leave
// it, differs from the committed entries that a snapshot through index stands for.
func (r *replica) firstReplaced(index uint64) uint64 {
	log := raft.Saved{Snapshot: r.disk.saved.Snapshot, Entries: slices.Clone(r.disk.saved.Entries)}
	for i := range r.disk.unsynced {
		log.Update(&r.disk.unsynced[i].Write)
	}
	for _, e := range log.Entries {
		if e.Index <= min(index, uint64(len(r.applied))) && e.Term != r.applied[e.Index-1] {
			return e.Index
		}
	}
	return math.MaxUint64
}

// durable returns how much of the node's log, as it is now, the disk holds.
func (d *disk) durable() uint64 {
	last := uint64(len(d.saved.Entries))
	if d.saved.Snapshot != nil {
		last += d.saved.Snapshot.Index
	}
	for i := range d.unsynced {
		last = min(last, d.unsynced[i].changedFrom-1)
	}
	return min(last, d.changedFrom-1)
}

// write gives the host nothing to carry, since durable needs the writes here.
func (r *replica) write(w raft.Write) {
	d := &r.disk
	if w.Snapshot == nil {
		d.change(w.From)
	}
	d.unsynced, d.changedFrom = append(d.unsynced, write{w, d.changedFrom}), 0
	// Unless the settings say otherwise, a snapshot has had its time, in being written or
	// in arriving. Switching to it is one atomic step, which takes all earlier writes with it.
	if w.Snapshot != nil && !r.host.Settings().SnapshotSync {
		r.host.WriteThrough(nil)
	} else {
		r.host.Write(nil)
	}
}

func (r *replica) Store(writes []any) {
	d := &r.disk
	for i := range writes {
		d.saved.Update(&d.unsynced[i].Write)
		d.stored = d.unsynced[i].Seq
	}
	d.unsynced = slices.Delete(d.unsynced, 0, len(writes))
	r.reportSync()
}

func (r *replica) Synced() { r.node.Synced(r.host.Now(), r.disk.stored) }

func (r *replica) reportSync() {
	saved := &r.disk.saved
	r.host.Report(&trace.Event{Kind: trace.Sync, Term: saved.Term, Peer: trace.NodeID(saved.VotedFor), Index: r.disk.durable()})
}

// recover forgets what was not synced, and takes the trace from the state shown
// before the crash to what the disk holds.
func (r *replica) recover(shown raft.Status) {
	saved, kept := &r.disk.saved, min(r.disk.durable(), shown.LastIndex)
	r.disk.unsynced, r.disk.changedFrom = nil, 0
	if saved.Term == 0 && shown.Term == 0 {
		return
	}
	restored := func(e trace.Event) {
		e.Restored = true
		r.host.Report(&e)
	}
	if saved.Term != shown.Term {
		restored(trace.Event{Kind: trace.Term, Term: saved.Term})
		shown.VotedFor = raft.None
	}
	if saved.VotedFor != shown.VotedFor {
		restored(trace.Event{Kind: trace.Vote, Peer: trace.NodeID(saved.VotedFor)})
	}
	if kept < shown.LastIndex {
		restored(trace.Event{Kind: trace.Truncate, Index: kept + 1})
	}
	// The entries follow the snapshot, if the log that is left does not reach its end.
	snapshotFirst := saved.Snapshot != nil && saved.Snapshot.Index > kept
	if snapshotFirst {
		restored(r.snapshotEvent(saved.Snapshot, true))
	}
	for _, e := range saved.Entries {
		if e.Index > kept {
			restored(trace.Event{Kind: trace.Append, Index: e.Index, Term: e.Term, Payload: &r.payload(e).Payload})
		}
	}
	switch {
	case snapshotFirst:
	case saved.Snapshot != nil:
		restored(r.snapshotEvent(saved.Snapshot, true))
	case shown.SnapshotIndex > 0:
		restored(trace.Event{Kind: trace.Snapshot, Config: new(r.host.Settings().Initial()), Installed: true}) // it has none after all
	}
	r.reportSync()
}
