package trace

import (
	"slices"
	"strconv"
	"strings"
)

// State is the cluster as the events so far describe it. It records what was
// reported and judges nothing.
type State struct {
	Events  int // how many have been folded in
	Time    Time
	Nodes   []Node // node id is Nodes[id-1]
	Initial Config
	Faults  Faults

	facts   Facts
	entries *entryTable
}

// Node is the state of one node. While it is down, that is its state at the crash.
type Node struct {
	ID   NodeID
	Name string
	Down bool
	Role Role
	Term uint64
	Vote NodeID
	Log  Log
	// View is the membership that it has reported as its own, or nil.
	View *Config

	Snapshot uint64 // the last index that is compacted
	Commit   uint64
	Applied  uint64

	// What is known to be on disk: a term, the vote in it, and Log through Synced.
	SyncedTerm uint64
	SyncedVote NodeID
	Synced     uint64
	// ShowsSyncs says that the trace reports this node's syncs. Otherwise all that
	// it holds counts as on disk.
	ShowsSyncs bool

	// The election timer runs from TimerStart to TimerEnd; both are 0 if it does not.
	TimerStart, TimerEnd Time
	// Peers is what a leader has reported of its followers, in order of report.
	Peers []PeerProgress
}

// PeerProgress is a leader's nextIndex and matchIndex for one follower.
type PeerProgress struct {
	ID          NodeID
	Next, Match uint64
}

// NewState returns the state before any event of a source with these facts.
func NewState(facts Facts) *State {
	return &State{facts: facts, entries: &entryTable{first: map[position]*Entry{}, rivals: map[rival]*Entry{}, mislabelled: map[position]*Entry{}}}
}

// Clone returns a copy that can be folded further on its own, in time that does
// not depend on the length of the logs. Copies must stay on one goroutine.
func (s *State) Clone() *State {
	c := *s
	c.Nodes = slices.Clone(s.Nodes)
	for i := range c.Nodes {
		c.Nodes[i].Peers = slices.Clone(c.Nodes[i].Peers)
	}
	return &c
}

// Node returns the node with that id, which must have booted.
func (s *State) Node(id NodeID) *Node { return &s.Nodes[id-1] }

// Name returns the name of a node, or "none" for 0.
func (s *State) Name(id NodeID) string {
	switch {
	case id == 0:
		return "none"
	case int(id) > len(s.Nodes):
		return "#" + strconv.Itoa(int(id))
	}
	return s.Node(id).Name
}

// Lettered is what a sentence calls a node of that name. A bare number would read
// as a term or an index, so it gets an "n" in front.
func Lettered(name string) string {
	if strings.Trim(name, "0123456789") == "" {
		return "n" + name
	}
	return name
}

// Names lists the nodes of a set: "S1, S3".
func (s *State) Names(set NodeSet) string {
	var names []string
	for id := range set.All() {
		names = append(names, s.Name(id))
	}
	return strings.Join(names, ", ")
}

// Everyone returns the nodes that have booted.
func (s *State) Everyone() NodeSet { return FirstNodes(len(s.Nodes)) }

// Where returns the nodes of which something is true.
func (s *State) Where(is func(*Node) bool) (set NodeSet) {
	for i := range s.Nodes {
		if is(&s.Nodes[i]) {
			set |= SetOf(s.Nodes[i].ID)
		}
	}
	return set
}

// Config returns the membership according to a log: its latest, committed or not.
func (s *State) Config(l Log) Config {
	if e := l.ConfigEntry(); e != nil {
		return *e.Payload.Config
	}
	return s.Initial
}

// ConfigOf returns the membership by which a node acts.
func (s *State) ConfigOf(n *Node) Config {
	if n.View != nil && n.Log.ConfigEntry() == nil {
		return *n.View
	}
	return s.Config(n.Log)
}

// Leader returns the leader with the highest term, or nil.
func (s *State) Leader() *Node {
	var leader *Node
	for i := range s.Nodes {
		if n := &s.Nodes[i]; n.Role == Leader && (leader == nil || n.Term > leader.Term) {
			leader = n
		}
	}
	return leader
}

// FirstSeen returns the first entry that any log had with this index and term,
// or nil.
func (s *State) FirstSeen(index, term uint64) *Entry {
	return s.entries.firstAt(position{index, term})
}
