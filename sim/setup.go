package sim

// This file is the text form of Settings: the lines that open a script.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// SettingDoc describes a setting.
type SettingDoc struct {
	Name, Meaning string
	Values        string // what it accepts
	Live          bool   // it may change during a run
	// Needs is what a Raft must be able to do for another value than its default.
	Needs Ability
}

type setting struct {
	SettingDoc
	read  func(*Settings, *Words)
	write func(*Settings) string
	copy  func(to, from *Settings)
}

// needing marks a setting that only a Raft with this ability follows.
func (s setting) needing(a Ability) setting {
	s.Needs = a
	return s
}

// optional is needing for a setting that is an ability of its own.
func (s setting) optional() setting { return s.needing(Ability(s.Name)) }

const live, fixed = true, false

var settings = []setting{
	count("seed", fixed, 0, 1<<64-1, "the seed for all random numbers", func(s *Settings) *uint64 { return &s.Seed }),
	count("nodes", fixed, 1, MaxNodes, "how many nodes there are at the start", func(s *Settings) *uint64 { return &s.Nodes }),
	nodes("voters", "all", "the initial voters; `all` is every node that is not a learner", func(s *Settings) *trace.NodeSet { return &s.Voters }).needing(CanChange),
	nodes("learners", "none", "the initial learners", func(s *Settings) *trace.NodeSet { return &s.Learners }).needing(CanChange),
	span("timeout", fixed, trace.Millisecond, "the election timeout", func(s *Settings) *Range { return &s.Timeout }),
	period("heartbeat", trace.Millisecond/2, "the time between heartbeats", func(s *Settings) *trace.Time { return &s.Heartbeat }),
	choice("pre-vote", fixed, "off on own-term", "a trial round before each election; `own-term` is a known mistake", func(s *Settings) *PreVoteMode { return &s.PreVote }).optional(),
	toggle("check-quorum", "a leader steps down if it cannot reach a majority, and nodes that hear from a leader ignore RequestVote", func(s *Settings) *bool { return &s.CheckQuorum }).optional(),
	toggle("any-quorum", "the progress check requires progress from any connected quorum, even without pre-vote and check-quorum", func(s *Settings) *bool { return &s.AnyQuorum }),
	toggle("no-op", "a new leader appends an empty entry", func(s *Settings) *bool { return &s.NoOp }).optional(),
	choice("backtracking", fixed, "term index step", "how far nextIndex goes back after a rejection", func(s *Settings) *Backtracking { return &s.Backtracking }).optional(),
	count("max-entries", fixed, 1, 10_000, "the maximum number of entries in one AppendEntries", func(s *Settings) *uint64 { return &s.MaxEntries }).optional(),
	count("pipeline", fixed, 1, 256, "the maximum number of AppendEntries in flight to one follower", func(s *Settings) *uint64 { return &s.Pipeline }).optional(),
	count("max-bytes", fixed, 0, 1<<30, "the maximum bytes of commands in one AppendEntries; 0 is no limit", func(s *Settings) *uint64 { return &s.MaxBytes }).optional(),
	count("max-uncommitted", fixed, 0, 1<<30, "a leader refuses writes when it has this many bytes of uncommitted entries; 0 is no limit", func(s *Settings) *uint64 { return &s.MaxUncommitted }).optional(),
	choice("reads", fixed, "index log lease", "how a get is served", func(s *Settings) *ReadMode { return &s.Reads }).needing(CanRead),
	toggle("read-batching", "waiting reads share a round of heartbeats", func(s *Settings) *bool { return &s.ReadBatching }).optional(),
	period("lease", 0, "the length of a lease; 0ms is the longest that is safe", func(s *Settings) *trace.Time { return &s.Lease }).optional(),
	percent("drift", fixed, 1, 50, "how much clock drift a lease tolerates", func(s *Settings) *uint64 { return &s.Drift }),
	count("snapshot-threshold", live, 0, 1_000_000, "a node takes a snapshot after applying this many entries since the last one; 0 is never", func(s *Settings) *uint64 { return &s.SnapshotThreshold }).needing(CanSnapshot),
	period("snapshot-time", 0, "how long writing a snapshot takes", func(s *Settings) *trace.Time { return &s.SnapshotTime }).needing(CanSnapshot),
	toggle("snapshot-blocking", "a node does nothing else while it writes a snapshot", func(s *Settings) *bool { return &s.BlockingSnapshots }).needing(CanSnapshot),
	toggle("snapshot-sync", "a snapshot is on disk only after a sync, so a crash can lose it", func(s *Settings) *bool { return &s.SnapshotSync }).optional(),
	toggle("snapshots-differ", "each node encodes the same state as different bytes", func(s *Settings) *bool { return &s.SnapshotsDiffer }).optional(),
	count("keep-entries", fixed, 0, 1_000_000, "how many entries a node keeps in memory for followers, although its snapshot covers them", func(s *Settings) *uint64 { return &s.KeepEntries }).optional(),
	count("chunk-size", fixed, 1, 1<<20, "the bytes of snapshot in one message", func(s *Settings) *uint64 { return &s.ChunkSize }).optional(),
	span("delay", live, 1, "how long a message between nodes takes", func(s *Settings) *Range { return &s.Delay }),
	span("disk", live, 0, "how long a disk sync (fsync) takes", func(s *Settings) *Range { return &s.Disk }),
	percent("loss", live, 0, 100, "the percentage of messages that are lost", func(s *Settings) *uint64 { return &s.Loss }),
	percent("duplication", live, 0, 100, "the percentage of messages that arrive twice", func(s *Settings) *uint64 { return &s.Duplication }),
	percent("reordering", live, 0, 100, "the percentage of messages that arrive late, by up to ten times the delay", func(s *Settings) *uint64 { return &s.Reordering }),
	choice("timers", live, "auto leader manual", "which timers fire by themselves: all, only leaders', or none", func(s *Settings) *TimerMode { return &s.Timers }),
	span("batch", fixed, 0, "how long a node gathers inputs before it sends, writes and applies", func(s *Settings) *Range { return &s.Batch }).optional(),
	toggle("any-origin", "a node's clock starts at a random time, up to a day before or after zero", func(s *Settings) *bool { return &s.AnyOrigin }).optional(),
	span("client-delay", live, 1, "how long a message to or from a client takes", func(s *Settings) *Range { return &s.ClientDelay }),
	period("client-timeout", trace.Millisecond, "how long a client waits before it tries the next node", func(s *Settings) *trace.Time { return &s.ClientTimeout }),
	count("write-rate", live, 0, 100_000, "how many puts per second clients send automatically", func(s *Settings) *uint64 { return &s.WriteRate }),
	count("read-rate", live, 0, 100_000, "how many gets per second clients send automatically", func(s *Settings) *uint64 { return &s.ReadRate }),
	count("keys", live, 1, 1_000_000, "how many keys the automatic requests use", func(s *Settings) *uint64 { return &s.Keys }),
	count("clients", live, 1, MaxClients, "how many automatic requests may be pending at once", func(s *Settings) *uint64 { return &s.Clients }),
}

