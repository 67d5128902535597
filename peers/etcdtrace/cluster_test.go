//go:build with_tla

// Package etcdtrace runs go.etcd.io/raft on slow disks and a bad network, and
// gives its trace to the checker.
package etcdtrace

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"math/rand/v2"
	"slices"

	etcd "go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"
	"google.golang.org/protobuf/proto"
)

// Nodes up to founders start the cluster, and the others wait to be added.
const founders, size = 3, 5

type cluster struct {
	*rand.Rand
	async, preVote, reconfigures bool
	// hasty hosts send replies before the write that those wait for, which is a bug.
	hasty bool

	hosts   []*host
	network []*pb.Message
	trace   bytes.Buffer
}

type host struct {
	id   uint64
	node *etcd.RawNode
	disk *etcd.MemoryStorage
	// writes and applies wait for their threads. A crash loses them.
	writes, applies []*pb.Message
	slow, isolated  bool

	applied uint64
	members *pb.ConfState
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (c *cluster) TraceEvent(e *etcd.TracingEvent) { must(json.NewEncoder(&c.trace).Encode(e)) }

func (c *cluster) start() {
	for id := uint64(1); id <= size; id++ {
		h := &host{id: id, disk: etcd.NewMemoryStorage()}
		c.hosts = append(c.hosts, h)
		if c.boot(h); id <= founders {
			must(h.node.Bootstrap([]etcd.Peer{{ID: 1}, {ID: 2}, {ID: 3}}))
			c.ready(h)
			c.write(h)
		}
	}
}

func (c *cluster) boot(h *host) {
	snapshot, err := h.disk.Snapshot()
	must(err)
	h.writes, h.applies = nil, nil
	h.applied, h.members = snapshot.GetMetadata().GetIndex(), snapshot.GetMetadata().GetConfState()
	h.node, err = etcd.NewRawNode(&etcd.Config{
		ID: h.id, Storage: h.disk, Applied: h.applied,
		// The library draws its timeouts unseeded, so elections are started by hand.
		ElectionTick: 1 << 20, HeartbeatTick: 1,
		MaxSizePerMsg: 64, MaxInflightMsgs: 8,
		AsyncStorageWrites: c.async, PreVote: c.preVote, StepDownOnRemoval: true,
		Logger: &etcd.DefaultLogger{Logger: log.New(io.Discard, "", 0)}, TraceLogger: c,
	})
	must(err)
}

// step does one thing at random. The library may refuse a step, which is no error here.
func (c *cluster) step() {
	h := c.hosts[c.IntN(size)]
	switch n := c.IntN(1000); {
	case n < 450:
		c.deliver()
	case n < 650:
		if !h.slow || c.IntN(20) == 0 {
			c.write(h)
		}
	case n < 780:
		c.apply(h)
	case n < 850:
		h.node.Tick()
	case n < 930:
		if h.node.BasicStatus().RaftState == etcd.StateLeader {
			_ = h.node.Propose([]byte("x"))
		}
	case n < 945:
		_ = h.node.Campaign()
	case n < 957:
		c.boot(h)
	case n < 972:
		h.slow, h.isolated = c.IntN(3) == 0, c.IntN(6) == 0
	case n < 985:
		h.compact()
	case c.reconfigures && h.node.BasicStatus().RaftState == etcd.StateLeader:
		c.reconfigure(h)
	}
	for _, h := range c.hosts {
		c.ready(h)
	}
}

// deliver takes one of the oldest messages, and may lose or duplicate it.
func (c *cluster) deliver() {
	if len(c.network) == 0 {
		return
	}
	i := c.IntN(min(len(c.network), 8))
	m := c.network[i]
	if c.IntN(20) != 0 {
		c.network = slices.Delete(c.network, i, i+1)
	}
	from, to := c.hosts[m.GetFrom()-1], c.hosts[m.GetTo()-1]
	if !from.isolated && !to.isolated && c.IntN(20) != 0 {
		_ = to.node.Step(proto.CloneOf(m))
	}
	if m.GetType() == pb.MsgSnap {
		from.node.ReportSnapshot(to.id, etcd.SnapshotFinish)
	}
}

func (c *cluster) ready(h *host) {
	if !h.node.HasReady() {
		return
	}
	ready := h.node.Ready()
	if !c.async {
		h.store(ready.Snapshot, ready.Entries, ready.HardState)
		h.run(ready.CommittedEntries)
		defer h.node.Advance(ready)
	}
	for _, m := range ready.Messages {
		switch m.GetTo() {
		case etcd.LocalAppendThread:
			if h.writes = append(h.writes, m); c.hasty {
				c.network = append(c.network, slices.DeleteFunc(slices.Clone(m.Responses), func(r *pb.Message) bool { return r.GetTo() == h.id })...)
			}
		case etcd.LocalApplyThread:
			h.applies = append(h.applies, m)
		default:
			c.network = append(c.network, proto.CloneOf(m))
		}
	}
}

func (c *cluster) write(h *host) {
	if len(h.writes) > 0 {
		m := h.writes[0]
		h.writes = h.writes[1:]
		h.store(m.Snapshot, m.Entries, &pb.HardState{Term: m.Term, Vote: m.Vote, Commit: m.Commit})
		c.respond(h, m)
	}
}

func (c *cluster) apply(h *host) {
	if len(h.applies) > 0 {
		m := h.applies[0]
		h.applies = h.applies[1:]
		h.run(m.Entries)
		c.respond(h, m)
	}
}

func (c *cluster) respond(h *host, done *pb.Message) {
	for _, m := range done.Responses {
		if m.GetTo() == h.id {
			_ = h.node.Step(m)
		} else {
			c.network = append(c.network, m)
		}
	}
}

func (h *host) store(snapshot *pb.Snapshot, entries []*pb.Entry, state *pb.HardState) {
	if !etcd.IsEmptySnap(snapshot) {
		must(h.disk.ApplySnapshot(snapshot))
		h.applied, h.members = snapshot.GetMetadata().GetIndex(), snapshot.GetMetadata().GetConfState()
	}
	must(h.disk.Append(entries))
	if !etcd.IsEmptyHardState(state) {
		must(h.disk.SetHardState(state))
	}
}

// run applies the entries that no snapshot has overtaken.
func (h *host) run(entries []*pb.Entry) {
	if slices.ContainsFunc(h.writes, func(m *pb.Message) bool { return !etcd.IsEmptySnap(m.Snapshot) }) {
		return
	}
	for _, e := range entries {
		if e.GetIndex() != h.applied+1 {
			continue
		}
		h.applied++
		switch e.GetType() {
		case pb.EntryConfChange:
			change := new(pb.ConfChange)
			must(proto.Unmarshal(e.Data, change))
			h.members = h.node.ApplyConfChange(change)
		case pb.EntryConfChangeV2:
			change := new(pb.ConfChangeV2)
			must(proto.Unmarshal(e.Data, change))
			h.members = h.node.ApplyConfChange(change)
		case pb.EntryNormal:
		}
	}
}

// compact waits for the stored commit index, which must not lie within a snapshot.
func (h *host) compact() {
	state, _, err := h.disk.InitialState()
	must(err)
	if first, _ := h.disk.FirstIndex(); first <= h.applied && founders <= h.applied && h.applied <= state.GetCommit() {
		_, err := h.disk.CreateSnapshot(h.applied, h.members, nil)
		must(err)
		must(h.disk.Compact(h.applied))
	}
}

// reconfigure changes the later nodes: one of them, or both through a joint configuration.
func (c *cluster) reconfigure(leader *host) {
	change := new(pb.ConfChangeV2)
	for _, i := range c.Perm(size - founders)[:1+c.IntN(2)] {
		kinds := []pb.ConfChangeType{pb.ConfChangeAddNode, pb.ConfChangeAddNode, pb.ConfChangeAddLearnerNode, pb.ConfChangeRemoveNode}
		change.Changes = append(change.Changes, &pb.ConfChangeSingle{Type: kinds[c.IntN(len(kinds))].Enum(), NodeId: &c.hosts[founders+i].id})
	}
	_ = leader.node.ProposeConfChange(change)
}
