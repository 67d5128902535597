package raft

import "slices"

// Reason is why a node did, or declined to do, something. It holds no prose:
// whoever shows a Decision words it from the ID and the operands.
type Reason struct {
	ID      string
	Section string // of the paper or the thesis
	Rule    Rule   // the rule at work, or NoRule
	// Operands describe a Decision's Values, and Nodes names its set, if any.
	Operands []Operand
	Nodes    string
}

// Operand is a value that a decision rests on.
type Operand struct {
	Name string
	Unit Unit
}

// Unit says how to read an operand.
type Unit uint8

// The units.
const (
	Number   Unit = iota // a term, an index or a count
	NodeID               // an ID, perhaps None
	Duration             // a time.Duration
)

var reasons []*Reason

// Reasons returns every reason that a node can give.
func Reasons() []*Reason { return slices.Clone(reasons) }

func reason(id, section string, rule Rule, operands ...Operand) *Reason {
	r := &Reason{ID: id, Section: section, Rule: rule, Operands: operands}
	reasons = append(reasons, r)
	return r
}

func (r *Reason) with(nodes string) *Reason {
	r.Nodes = nodes
	return r
}

func num(name string) Operand  { return Operand{name, Number} }
func who(name string) Operand  { return Operand{name, NodeID} }
func span(name string) Operand { return Operand{name, Duration} }

// Operands that several reasons share.
var (
	twoTerms = []Operand{who("from"), num("term"), num("currentTerm")}
	twoLogs  = []Operand{who("candidate"), num("term"), num("lastLogIndex"), num("lastLogTerm"), num("ownIndex"), num("ownTerm")}
	counted  = []Operand{num("index"), num("term"), num("currentTerm")}
	fallback = []Operand{who("follower"), num("probed"), num("nextIndex"), num("conflictTerm")}
	install  = []Operand{who("leader"), num("index"), num("term"), num("lastIndex")}
)

// Terms and elections.
var (
	staleRequest = reason("stale-request", "§5.1", NoRule, twoTerms...)
	staleReply   = reason("stale-reply", "§5.1", IgnoreOldTermReply, twoTerms...)
	higherTerm   = reason("higher-term", "§5.1", StepDownOnHigherTerm, twoTerms...)
	leaderFound  = reason("leader-found", "§5.2", NoRule, who("leader"), num("term"))

	notAVoter          = reason("not-a-voter", "thesis §4.2.1", NoRule)
	promiseKept        = reason("promise-kept", "thesis §6.4.1", NoRule, span("left"))
	electionStarted    = reason("election-started", "§5.2", NewTermPerElection, num("term"), num("lastLogIndex"), num("lastLogTerm"))
	voteGranted        = reason("vote-granted", "§5.2", ElectionRestriction, twoLogs...)
	voteSpent          = reason("vote-spent", "§5.2", OneVotePerTerm, who("candidate"), num("term"), who("votedFor"))
	voteRefusedLog     = reason("vote-refused-log", "§5.4.1", ElectionRestriction, twoLogs...)
	voteRefusedLearner = reason("vote-refused-learner", "thesis §4.1", LearnerVotes, who("candidate"), num("term"))
	voteIgnored        = reason("vote-ignored", "§6", NoRule, who("candidate"), num("term"), who("leader"))
	electionWon        = reason("election-won", "§5.2", CountVoteOnce, num("term")).with("votes")

	preVoteStarted       = reason("pre-vote-started", "thesis §9.6", NoRule, num("term"))
	preVoteGranted       = reason("pre-vote-granted", "thesis §9.6", ElectionRestriction, twoLogs...)
	preVoteRefusedLog    = reason("pre-vote-refused-log", "thesis §9.6", ElectionRestriction, twoLogs...)
	preVoteRefusedTerm   = reason("pre-vote-refused-term", "thesis §9.6", NoRule, who("candidate"), num("term"), num("currentTerm"))
	preVoteRefusedLeader = reason("pre-vote-refused-leader", "thesis §9.6", NoRule, who("candidate"), num("term"), who("leader"))
	preVoteWon           = reason("pre-vote-won", "thesis §9.6", CountVoteOnce, num("term")).with("votes")

	quorumLost = reason("quorum-lost", "thesis §6.2", NoRule, span("silence"), span("timeout"))

	transferStarted   = reason("transfer-started", "thesis §3.10", NoRule, who("target"), num("matchIndex"), num("lastIndex"))
	transferBlocks    = reason("transfer-blocks", "thesis §3.10", NoRule, who("target"))
	transferReady     = reason("transfer-ready", "thesis §3.10", LeaseEndsOnTransfer, who("target"), num("matchIndex"))
	transferAbandoned = reason("transfer-abandoned", "thesis §3.10", NoRule, who("target"), span("timeout"))
	toldToStand       = reason("told-to-stand", "thesis §3.10", NoRule, who("leader"))
)

