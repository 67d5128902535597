package core

import (
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/trace"
)

// observer is a replica, as its node's raft.Observer.
type observer replica

func (o *observer) Term(term uint64) { o.host.Report(&trace.Event{Kind: trace.Term, Term: term}) }

func (o *observer) Role(role raft.Role) {
	o.host.Report(&trace.Event{Kind: trace.Become, Role: trace.Role(role)})
}

func (o *observer) Vote(candidate raft.ID) {
	o.host.Report(&trace.Event{Kind: trace.Vote, Peer: trace.NodeID(candidate)})
}

func (o *observer) Append(entries []*raft.Entry) {
	for _, e := range entries {
		o.host.Report(&trace.Event{Kind: trace.Append, Index: e.Index, Term: e.Term, Payload: &(*replica)(o).payload(e).Payload})
	}
}

func (o *observer) Truncate(from uint64) {
	o.disk.change(from)
	o.host.Report(&trace.Event{Kind: trace.Truncate, Index: from})
}

func (o *observer) Commit(index uint64) {
	o.host.Report(&trace.Event{Kind: trace.Commit, Index: index})
}

func (o *observer) Snapshot(s *raft.Snapshot, installed bool) {
	if installed {
		o.disk.change((*replica)(o).firstReplaced(s.Index))
	}
	o.host.Report(new((*replica)(o).snapshotEvent(s, installed)))
}

func (o *observer) Timer(deadline time.Duration) { o.host.ReportTimer(deadline) }

func (o *observer) Progress(follower raft.ID, next, match uint64) {
	o.host.Report(&trace.Event{Kind: trace.Progress, Peer: trace.NodeID(follower), Next: next, Index: match})
}

func (o *observer) Decide(d *raft.Decision) {
	e := trace.Event{Kind: trace.Decision, Text: d.Reason.ID}
	if !o.host.Terse() {
		e.Fields = operands(d)
	}
	o.host.Report(&e)
}
