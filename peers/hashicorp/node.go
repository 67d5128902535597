//go:build !js

// Package hashicorp traces nodes of github.com/hashicorp/raft from outside,
// through the interfaces of their stores and state machine. It changes nothing
// in the library, and knows nothing of package raft.
package hashicorp

import (
	"io"
	"strconv"
	"sync"

	"github.com/hashicorp/raft"

	"github.com/raft-playground/raft-playground/trace/emit"
)

// Disk is what a node keeps across a restart.
type Disk struct {
	store     *raft.InmemStore
	snapshots *raft.InmemSnapshotStore
	// shown is what the stores have been given, in the terms of a trace.
	shown    emit.State[entry]
	voteTerm uint64
}

type entry struct {
	term    uint64
	command any // nil for an entry of the library's own
}

// NewDisk returns the disk of a node that has never run, in a cluster of these
// servers. Their ids and addresses are their numbers.
func NewDisk(config *raft.Config, servers raft.Configuration) (*Disk, error) {
	d := &Disk{store: raft.NewInmemStore(), snapshots: raft.NewInmemSnapshotStore(), shown: emit.State[entry]{Vote: -1, First: 1}}
	n := &Node{disk: d}
	_, unconnected := raft.NewInmemTransport("")
	return d, raft.BootstrapCluster(config, store{d.store, n}, store{d.store, n}, d.snapshots, unconnected, servers)
}

// Node is one life of a node.
type Node struct {
	*raft.Raft
	id    int
	trace *emit.Node[entry]

	mu     sync.Mutex // orders the changes to disk.shown and their lines
	disk   *Disk
	booted *raft.Raft
}

// Boot starts a node. Connect its transport afterwards: its role can be asked
// only once the library has returned it.
func Boot(run *emit.Run, config *raft.Config, disk *Disk, fsm raft.FSM, transport raft.Transport) (*Node, error) {
	id, err := strconv.Atoi(string(config.LocalID))
	if err != nil {
		return nil, err
	}
	n := &Node{id: id, disk: disk, trace: emit.Boot(run, id, func(e entry) (int, any) { return int(e.term), e.command })}
	n.show()
	stores := store{disk.store, n}
	if n.Raft, err = raft.NewRaft(config, machine{fsm, n}, stores, stores, snapshots{disk.snapshots, n}, transport); err != nil {
		return nil, err
	}
	n.change(func(*Disk) { n.booted = n.Raft })
	// The library calls a filter at once, on the goroutine that changes the role.
	n.RegisterObserver(raft.NewObserver(nil, false, func(*raft.Observation) bool {
		n.show()
		return false
	}))
	return n, nil
}

// Crash stops the node, and returns when it no longer touches its disk.
func (n *Node) Crash() error {
	err := n.Shutdown().Error()
	n.trace.Crash()
	return err
}

func (n *Node) show() { n.change(func(*Disk) {}) }

// change prints the node's state after a change to its disk.
func (n *Node) change(change func(*Disk)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change(n.disk)
	state := n.disk.shown
	state.Role = "follower"
	if r := n.booted; r != nil {
		state.Commit = int(r.CommitIndex())
		switch role := r.State(); {
		case role == raft.Leader:
			state.Role = "leader"
		case role == raft.Candidate && state.Vote == n.id: // the library also calls a pre-vote that
			state.Role = "candidate"
		}
	}
	n.trace.State(state)
}

// store is a LogStore and a StableStore.
type store struct {
	*raft.InmemStore
	node *Node
}

// IsMonotonic has the library empty the log when it installs a snapshot, so
// that the log never has a gap.
func (store) IsMonotonic() bool { return true }

func (s store) StoreLog(log *raft.Log) error { return s.StoreLogs([]*raft.Log{log}) }

func (s store) StoreLogs(logs []*raft.Log) error {
	s.node.change(func(d *Disk) {
		if len(d.shown.Log) == 0 {
			d.shown.First = int(logs[0].Index)
		}
		d.shown.Log = d.shown.Log[:int(logs[0].Index)-d.shown.First]
		for _, log := range logs {
			d.shown.Log = append(d.shown.Log, entry{log.Term, command(log)})
		}
	})
	return s.InmemStore.StoreLogs(logs)
}

func command(log *raft.Log) any {
	if log.Type != raft.LogCommand {
		return nil
	}
	return string(log.Data)
}

// DeleteRange takes entries from the log's start, to compact it, or from its end.
func (s store) DeleteRange(first, last uint64) error {
	s.node.change(func(d *Disk) {
		log := &d.shown
		if int(first) > log.First {
			log.Log = log.Log[:min(int(first)-log.First, len(log.Log))]
		} else if int(last) >= log.First {
			log.Log, log.First = log.Log[min(int(last)+1-log.First, len(log.Log)):], int(last)+1
		}
		if len(log.Log) == 0 {
			log.First = log.SnapshotIndex + 1
		}
	})
	return s.InmemStore.DeleteRange(first, last)
}

func (s store) SetUint64(key []byte, value uint64) error {
	s.node.change(func(d *Disk) {
		switch string(key) {
		case "CurrentTerm":
			if int(value) != d.shown.Term {
				d.shown.Term, d.shown.Vote = int(value), -1
			}
		case "LastVoteTerm":
			d.voteTerm = value
		}
	})
	return s.InmemStore.SetUint64(key, value)
}

func (s store) Set(key, value []byte) error {
	s.node.change(func(d *Disk) {
		if candidate, err := strconv.Atoi(string(value)); err == nil && string(key) == "LastVoteCand" && int(d.voteTerm) == d.shown.Term {
			d.shown.Vote = candidate
		}
	})
	return s.InmemStore.Set(key, value)
}

// snapshots is a SnapshotStore. A snapshot, taken or received, counts once it is closed.
type snapshots struct {
	raft.SnapshotStore
	node *Node
}

func (s snapshots) Create(version raft.SnapshotVersion, index, term uint64, config raft.Configuration, configIndex uint64, t raft.Transport) (raft.SnapshotSink, error) {
	inner, err := s.SnapshotStore.Create(version, index, term, config, configIndex, t)
	return sink{inner, func(d *Disk) { d.shown.SnapshotIndex, d.shown.SnapshotTerm = int(index), int(term) }, s.node}, err
}

func (s snapshots) Open(id string) (*raft.SnapshotMeta, io.ReadCloser, error) {
	meta, data, err := s.SnapshotStore.Open(id)
	if err != nil {
		return nil, nil, err
	}
	return meta, opened{data, meta.Index}, nil
}

// opened carries a snapshot's index to the state machine, which the library does not tell it.
type opened struct {
	io.ReadCloser
	index uint64
}

type sink struct {
	raft.SnapshotSink
	closed func(*Disk)
	node   *Node
}

func (s sink) Close() error {
	s.node.change(s.closed)
	return s.SnapshotSink.Close()
}

// machine is an FSM. It never hears of no-ops and configurations.
type machine struct {
	raft.FSM
	node *Node
}

func (m machine) Apply(log *raft.Log) any {
	m.node.show()
	m.node.trace.Apply(int(log.Index), command(log))
	return m.FSM.Apply(log)
}

func (m machine) Restore(from io.ReadCloser) error {
	m.node.trace.ApplySnapshot(int(from.(raft.ReadCloserWrapper).WrappedReadCloser().(opened).index))
	return m.FSM.Restore(from)
}
