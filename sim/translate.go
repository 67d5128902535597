package sim

// This file is where package raft's types become package trace's.

import (
	"strconv"
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
	"github.com/raft-playground/raft-playground/trace"
)

// observer is a host, as its node's raft.Observer.
type observer host

func (o *observer) Term(term uint64) {
	o.c.emit(&trace.Event{Kind: trace.Term, Node: o.id, Term: term})
}

func (o *observer) Role(role raft.Role) {
	o.c.begin(&trace.Event{Kind: trace.Become, Node: o.id, Role: trace.Role(role)})
}

func (o *observer) Vote(candidate raft.ID) {
	o.c.emit(&trace.Event{Kind: trace.Vote, Node: o.id, Peer: trace.NodeID(candidate)})
}

func (o *observer) Append(entries []*raft.Entry) {
	for _, e := range entries {
		o.c.emit(&trace.Event{Kind: trace.Append, Node: o.id, Index: e.Index, Term: e.Term, Payload: &o.c.payload(e).Payload})
	}
}

func (o *observer) Truncate(from uint64) {
	o.disk.change(from)
	o.c.emit(&trace.Event{Kind: trace.Truncate, Node: o.id, Index: from})
}

func (o *observer) Commit(index uint64) {
	o.c.begin(&trace.Event{Kind: trace.Commit, Node: o.id, Index: index})
}

func (o *observer) Snapshot(s *raft.Snapshot, installed bool) {
	if installed {
		o.disk.change((*host)(o).firstReplaced(s.Index))
	}
	o.c.emit(new((*host)(o).snapshotEvent(s, installed)))
}

func (o *observer) Timer(deadline time.Duration) {
	o.timerCause = o.c.cause
	if o.c.settings.Timers == TimersAuto {
		(*host)(o).reportTimer(deadline)
	}
}

func (o *observer) Progress(follower raft.ID, next, match uint64) {
	o.c.display(&trace.Event{Kind: trace.Progress, Node: o.id, Peer: trace.NodeID(follower), Next: next, Index: match})
}

func (o *observer) Decide(d *raft.Decision) {
	e := trace.Event{Kind: trace.Decision, Node: o.id, Text: d.Reason.ID}
	if !o.c.terse {
		e.Fields = operands(d)
	}
	o.c.begin(&e)
}

func operands(d *raft.Decision) []trace.Field {
	fields := make([]trace.Field, len(d.Values), len(d.Values)+1)
	for i, operand := range d.Reason.Operands {
		fields[i] = trace.Field{Name: operand.Name, Value: operandText(operand.Unit, d.Values[i])}
	}
	if d.Reason.Nodes != "" {
		fields = append(fields, trace.Field{Name: d.Reason.Nodes, Value: nodeNames(traceSet(d.Nodes), ", ")})
	}
	return fields
}

func operandText(unit raft.Unit, value uint64) string {
	switch unit {
	case raft.NodeID:
		return endpoint(value).String()
	case raft.Duration:
		return trace.Time(time.Duration(value) / time.Microsecond).String()
	default:
		return strconv.FormatUint(value, 10)
	}
}

// The decisions that a host makes outside the Raft node.
var (
	snapshotBegun   = &raft.Reason{ID: "snapshot-begun", Section: "§7", Operands: []raft.Operand{{Name: "index"}, {Name: "entries"}}}
	requestRepeated = &raft.Reason{ID: "request-repeated", Section: "§8", Rule: raft.DedupClientRequest, Operands: []raft.Operand{{Name: "index"}, {Name: "seq"}}}
)

// Reasons returns every reason that a Decision event can give.
func Reasons() []*raft.Reason { return append(raft.Reasons(), snapshotBegun, requestRepeated) }

func (h *host) decide(reason *raft.Reason, values ...uint64) {
	(*observer)(h).Decide(&raft.Decision{Reason: reason, Values: values})
}

// reportTimer shows only a timer that will fire.
func (h *host) reportTimer(deadline time.Duration) {
	e := trace.Event{Kind: trace.Timer, Node: h.id}
	if deadline != raft.Never && h.c.settings.Timers == TimersAuto {
		e.Deadline = max(h.clock.when(deadline), h.c.now)
	}
	h.timerCause = h.c.display(&e)
}

// snapshotEvent takes the digest from the snapshot's bytes, not from the store
// that they were made of, so that the checker sees what they lack.
func (h *host) snapshotEvent(s *raft.Snapshot, installed bool) trace.Event {
	h.c.Spend(len(s.Data))
	store, _ := kv.NewStore(h.c.plain(s).Data, raft.Broken{}) // reading it for real reports the error
	return trace.Event{
		Kind: trace.Snapshot, Node: h.id, Index: s.Index, Term: s.Term,
		Config: traceConfig(&s.Membership), Digest: store.Digest(), Installed: installed,
	}
}

