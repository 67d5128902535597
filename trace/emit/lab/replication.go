package lab

import "time"

// AppendEntriesArgs carries entries, or none as a heartbeat.
type AppendEntriesArgs struct {
	Term, PrevLogIndex, PrevLogTerm, LeaderCommit int
	Entries                                       []LogEntry
}

// AppendEntriesReply answers it.
type AppendEntriesReply struct {
	Term      int
	Success   bool
	RetryFrom int
}

func (r *AppendEntriesReply) term() int { return r.Term }

func (rf *Raft) broadcast() {
	rf.deadline = time.Now().Add(heartbeat)
	rf.advanceCommit() // a node without peers gets no reply to do it for
	for to := range rf.peers {
		switch {
		case to == rf.me:
		case rf.nextIndex[to] <= rf.snapshotIndex:
			rf.sendSnapshot(to)
		default:
			rf.sendEntries(to)
		}
	}
}

func (rf *Raft) sendEntries(to int) {
	prev := rf.nextIndex[to] - 1
	args := &AppendEntriesArgs{rf.currentTerm, prev, rf.entry(prev).Term, rf.commitIndex, rf.entriesAfter(prev)}
	reply := new(AppendEntriesReply)
	rf.ask(to, "Raft.AppendEntries", args, reply, func() {
		switch {
		case reply.Success:
			rf.matched(to, prev+len(args.Entries))
		case Bug == OneStepBack:
			rf.nextIndex[to] = prev
		default:
			rf.nextIndex[to] = max(reply.RetryFrom, rf.matchIndex[to]+1)
		}
	})
}

// matched takes note that a follower has the log through index. Replies may come in any order.
func (rf *Raft) matched(peer, index int) {
	rf.matchIndex[peer] = max(rf.matchIndex[peer], index)
	rf.nextIndex[peer] = rf.matchIndex[peer] + 1
	rf.advanceCommit()
}

// AppendEntries is the handler of that RPC.
func (rf *Raft) AppendEntries(args *AppendEntriesArgs, reply *AppendEntriesReply) {
	rf.mu.Lock()
	defer rf.unlock()
	defer rf.trace.Receive(args).Reply(reply)
	current := rf.follow(args.Term)
	reply.Term = rf.currentTerm
	switch {
	case !current:
	// What is committed matches the log of every later leader.
	case args.PrevLogIndex <= rf.commitIndex || rf.holds(args.PrevLogIndex, args.PrevLogTerm):
		rf.accept(args.PrevLogIndex, args.Entries, args.LeaderCommit)
		reply.Success = true
	default:
		reply.RetryFrom = rf.commitIndex + 1
	}
}

// follow takes note of a leader, and reports whether its term is the current one.
func (rf *Raft) follow(term int) bool {
	if !rf.see(term) {
		return false
	}
	rf.role = "follower"
	rf.resetTimer()
	return true
}

// accept takes the leader's entries after prev. Only a conflict truncates the
// log, since a request may be older than one that has come already.
func (rf *Raft) accept(prev int, entries []LogEntry, leaderCommit int) {
	for i, e := range entries {
		if Bug == Panic {
			e = entries[i+len(entries)]
		}
		if index := prev + 1 + i; index > rf.snapshotIndex && !rf.holds(index, e.Term) {
			rf.log = append(rf.log[:index-rf.snapshotIndex], entries[i:]...)
			rf.persist()
			break
		}
	}
	rf.commit(min(leaderCommit, prev+len(entries)))
}

// advanceCommit commits the last entry of the leader's own term that a majority has (§5.4.2).
func (rf *Raft) advanceCommit() {
	rf.matchIndex[rf.me] = rf.lastIndex()
	for index := rf.lastIndex(); index > rf.commitIndex; {
		replicas := 0
		for _, match := range rf.matchIndex {
			if match >= index {
				replicas++
			}
		}
		if 2*replicas > len(rf.peers) && (rf.entry(index).Term == rf.currentTerm || Bug == OldTermCommit) {
			rf.commit(index)
		}
		if Bug != EndlessLoop {
			index--
		}
	}
}

func (rf *Raft) commit(index int) {
	if index > rf.commitIndex {
		rf.commitIndex = index
		rf.applyCond.Signal()
	}
}
