package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/trace"
)

// disk keeps through a crash what was synced, and nothing else. One sync runs at
// a time, and covers the writes that were made before it began.
type disk struct {
	saved    raft.Saved
	unsynced []write
	// changedFrom is the lowest index that the node has lost since its last write, or 0.
	changedFrom uint64
	syncing     int  // how many of them the sync under way covers
	stuck       bool // no sync finishes by itself
	latency     stream
	done        task
}

// write is one that is not synced yet. The disk's entries from an index on are no longer the node's.
type write struct {
	raft.Write
	changedFrom uint64
}

func (d *disk) change(from uint64) { d.changedFrom = min(cmp.Or(d.changedFrom, from), from) }

// firstReplaced returns the first index at which the node's log, as its writes leave
// it, differs from the committed entries that a snapshot through index stands for.
func (h *host) firstReplaced(index uint64) uint64 {
	log := raft.Saved{Snapshot: h.disk.saved.Snapshot, Entries: slices.Clone(h.disk.saved.Entries)}
	for i := range h.disk.unsynced {
		log.Update(&h.disk.unsynced[i].Write)
	}
	for _, e := range log.Entries {
		if e.Index <= min(index, uint64(len(h.c.applied))) && e.Term != h.c.applied[e.Index-1] {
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

func (h *host) write(w raft.Write) {
	d := &h.disk
	if w.Snapshot == nil {
		d.change(w.From)
	}
	d.unsynced, d.changedFrom = append(d.unsynced, write{w, d.changedFrom}), 0
	// Unless the settings say otherwise, a snapshot has had its time, in being written or
	// in arriving. Switching to it is one atomic step, which takes all earlier writes with it.
	if w.Snapshot != nil && !h.c.settings.SnapshotSync {
		h.syncAll()
	} else {
		h.startSync()
	}
}

func (h *host) startSync() {
	if d := &h.disk; d.syncing == 0 && len(d.unsynced) > 0 && !d.stuck && h.up {
		d.syncing = len(d.unsynced)
		h.c.schedule(&d.done, d.latency.within(h.c.settings.Disk))
	}
}

func (h *host) abortSync() {
	h.withdraw(&h.disk.done)
	h.disk.syncing = 0
}

func (h *host) syncAll() {
	h.abortSync()
	h.disk.syncing = len(h.disk.unsynced)
	h.finishSync()
}

func (h *host) finishSync() {
	d := &h.disk
	for i := range d.syncing {
		d.saved.Update(&d.unsynced[i].Write)
	}
	seq := d.unsynced[d.syncing-1].Seq
	d.unsynced, d.syncing = slices.Delete(d.unsynced, 0, d.syncing), 0
	h.reportSync()
	h.startSync()
	h.node.Synced(h.now(), seq)
	h.drain()
}

func (h *host) reportSync() {
	saved := &h.disk.saved
	h.c.begin(&trace.Event{Kind: trace.Sync, Node: h.id, Term: saved.Term, Peer: trace.NodeID(saved.VotedFor), Index: h.disk.durable()})
}

// recover forgets what was not synced, and takes the trace from the state shown
// before the crash to what the disk holds.
func (h *host) recover(shown raft.Status) {
	saved, kept := &h.disk.saved, min(h.disk.durable(), shown.LastIndex)
	h.disk.unsynced, h.disk.changedFrom = nil, 0
	if saved.Term == 0 && shown.Term == 0 {
		return
	}
	restored := func(e trace.Event) {
		e.Node, e.Restored = h.id, true
		h.c.emit(&e)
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
		restored(h.snapshotEvent(saved.Snapshot, true))
	}
	for _, e := range saved.Entries {
		if e.Index > kept {
			restored(trace.Event{Kind: trace.Append, Index: e.Index, Term: e.Term, Payload: &h.c.payload(e).Payload})
		}
	}
	switch {
	case snapshotFirst:
	case saved.Snapshot != nil:
		restored(h.snapshotEvent(saved.Snapshot, true))
	case shown.SnapshotIndex > 0:
		restored(trace.Event{Kind: trace.Snapshot, Config: traceConfig(new(h.c.settings.initial())), Installed: true}) // it has none after all
	}
	h.reportSync()
}
