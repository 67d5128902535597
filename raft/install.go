package raft

// incomingSnapshot is the part of a snapshot that has arrived. Two leaders may
// encode one state differently, so chunks are joined only within a term.
type incomingSnapshot struct {
	term, index uint64
	data        []byte
}

// handleInstallSnapshot is the follower's side of Figure 13. It takes chunks in
// order only, and always answers with the offset that it wants next, which
// deals with lost, repeated and reordered chunks alike.
func (n *Node) handleInstallSnapshot(m *Message) {
	c := m.Chunk
	if c == nil {
		return
	}
	done := Message{OK: true, MatchIndex: c.Index, Round: m.Round, SentAt: m.SentAt}
	covered := n.commitIndex
	if n.breaks(IgnoreStaleSnapshot) {
		covered = max(n.log.snapshot.Index, 1) - 1
	}
	if c.Index <= covered {
		n.decide(snapshotStale, uint64(m.From), c.Index, n.commitIndex)
		n.reply(m, done)
		return
	}

	in := &n.incoming
	if in.term != m.Term || in.index < c.Index {
		*in = incomingSnapshot{term: m.Term, index: c.Index}
	}
	if c.Index < in.index {
		return // of a snapshot that the leader has given up for a later one
	}
	if c.Offset == len(in.data) {
		in.data = append(in.data, c.Data...)
		if c.Done {
			s := c.Snapshot
			s.Data, *in = in.data, incomingSnapshot{}
			n.install(m.From, &s)
			n.reply(m, done)
			return
		}
	}
	wanted := &Chunk{Snapshot: Snapshot{Index: c.Index}, Offset: len(in.data)}
	n.reply(m, Message{Chunk: wanted, Round: m.Round, SentAt: m.SentAt})
}

// keepsLogAfter reports whether the entries after a snapshot stay: only if the log
// has the snapshot's last entry. Otherwise they continue some other history.
func (n *Node) keepsLogAfter(s *Snapshot) bool {
	if n.log.agrees(s.Index, s.Term) {
		return !n.breaks(IgnoreStaleSnapshot)
	}
	return n.breaks(SnapshotDropsConflict)
}

func (n *Node) install(leader ID, s *Snapshot) {
	if n.keepsLogAfter(s) {
		n.decide(snapshotKeepsLog, uint64(leader), s.Index, s.Term, n.log.lastIndex())
	} else {
		n.decide(snapshotReplacesLog, uint64(leader), s.Index, s.Term, n.log.lastIndex())
		n.truncate(s.Index + 1)
	}
	n.log.replace(s)
	n.disk.snapshotChanged = true
	n.cfg.Observer.Snapshot(s, true)
	n.commit(s.Index)
	n.lastApplied, n.out.Restore = s.Index, s
}
