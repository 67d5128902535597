package sim

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Settings are a run's conditions at its start. Start from Defaults.
// SettingDocs describes each under the name that it has in scripts.
type Settings struct {
	Raft  Raft
	Seed  uint64
	Nodes uint64
	// Voters and Learners are the first configuration. No Voters means every node
	// that is not a learner.
	Voters, Learners trace.NodeSet

	Timeout     Range
	Heartbeat   trace.Time
	PreVote     PreVoteMode
	CheckQuorum bool
	NoOp        bool
	AnyQuorum   bool

	Backtracking             Backtracking
	MaxEntries, Pipeline     uint64
	MaxBytes, MaxUncommitted uint64 // 0 for no limit

	Reads        ReadMode
	ReadBatching bool
	Lease        trace.Time // 0 for the longest that is safe
	Drift        uint64

	SnapshotThreshold, ChunkSize uint64
	SnapshotTime                 trace.Time
	BlockingSnapshots            bool
	KeepEntries                  uint64
	// SnapshotSync makes a snapshot wait for a sync like any write, and
	// SnapshotsDiffer makes each node encode one state in bytes of its own.
	SnapshotSync, SnapshotsDiffer bool

	Delay, Disk                   Range
	Loss, Duplication, Reordering uint64
	Timers                        TimerMode
	// Batch is how long a node gathers inputs before it acts on them.
	Batch Range
	// AnyOrigin starts a node's clock at a random reading, each time that it boots.
	AnyOrigin bool

	ClientDelay                        Range
	ClientTimeout                      trace.Time
	WriteRate, ReadRate, Keys, Clients uint64

	// LendNoOp has the simulator propose an empty entry to a new leader that appends
	// none. No script can say so: it is for those that are borrowed from our own Raft.
	LendNoOp bool

	// Start gives nodes a term and a log to begin with, by node id.
	Start [MaxNodes + 1]Start
	// Broken lists the ids of the rules that are switched off.
	Broken []string
	// Inherited lists rules that the release which made this run did not keep. It
	// changes nothing, and only tells why those of them that are in Broken are there.
	Inherited []string
}

// Range is a span of time from which a value is drawn evenly.
type Range struct{ Min, Max trace.Time }

// PreVoteMode says whether and how nodes hold a trial election.
type PreVoteMode uint8

// The modes. PreVoteOwnTerm is a known mistake: a grant names the voter's own term.
const (
	PreVoteOff PreVoteMode = iota
	PreVoteOn
	PreVoteOwnTerm
)

// Backtracking says how far a leader's nextIndex falls on a rejection.
type Backtracking uint8

// The ways: past the follower's conflicting term, to that term's first index, or by one.
const (
	ByTerm Backtracking = iota
	ByIndex
	ByStep
)

// ReadMode says how a leader serves a get.
type ReadMode uint8

// The modes.
const (
	ReadsIndex ReadMode = iota
	ReadsLog
	ReadsLease
)

// TimerMode says which timers fire by themselves.
type TimerMode uint8

// The modes: all, clients' included; only those of leaders; none.
const (
	TimersAuto TimerMode = iota
	TimersLeader
	TimersManual
)

// Defaults returns plain Raft on five nodes, with the paper's timeouts, but for
// the settings that the implementation has fixed.
func Defaults(raft Raft) Settings {
	const ms = trace.Millisecond
	s := Settings{
		Raft: raft, Seed: 1, Nodes: 5,
		Timeout: Range{150 * ms, 300 * ms}, Heartbeat: 50 * ms, NoOp: true,
		MaxEntries: 64, Pipeline: 8,
		ReadBatching: true, Drift: 10,
		ChunkSize: 64, SnapshotTime: 20 * ms,
		Delay: Range{10 * ms, 15 * ms}, Disk: Range{1 * ms, 2 * ms},
		ClientDelay: Range{5 * ms, 5 * ms}, ClientTimeout: 200 * ms,
		Keys: 3, Clients: 5,
	}
	for name, value := range raft.Profile().Fixed {
		_ = s.Configure(append([]string{"set", name}, strings.Fields(value)...)...) // a Profile has only valid ones
	}
	return s
}

// Validate reports what cannot work together.
func (s *Settings) Validate() error {
	if s.Nodes < 1 || s.Nodes > MaxNodes {
		return words.Say("setup.nodes", MaxNodes, s.Nodes)
	}
	if absent := (s.Voters | s.Learners) >> s.Nodes << s.Nodes; absent != 0 {
		return words.Say("setup.absent", NodeNames(absent, ", "), s.Nodes)
	}
	if err := s.checkAbilities(); err != nil {
		return err
	}
	if err := s.Raft.Validate(s); err != nil {
		return err
	}
	return s.validateStart()
}

// Initial returns the first configuration.
func (s *Settings) Initial() trace.Config {
	if s.Voters == 0 {
		return trace.Config{Voters: trace.FirstNodes(s.Nodes) &^ s.Learners, Learners: s.Learners}
	}
	return trace.Config{Voters: s.Voters, Learners: s.Learners}
}

// InheritedIDs returns the ids of the rules that are off because an earlier release did not keep them.
func (s *Settings) InheritedIDs() (ids []string) {
	for _, r := range s.Inherited {
		if slices.Contains(s.Broken, r) {
			ids = append(ids, r)
		}
	}
	return ids
}

func (s *Settings) header(o Options) trace.Header {
	h := trace.Header{
		Name: o.Name, Recipe: o.Recipe, Broken: append([]string(nil), s.Broken...), Inherited: s.InheritedIDs(),
		Timeout: s.Timeout.Max, PreVote: s.PreVote != PreVoteOff, CheckQuorum: s.CheckQuorum, AnyQuorum: s.AnyQuorum,
	}
	s.Raft.Describe(s, &h)
	return h
}