// Replication and commitment.
var (
	appendAccepted    = reason("append-accepted", "§5.3", CheckPreviousEntry, who("leader"), num("prevLogIndex"), num("prevLogTerm"), num("entries"))
	appendRepeated    = reason("append-repeated", "§5.5", AppendIdempotent, who("leader"), num("first"), num("last"), num("lastIndex"))
	conflictTruncated = reason("conflict-truncated", "§5.3", TruncateOnConflictOnly, who("leader"), num("index"), num("ownTerm"), num("leaderTerm"))
	rejectedShort     = reason("rejected-short", "§5.3", CheckPreviousEntry, who("leader"), num("prevLogIndex"), num("lastIndex"))
	rejectedConflict  = reason("rejected-conflict", "§5.3", CheckPreviousEntry, who("leader"), num("prevLogIndex"), num("prevLogTerm"), num("ownTerm"))

	staleRejection      = reason("stale-rejection", "§5.3", NoRule, who("follower"), num("probed"), num("nextIndex"))
	backtrackedOne      = reason("backtracked-one", "§5.3", NoRule, fallback...)
	backtrackedToEnd    = reason("backtracked-to-end", "§5.3", NoRule, fallback...)
	backtrackedToIndex  = reason("backtracked-to-index", "§5.3", NoRule, fallback...)
	backtrackedPastTerm = reason("backtracked-past-term", "§5.3", NoRule, fallback...)

	committed      = reason("committed", "§5.3", CommitOwnTerm, counted...).with("copies")
	commitWithheld = reason("commit-withheld", "§5.4.2", CommitOwnTerm, counted...).with("copies")
	commitLearned  = reason("commit-learned", "§5.3", CommitVerifiedOnly, who("leader"), num("index"), num("leaderCommit"), num("verified"))
)

// Snapshots, membership and reads.
var (
	snapshotNeeded      = reason("snapshot-needed", "§7", NoRule, who("follower"), num("nextIndex"), num("index"))
	logKept             = reason("log-kept", "§7", KeepLogForFollower, who("follower"), num("after"), num("index"))
	snapshotStale       = reason("snapshot-stale", "§7", IgnoreStaleSnapshot, who("leader"), num("index"), num("commitIndex"))
	snapshotKeepsLog    = reason("snapshot-keeps-log", "§7", IgnoreStaleSnapshot, install...)
	snapshotReplacesLog = reason("snapshot-replaces-log", "§7", SnapshotDropsConflict, install...)

	changeInProgress   = reason("change-in-progress", "thesis §4.1", OneReconfigAtATime, num("index"), num("commitIndex"))
	changeTooEarly     = reason("change-too-early", "thesis §4.1", CommitBeforeReconfig, num("currentTerm"), num("commitIndex"))
	promotionWaits     = reason("promotion-waits", "thesis §4.2.1", NoRule, who("learner"), num("matchIndex"), num("commitIndex"))
	promotionReady     = reason("promotion-ready", "thesis §4.2.1", CatchUpInRounds, who("learner"), num("round"), span("took"))
	promotionAbandoned = reason("promotion-abandoned", "thesis §4.2.1", CatchUpInRounds, who("learner"), num("round"), num("matchIndex"), num("commitIndex"))
	changeDirect       = reason("change-direct", "thesis §4.1", TwoPhaseReconfig, num("differing")).with("voters")
	changeJoint        = reason("change-joint", "§6", TwoPhaseReconfig, num("differing")).with("voters")
	jointCommitted     = reason("joint-committed", "§6", JointQuorum, num("index")).with("voters")
	leaderRemoved      = reason("leader-removed", "§6", NoRule, num("index"))
	removedTold        = reason("removed-told", "§6", TellRemovedNode, who("follower"), num("index"))
	removedUnreachable = reason("removed-unreachable", "§6", TellRemovedNode, who("follower"), num("index"), num("matchIndex"))
	formerMemberReply  = reason("former-member-reply", "thesis §4.1", IgnoreFormerMemberReply, who("follower"))

	readAwaitsCommit    = reason("read-awaits-commit", "§8", ReadAfterNoOp, num("currentTerm"), num("commitIndex"))
	readAwaitsRound     = reason("read-awaits-round", "§8", ConfirmLeadership, num("index"), num("round"))
	readAwaitsNextRound = reason("read-awaits-next-round", "thesis §6.4", FreshReadRound, num("index"), num("round"))
	readConfirmed       = reason("read-confirmed", "§8", FreshReadRound, num("index"), num("round"))
	readUnconfirmed     = reason("read-unconfirmed", "§8", ConfirmLeadership, num("index"))
	readLeased          = reason("read-leased", "thesis §6.4.1", LeaseFromSend, num("index"), span("left"))
)
