package lab

import (
	"slices"
	"sync"
)

// Persister is a node's disk.
type Persister struct {
	mu                  sync.Mutex
	raftstate, snapshot []byte // replaced, and never changed in place
}

// MakePersister returns an empty disk.
func MakePersister() *Persister { return &Persister{} }

// Save writes the state and the snapshot in one step.
func (ps *Persister) Save(raftstate, snapshot []byte) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.raftstate, ps.snapshot = slices.Clone(raftstate), slices.Clone(snapshot)
}

// ReadRaftState returns the state that was saved last.
func (ps *Persister) ReadRaftState() []byte { return slices.Clone(ps.clone().raftstate) }

// ReadSnapshot returns the snapshot that was saved last.
func (ps *Persister) ReadSnapshot() []byte { return slices.Clone(ps.clone().snapshot) }

// Copy is the moment of a crash: the next life gets the copy, so what the node
// saves from now on is lost.
func (ps *Persister) Copy() *Persister {
	return ps.clone()
}

// Checkpoint is the same moment for a node that has a process of its own.
func (ps *Persister) Checkpoint() *Persister {
	return ps.clone()
}

func (ps *Persister) clone() *Persister {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return &Persister{raftstate: ps.raftstate, snapshot: ps.snapshot}
}
