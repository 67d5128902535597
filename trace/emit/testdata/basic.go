// A run of two nodes that takes each step by hand.
package main

import (
	"os"
	"sync"

	"lab/emit"
)

var Trace *emit.Run

type LogEntry struct {
	Term    int
	Command any
}

type Raft struct {
	mu    sync.Mutex
	trace *emit.Node[LogEntry]

	currentTerm, votedFor, commitIndex, snapshotIndex int
	role                                              string
	log                                               []LogEntry
	nextIndex, matchIndex                             []int
}

func (rf *Raft) boot(me int) {
	rf.role, rf.commitIndex = "follower", 0
	rf.trace = emit.Boot(Trace, me, func(e LogEntry) (int, any) { return e.Term, e.Command })
	rf.show()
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

func (rf *Raft) step(f func()) {
	rf.mu.Lock()
	defer rf.unlock()
	f()
}

func main() {
	Trace = emit.Start(os.Stdout, 2)
	defer Trace.End()
	a, b := &Raft{votedFor: -1, log: []LogEntry{{}}}, &Raft{votedFor: -1, log: []LogEntry{{}}}
	a.boot(0)
	b.boot(1)
	Trace.Partition([]int{0, 1})
	a.step(func() { a.currentTerm, a.role, a.votedFor = 1, "candidate", 0 })
	b.step(func() { b.currentTerm, b.votedFor = 1, 0 })
	a.step(func() { a.role, a.nextIndex, a.matchIndex = "leader", []int{1, 1}, []int{0, 0} })

	Trace.Call("c", "put", "x", "1")
	entries := []LogEntry{{1, "put x 1"}, {1, "get x"}}
	a.step(func() { a.log = append(a.log, entries...) })
	b.step(func() { b.log = append(b.log, entries...) })
	a.step(func() {
		a.commitIndex = 2
		a.trace.Apply(1, "put x 1")
	})
	a.trace.Apply(2, "get x")
	Trace.Return("c", "")
	Trace.Call("c", "get", "x", "")
	Trace.Return("c", "1")

	Trace.Note("node 0 compacts its log, and restarts with commit index 0")
	a.step(func() { a.snapshotIndex, a.log = 1, a.log[1:] })
	a.trace.Crash()
	a.boot(0)
	a.step(func() { a.commitIndex = 2 })
	a.trace.Apply(2, "get x")
}
