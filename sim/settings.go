package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/trace"
)

// Settings are a run's conditions at its start. Start from Defaults.
// SettingDocs describes each under the name that it has in scripts.
type Settings struct {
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

	Backtracking             raft.Backtracking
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

	// Start gives nodes a term and a log to begin with, by node id.
	Start [MaxNodes + 1]Start
	// Broken lists the rules that are switched off.
	Broken []raft.Rule
	// Inherited lists rules that the release which made this run did not keep. It
	// changes nothing, and only tells why those of them that are in Broken are there.
	Inherited []raft.Rule
}

// Range is a span of time from which a value is drawn evenly.
type Range struct{ Min, Max trace.Time }

// PreVoteMode says whether and how nodes hold a trial election.
type PreVoteMode uint8

// The modes. PreVoteOwnTerm is a known mistake: see raft.PreVoteEchoesTerm.
const (
	PreVoteOff PreVoteMode = iota
	PreVoteOn
	PreVoteOwnTerm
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

// Defaults returns plain Raft on five nodes, with the paper's timeouts.
func Defaults() Settings {
	const ms = trace.Millisecond
	return Settings{
		Seed: 1, Nodes: 5,
		Timeout: Range{150 * ms, 300 * ms}, Heartbeat: 50 * ms, NoOp: true,
		MaxEntries: 64, Pipeline: 8,
		ReadBatching: true, Drift: 10,
		ChunkSize: 64, SnapshotTime: 20 * ms,
		Delay: Range{10 * ms, 15 * ms}, Disk: Range{1 * ms, 2 * ms},
		ClientDelay: Range{5 * ms, 5 * ms}, ClientTimeout: 200 * ms,
		Keys: 3, Clients: 5,
	}
}

// Validate reports what cannot work together.
func (s *Settings) Validate() error {
	if s.Nodes < 1 || s.Nodes > MaxNodes {
		return fmt.Errorf("a cluster has 1 to %d nodes, not %d", MaxNodes, s.Nodes)
	}
	if absent := (s.Voters | s.Learners) >> s.Nodes << s.Nodes; absent != 0 {
		return fmt.Errorf("the first configuration names %s, but there are only %d nodes", nodeNames(absent, ", "), s.Nodes)
	}
	cfg := s.raftConfig(1)
	cfg.Jitter = func() time.Duration { return 0 }
	if _, err := raft.New(cfg, raft.Saved{}, 0); err != nil {
		return err
	}
	return s.validateStart()
}

func (s *Settings) initial() raft.Membership {
	voters := s.Voters
	if voters == 0 {
		voters = trace.FirstNodes(s.Nodes) &^ s.Learners
	}
	return raft.Membership{Voters: raftIDs(voters), Learners: raftIDs(s.Learners)}
}

func (s *Settings) raftConfig(id trace.NodeID) raft.Config {
	broken := s.Broken
	if s.PreVote == PreVoteOwnTerm {
		broken = append(slices.Clip(broken), raft.PreVoteEchoesTerm)
	}
	return raft.Config{
		ID: raft.ID(id), Initial: s.initial(),
		ElectionTimeout: duration(s.Timeout.Min), Heartbeat: duration(s.Heartbeat),
		SkipPreVote: s.PreVote == PreVoteOff, SkipCheckQuorum: !s.CheckQuorum, SkipNoOp: !s.NoOp,
		Backtracking: s.Backtracking, MaxEntries: int(s.MaxEntries), MaxInFlight: int(s.Pipeline), ChunkSize: int(s.ChunkSize),
		MaxBytes: cmp.Or(int(s.MaxBytes), math.MaxInt), MaxUncommitted: cmp.Or(int(s.MaxUncommitted), math.MaxInt), KeepEntries: cmp.Or(int(s.KeepEntries), -1),
		UnbatchedReads: !s.ReadBatching, Leases: s.Reads == ReadsLease, Lease: duration(s.Lease), MaxDrift: int(s.Drift),
		Unsafe: raft.BreakRaft(broken...),
	}
}

// InheritedIDs returns the ids of the rules that are off because an earlier release did not keep them.
func (s *Settings) InheritedIDs() (ids []string) {
	for _, r := range s.Inherited {
		if slices.Contains(s.Broken, r) {
			ids = append(ids, r.String())
		}
	}
	return ids
}

func (s *Settings) header(o Options) trace.Header {
	h := trace.Header{
		Name: o.Name, Recipe: o.Recipe, Source: "sim", Facts: trace.AllFacts, Inherited: s.InheritedIDs(),
		Timeout: s.Timeout.Max, MinTimeout: s.Timeout.Min, Heartbeat: s.Heartbeat,
		PreVote: s.PreVote != PreVoteOff, CheckQuorum: s.CheckQuorum, AnyQuorum: s.AnyQuorum,
	}
	for _, r := range s.Broken {
		h.Broken = append(h.Broken, r.String())
	}
	if s.PreVote == PreVoteOwnTerm {
		h.Broken = append(h.Broken, raft.PreVoteEchoesTerm.String())
	}
	return h
}
