package speed

import (
	"errors"
	"io"
	"log"

	etcd "go.etcd.io/raft/v3"
	"go.etcd.io/raft/v3/raftpb"
)

type theirs struct {
	id      uint64
	node    *etcd.RawNode
	storage *etcd.MemoryStorage
}

// Etcd returns what boots a node of go.etcd.io/raft: a RawNode, which has no
// goroutine or channel, with room for any batch in one message, and no logging.
// The tracer may be nil.
func Etcd(tracer etcd.TraceLogger) func(id uint64) (Node[raftpb.Message], error) {
	return func(id uint64) (Node[raftpb.Message], error) {
		storage := etcd.NewMemoryStorage()
		node, err := etcd.NewRawNode(&etcd.Config{
			ID: id, Storage: storage,
			ElectionTick: 10, HeartbeatTick: 1,
			MaxSizePerMsg: 1 << 20, MaxInflightMsgs: maxInFlight,
			Logger:      &etcd.DefaultLogger{Logger: log.New(io.Discard, "", 0)},
			TraceLogger: tracer,
		})
		if err != nil {
			return nil, err
		}
		return &theirs{id, node, storage}, node.Bootstrap([]etcd.Peer{{ID: 1}, {ID: 2}, {ID: 3}, {ID: 4}, {ID: 5}})
	}
}

func (t *theirs) Campaign() error { return t.node.Campaign() }

func (t *theirs) Heartbeat() { t.node.Tick() }

// Propose puts a batch into one proposal. RawNode.Propose would send each
// command to the followers by itself.
func (t *theirs) Propose(commands [][]byte) error {
	entries := make([]raftpb.Entry, len(commands))
	for i, command := range commands {
		entries[i].Data = command
	}
	return t.node.Step(raftpb.Message{Type: raftpb.MsgProp, From: t.id, Entries: entries})
}

func (t *theirs) Step(m *raftpb.Message) error { return t.node.Step(*m) }

func (t *theirs) Flush(h *Host[raftpb.Message]) error {
	for t.node.HasReady() {
		ready := t.node.Ready()
		err := t.storage.Append(ready.Entries)
		if !etcd.IsEmptyHardState(ready.HardState) {
			err = errors.Join(err, t.storage.SetHardState(ready.HardState))
		}
		if err != nil {
			return err
		}
		for i := range ready.Messages {
			h.Send(ready.Messages[i].To, &ready.Messages[i])
		}
		for i := range ready.CommittedEntries {
			if err := t.apply(h, &ready.CommittedEntries[i]); err != nil {
				return err
			}
		}
		t.node.Advance(ready)
	}
	return nil
}

func (t *theirs) apply(h *Host[raftpb.Message], e *raftpb.Entry) error {
	switch {
	case e.Type == raftpb.EntryConfChange:
		var change raftpb.ConfChange
		if err := change.Unmarshal(e.Data); err != nil {
			return err
		}
		t.node.ApplyConfChange(change)
	case len(e.Data) > 0:
		return h.Apply(e.Data)
	}
	return nil
}
