package raft

// advanceCommit commits what a quorum has on disk, if that ends in an entry of
// the leader's own term. An older entry can be on a majority and still be
// overwritten (Figure 8), so it commits only beneath a newer one (§5.4.2).
func (n *Node) advanceCommit() {
	own := n.disk.syncedIndex
	if n.breaks(SyncBeforeAck) {
		own = n.log.lastIndex()
	}
	index := reachedByQuorum(n, own, func(f *follower) uint64 { return f.matchIndex })
	if index <= n.commitIndex {
		return
	}

	holders := make([]ID, 0, 9)
	if own >= index {
		holders = append(holders, n.cfg.ID)
	}
	for _, f := range n.lead.followers {
		if f.matchIndex >= index && !f.removed() {
			holders = append(holders, f.id)
		}
	}
	term := n.log.term(index)
	if term != n.currentTerm && !n.breaks(CommitOwnTerm) {
		n.decideWith(holders, commitWithheld, index, term, n.currentTerm)
		return
	}
	n.decideWith(holders, committed, index, term, n.currentTerm)
	for at := index; at > n.commitIndex && n.log.term(at) == n.currentTerm; at-- {
		n.lead.uncommitted -= n.log.at(at).size()
	}
	n.commit(index)
	n.completeChange()
}

func (n *Node) commit(index uint64) {
	n.assert(n.commitIndex < index && index <= n.log.lastIndex(), "the commit index increases, and stays within the log")
	n.commitIndex = index
	n.cfg.Observer.Commit(index)
}

// committedInTerm reports whether the leader has committed an entry of its own.
// Until then it holds every committed entry, but may not know which they are.
func (n *Node) committedInTerm() bool {
	return n.log.term(n.commitIndex) == n.currentTerm
}
