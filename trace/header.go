package trace

// Facts says what the source of a trace is able to report. A check that needs
// more is not run; a kind of event that merely did not occur disables nothing.
// The bits are part of the file format.
type Facts uint64

// The facts that a source may supply.
const (
	// FactOrder: events are in their true order, and none is missing. Without it,
	// different nodes may be slightly out of step, and a state may be skipped.
	FactOrder Facts = 1 << iota
	// FactSyncs: Sync events. Without it, whatever a node holds counts as synced.
	FactSyncs
	// FactMessages: every message is reported, with true Term, OK and Index.
	FactMessages
	// FactApplies: every entry that a node applies is reported, no-ops included.
	FactApplies
	// unusedFact is set in files of earlier releases, and means nothing.
	unusedFact
	// FactSessions: payloads name their request, and an Apply says if it was Skipped.
	FactSessions
	// FactDigests: Apply and Snapshot events have a Digest.
	FactDigests
	// FactMembership: a Cluster event and Config payloads give every membership.
	FactMembership
	// FactTiming: times are true, Fault events are complete, and Header.Timeout is set.
	FactTiming

	// AllFacts is what the simulator supplies.
	AllFacts = (FactQuorumsFirst - 1) &^ unusedFact

	// FactQuorumsFirst is a part of FactOrder: a vote or a copy is reported before
	// the election or the commit that counts it.
	FactQuorumsFirst Facts = FactTiming << 1
	// FactHandOvers: a state machine starts empty, and each snapshot that it takes is reported as an Apply.
	FactHandOvers = FactQuorumsFirst << 1
)

// Has reports whether f includes all of want.
func (f Facts) Has(want Facts) bool { return f&want == want }

// FromProgram is the Source of a run in which the simulator drove another program.
const FromProgram = "program"

// Header describes one run.
type Header struct {
	Name   string
	Source string // "sim", FromProgram, "jsonl", "etcd" or "jepsen"
	Facts  Facts
	// Test is the test that printed the run, and Group the Raft group, if the input names them.
	Test, Group string

	// Recipe is the script that makes this run again, if there is one.
	Recipe string
	// Broken lists the rules of Raft that were switched off.
	Broken []string
	// Inherited lists those of them that are bugs of the earlier release which made
	// the run, and Unexamined says that nobody could tell. Both follow from the
	// recipe, and are not stored.
	Inherited  []string
	Unexamined bool

	// Timeout is the longest election timeout. With PreVote and CheckQuorum, it
	// sets what progress can be expected.
	Timeout              Time
	PreVote, CheckQuorum bool
	// MinTimeout is the shortest election timeout, and Heartbeat the time between
	// heartbeats. Both are 0 if unknown.
	MinTimeout, Heartbeat Time
	// AnyQuorum demands progress of any linked quorum, whatever the other nodes
	// reach, although Raft promises that only with both of those on.
	AnyQuorum bool

	// Files names the text files that Event.File refers to. A trace file keeps
	// the names without the folders that they share.
	Files []string
}

// ShowsNodes reports whether the source can tell of a node's state. A history of
// clients names nodes only as the ends of a cut.
func (h *Header) ShowsNodes() bool { return h.Source != "jepsen" }
