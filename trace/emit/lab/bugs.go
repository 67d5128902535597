package lab

import "os"

// Bug is the bug that every node has, or "" for none. The tests' flag -bug sets it too.
var Bug = os.Getenv("LAB_BUG")

// The bugs.
const (
	LongerLogWins  = "longer-log-wins" // a voter compares the lengths of logs, and not their last terms
	OneStepBack    = "one-step-back"   // safe but slow: nextIndex falls by one in each heartbeat
	SnapshotTerm   = "snapshot-term"   // a node gives its snapshot the current term, and not that of the last entry
	ApplyUnordered = "apply-unordered" // a leader's snapshot is applied by a goroutine of its own, so entries can overtake it
	SendUnderLock  = "send-under-lock" // the applier keeps the lock while it sends, so the service cannot call Snapshot
	BusyLoop       = "busy-loop"       // safe but wasteful: the ticker never sleeps
	ForgetVote     = "forget-vote"     // the vote is not restored after a crash
	OldTermCommit  = "old-term-commit" // a leader commits an entry of an earlier term by counting its replicas
	StaleReply     = "stale-reply"     // a leader accepts a reply to what it sent in an earlier term
	EndlessLoop    = "endless-loop"    // a leader that has an entry to commit loops for ever, with the lock
	Panic          = "panic"           // a follower reads past the end of the entries that it gets
)
