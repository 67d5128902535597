package audit

// Snapshots are taken, replace the log, and travel in chunks, one at a time (§7).

import "github.com/raft-playground/raft-playground/trace"

func (a *Auditor) apply(n *node, index uint64) {
	// In the middle of a batch a node cannot begin one, and it does not try again by itself.
	if threshold := a.settings.SnapshotThreshold; threshold > 0 && index >= a.shown(n).Snapshot+threshold && a.outputTime() == 0 {
		a.impose(n, toSnapshot)
	}
}

func (a *Auditor) takeSnapshot(n *node, e *trace.Event) {
	if !e.Restored {
		a.require(e.Index > a.shown(n).Snapshot, n, snapshots, "a snapshot replaces only an earlier one")
		a.fulfil(n, toSnapshot)
		a.impose(n, toSync)
		a.compact(n)
	}
}

// compact notes for whom a node must keep entries, and whether it may keep any.
func (a *Auditor) compact(n *node) {
	if n.mayKeep = false; n.lead == nil {
		return
	}
	for id := range a.state.Everyone().All() {
		f := &n.lead.followers[id]
		n.mayKeep = n.mayKeep || f.catchingUp || f.former
		f.kept = f.kept && a.read(n)-f.heardAt < span(2*a.settings.Timeout.Min)
	}
}

func (a *Auditor) sendFromLog(n *node, m *trace.Message) {
	a.require(n.mayKeep || m.Index+a.settings.KeepEntries >= a.shown(n).Snapshot, n, snapshots,
		"a node drops the entries that its snapshot covers, except for keep-entries and those that a follower needs after a snapshot")
}

func (a *Auditor) sendChunk(n *node, f *follower, m *trace.Message) {
	a.require(m.Bytes <= a.bareSize+a.settings.ChunkSize, n, snapshots, "a chunk is no larger than chunk-size")
	a.require(m.Index > f.acked, n, snapshots, "a leader sends no snapshot of entries that the follower has acknowledged")
	if f.catchingUp = true; f.chunk <= f.acked {
		a.require(!f.kept, n, snapshots, "after a snapshot, a follower that keeps answering catches up from the log")
		f.kept = a.outputTime() == 0
	}
	if f.chunk == 0 || f.answered {
		return
	}
	a.keepPace(n, &f.repeats)
	switch silence, long := a.read(n)-f.heardAt, span(2*a.settings.Timeout.Min); {
	case silence+a.outputSpan(n) < long:
		a.require(m.Index == f.chunk, n, snapshots, "a leader keeps sending the same snapshot while the follower answers")
	case silence-a.outputSpan(n) > long && !f.holdsChunk:
		a.require(m.Index == a.shown(n).Snapshot, n, snapshots, "a follower that has answered no chunk for two timeouts is offered the latest snapshot")
	}
}