func define[T any](doc SettingDoc, field func(*Settings) *T, read func(*Words) T, write func(T) string) setting {
	return setting{
		SettingDoc: doc,
		read:       func(s *Settings, w *Words) { *field(s) = read(w) },
		write:      func(s *Settings) string { return write(*field(s)) },
		copy:       func(to, from *Settings) { *field(to) = *field(from) },
	}
}

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }

func count(name string, live bool, least, most uint64, meaning string, field func(*Settings) *uint64) setting {
	return define(SettingDoc{name, meaning, decimal(least) + " to " + decimal(most), live, ""}, field,
		func(w *Words) uint64 { return w.Number(least, most) }, decimal)
}

func percent(name string, live bool, least, most uint64, meaning string, field func(*Settings) *uint64) setting {
	return define(SettingDoc{name, meaning, decimal(least) + "% to " + decimal(most) + "%", live, ""}, field,
		func(w *Words) uint64 { return w.percent(least, most) }, func(n uint64) string { return decimal(n) + "%" })
}

func period(name string, least trace.Time, meaning string, field func(*Settings) *trace.Time) setting {
	return define(SettingDoc{name, meaning, "a time", fixed, ""}, field,
		func(w *Words) trace.Time { return w.Time(least) }, trace.Time.String)
}

func span(name string, live bool, least trace.Time, meaning string, field func(*Settings) *Range) setting {
	return define(SettingDoc{name, meaning, "a time or a range", live, ""}, field,
		func(w *Words) Range { return w.span(least) }, Range.String)
}

