package etcd

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// A line can claim any number of entries, so the events of a run are bounded by
// its length: spareEvents, and eventsPerLine more for each line.
const (
	spareEvents   = 500_000
	eventsPerLine = 64
)

// noOp is the payload of a leader's first entry, and of the bootstrap entries,
// which are the same on all nodes.
var noOp = &trace.Payload{}

// followLog brings a log to the length that a line gives it.
func (r *Reader) followLog(n *node, e *event) {
	last, got := r.state.Node(e.node).Log.LastIndex(), n.receipt
	switch {
	case e.role == trace.Leader:
		if n.elected && e.last > last {
			n.elected = false
			r.grow(e.node, last+1, e.term, noOp)
		}
		// The trace has no payloads. Proposals count as different if they were made
		// at different nodes.
		if n.proposal == nil {
			n.proposal = &trace.Payload{Data: "@" + r.run.Name(e.node)}
		}
		r.grow(e.node, e.last, e.term, n.proposal)
	case e.name == applyConfChange && got.msg.kind == msgSnap && e.commit > got.commit && e.last == got.msg.index:
		n.receipt = receipt{}
		r.cut(e.node, e.last+1)
		r.emit(e.node, trace.Event{Kind: trace.Snapshot, Index: e.last, Term: entryAt(got.log, e.last).Term, Installed: true})
	case e.name == applyConfChange && last == 0 && e.term == 1:
		r.grow(e.node, e.last, 1, noOp)
		n.founding, n.bootstrapped = e.last, 0
	case e.name == send && e.msg.kind == msgAppResp:
		n.receipt = receipt{}
		// An append below the commit index is answered without being looked at.
		if got.msg.kind == msgApp && !e.msg.reject && got.msg.index >= got.commit && got.msg.index <= last {
			r.merge(e, got)
		}
	}
	if e.name == applyConfChange && n.founding > 0 {
		n.founding--
		r.compareBootstrap(n, e.node, e.newVoters)
	}
	r.resize(e.node, e.last)
}

// entryAt returns the entry at index, or one of which nothing is known.
func entryAt(l trace.Log, index uint64) *trace.Entry {
	if e := l.At(index); e != nil {
		return e
	}
	return &trace.Entry{Index: index}
}

// merge takes the entries of an append, from the first whose term differs.
func (r *Reader) merge(e *event, got receipt) {
	end := min(got.msg.index+got.msg.entries, e.last)
	for index := got.msg.index + 1; index <= end && r.affords(end-index); index++ {
		theirs, own := entryAt(got.log, index), r.state.Node(e.node).Log.At(index)
		switch {
		case own != nil && (own.Term == theirs.Term || own.Term == 0):
		case own != nil && theirs.Term == 0 && own.Term == got.msg.term:
		case own != nil && theirs.Term == 0 && r.isCommitted(own):
			r.doubtEntries(e.node, index)
		default:
			r.cut(e.node, index)
			r.grow(e.node, index, theirs.Term, theirs.Payload)
		}
	}
}

func (r *Reader) isCommitted(entry *trace.Entry) bool {
	return slices.ContainsFunc(r.state.Nodes, func(n trace.Node) bool { return n.Commit >= entry.Index && n.Log.At(entry.Index) == entry })
}

// assumeLog gives a node that the trace finds in mid-life a log of unknown entries.
func (r *Reader) assumeLog(e *event) {
	if index := min(e.commit, e.last); index > 0 {
		r.emit(e.node, trace.Event{Kind: trace.Snapshot, Index: index, Installed: true, Restored: true})
	}
	r.resize(e.node, e.last)
}

// recoverLog gives a node the log that it restarts with.
func (r *Reader) recoverLog(n *node, e *event) {
	s := r.state.Node(e.node)
	stored, own := n.disk.recover(e.last), s.Log
	if synced := own.Through(min(s.Synced, e.last)); synced.LastIndex() > stored.LastIndex() {
		stored = synced
	}
	from := own.Conflict(stored)
	if from == 0 {
		from = min(own.LastIndex(), stored.LastIndex()) + 1
	}
	r.cut(e.node, from)
	for index := from; index <= stored.LastIndex() && r.affords(stored.LastIndex()-index); index++ {
		entry := entryAt(stored, index)
		r.grow(e.node, index, entry.Term, entry.Payload)
	}
	// The commit index of InitState is that of the stored snapshot.
	if index := min(e.commit, e.last); index > stored.LastIndex() {
		r.emit(e.node, trace.Event{Kind: trace.Snapshot, Index: index, Installed: true, Restored: true})
	}
	r.resize(e.node, e.last)
}

// resize cuts a log, or fills it up with unknown entries.
func (r *Reader) resize(id trace.NodeID, last uint64) {
	r.cut(id, last+1)
	r.grow(id, last, 0, nil)
}

func (r *Reader) cut(id trace.NodeID, from uint64) {
	if from <= r.state.Node(id).Log.LastIndex() {
		r.emit(id, trace.Event{Kind: trace.Truncate, Index: from, Restored: r.nodes[id].restoring})
	}
}

func (r *Reader) grow(id trace.NodeID, last, term uint64, p *trace.Payload) {
	for index := r.state.Node(id).Log.LastIndex() + 1; index <= last && r.affords(last-index); index++ {
		if term == 0 {
			r.doubtEntries(id, index)
		}
		r.emit(id, trace.Event{Kind: trace.Append, Index: index, Term: term, Payload: p, Restored: r.nodes[id].restoring})
	}
}

// affords reports whether the line may go on to emit that many more entries.
func (r *Reader) affords(entries uint64) bool {
	if uint64(r.run.Events)+entries > spareEvents+eventsPerLine*uint64(r.lines) {
		r.run.Line.Refuse(words.Say("etcd.far", entries+1, spareEvents, eventsPerLine))
	}
	return r.run.Line.Err() == nil
}
