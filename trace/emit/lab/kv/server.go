// Package kv is a key-value service on the Raft of package lab.
package kv

import (
	"encoding/gob"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit/lab"
	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

const snapshotInterval = 5

func init() { gob.Register(Op{}) }

// Op is a request, and a command in the log. A clerk numbers its own from 1.
type Op struct {
	Clerk, Seq       int
	Kind, Key, Value string // Kind is "get" or "append"
}

// Reply answers an Op. If it is not OK, the Op may still take effect.
type Reply struct {
	OK    bool
	Value string
}

// store is the replicated state.
type store struct {
	Values map[string]string
	Latest map[int]result // by clerk, so that a retry takes effect only once
}

type result struct {
	Seq   int
	Value string
}

// Server is one replica.
type Server struct {
	Raft *lab.Raft

	mu    sync.Mutex
	store store
}

// StartServer starts a replica from its disk.
func StartServer(peers []*labrpc.ClientEnd, me int, persister *lab.Persister) *Server {
	s := &Server{store: restore(persister.ReadSnapshot())}
	applyCh := make(chan lab.ApplyMsg)
	s.Raft = lab.Make(peers, me, persister, applyCh)
	go func() {
		for m := range applyCh {
			s.apply(m)
		}
	}()
	return s
}

func restore(snapshot []byte) store {
	s := store{map[string]string{}, map[int]result{}}
	labrpc.Decode(snapshot, &s)
	return s
}

func (s *Server) apply(m lab.ApplyMsg) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.SnapshotValid {
		s.store = restore(m.Snapshot)
		return
	}
	if op := m.Command.(Op); op.Seq > s.store.Latest[op.Clerk].Seq {
		if op.Kind == "append" {
			s.store.Values[op.Key] += op.Value
		}
		s.store.Latest[op.Clerk] = result{op.Seq, s.store.Values[op.Key]}
	}
	if m.CommandIndex%snapshotInterval == 0 {
		s.Raft.Snapshot(m.CommandIndex, labrpc.Encode(s.store))
	}
}

// Do is the handler of a clerk's RPC. It gives up after a while, since a leader
// cannot tell that it is cut off.
func (s *Server) Do(op *Op, reply *Reply) {
	if _, _, isLeader := s.Raft.Start(*op); !isLeader {
		return
	}
	for range 50 {
		time.Sleep(10 * time.Millisecond)
		s.mu.Lock()
		latest := s.store.Latest[op.Clerk]
		s.mu.Unlock()
		if latest.Seq == op.Seq {
			*reply = Reply{true, latest.Value}
			return
		}
	}
}
