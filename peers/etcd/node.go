package main

// This file gives a node its inputs, and acts on each Ready.

import (
	"cmp"
	"io"
	"log"
	"math"
	"slices"

	"github.com/valyala/fastjson"
	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"
)

type node struct {
	*raft.RawNode
	id      uint64
	disk    disk
	clock   clock
	shown   shown
	configs []config // from that of the snapshot to the one in force
	applied uint64
	reads   []raft.ReadState // confirmed, and waiting for their index to be applied
}

// quiet drops the library's log. Its panics still reach standard error.
type quiet struct{ raft.Logger }

func (quiet) Infof(string, ...any) {}

func boot(input *fastjson.Value) *node {
	n, settings := &node{id: input.GetUint64("node")}, input.Get("settings")
	n.disk.load(input)
	n.clock.start(input)
	snapshot := must(n.disk.Snapshot())
	n.RawNode = must(raft.NewRawNode(&raft.Config{
		ID:                        n.id,
		Storage:                   n.disk.MemoryStorage,
		AsyncStorageWrites:        !*blocking,
		ElectionTick:              n.clock.shortest,
		HeartbeatTick:             n.clock.heartbeat,
		PreVote:                   settings.GetBool("pre-vote"),
		CheckQuorum:               settings.GetBool("check-quorum"),
		MaxInflightMsgs:           settings.GetInt("pipeline"),
		MaxSizePerMsg:             cmp.Or(settings.GetUint64("max-bytes"), math.MaxUint64),
		MaxUncommittedEntriesSize: settings.GetUint64("max-uncommitted"),
		StepDownOnRemoval:         true,
		Logger:                    quiet{&raft.DefaultLogger{Logger: log.New(io.Discard, "", 0)}},
	}))
	n.clock.watch(n.RawNode)
	n.showBoot(snapshot)
	n.restore(snapshot)
	return n
}

// take ignores the errors by which the library drops a message or a proposal.
func (n *node) take(input *fastjson.Value) {
	for range n.clock.advance(input.GetInt("t")) {
		n.Tick()
	}
	n.settle()
	switch string(input.GetStringBytes("in")) {
	case "recv":
		_ = n.Step(decode(input.Get("msg", "body"), new(pb.Message)))
	case "propose":
		_ = n.Propose(input.Get("data").MarshalTo(nil))
	case "read":
		n.ReadIndex(input.Get("id").MarshalTo(nil))
	case "transfer":
		n.TransferLeader(input.GetUint64("to"))
	case "members":
		if change := changeTo(membersIn(input), n.members()); len(change.Changes) > 0 {
			_ = n.ProposeConfChange(change)
		}
	case "snapshot":
		index := input.GetUint64("index")
		showSnapshot(n.disk.compact(index, n.membersAt(index), input.Get("data").MarshalTo(nil)), false)
	case "synced":
		n.respond(n.disk.synced(input.GetInt("writes")))
	}
}

// finish ends an answer.
func (n *node) finish() {
	n.settle()
	n.reads = slices.DeleteFunc(n.reads, func(r raft.ReadState) bool {
		if r.Index <= n.applied {
			emit(`{"ev":"read","id":%s}`, r.RequestCtx)
		}
		return r.Index <= n.applied
	})
	switch {
	case n.shown.role == raft.StateLeader:
		n.showProgress()
		emit(`{"ev":"done","wake":%d}`, n.clock.wakeLeader())
	case n.isVoter() && !n.disk.installing():
		emit(`{"ev":"done","wake":%d,"election":%[1]d}`, n.clock.wakeVoter())
	default:
		emit(`{"ev":"done","wake":%d}`, n.clock.wakeIdle())
	}
}

// settle does all the work that the library has ready.
func (n *node) settle() {
	for n.HasReady() {
		ready := n.Ready()
		n.show(&ready)
		n.disk.write(&ready)
		if !raft.IsEmptySnap(ready.Snapshot) {
			n.restore(ready.Snapshot)
		}
		n.apply(ready.CommittedEntries)
		n.reads = append(n.reads, ready.ReadStates...)
		var due []*pb.Message
		for _, m := range ready.Messages {
			switch m.GetTo() {
			case raft.LocalAppendThread:
				due = append(due, n.disk.await(m)...)
			case raft.LocalApplyThread:
				due = append(due, m.Responses...)
			default:
				n.send(m)
			}
		}
		if n.respond(due); *blocking {
			n.Advance(ready)
		}
	}
}

// respond delivers the messages that have waited for a write or an apply.
func (n *node) respond(responses []*pb.Message) {
	for _, m := range responses {
		if m.GetTo() == n.id {
			_ = n.Step(m)
		} else {
			n.send(m)
		}
	}
}

func (n *node) apply(entries []*pb.Entry) {
	for _, e := range entries {
		n.applied = e.GetIndex()
		emit(`{"ev":"apply","index":%d,"data":%s}`, n.applied, dataOf(e))
		if e.GetType() == pb.EntryConfChangeV2 {
			n.adopt(n.ApplyConfChange(changeIn(e)))
		}
	}
}

// restore starts the state machine again from a snapshot, which at index 0 has only the first members.
func (n *node) restore(snapshot *pb.Snapshot) {
	if n.applied, n.configs = snapshot.Metadata.GetIndex(), nil; n.applied > 0 {
		emit(`{"ev":"apply","snapshot":true,"index":%d,"data":%s}`, n.applied, snapshot.Data)
	}
	n.adopt(snapshot.Metadata.ConfState)
}

func (n *node) send(m *pb.Message) {
	if m.GetType() == pb.MsgSnap {
		admit(m.GetTo(), m.Snapshot.Metadata.ConfState)
		// The leader waits for this word from its transport. If the snapshot is lost, a later append is rejected.
		defer n.ReportSnapshot(m.GetTo(), raft.SnapshotFinish)
	}
	showMessage(m)
}
