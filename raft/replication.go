package raft

// replicate sends a follower what it lacks, as far as there is room in flight
// (§5.3). If a heartbeat is due and nothing else leaves, an empty append does.
// That is also how lost requests are retried, without end: the answer to the
// heartbeat shows what is missing.
func (n *Node) replicate(f *follower, heartbeat bool) {
	if f.snapshot != nil || f.nextIndex <= n.log.base.index {
		n.sendSnapshot(f, heartbeat)
		return
	}
	for f.nextIndex <= n.log.lastIndex() && n.hasRoom(f) {
		entries := n.batchFrom(f.nextIndex)
		n.sendAppend(f, entries)
		n.sent(f, f.nextIndex+uint64(len(entries))-1)
		heartbeat = false
	}
	if heartbeat {
		n.sendAppend(f, nil)
	}
}

// batchFrom returns as many entries as fit in one append, and at least one.
func (n *Node) batchFrom(first uint64) []*Entry {
	entries := n.log.slice(first, min(n.log.lastIndex(), first+uint64(n.cfg.MaxEntries)-1))
	room := n.cfg.MaxBytes
	for i, e := range entries {
		if room -= len(e.Command); room < 0 && i > 0 {
			return entries[:i:i]
		}
	}
	return entries
}

func (n *Node) sendAppend(f *follower, entries []*Entry) {
	prev := f.nextIndex - 1
	n.send(Message{
		Type: AppendEntries, To: f.id, Term: n.currentTerm,
		PrevLogIndex: prev, PrevLogTerm: n.log.term(prev), Entries: entries, LeaderCommit: n.commitIndex,
		Round: n.lead.round, SentAt: n.now,
	})
}

// handleFollowerReply takes the answer to an append or to a snapshot chunk.
func (n *Node) handleFollowerReply(m *Message) {
	if n.role != Leader || m.Round == 0 {
		return
	}
	f := n.lead.follower(m.From)
	if f == nil {
		return
	}
	// A node that is added again may have been wiped, and no longer hold what it acknowledged before.
	if m.SentAt < f.addedAt && !n.breaks(IgnoreFormerMemberReply) {
		n.decide(formerMemberReply, uint64(f.id))
		return
	}
	// Even a rejection shows that the follower takes this node for its leader.
	f.heardAt = n.now
	n.confirmRound(f, m)
	n.renewLease(f, m)

	switch {
	case m.OK:
		n.assert(m.MatchIndex <= n.log.lastIndex(), "a follower acknowledges only entries that its leader has")
		n.matched(f, min(m.MatchIndex, n.log.lastIndex()), m.Round)
		if f.removed() {
			n.confirmRemoval(f, m)
		} else if f.matchIndex > n.commitIndex {
			n.advanceCommit()
		}
	case m.Type == AppendEntriesReply:
		n.backtrack(f, m)
	default:
		n.handleChunkReply(f, m)
	}
}
