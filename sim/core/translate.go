package core

// This file is where package raft's types become those of the trace and the simulator.

import (
	"strconv"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// payload is an entry's content, decoded once for all nodes.
type payload struct {
	trace.Payload
	command kv.Command
}

var (
	noOp = new(payload)
	// given is in the entries of a log that a run starts with. It is no request.
	given        = []byte(sim.GivenData)
	givenPayload = &payload{Payload: trace.Payload{Data: string(given)}}
)

func (r *replica) payload(e *raft.Entry) *payload {
	switch {
	case e.Membership != nil:
		return &payload{Payload: trace.Payload{Config: traceConfig(e.Membership)}}
	case e.Command == nil:
		return noOp
	case &e.Command[0] == &given[0]:
		return givenPayload
	}
	p := r.payloads[&e.Command[0]]
	if p == nil {
		c, err := kv.Decode(e.Command)
		if err != nil {
			r.host.ReportFailure("an entry can be decoded")
		}
		request := sim.Request{Client: c.Client, Seq: c.Seq, Kind: trace.OpKind(c.Op), Key: c.Key, Value: c.Value}
		p = &payload{trace.Payload{Op: request.Op()}, c}
		r.payloads[&e.Command[0]] = p
	}
	return p
}

func command(r *sim.Request) kv.Command {
	return kv.Command{Client: r.Client, Seq: r.Seq, Op: kv.Op(r.Kind), Key: r.Key, Value: r.Value}
}

// CommandBytes returns the size in the log of an operation by one of the first 127 clients.
func CommandBytes(op *trace.Op) uint64 {
	return uint64(len(kv.Command{Seq: op.Seq, Key: op.Key, Value: op.Value}.Encode()))
}

func membership(c trace.Config) raft.Membership {
	return raft.Membership{Voters: raftIDs(c.Voters), Learners: raftIDs(c.Learners)}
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

// entryBytes stands for the size of an entry on the wire, besides its command.
const entryBytes = 16

func (r *replica) traceMessage(m *raft.Message) *trace.Message {
	t := &trace.Message{
		Type: m.Type.String(), Term: m.Term, OK: m.OK,
		Index: max(m.PrevLogIndex, m.MatchIndex), Entries: uint64(len(m.Entries)), Bytes: sim.HeaderBytes,
	}
	for _, e := range m.Entries {
		t.Bytes += entryBytes + uint64(len(e.Command))
	}
	if m.Chunk != nil {
		t.Index, t.Bytes = m.Chunk.Index, t.Bytes+uint64(len(m.Chunk.Data))
	}
	// The offset in the answer to a chunk is how the checker sees a snapshot advance.
	if !r.host.Terse() || m.Type == raft.InstallSnapshotReply {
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
