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
	CountVoteOnce:         {"count-vote-once", "A candidate counts each voter once, even if the same vote arrives twice."},
	IgnoreOldTermReply:    {"ignore-old-term-reply", "A reply from an earlier term is dropped."},
	NewTermPerElection:    {"new-term-per-election", "A node increases its term before it starts an election."},
	StepDownOnHigherTerm:  {"step-down-on-higher-term", "A leader that sees a higher term becomes a follower."},
	OneVotePerTerm:        {"one-vote-per-term", "A node clears its vote only when its term increases."},
	PersistVote:           {"persist-vote", "A node persists its vote before it tells any other node."},
	ElectionRestriction:   {"election-restriction", "A node does not vote for a candidate whose log is behind its own."},
	ResetTimerOnGrantOnly: {"reset-timer-on-grant-only", "RequestVote resets the election timer only if the node grants its vote."},

	CheckPreviousEntry:     {"check-previous-entry", "A follower accepts entries only if its log has the leader's previous entry."},
	CommitOwnTerm:          {"commit-own-term", "A leader commits by counting copies only for entries of its own term."},
	TruncateOnConflictOnly: {"truncate-on-conflict-only", "A follower truncates its log only at an entry that conflicts with the leader's."},
	CommitVerifiedOnly:     {"commit-verified-only", "A follower commits only up to the last entry that AppendEntries has verified."},
	AckVerifiedOnly:        {"ack-verified-only", "A follower acknowledges only what AppendEntries has verified, not its whole log."},
	AppendIdempotent:       {"append-idempotent", "A follower skips the entries that it already has."},

	TwoPhaseReconfig:     {"two-phase-reconfig", "A change of several voters goes through a joint configuration."},
	CommitBeforeReconfig: {"commit-before-reconfig", "A leader commits an entry of its own term before it changes the membership."},
	OneReconfigAtATime:   {"one-reconfig-at-a-time", "A membership change starts only after the previous one is committed."},
	JointQuorum:          {"joint-quorum", "A joint configuration needs a majority of the old voters and of the new voters."},
	LearnerVotes:         {"learner-votes", "A node answers a request for its vote even if it believes it is a learner."},

	ConfirmLeadership:    {"confirm-leadership", "A leader hears from a quorum before it answers a read."},
	ReadAfterNoOp:        {"read-after-noop", "A leader answers reads only after it has committed an entry of its own term."},
	FreshReadRound:       {"fresh-read-round", "Only heartbeats sent after a read arrived can confirm it."},
	LeaseEndsOnTransfer:  {"lease-ends-on-transfer", "A leader that has sent TimeoutNow has no lease for the rest of its term."},
	LeaseSurvivesRestart: {"lease-survives-restart", "With leases, a restarted node does not vote or start an election for one election timeout."},
	LeaseFromSend:        {"lease-from-send", "A lease starts when the heartbeat is sent, not at the reply or at the election."},
	DedupClientRequest:   {"dedup-client-request", "The state machine executes each request once, and gives a retry the stored answer."},

	SyncBeforeAck:         {"sync-before-ack", "A copy of an entry counts only after it is persisted, even the leader's copy."},
	RestartAsFollower:     {"restart-as-follower", "A leader that restarts comes back as a follower."},
	IgnoreStaleSnapshot:   {"ignore-stale-snapshot", "A node removes no entries for a snapshot that its log or commit index already covers."},
	SnapshotDropsConflict: {"snapshot-drops-conflict", "A node that installs a snapshot discards its log, unless the log has the snapshot's last entry."},

	ReviewDuringReads:       {"review-during-reads", "A leader checks its quorum and resends TimeoutNow even while reads keep arriving."},
	FinishSnapshot:          {"finish-snapshot", "A leader finishes sending one snapshot, even if it takes newer ones meanwhile."},
	KeepLogForFollower:      {"keep-log-for-follower", "A leader keeps the entries after a snapshot that it sends, until the follower has caught up."},
	TellRemovedNode:         {"tell-removed-node", "A leader keeps sending to a removed node until that node knows of its removal."},
	CatchUpInRounds:         {"catch-up-in-rounds", "A learner is promoted when it is less than an election timeout behind, even if it is still missing entries."},
	IgnoreFormerMemberReply: {"ignore-former-member-reply", "If a node is removed and added again, the leader drops its replies from before the removal."},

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
