package raft

// Snapshot stands for the log through Index (§7). It is never changed once the
// node has it.
type Snapshot struct {
	Index, Term uint64     // of the last entry that it covers
	Membership  Membership // as of that entry
	Data        []byte     // the state machine, with its client sessions
}

// BeginSnapshot describes a snapshot of the state machine as it is now, when
// everything from Output has been applied. The caller adds Data and passes it
// to Compact. The node goes on working in between.
func (n *Node) BeginSnapshot() Snapshot {
	membership, _ := n.log.membership(n.lastApplied)
	return Snapshot{Index: n.lastApplied, Term: n.log.term(n.lastApplied), Membership: *membership}
}

// Compact replaces the entries that a snapshot covers, by the next Write and,
// but for Config.KeepEntries, in memory. It does nothing if a later snapshot has arrived meanwhile.
func (n *Node) Compact(s Snapshot) {
	if s.Index <= n.log.snapshot.Index || !n.log.agrees(s.Index, s.Term) {
		return
	}
	n.assert(s.Index <= n.lastApplied, "a snapshot covers only applied entries")
	n.log.compact(&s, n.unneededThrough(s.Index))
	n.disk.snapshotChanged = true
	n.cfg.Observer.Snapshot(&s, false)
}

// maxKept bounds the entries that are kept for a follower which never catches up.
const maxKept = 1 << 20

// unneededThrough returns the index through which entries can go, for a snapshot
// through index. A follower that is being sent a snapshot needs the entries after
// that one: without them it would need another, and under load yet another.
func (n *Node) unneededThrough(index uint64) uint64 {
	through := index - min(index, uint64(n.cfg.KeepEntries))
	if n.role != Leader || n.breaks(KeepLogForFollower) {
		return through
	}
	for _, f := range n.lead.followers {
		has := f.matchIndex
		if f.snapshot != nil {
			has = f.snapshot.Index
		}
		needsDiscarded := n.log.base.index <= has && has < through
		worthKeeping := f.catchingUp && n.answers(f) && index-has <= maxKept
		if needsDiscarded && worthKeeping {
			n.decide(logKept, uint64(f.id), has, index)
			through = has
		}
	}
	return through
}

// sendSnapshot sends the next chunk to a follower that needs entries which the
// leader has compacted. One chunk is in flight at a time, and a heartbeat
// repeats it.
func (n *Node) sendSnapshot(f *follower, heartbeat bool) {
	if f.snapshot == nil {
		n.decide(snapshotNeeded, uint64(f.id), f.nextIndex, n.log.snapshot.Index)
		n.probeFrom(f, f.nextIndex)
		f.snapshot, f.offset, f.catchingUp = n.log.snapshot, 0, true
	}
	if !n.hasRoom(f) && !heartbeat {
		return
	}
	// A transfer that is under way keeps its snapshot, or one that is slower than
	// compaction would start over for ever. One that nobody answers has not begun.
	underWay := f.offset != 0 || n.answers(f) && !n.breaks(FinishSnapshot)
	if !underWay {
		f.snapshot = n.log.snapshot
	}
	end := min(f.offset+n.cfg.ChunkSize, len(f.snapshot.Data))
	chunk := &Chunk{Snapshot: *f.snapshot, Offset: f.offset, Done: end == len(f.snapshot.Data)}
	chunk.Data = chunk.Data[f.offset:end]
	n.send(Message{Type: InstallSnapshot, To: f.id, Term: n.currentTerm, Chunk: chunk, Round: n.lead.round, SentAt: n.now})
	if n.hasRoom(f) {
		n.sent(f, f.snapshot.Index)
	}
}

// handleChunkReply goes on from wherever the follower is, which after a restart
// is the beginning.
func (n *Node) handleChunkReply(f *follower, m *Message) {
	c := m.Chunk
	sameSnapshot := f.snapshot != nil && c != nil && c.Index == f.snapshot.Index
	if sameSnapshot && c.Offset != f.offset && c.Offset <= len(f.snapshot.Data) {
		if c.Offset > f.offset {
			f.advancedAt = n.now
		} else if c.Offset == 0 {
			f.snapshot = n.log.snapshot
		}
		f.offset = c.Offset
		n.probeFrom(f, f.nextIndex)
	}
}
