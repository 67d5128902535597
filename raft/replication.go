package raft

// replicate sends a follower what it lacks, as far as there is room in flight
// (§5.3). If a heartbeat is due and nothing else leaves, an empty append does.
// That is also how lost requests are retried, without end: the answer to the
// heartbeat shows what is missing.
func (n *Node) replicate(f *follower, heartbeat bool) {
	if f.snapshot != nil || f.nextIndex <= n.log.snapshot.Index {
		n.sendSnapshot(f, heartbeat)
		return
	}
	for f.nextIndex <= n.log.lastIndex() && n.hasRoom(f) {
		last := min(n.log.lastIndex(), f.nextIndex+uint64(n.cfg.MaxEntries)-1)
		n.sendAppend(f, n.log.slice(f.nextIndex, last))
		n.sent(f, last)
		heartbeat = false
	}
	if heartbeat {
		n.sendAppend(f, nil)
	}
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
	// Even a rejection shows that the follower takes this node for its leader.
	f.heardAt = n.now
	n.confirmRound(f, m)
	n.renewLease(f, m)

	switch {
	case m.OK:
		n.matched(f, min(m.MatchIndex, n.log.lastIndex()), m.Round)
		if f.matchIndex > n.commitIndex {
			n.advanceCommit()
		}
	case m.Type == AppendEntriesReply:
		n.backtrack(f, m)
	default:
		n.handleChunkReply(f, m)
	}
}
