package etcd

import (
	"time"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// name is an event's name, as far as it matters here.
type name uint8

const (
	otherEvent name = iota
	initState
	becomeFollower
	becomeLeader
	applyConfChange
	ready
	send
	receive
)

var names = map[string]name{
	"InitState": initState, "BecomeFollower": becomeFollower, "BecomeLeader": becomeLeader,
	"ApplyConfChange": applyConfChange, "Ready": ready,
	"SendAppendEntriesRequest": send, "SendAppendEntriesResponse": send, "SendSnapshot": send,
	"SendRequestVoteRequest": send, "SendRequestVoteResponse": send,
	"ReceiveAppendEntriesRequest": receive, "ReceiveAppendEntriesResponse": receive, "ReceiveSnapshot": receive,
	"ReceiveRequestVoteRequest": receive, "ReceiveRequestVoteResponse": receive,
}

var roles = map[string]trace.Role{
	"StateFollower": trace.Follower, "StatePreCandidate": trace.PreCandidate,
	"StateCandidate": trace.Candidate, "StateLeader": trace.Leader,
}

// event is one line: a node's state, and perhaps a message.
type event struct {
	name               name
	node, vote         trace.NodeID
	role               trace.Role
	term, commit, last uint64
	config             trace.Config // of a leader
	msg                message
	newVoters          *fastjson.Value // of an ApplyConfChange
}

// eventOf returns the event within a logger's record, or the record if it is
// the event itself, or nil.
func eventOf(o *fastjson.Object) *fastjson.Object {
	if tag := o.Get("tag"); tag != nil && string(tag.GetStringBytes()) != "trace" {
		return nil
	} else if inner := o.Get("event").GetObject(); inner != nil && (tag != nil || inner.Get("nid") != nil) {
		return inner
	}
	if o.Get("nid") != nil && o.Get("name") != nil {
		return o
	}
	return nil
}

// IsEvent reports whether an object is meant as a line of an etcd trace.
func IsEvent(o *fastjson.Object) bool { return eventOf(o) != nil }

// Time returns the time of a line in milliseconds, if it has one.
func Time(o *fastjson.Object) (float64, bool) {
	ts := o.Get("ts")
	if seconds, ok := text.Number(ts); ok || ts == nil {
		return seconds * 1000, ok
	}
	t, err := time.Parse("2006-01-02T15:04:05Z0700", string(ts.GetStringBytes()))
	if err != nil {
		t, err = time.Parse(time.RFC3339, string(ts.GetStringBytes()))
	}
	return float64(t.UnixMicro()) / 1000, err == nil
}

func (r *Reader) parse(o *fastjson.Object) event {
	l, state := r.run.Line, o.Get("state")
	r.buf = l.Word(r.buf[:0], "name", o.Get("name"))
	e := event{name: names[string(r.buf)]}
	if e.node = r.nodeID("nid", o.Get("nid")); e.node == 0 {
		l.Expected("nid", o.Get("nid"), words.Say("expected.node-id"))
	}
	e.term, e.commit, e.last = l.Uint("term", state.Get("term")), l.Uint("commit", state.Get("commit")), l.Uint("log", o.Get("log"))
	e.vote = r.nodeID("vote", state.Get("vote"))
	var known bool
	if e.role, known = roles[string(o.Get("role").GetStringBytes())]; !known {
		l.Expected("role", o.Get("role"), words.Say("expected.either", "StateFollower, StatePreCandidate, StateCandidate", "StateLeader"))
	}
	if e.role == trace.Leader {
		sides := [...]*trace.NodeSet{&e.config.Voters, &e.config.Outgoing}
		for i, side := range o.Get("conf").GetArray() {
			for _, voter := range side.GetArray() {
				*sides[min(i, 1)] |= trace.SetOf(r.nodeID("conf", voter))
			}
		}
	}
	if e.name == applyConfChange || e.name == becomeFollower || !r.nodes[e.node].seen {
		for _, side := range o.Get("conf").GetArray() {
			for _, voter := range side.GetArray() {
				r.mention(l.Word(r.buf[:0], "conf", voter))
			}
		}
	}
	switch e.name {
	case send, receive:
		e.msg = r.parseMessage(o.Get("msg"))
	case applyConfChange:
		e.newVoters = o.Get("prop").Get("cc", "newconf")
	default:
	}
	return e
}

// nodeID reads an id, of which 0 means none.
func (r *Reader) nodeID(field string, v *fastjson.Value) trace.NodeID {
	if r.buf = r.run.Line.Word(r.buf[:0], field, v); string(r.buf) == "0" {
		return 0
	}
	return r.run.Node(r.buf)
}

func (r *Reader) parseMessage(v *fastjson.Value) (m message) {
	l := r.run.Line
	if v.GetObject() == nil {
		l.Expected("msg", v, words.Say("expected.message"))
	}
	v.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		switch string(key) {
		case "type":
			m.kind = messageKinds[string(v.GetStringBytes())]
		case "from":
			m.from = r.nodeID("from", v)
		case "to":
			m.to = r.nodeID("to", v)
		case "term":
			m.term = l.Uint("term", v)
		case "entries":
			m.entries = l.Uint("entries", v)
		case "index":
			m.index = l.Uint("index", v)
		case "logTerm":
			m.logTerm = l.Uint("logTerm", v)
		case "commit":
			m.commit = l.Uint("commit", v)
		case "reject":
			m.reject = v.GetBool()
		}
	})
	if m.kind == msgSnap {
		m.index, m.entries = m.entries, 0 // that is where the trace has the snapshot's index
	}
	return m
}
