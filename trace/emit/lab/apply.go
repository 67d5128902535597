package lab

// ApplyMsg hands the service a committed command, or a snapshot that replaces its state.
type ApplyMsg struct {
	CommandValid bool
	Command      any
	CommandIndex int

	SnapshotValid bool
	Snapshot      []byte
	SnapshotTerm  int
	SnapshotIndex int
}

// applier is the only sender on applyCh, which keeps entries and snapshots in order.
func (rf *Raft) applier() {
	rf.mu.Lock()
	defer rf.unlock()
	for !rf.dead {
		var m ApplyMsg
		switch {
		case rf.lastApplied < rf.snapshotIndex:
			m = rf.takeSnapshot()
		case rf.lastApplied < min(rf.commitIndex, rf.lastIndex()):
			m = rf.takeEntry()
		default:
			rf.show()
			rf.applyCond.Wait()
			continue
		}
		if Bug == SendUnderLock {
			rf.deliver(m)
			continue
		}
		rf.unlock() // the service may call Snapshot before it receives again
		rf.deliver(m)
		rf.mu.Lock()
	}
}

func (rf *Raft) takeEntry() ApplyMsg {
	rf.lastApplied++
	return ApplyMsg{CommandValid: true, Command: rf.entry(rf.lastApplied).Command, CommandIndex: rf.lastApplied}
}

func (rf *Raft) takeSnapshot() ApplyMsg {
	rf.lastApplied = rf.snapshotIndex
	return ApplyMsg{SnapshotValid: true, Snapshot: rf.snapshot, SnapshotTerm: rf.log[0].Term, SnapshotIndex: rf.snapshotIndex}
}

func (rf *Raft) deliver(m ApplyMsg) {
	if m.SnapshotValid {
		rf.trace.ApplySnapshot(m.SnapshotIndex)
	} else {
		rf.trace.Apply(m.CommandIndex, m.Command)
	}
	rf.applyCh <- m
}
