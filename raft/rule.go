package raft

// Rule is a rule of Raft that can be switched off, to show what it prevents.
// Search for a rule's name to find the one place that enforces it.
type Rule uint8

// The rules.
const (
	NoRule Rule = iota

	CountVoteOnce
	IgnoreOldTermReply
	NewTermPerElection
	StepDownOnHigherTerm
	OneVotePerTerm
	PersistVote
	ElectionRestriction
	ResetTimerOnGrantOnly

	CheckPreviousEntry
	CommitOwnTerm
	TruncateOnConflictOnly
	CommitVerifiedOnly
	AckVerifiedOnly
	AppendIdempotent

	TwoPhaseReconfig
	CommitBeforeReconfig
	OneReconfigAtATime
	JointQuorum
	LearnerVotes

	ConfirmLeadership
	ReadAfterNoOp
	FreshReadRound
	LeaseEndsOnTransfer
	LeaseSurvivesRestart
	LeaseFromSend
	DedupClientRequest // enforced by the state machine: see package kv

	SyncBeforeAck
	RestartAsFollower
	IgnoreStaleSnapshot
	SnapshotDropsConflict

	ReviewDuringReads
	FinishSnapshot
	KeepLogForFollower
	TellRemovedNode
	CatchUpInRounds
	IgnoreFormerMemberReply

	// PreVoteEchoesTerm is a detail of an optional feature, and not among Rules.
	PreVoteEchoesTerm
)

var rules = [...]struct{ id, summary string }{
	CountVoteOnce:         {"count-vote-once", "A candidate counts each voter once, however often its grant arrives."},
	IgnoreOldTermReply:    {"ignore-old-term-reply", "A reply from an earlier term is dropped."},
	NewTermPerElection:    {"new-term-per-election", "A node raises its term before it stands."},
	StepDownOnHigherTerm:  {"step-down-on-higher-term", "A leader that sees a higher term becomes a follower."},
	OneVotePerTerm:        {"one-vote-per-term", "A vote is cleared only when the term rises."},
	PersistVote:           {"persist-vote", "A vote is on disk before anybody hears of it."},
	ElectionRestriction:   {"election-restriction", "No vote goes to a candidate whose log is behind the voter's."},
	ResetTimerOnGrantOnly: {"reset-timer-on-grant-only", "A request for a vote restarts the election timer only if it is granted."},

	CheckPreviousEntry:     {"check-previous-entry", "Entries are accepted only after the entry that precedes them in the leader's log."},
	CommitOwnTerm:          {"commit-own-term", "A leader commits by counting copies only for entries of its own term."},
	TruncateOnConflictOnly: {"truncate-on-conflict-only", "A follower removes entries only from one that conflicts with the leader's."},
	CommitVerifiedOnly:     {"commit-verified-only", "A follower commits no further than the append has verified."},
	AckVerifiedOnly:        {"ack-verified-only", "A follower acknowledges what the append has verified, not its whole log."},
	AppendIdempotent:       {"append-idempotent", "A follower skips the entries that it already holds."},

	TwoPhaseReconfig:     {"two-phase-reconfig", "Several voters change only by way of a joint configuration."},
	CommitBeforeReconfig: {"commit-before-reconfig", "A leader commits an entry of its own term before it changes the membership."},
	OneReconfigAtATime:   {"one-reconfig-at-a-time", "No change of membership starts before the last one is committed."},
	JointQuorum:          {"joint-quorum", "A joint configuration needs a majority of each side."},
	LearnerVotes:         {"learner-votes", "A node answers a request for its vote even if it believes it is a learner."},

	ConfirmLeadership:    {"confirm-leadership", "A leader hears from a quorum before it answers a read."},
	ReadAfterNoOp:        {"read-after-noop", "A leader answers no read before it has committed in its own term."},
	FreshReadRound:       {"fresh-read-round", "Only heartbeats sent after a read arrived can confirm it."},
	LeaseEndsOnTransfer:  {"lease-ends-on-transfer", "A leader that has sent TimeoutNow has no lease for the rest of its term."},
	LeaseSurvivesRestart: {"lease-survives-restart", "With leases, a restarted node neither votes nor stands for one election timeout."},
	LeaseFromSend:        {"lease-from-send", "A lease runs from the sending of a heartbeat, not from its reply or from the election."},
	DedupClientRequest:   {"dedup-client-request", "The state machine runs each request once, and repeats the stored answer."},

	SyncBeforeAck:         {"sync-before-ack", "A copy of an entry counts, the leader's too, only once it is on disk."},
	RestartAsFollower:     {"restart-as-follower", "A leader that restarts does not resume its term."},
	IgnoreStaleSnapshot:   {"ignore-stale-snapshot", "A snapshot that the log or the commit index already covers removes nothing."},
	SnapshotDropsConflict: {"snapshot-drops-conflict", "An installed snapshot discards a log that lacks its last entry."},

	ReviewDuringReads:       {"review-during-reads", "Steady reads do not keep a leader from checking its quorum, or from repeating TimeoutNow."},
	FinishSnapshot:          {"finish-snapshot", "A leader finishes sending one snapshot, even if it takes newer ones meanwhile."},
	KeepLogForFollower:      {"keep-log-for-follower", "A leader keeps the entries after a snapshot that it sends, until the follower has caught up."},
	TellRemovedNode:         {"tell-removed-node", "A leader goes on sending to a node that it removes, until that node knows."},
	CatchUpInRounds:         {"catch-up-in-rounds", "A learner is promoted once it is less than an election timeout behind, not only once it has everything."},
	IgnoreFormerMemberReply: {"ignore-former-member-reply", "A reply that a node sent before it was removed and added again is dropped."},

	PreVoteEchoesTerm: {"pre-vote-echoes-term", "A pre-vote grant names the term asked for, and a stale request is refused aloud."},
}

// Rules returns the rules that every Raft needs, in order.
func Rules() []Rule {
	var all []Rule
	for r := NoRule + 1; r < PreVoteEchoesTerm; r++ {
		all = append(all, r)
	}
	return all
}

// String returns the rule's id, such as "commit-own-term".
func (r Rule) String() string { return rules[r].id }

// Summary states the rule in a sentence.
func (r Rule) Summary() string { return rules[r].summary }

// Liveness reports whether a cluster without the rule stalls, as against losing data.
func (r Rule) Liveness() bool {
	return r == ResetTimerOnGrantOnly || r == LearnerVotes || ReviewDuringReads <= r && r <= IgnoreFormerMemberReply
}

// Broken is a set of rules that are switched off. Only [BreakRaft] makes one
// that is not empty, so no literal, flag or decoded file can do so by accident.
type Broken struct{ bits uint64 }

// BreakRaft returns a set of rules to switch off. A node that is given one
// loses data.
func BreakRaft(off ...Rule) Broken {
	var b Broken
	for _, r := range off {
		b.bits |= 1 << r
	}
	return b
}

// Has reports whether a rule is switched off.
func (b Broken) Has(r Rule) bool { return b.bits&(1<<r) != 0 }

func (n *Node) breaks(r Rule) bool { return n.cfg.Unsafe.Has(r) }