func choice[T ~uint8](name string, live bool, names, meaning string, field func(*Settings) *T) setting {
	options := strings.Fields(names)
	return define(SettingDoc{name, meaning, strings.Join(options, ", "), live, ""}, field,
		func(w *Words) T { return T(w.OneOf(options...)) }, func(v T) string { return options[v] })
}

func toggle(name, meaning string, field func(*Settings) *bool) setting {
	return define(SettingDoc{name, meaning, "off, on", fixed, ""}, field,
		func(w *Words) bool { return w.OneOf("off", "on") == 1 },
		func(on bool) string { return map[bool]string{false: "off", true: "on"}[on] })
}

func nodes(name, empty, meaning string, field func(*Settings) *trace.NodeSet) setting {
	read := func(w *Words) trace.NodeSet {
		if w.Accept(empty) {
			return 0
		}
		return w.nodeSet()
	}
	write := func(set trace.NodeSet) string {
		if set == 0 {
			return empty
		}
		return NodeNames(set, " ")
	}
	return define(SettingDoc{name, meaning, "nodes, or " + empty, fixed, ""}, field, read, write)
}

func (r Range) String() string {
	if r.Min == r.Max {
		return r.Min.String()
	}
	return r.Min.String() + ".." + r.Max.String()
}

// NodeNames lists the names of some nodes.
func NodeNames(set trace.NodeSet, separator string) string {
	var names []string
	for id := range set.All() {
		names = append(names, endpoint(id).String())
	}
	return strings.Join(names, separator)
}

// SettingDocs describes every setting.
func SettingDocs() []SettingDoc {
	docs := make([]SettingDoc, len(settings))
	for i := range settings {
		docs[i] = settings[i].SettingDoc
	}
	return docs
}

var settingNames = NamesOf(settings, func(s setting) string { return s.Name })

func (w *Words) setting() *setting { return &settings[w.Pick(words.Say("kind.setting"), settingNames)] }

// Value returns a setting as a script writes it, or "" if there is no such setting.
func (s *Settings) Value(name string) string {
	if i := slices.Index(settingNames, name); i >= 0 {
		return settings[i].write(s)
	}
	return ""
}

// Configure takes one line of set-up, split into words: "set NAME VALUE",
// "break RULE", or "start NODE [term N] [log TERM...]".
func (s *Settings) Configure(line ...string) error {
	w := NewWords(line)
	switch w.OneOf("set", "break", "start") {
	case 0:
		w.setting().read(s, w)
	case 1:
		s.readBreak(w)
	default:
		s.readStart(w)
	}
	return w.End()
}

func (s *Settings) readBreak(w *Words) {
	if w.For(s.Raft).Require(CanBreak, "break "+w.Peek()); w.err != nil {
		return
	}
	p := w.profile
	if rule := p.Rules[w.Pick(words.Say("kind.rule"), p.RuleIDs())].ID; w.err == nil && !slices.Contains(s.Broken, rule) {
		s.Broken = append(slices.Clip(s.Broken), rule)
	}
}

// Lines returns the set-up lines that give these settings. With all set it
// writes every setting out, as a recipe must, since defaults may change.
func (s *Settings) Lines(all bool) []string {
	var lines []string
	defaults := Defaults(s.Raft)
	for _, each := range settings {
		if value := each.write(s); all || value != each.write(&defaults) {
			lines = append(lines, fmt.Sprintf("set %s %s", each.Name, value))
		}
	}
	lines = append(lines, s.startLines()...)
	for _, rule := range s.Broken {
		lines = append(lines, "break "+rule)
	}
	return lines
}
