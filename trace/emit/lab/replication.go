package lab

import (
	"slices"
	"time"
)

func (rf *Raft) broadcast() {
	rf.deadline = time.Now().Add(heartbeat)
	for to := range rf.host.Peers {
		if to != rf.me {
			rf.replicate(to)
		}
	}
}

// AppendEntriesArgs carries entries. With Install set, the previous entry is the
// end of a snapshot that the follower is to take first.
type AppendEntriesArgs struct {
	Term, PrevLogIndex, PrevLogTerm, LeaderCommit int
	Entries                                       []LogEntry
	Install                                       bool
}

// AppendEntriesReply answers it.
type AppendEntriesReply struct {
	Term      int
	Success   bool
	RetryFrom int
}

func (r *AppendEntriesReply) term() int { return r.Term }

func (rf *Raft) replicate(to int) {
	prev := max(rf.nextIndex[to]-1, rf.snapshotIndex)
	args := &AppendEntriesArgs{rf.currentTerm, prev, rf.entry(prev).Term, rf.commitIndex, slices.Clone(rf.log[prev+1-rf.snapshotIndex:]), prev >= rf.nextIndex[to]}
	reply := new(AppendEntriesReply)
	rf.ask(to, "AppendEntries", args, reply, func() {
		switch {
		case reply.Success:
			rf.matchIndex[to] = max(rf.matchIndex[to], prev+len(args.Entries))
			rf.nextIndex[to] = rf.matchIndex[to] + 1
			rf.advanceCommit()
		case rf.host.Bug == OneStepBack:
			rf.nextIndex[to] = prev
		default:
			rf.nextIndex[to] = reply.RetryFrom
		}
	})
}

// AppendEntries is the handler of that RPC.
func (rf *Raft) AppendEntries(args *AppendEntriesArgs, reply *AppendEntriesReply) {
	rf.mu.Lock()
	defer rf.unlock()
	defer rf.trace.Receive(args).Reply(reply)
	if rf.see(args.Term) {
		reply.Success, reply.RetryFrom = rf.follow(args)
	}
	reply.Term = rf.currentTerm
}

func (rf *Raft) follow(args *AppendEntriesArgs) (ok bool, retryFrom int) {
	rf.role = "follower"
	rf.resetTimer()
	prev := args.PrevLogIndex
	if args.Install && prev > rf.commitIndex {
		rf.install(prev, args.PrevLogTerm)
	}
	if prev > rf.commitIndex && (prev > rf.lastIndex() || rf.entry(prev).Term != args.PrevLogTerm) {
		return false, rf.commitIndex + 1
	}
	for i, e := range args.Entries {
		index := prev + 1 + i
		if index > rf.lastIndex() || index > rf.snapshotIndex && rf.entry(index).Term != e.Term {
			rf.log = append(rf.log[:index-rf.snapshotIndex], args.Entries[i:]...)
			rf.persist()
			break
		}
	}
	rf.commit(min(args.LeaderCommit, prev+len(args.Entries)))
	return true, 0
}

func (rf *Raft) advanceCommit() {
	rf.matchIndex[rf.me] = rf.lastIndex()
	index := slices.Sorted(slices.Values(rf.matchIndex))[(rf.host.Peers-1)/2]
	if index > rf.commitIndex && rf.entry(index).Term == rf.currentTerm {
		rf.commit(index)
	}
}

func (rf *Raft) commit(index int) {
	rf.commitIndex = max(rf.commitIndex, index)
	for rf.lastApplied < min(rf.commitIndex, rf.lastIndex()) {
		rf.lastApplied++
		command := rf.entry(rf.lastApplied).Command
		rf.trace.Apply(rf.lastApplied, command)
		rf.host.Apply(rf.lastApplied, command)
	}
}
