package etcd

import (
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

type messageKind uint8

const (
	msgOther messageKind = iota
	msgApp
	msgAppResp
	msgHeartbeat
	msgHeartbeatResp
	msgSnap
	msgVote
	msgVoteResp
)

var (
	messageKinds = map[string]messageKind{
		"MsgApp": msgApp, "MsgAppResp": msgAppResp, "MsgHeartbeat": msgHeartbeat, "MsgHeartbeatResp": msgHeartbeatResp,
		"MsgSnap": msgSnap, "MsgVote": msgVote, "MsgVoteResp": msgVoteResp,
	}
	messageTypes = [...]string{
		msgApp: trace.AppendEntries, msgAppResp: trace.AppendEntriesReply,
		msgHeartbeat: "Heartbeat", msgHeartbeatResp: "HeartbeatReply",
		msgSnap: trace.InstallSnapshot, msgVote: trace.RequestVote, msgVoteResp: trace.RequestVoteReply,
	}
)

// message has no ID in the trace: a receipt finds its send by all of these fields.
type message struct {
	term, index, logTerm, entries, commit uint64
	kind                                  messageKind
	from, to                              trace.NodeID
	reject                                bool
}

// isPromise reports whether a message may leave only once its sender's disk has caught up.
func (m message) isPromise() bool {
	return (m.kind == msgAppResp || m.kind == msgVoteResp) && !m.reject
}

// flight is a message with what its sender held at the time.
type flight struct {
	text.Flight
	log     trace.Log
	life    *life
	version int     // of the sender's disk, which a reply waits for
	earlier *flight // an equal message that is still under way
}

// receipt is the append or snapshot that a node is handling.
type receipt struct {
	msg    message
	log    trace.Log // the sender's; empty if the trace lacks the send
	commit uint64    // the receiver's, before
}

func (r *Reader) send(n *node, e *event) {
	m := e.msg
	if m.kind == msgOther || m.from != e.node || m.to == 0 {
		r.run.Line.PassOver(passedMessage, nil)
		return
	}
	// A grant is queued before the vote is set.
	if m.kind == msgVoteResp && !m.reject && m.term == e.term && e.vote != m.to {
		r.emit(e.node, trace.Event{Kind: trace.Vote, Peer: m.to})
	}
	f := &flight{log: r.state.Node(e.node).Log, life: n.life, earlier: r.flights.Get(m)}
	if m.isPromise() {
		n.life.promise(m)
	}
	// Of equal replies, the one that arrives may be the first.
	if f.earlier != nil {
		f.version = f.earlier.version
	} else if m.isPromise() {
		f.version = n.disk.numberOf(f.log)
	}
	if f.earlier != nil && f.earlier.Ended {
		f.earlier = nil
	}
	// A node addresses itself to learn when its disk is done.
	if m.to == m.from {
		f.Ended = true
	} else {
		f.Flight = r.run.Send(m.public())
	}
	r.flights.Put(m, f)
}

func (m message) public() *trace.Message {
	out := &trace.Message{From: m.from, To: m.to, Type: messageTypes[m.kind], Term: m.term, Index: m.index, Entries: m.entries}
	field := func(name string, n uint64) trace.Field {
		return trace.Field{Name: name, Value: strconv.FormatUint(n, 10)}
	}
	switch m.kind {
	case msgApp:
		out.Fields = []trace.Field{field("logTerm", m.logTerm), field("commit", m.commit)}
	case msgHeartbeat:
		out.Fields = []trace.Field{field("commit", m.commit)}
	case msgVote:
		out.Index, out.Fields = 0, []trace.Field{field("index", m.index), field("logTerm", m.logTerm)}
	case msgAppResp, msgHeartbeatResp, msgVoteResp:
		out.OK = !m.reject
	default:
	}
	return out
}

func (r *Reader) receive(n *node, e *event) {
	m := e.msg
	f := r.flights.Get(m)
	n.receipt = receipt{}
	if (m.kind == msgApp || m.kind == msgSnap) && m.term >= e.term {
		n.receipt = receipt{msg: m, commit: e.commit}
	}
	switch {
	case m.kind == msgOther || m.to != e.node || m.from == 0:
		r.run.Line.PassOver(passedMessage, nil)
		return
	case f == nil:
		r.mention([]byte(r.run.Name(m.from)))
		r.run.Line.PassOver(passedReceipt, nil)
		return
	}
	n.receipt.log = f.log
	if sender := &r.nodes[m.from]; m.isPromise() && f.life == sender.life {
		sender.disk.stored(f.version)
		r.proveSync(m)
	} else if lost := f.life.lost(m); m.isPromise() && lost != 0 {
		// That it was sent shows its write to be done, which is too late to tell with a Sync.
		r.doubt(trace.Incomplete, lost, doubtReply, r.name(m.from), m.term)
	}
	if m.to == m.from {
		return
	}
	if f.Ended && f.earlier != nil {
		oldest := f.earlier
		f.earlier, f = oldest.earlier, oldest
	}
	r.run.End(&f.Flight, trace.Deliver)
}

// proveSync reports what a reply that has arrived shows to be on its sender's disk.
func (r *Reader) proveSync(m message) {
	s := r.state.Node(m.from)
	if s.Term != m.term {
		return
	}
	sync := trace.Event{Kind: trace.Sync, Term: m.term, Index: max(s.Synced, min(m.index, s.Log.LastIndex()))}
	if m.kind == msgVoteResp {
		sync.Peer = m.to
	} else if s.SyncedTerm == m.term {
		sync.Peer = s.SyncedVote
	}
	if sync.Term != s.SyncedTerm || sync.Peer != s.SyncedVote || sync.Index != s.Synced {
		r.emit(m.from, sync)
	}
}
