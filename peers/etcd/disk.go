package main

import (
	"slices"
	"strconv"

	"github.com/valyala/fastjson"
	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"
	"google.golang.org/protobuf/proto"
)

// disk is a node's storage. The library reads a write back from memory at once,
// as from a file that is not synced yet. The simulator's disk has the keys
// "state" and "snapshot", and the index of each entry after the snapshot.
type disk struct {
	*raft.MemoryStorage
	state       *pb.HardState
	first, last uint64 // the entries that have keys
	keep        uint64 // how many stay in memory under a snapshot

	writes, stored int // since the boot
	pending        []pending
}

// pending is a MsgStorageAppend that waits for a sync.
type pending struct {
	*pb.Message
	writes int
	// What the disk then holds: this state, and the present log through last.
	state *pb.HardState
	last  uint64
}

func (d *disk) load(boot *fastjson.Value) {
	d.MemoryStorage, d.keep = raft.NewMemoryStorage(), boot.GetUint64("settings", "keep-entries")
	saved, snapshot := boot.GetObject("disk"), &pb.Snapshot{Metadata: &pb.SnapshotMetadata{ConfState: membersIn(boot)}}
	if v := saved.Get("snapshot"); v != nil {
		decode(v, snapshot)
	}
	check(d.ApplySnapshot(snapshot))
	d.first, d.last = snapshot.Metadata.GetIndex()+1, snapshot.Metadata.GetIndex()
	entries := map[string]*fastjson.Value{}
	saved.Visit(func(key []byte, v *fastjson.Value) { entries[string(key)] = v })
	for ; entries[keyOf(d.last+1)] != nil; d.last++ {
		check(d.Append([]*pb.Entry{decode(entries[keyOf(d.last+1)], new(pb.Entry))}))
	}
	d.state = decode(saved.Get("state"), new(pb.HardState))
	check(d.SetHardState(d.state))

	if start := boot.Get("start"); start != nil && saved.Len() == 0 {
		given := raft.Ready{HardState: &pb.HardState{Term: new(start.GetUint64("term"))}}
		for i, term := range start.GetArray("log") {
			given.Entries = append(given.Entries, &pb.Entry{Index: new(uint64(i + 1)), Term: new(term.GetUint64()), Data: []byte(`"given"`)})
		}
		d.write(&given)
	}
}

func keyOf(index uint64) string { return strconv.FormatUint(index, 10) }

func (d *disk) put(key string, value proto.Message) {
	d.writes++
	emit(`{"ev":"write","key":"%s","value":"%s"}`, key, encode(value))
}

func (d *disk) erase(from, through uint64) {
	for index := from; index <= through; index++ {
		d.writes++
		emit(`{"ev":"write","key":"%d","value":null}`, index)
	}
}

func (d *disk) write(ready *raft.Ready) {
	if snapshot := ready.Snapshot; !raft.IsEmptySnap(snapshot) {
		check(d.ApplySnapshot(snapshot))
		d.put("snapshot", snapshot)
		d.erase(d.first, d.last)
		d.replaced(d.state.GetCommit() + 1)
		d.first, d.last = snapshot.Metadata.GetIndex()+1, snapshot.Metadata.GetIndex()
	}
	if entries := ready.Entries; len(entries) > 0 {
		check(d.Append(entries))
		for _, e := range entries {
			d.put(keyOf(e.GetIndex()), e)
		}
		last := entries[len(entries)-1].GetIndex()
		d.erase(last+1, d.last)
		d.replaced(entries[0].GetIndex())
		d.last = last
	}
	if !raft.IsEmptyHardState(ready.HardState) {
		d.state = ready.HardState
		check(d.SetHardState(d.state))
		d.put("state", d.state)
	}
}

// replaced notes that the writes under way do not hold the present log from an index on.
func (d *disk) replaced(from uint64) {
	for i := range d.pending {
		d.pending[i].last = min(d.pending[i].last, from-1)
	}
}

func (d *disk) compact(index uint64, members *pb.ConfState, data []byte) *pb.Snapshot {
	snapshot := must(d.CreateSnapshot(index, members, data))
	d.put("snapshot", snapshot)
	d.erase(d.first, index)
	if d.first = index + 1; index >= must(d.FirstIndex())+d.keep {
		check(d.Compact(index - d.keep))
	}
	return snapshot
}

// await keeps the responses of a MsgStorageAppend until all writes so far are synced, or returns them if they are.
func (d *disk) await(m *pb.Message) []*pb.Message {
	if d.stored == d.writes {
		return m.Responses
	}
	d.pending = append(d.pending, pending{m, d.writes, d.state, d.last})
	return nil
}

// synced returns the responses that may now leave.
func (d *disk) synced(writes int) (responses []*pb.Message) {
	done := 0
	for d.stored = writes; done < len(d.pending) && d.pending[done].writes <= writes; done++ {
		responses = append(responses, d.pending[done].Responses...)
	}
	if done > 0 {
		showSync(d.pending[done-1].state, d.pending[done-1].last)
	}
	d.pending = slices.Delete(d.pending, 0, done)
	return responses
}

// installing reports whether a leader's snapshot waits for a sync.
func (d *disk) installing() bool {
	return slices.ContainsFunc(d.pending, func(p pending) bool { return p.Snapshot != nil })
}