// payload is an entry's content, decoded once for all nodes.
type payload struct {
	trace.Payload
	command kv.Command
}

var (
	noOp = new(payload)
	// given is in the entries of a log that a run starts with. It is no request.
	given        = []byte("·")
	givenPayload = &payload{Payload: trace.Payload{Data: string(given)}}
)

func (c *Cluster) payload(e *raft.Entry) *payload {
	switch {
	case e.Membership != nil:
		return &payload{Payload: trace.Payload{Config: traceConfig(e.Membership)}}
	case e.Command == nil:
		return noOp
	case &e.Command[0] == &given[0]:
		return givenPayload
	}
	p := c.payloads[&e.Command[0]]
	if p == nil {
		command, err := kv.Decode(e.Command)
		c.fail(err)
		p = &payload{trace.Payload{Op: traceOp(command)}, command}
		c.payloads[&e.Command[0]] = p
	}
	return p
}

func traceOp(c kv.Command) *trace.Op {
	return &trace.Op{Client: clientEndpoint(c.Client).String(), Seq: c.Seq, Kind: trace.OpKind(c.Op), Key: c.Key, Value: c.Value}
}

func traceConfig(m *raft.Membership) *trace.Config {
	return &trace.Config{Voters: traceSet(m.Voters), Outgoing: traceSet(m.Outgoing), Learners: traceSet(m.Learners)}
}

func traceSet(ids []raft.ID) (set trace.NodeSet) {
	for _, id := range ids {
		set |= trace.SetOf(trace.NodeID(id))
	}
	return set
}

func raftIDs(set trace.NodeSet) (ids []raft.ID) {
	for id := range set.All() {
		ids = append(ids, raft.ID(id))
	}
	return ids
}

// Sizes, in bytes, that stand for a wire format.
const (
	headerBytes = 48
	entryBytes  = 16 // besides its command
)

func (c *Cluster) traceMessage(m *raft.Message) *trace.Message {
	t := &trace.Message{
		Type: m.Type.String(), Term: m.Term, OK: m.OK,
		Index: max(m.PrevLogIndex, m.MatchIndex), Entries: uint64(len(m.Entries)), Bytes: headerBytes,
	}
	for _, e := range m.Entries {
		t.Bytes += entryBytes + uint64(len(e.Command))
	}
	if m.Chunk != nil {
		t.Index, t.Bytes = m.Chunk.Index, t.Bytes+uint64(len(m.Chunk.Data))
	}
	// The offset in the answer to a chunk is how the checker sees a snapshot advance.
	if !c.terse || m.Type == raft.InstallSnapshotReply {
		t.Fields = messageFields(m)
	}
	return t
}

// messageFields gives, under the paper's names, what trace.Message has no place for.
func messageFields(m *raft.Message) []trace.Field {
	field := func(name string, value uint64) trace.Field {
		return trace.Field{Name: name, Value: strconv.FormatUint(value, 10)}
	}
	flag := func(name string, value bool) trace.Field {
		return trace.Field{Name: name, Value: strconv.FormatBool(value)}
	}
	switch {
	case m.Type == raft.RequestVote && m.Transfer:
		return []trace.Field{field("lastLogIndex", m.LastLogIndex), field("lastLogTerm", m.LastLogTerm), flag("transfer", true)}
	case m.Type == raft.RequestVote || m.Type == raft.PreVote:
		return []trace.Field{field("lastLogIndex", m.LastLogIndex), field("lastLogTerm", m.LastLogTerm)}
	case m.Type == raft.AppendEntries:
		return []trace.Field{field("prevLogTerm", m.PrevLogTerm), field("leaderCommit", m.LeaderCommit), field("round", m.Round)}
	case m.Type == raft.InstallSnapshot:
		return []trace.Field{field("lastIncludedTerm", m.Chunk.Term), field("offset", uint64(m.Chunk.Offset)), flag("done", m.Chunk.Done), field("round", m.Round)}
	case m.Chunk != nil:
		return []trace.Field{field("offset", uint64(m.Chunk.Offset)), field("round", m.Round)}
	case m.ConflictIndex != 0:
		return []trace.Field{field("conflictIndex", m.ConflictIndex), field("conflictTerm", m.ConflictTerm), field("round", m.Round)}
	case m.Round != 0:
		return []trace.Field{field("round", m.Round)}
	}
	return nil
}
