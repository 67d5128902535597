package raft

import "slices"

// Output is what a node asks of its caller. The package's documentation gives
// the order in which to deal with it.
type Output struct {
	Write    Write
	Messages []Message
	// Restore, unless nil, replaces the state machine.
	Restore *Snapshot
	// Committed is to be applied in order. Entries without a Command need no action.
	Committed []*Entry
	Reads     []ReadResult
	Changes   []ChangeResult
}

// Output returns what the inputs since the last call have led to. It is valid
// until the next call; the Write and each Message may be copied and kept.
func (n *Node) Output() *Output {
	if n.role == Leader {
		n.leadOn()
	}
	out := n.out
	if out.Write.Seq = 0; n.disk.dirty() {
		out.Write = n.nextWrite()
	}
	out.Committed = n.log.slice(n.lastApplied+1, min(n.commitIndex, n.log.lastIndex()))
	n.lastApplied += uint64(len(out.Committed))

	n.out, n.last = n.last, out
	n.out.Messages, n.out.Reads, n.out.Restore, n.out.Changes = n.out.Messages[:0], n.out.Reads[:0], nil, nil
	return out
}

// reply answers a request, in the node's current term.
func (n *Node) reply(request *Message, reply Message) {
	reply.Type, reply.To, reply.Term = request.Type+1, request.From, n.currentTerm
	n.send(reply)
}

// send lets a message leave once all that it may depend on is on disk (Figure 2).
// A leader's requests need not wait: its term is on disk already, and it counts
// its own copy of an entry only when that is too (thesis §10.2.1).
func (n *Node) send(m Message) {
	m.From = n.cfg.ID
	needs := n.disk.issued
	if n.disk.dirty() {
		needs++
	}
	if needs <= n.disk.synced || n.leavesBeforeSync(m.Type) {
		n.emit(&m)
	} else {
		n.disk.waiting = append(n.disk.waiting, waitingMessage{needs, m})
	}
}

func (n *Node) leavesBeforeSync(t MessageType) bool {
	return t.fromLeader() || t == AppendEntriesReply && n.breaks(SyncBeforeAck)
}

// releaseWaiting lets go the messages whose writes are synced.
func (n *Node) releaseWaiting() {
	d := &n.disk
	released := 0
	for ; released < len(d.waiting) && d.waiting[released].seq <= d.synced; released++ {
		n.emit(&d.waiting[released].Message)
	}
	d.waiting = slices.Delete(d.waiting, 0, released)
}

func (n *Node) emit(m *Message) {
	if m.To == n.cfg.ID {
		n.handleVoteReply(m) // a candidate's vote for itself
		return
	}
	n.out.Messages = append(n.out.Messages, *m)
}
