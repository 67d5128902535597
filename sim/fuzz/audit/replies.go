package audit

// Each request gets one reply, soon, and in the term in which it was taken (Figure 2).

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// request is one that a node has yet to answer.
type request struct {
	*trace.Message
	at   trace.Time
	term uint64 // the node's, once it has seen the request
	// mayRefuse and mayGrant say which answers are right, and mayIgnore that none need come.
	mayRefuse, mayGrant, mayIgnore bool
	reply                          note
}

func (a *Auditor) takeLeaderRequest(n *node, m *trace.Message) {
	shown := a.shown(n)
	r := request{Message: m, at: a.now, term: max(shown.Term, m.Term), mayRefuse: true, mayGrant: m.Term >= shown.Term}
	if m.Type == trace.AppendEntries {
		r.reply = *a.note(m.ID)
		r.reply.log, r.reply.snapshot = shown.Log, shown.Snapshot
	} else if r.mayGrant {
		// A chunk of an older snapshot than the one that is arriving may be dropped.
		r.mayIgnore, n.arriving = m.Index < n.arriving, max(n.arriving, m.Index)
	}
	n.requests = append(n.requests, r)
}

// dropRequests forgets those of the terms before one that the node enters.
func (n *node) dropRequests(term uint64) {
	n.requests = slices.DeleteFunc(n.requests, func(r request) bool { return r.term < term })
}

func (a *Auditor) answer(n *node, m *trace.Message) {
	found := -1
	for i := range n.requests {
		r := &n.requests[i]
		if r.From == m.To && r.Type == m.Type[:len(m.Type)-len("Reply")] && (found < 0 || n.requests[found].mayIgnore && !r.mayIgnore) {
			found = i
		}
	}
	a.require(found >= 0, n, replies, "a node answers a request once, in the term in which it received it, and not at all if it must ignore it")
	if found < 0 {
		return
	}
	r := &n.requests[found]
	if m.Type != trace.InstallSnapshotReply {
		a.judgeRequest(n, r)
		a.require(m.OK && r.mayGrant || !m.OK && r.mayRefuse, n, replies, "a node grants a request if the terms, its vote, the logs and its leader allow that, and only then")
	} else if m.OK {
		a.require(a.shown(n).Commit >= m.Index, n, snapshots, "a node commits the snapshot that it acknowledges")
	}
	*a.note(m.ID) = r.reply
	n.requests = slices.Delete(n.requests, found, found+1)
}

func (a *Auditor) judgeRequests(n *node) {
	for i := range n.requests {
		a.judgeRequest(n, &n.requests[i])
	}
}

func (a *Auditor) judgeRequest(n *node, r *request) {
	a.require(r.mayIgnore || !a.late(n, r.at, a.syncTime()), n, replies, "a node answers a request as soon as its disk allows")
}
