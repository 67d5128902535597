package lab

// InstallSnapshotArgs carries a snapshot. The entries after it come along, which saves a round trip.
type InstallSnapshotArgs struct {
	Term, LastIncludedIndex, LastIncludedTerm, LeaderCommit int
	Data                                                    []byte
	Entries                                                 []LogEntry
}

// InstallSnapshotReply answers it.
type InstallSnapshotReply struct{ Term int }

func (r *InstallSnapshotReply) term() int { return r.Term }

func (rf *Raft) sendSnapshot(to int) {
	args := &InstallSnapshotArgs{rf.currentTerm, rf.snapshotIndex, rf.log[0].Term, rf.commitIndex, rf.snapshot, rf.entriesAfter(rf.snapshotIndex)}
	rf.ask(to, "Raft.InstallSnapshot", args, new(InstallSnapshotReply), func() {
		rf.matched(to, args.LastIncludedIndex+len(args.Entries))
	})
}

// InstallSnapshot is the handler of that RPC.
func (rf *Raft) InstallSnapshot(args *InstallSnapshotArgs, reply *InstallSnapshotReply) {
	rf.mu.Lock()
	defer rf.unlock()
	defer rf.trace.Receive(args).Reply(reply)
	if rf.follow(args.Term) {
		rf.install(args.LastIncludedIndex, args.LastIncludedTerm, args.Data)
		rf.accept(args.LastIncludedIndex, args.Entries, args.LeaderCommit)
	}
	reply.Term = rf.currentTerm
}

// install takes a leader's snapshot, unless the node has come as far by itself (§7).
func (rf *Raft) install(index, term int, snapshot []byte) {
	if index <= rf.commitIndex {
		return
	}
	var rest []LogEntry
	if rf.holds(index, term) {
		rest = rf.entriesAfter(index)
	}
	rf.compact(index, term, snapshot, rest)
	rf.commit(index)
	if Bug == ApplyUnordered {
		go rf.deliver(rf.takeSnapshot())
	}
}

func (rf *Raft) compact(index, term int, snapshot []byte, rest []LogEntry) {
	rf.log, rf.snapshotIndex, rf.snapshot = append([]LogEntry{{Term: term}}, rest...), index, snapshot
	rf.persist()
}
