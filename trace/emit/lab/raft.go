// Package lab is a small Raft in the style of a course lab: one mutex, a
// goroutine for each RPC, a dummy at the head of the log. It is the example of
// docs/your-raft.md, and can be given a bug. It shares nothing with package raft.
package lab

import (
	"math/rand"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit"
	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

// Trace is set by the tester. While it is nil, nothing is printed.
var Trace *emit.Run

const (
	heartbeat       = 30 * time.Millisecond
	electionTimeout = 150 * time.Millisecond // the shortest; the longest is twice that
)

// LogEntry is an entry of the log.
type LogEntry struct {
	Term    int
	Command any
}

// Raft is one node.
type Raft struct {
	mu        sync.Mutex
	peers     []*labrpc.ClientEnd
	me        int
	persister *Persister
	applyCh   chan ApplyMsg
	applyCond *sync.Cond // signals that commitIndex has grown, or that the node is dead
	dead      bool
	trace     *emit.Node[LogEntry]

	currentTerm, votedFor, snapshotIndex int
	log                                  []LogEntry // log[0] stands for the snapshot
	snapshot                             []byte

	role                     string
	commitIndex, lastApplied int
	nextIndex, matchIndex    []int
	deadline                 time.Time // of the election timer, or of a leader's next heartbeat
}

// Make starts a node from its disk. The service reads the disk's snapshot itself,
// before this call, and gets on applyCh what follows it.
func Make(peers []*labrpc.ClientEnd, me int, persister *Persister, applyCh chan ApplyMsg) *Raft {
	rf := &Raft{peers: peers, me: me, persister: persister, applyCh: applyCh, role: "follower", votedFor: -1, log: []LogEntry{{}}}
	rf.applyCond = sync.NewCond(&rf.mu)
	rf.readPersist()
	rf.resetTimer()
	rf.trace = emit.Boot(Trace, me, func(e LogEntry) (int, any) { return e.Term, e.Command })
	rf.show()
	go rf.ticker()
	go rf.applier()
	return rf
}

func (rf *Raft) show() {
	rf.trace.State(emit.State[LogEntry]{
		Term: rf.currentTerm, Role: rf.role, Vote: rf.votedFor, Commit: rf.commitIndex,
		Log: rf.log, First: rf.snapshotIndex,
		SnapshotIndex: rf.snapshotIndex, SnapshotTerm: rf.log[0].Term,
		Next: rf.nextIndex, Match: rf.matchIndex,
	})
}

func (rf *Raft) unlock() {
	rf.show()
	rf.mu.Unlock()
}

// GetState returns the node's term, and whether it takes itself for the leader.
func (rf *Raft) GetState() (int, bool) {
	rf.mu.Lock()
	defer rf.unlock()
	return rf.currentTerm, rf.role == "leader"
}

// Start proposes a command, if this node leads. If it commits, it does so at index.
func (rf *Raft) Start(command any) (index, term int, isLeader bool) {
	rf.mu.Lock()
	defer rf.unlock()
	if rf.role != "leader" {
		return -1, rf.currentTerm, false
	}
	rf.log = append(rf.log, LogEntry{rf.currentTerm, command})
	rf.persist()
	rf.deadline = time.Now() // the next tick sends all that has come by then
	return rf.lastIndex(), rf.currentTerm, true
}

// Snapshot replaces the entries through index, which the service has applied.
func (rf *Raft) Snapshot(index int, snapshot []byte) {
	rf.mu.Lock()
	defer rf.unlock()
	if index <= rf.snapshotIndex {
		return // a leader's snapshot has come meanwhile
	}
	term := rf.entry(index).Term
	if Bug == SnapshotTerm {
		term = rf.currentTerm
	}
	rf.compact(index, term, snapshot, rf.entriesAfter(index))
}

// Kill stops the node. Its RPCs under way still run to their end.
func (rf *Raft) Kill() {
	rf.mu.Lock()
	defer rf.unlock()
	rf.dead = true
	rf.applyCond.Signal()
}

// durable is the state that outlives a crash, beside the snapshot.
type durable struct {
	Term, VotedFor, SnapshotIndex int
	Log                           []LogEntry
}

func (rf *Raft) persist() {
	rf.persister.Save(labrpc.Encode(durable{rf.currentTerm, rf.votedFor, rf.snapshotIndex, rf.log}), rf.snapshot)
}

func (rf *Raft) readPersist() {
	data := rf.persister.ReadRaftState()
	if len(data) == 0 {
		return
	}
	var d durable
	labrpc.Decode(data, &d)
	rf.currentTerm, rf.snapshotIndex, rf.log, rf.snapshot = d.Term, d.SnapshotIndex, d.Log, rf.persister.ReadSnapshot()
	rf.commitIndex, rf.lastApplied = d.SnapshotIndex, d.SnapshotIndex
	if Bug != ForgetVote {
		rf.votedFor = d.VotedFor
	}
}

func (rf *Raft) lastIndex() int { return rf.snapshotIndex + len(rf.log) - 1 }

func (rf *Raft) entry(index int) LogEntry { return rf.log[index-rf.snapshotIndex] }

// entriesAfter returns a copy, which can be used without the lock.
func (rf *Raft) entriesAfter(index int) []LogEntry {
	return append([]LogEntry(nil), rf.log[index+1-rf.snapshotIndex:]...)
}

// holds reports whether the log has an entry of that term at index.
func (rf *Raft) holds(index, term int) bool {
	return index <= rf.lastIndex() && rf.entry(index).Term == term
}

func (rf *Raft) resetTimer() {
	rf.deadline = time.Now().Add(electionTimeout + time.Duration(rand.Int63n(int64(electionTimeout))))
}

// see takes note of a term, and reports whether it is the current one.
func (rf *Raft) see(term int) bool {
	if term > rf.currentTerm {
		if rf.role == "leader" {
			rf.resetTimer()
		}
		rf.currentTerm, rf.votedFor, rf.role = term, -1, "follower"
		rf.persist()
	}
	return term == rf.currentTerm
}

func (rf *Raft) ticker() {
	for rf.tick() {
		if Bug != BusyLoop {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func (rf *Raft) tick() (alive bool) {
	rf.mu.Lock()
	defer rf.unlock()
	switch {
	case rf.dead || time.Now().Before(rf.deadline):
	case rf.role == "leader":
		rf.broadcast()
	default:
		rf.campaign()
	}
	return !rf.dead
}

// ask calls a peer in the background. done runs with the lock, if the reply
// comes while term and role still hold.
func (rf *Raft) ask(to int, method string, args any, reply interface{ term() int }, done func()) {
	term, role := rf.currentTerm, rf.role
	go func() {
		rpc := rf.trace.Send(to, args)
		ok := rf.peers[to].Call(method, args, reply)
		rpc.Done(ok, reply)

		rf.mu.Lock()
		defer rf.unlock()
		if ok && Bug == StaleReply && role == "leader" && reply.term() < rf.currentTerm && rf.role == role {
			done()
		} else if ok && rf.see(reply.term()) && rf.currentTerm == term && rf.role == role {
			done()
		}
	}()
}
