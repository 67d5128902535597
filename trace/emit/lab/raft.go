// Package lab is a small Raft in the style of a course lab: one mutex, a
// goroutine for each RPC, a dummy at the head of the log. It is the example of
// docs/your-raft.md, and can be given a bug. It shares nothing with package raft.
package lab

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit"
)

// Trace is set by the tester. While it is nil, nothing is printed.
var Trace *emit.Run

// The bugs that a node can be given.
const (
	LongerLogWins = "longer-log-wins" // a voter compares the lengths of logs, and not their last terms
	OneStepBack   = "one-step-back"   // safe but slow: nextIndex falls by one in each heartbeat
	SnapshotTerm  = "snapshot-term"   // a node gives its snapshot the current term, and not that of the last entry
)

const heartbeat = 100 * time.Millisecond

// LogEntry is an entry of the log.
type LogEntry struct {
	Term    int
	Command any
}

// Disk is the state that outlives a crash. Log[0] stands for the snapshot.
type Disk struct {
	Term, VotedFor, SnapshotIndex int
	Log                           []LogEntry
}

// Host is what the tester gives a node.
type Host struct {
	Peers int
	Bug   string
	// Call runs a method of a peer, and reports whether the reply came back.
	Call  func(to int, method string, args, reply any) bool
	Save  func(Disk)
	Apply func(index int, command any)
}

// Raft is one node.
type Raft struct {
	mu    sync.Mutex
	host  Host
	me    int
	dead  bool
	trace *emit.Node[LogEntry]

	currentTerm, votedFor, snapshotIndex int
	log                                  []LogEntry

	role                     string
	commitIndex, lastApplied int
	nextIndex, matchIndex    []int
	deadline                 time.Time // of the election timer, or of a leader's next heartbeat
}

// Make starts a node from its disk.
func Make(me int, host Host, disk Disk) *Raft {
	rf := &Raft{
		host: host, me: me, role: "follower",
		currentTerm: disk.Term, votedFor: disk.VotedFor, snapshotIndex: disk.SnapshotIndex, log: disk.Log,
		commitIndex: disk.SnapshotIndex, lastApplied: disk.SnapshotIndex,
	}
	rf.resetTimer()
	rf.trace = emit.Boot(Trace, me, func(e LogEntry) (int, any) { return e.Term, e.Command })
	rf.show()
	go rf.ticker()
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

// Kill stops the node. Its RPCs under way still run to their end.
func (rf *Raft) Kill() {
	rf.mu.Lock()
	defer rf.unlock()
	rf.dead = true
}

// Start proposes a command, if this node leads.
func (rf *Raft) Start(command any) (isLeader bool) {
	rf.mu.Lock()
	defer rf.unlock()
	if rf.role != "leader" {
		return false
	}
	rf.log = append(rf.log, LogEntry{rf.currentTerm, command})
	rf.persist()
	return true
}

// Snapshot discards the entries that have been applied.
func (rf *Raft) Snapshot() {
	rf.mu.Lock()
	defer rf.unlock()
	index := rf.lastApplied
	term := rf.entry(index).Term
	if rf.host.Bug == SnapshotTerm {
		term = rf.currentTerm
	}
	rf.compact(index, term, rf.log[index+1-rf.snapshotIndex:])
}

// install takes a leader's snapshot.
func (rf *Raft) install(index, term int) {
	var rest []LogEntry
	if index <= rf.lastIndex() && rf.entry(index).Term == term {
		rest = rf.log[index+1-rf.snapshotIndex:]
	}
	rf.compact(index, term, rest)
	rf.trace.ApplySnapshot(index)
}

func (rf *Raft) compact(index, term int, rest []LogEntry) {
	rf.log, rf.snapshotIndex = append([]LogEntry{{Term: term}}, rest...), index
	rf.commitIndex, rf.lastApplied = max(rf.commitIndex, index), max(rf.lastApplied, index)
	rf.persist()
}

func (rf *Raft) persist() {
	if !rf.dead {
		rf.host.Save(Disk{rf.currentTerm, rf.votedFor, rf.snapshotIndex, slices.Clone(rf.log)})
	}
}

func (rf *Raft) lastIndex() int { return rf.snapshotIndex + len(rf.log) - 1 }

func (rf *Raft) entry(index int) LogEntry { return rf.log[index-rf.snapshotIndex] }

func (rf *Raft) resetTimer() { rf.deadline = time.Now().Add(3*heartbeat + rand.N(3*heartbeat)) }

// see takes note of a term, and reports whether it is the current one.
func (rf *Raft) see(term int) bool {
	if term > rf.currentTerm {
		rf.currentTerm, rf.votedFor, rf.role = term, -1, "follower"
		rf.persist()
	}
	return term == rf.currentTerm
}

func (rf *Raft) ticker() {
	for alive := true; alive; time.Sleep(10 * time.Millisecond) {
		rf.mu.Lock()
		switch alive = !rf.dead; {
		case !alive || time.Now().Before(rf.deadline):
		case rf.role == "leader":
			rf.broadcast()
		default:
			rf.campaign()
		}
		rf.unlock()
	}
}

// ask calls a peer in the background. done runs with the lock, if the reply
// comes while term and role still hold.
func (rf *Raft) ask(to int, method string, args any, reply interface{ term() int }, done func()) {
	term, role := rf.currentTerm, rf.role
	go func() {
		rpc := rf.trace.Send(to, args)
		ok := rf.host.Call(to, method, args, reply)
		rpc.Done(ok, reply)

		rf.mu.Lock()
		defer rf.unlock()
		if ok && rf.see(reply.term()) && rf.currentTerm == term && rf.role == role {
			done()
		}
	}()
}
