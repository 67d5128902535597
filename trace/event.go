// Package trace defines what a run of Raft leaves behind: its events, the
// cluster state that they fold into, and the file and link that carry them.
//
// A trace is all that the checker, the page and the CLI ever see. This package
// therefore knows no Raft implementation, ours included.
package trace

import (
	"strconv"
	"time"
)

// Time is microseconds since the start of the run.
type Time int64

// Units of Time.
const (
	Millisecond Time = 1000
	Second           = 1000 * Millisecond
)

// String gives the time in milliseconds, exactly: "12ms", "12.045ms".
func (t Time) String() string {
	return strconv.FormatFloat(float64(t)/float64(Millisecond), 'f', -1, 64) + "ms"
}

// Duration returns the same length of time.
func (t Time) Duration() time.Duration { return time.Duration(t) * time.Microsecond }

// Kind says what an event reports. The numbers are part of the file format.
type Kind uint8

// The kinds of event, each with the fields of Event that it uses.
const (
	Boot     Kind = iota + 1 // Node, the next unused one, exists and is named Text
	Cluster                  // Config is the membership that holds before any log entry; with Node, as that node sees it
	Term                     // Node is in Term. A different term clears its vote
	Become                   // Node has Role
	Vote                     // Node's vote in its current term is Peer, or nobody's
	Append                   // Node's log has Index, Term, Payload: a new last entry, or one it had, restated
	Truncate                 // Node's entries from Index on are gone
	Sync                     // Node's disk holds Term, the vote for Peer, and its current log through Index
	Commit                   // Node's commit index is Index
	Apply                    // Node applied Index: Payload, Skipped, Digest; or, if Installed, a snapshot through Index
	Snapshot                 // Node's log through Index is a snapshot: Term, Config, Digest, Installed. Later entries stay
	Crash                    // Node is down
	Restart                  // Node is up, a follower with commit index 0. Restored events tell what it recovered

	Send      // Msg leaves
	Deliver   // Msg arrives
	Drop      // Msg is lost; Text may say how: "loss", "cut", "down" or "action"
	Duplicate // the network makes Msg, a copy of another
	Hold      // Msg stops on its way
	Release   // Msg moves again, and is due at Deadline

	Fault  // the faults in force are now Faults
	Call   // a client starts Op
	Return // the client's latest call ends; Op has Client and, for a get, Value
	Action // somebody did Text, a line of script
	Note   // Text, a remark for the timeline

	// No check rests on these three, which are for display and for stories.

	Timer    // Node's election timer restarted and runs to Deadline; 0 stops it
	Progress // leader Node has next index Next and match index Index for Peer; with two zeros, it has none
	Decision // Node decided for the reason Text, from the operands Fields

	Wipe    // Node has lost its disk on purpose, and is from now on a new node of the same name
	Unsure  // the reader of the input has a Doubt, perhaps about Node
	Result  // the test that made the run ended: Text is its Outcome, and Fields are the tester's lines, by number
	Failure // an assertion of Node's own failed: Text is what should have held. Or a program did: Text says how, and Fields are the end of its standard error

	// Kinds is one more than the highest Kind.
	Kinds
)

var kindNames = [Kinds]string{
	"", "boot", "cluster", "term", "role", "vote", "append", "truncate", "sync", "commit", "apply",
	"snapshot", "crash", "restart", "send", "deliver", "drop", "duplicate", "hold", "release",
	"fault", "call", "return", "action", "note", "timer", "progress", "decision",
	"wipe", "doubt", "result", "failure",
}

func (k Kind) String() string { return kindNames[k] }

// The outcomes of a test, as the Text of a Result.
const (
	Passed   = "passed"
	Skipped  = "skipped"
	Failed   = "failed"
	Panicked = "panicked"
	TimedOut = "timed-out"
	Raced    = "raced" // the race detector found a data race
)

// Role is a node's part in its current term.
type Role uint8

// The roles. The numbers are part of the file format.
const (
	Follower Role = iota
	PreCandidate
	Candidate
	Leader
)

func (r Role) String() string {
	return [...]string{"follower", "pre-candidate", "candidate", "leader"}[r]
}

// Event is one fact about a run. Events are numbered from 1 in the order of
// the trace, which respects causality. What an event points to is never
// changed, so a copy of the struct may be kept.
type Event struct {
	Kind Kind
	Node NodeID // where it happened; 0 for a client or the network
	Peer NodeID
	Role Role

	// Restored marks a Term, Vote, Append, Truncate, Commit or Snapshot that is
	// not a step of the protocol, but what the node found on disk at start-up.
	Restored bool
	// Installed marks a Snapshot that replaced the node's state machine, as
	// opposed to one that the node took of it. On an Apply, it marks the moment
	// at which the state machine is handed that snapshot.
	Installed bool
	// Skipped marks an Apply of a request that had already taken effect.
	Skipped bool

	// Digest is a hash of the state machine after an Apply, or in a Snapshot.
	// Without FactDigests, 0 means unknown.
	Digest uint32

	Time  Time // never falls
	Cause int  // the number of the earlier event that led to this one, or 0

	// File and Line place an event that was read from text: an index into
	// Header.Files, and a line counted from 1.
	File, Line int32
	// Source is the "file:line" of the traced program that caused the event, if known.
	Source string

	Term, Index, Next uint64
	Deadline          Time
	Text              string
	Payload           *Payload // nil if unknown
	Config            *Config
	Msg               *Message
	Op                *Op
	Faults            *Faults
	Doubt             *Doubt
	Fields            []Field
}

// Field is a named value that is shown. The only one that a check reads is the
// "offset" of an InstallSnapshotReply: how many bytes the follower holds.
type Field struct{ Name, Value string }

// Lookup returns the value of the first field with a name.
func Lookup(fields []Field, name string) (value string, found bool) {
	for _, f := range fields {
		if f.Name == name {
			return f.Value, true
		}
	}
	return "", false
}

// Payload is what a log entry holds. A no-op is the zero Payload.
type Payload struct {
	Data   string  // opaque, but equal data has equal text
	Op     *Op     // a request to the key-value store
	Config *Config // a change of membership
}

// Matches reports whether p and q may be the same payload. One that is
// unknown matches any.
func (p *Payload) Matches(q *Payload) bool {
	return p == nil || q == nil || p == q ||
		p.Data == q.Data && sameValue(p.Op, q.Op) && sameValue(p.Config, q.Config)
}

func sameValue[T comparable](a, b *T) bool {
	return a == b || a != nil && b != nil && *a == *b
}

// OpKind is an operation of the key-value store.
type OpKind uint8

// The operations. The numbers are part of the file format.
const (
	OpGet OpKind = iota
	OpPut
	OpAppend
	OpCas // compare-and-set: writes Value if the key holds Old
	OpDelete
)

func (k OpKind) String() string { return [...]string{"get", "put", "append", "cas", "delete"}[k] }

// Op is a client's operation. All its retries are the same Op.
type Op struct {
	Client string
	Seq    uint64 // with Client, the request's identity; 0 if unknown
	Kind   OpKind
	Once   bool // on a Call: the client will not retry
	Failed bool // on a Return: the operation did not take effect, and never will
	// Ties, on a Call, counts the Returns just before it that the source stamped
	// with the same time. Those of other clients may have come after it.
	Ties       uint32
	Key, Value string
	Old        string // what an OpCas expects
}

// String gives the short form that fits a log cell: "x=1", "x+=1", "get x".
func (o *Op) String() string {
	switch o.Kind {
	case OpPut:
		return o.Key + "=" + o.Value
	case OpAppend:
		return o.Key + "+=" + o.Value
	case OpCas:
		return o.Key + "=" + o.Value + " if " + o.Old
	case OpDelete:
		return "delete " + o.Key
	default:
		return "get " + o.Key
	}
}

// Faults are the standing faults of a run, other than crashed nodes and
// single held messages. The zero value is a healthy cluster.
type Faults struct {
	Cut     []Route // routes that lose every message
	Stalled []Route // routes that hold every message
	Paused  NodeSet // nodes that take no step
	Stuck   NodeSet // nodes whose disk finishes no sync
	Loss    uint64  // the percentage of other messages that is lost
	Manual  bool    // some timers fire only by hand
	Slow    bool    // messages or disks may be too slow for the timeouts
	Clocks  []Clock // clocks that do not keep true time
}

// Route is one direction of the link between two nodes.
type Route struct{ From, To NodeID }

// Clock is the rate of a node's clock, in percent of true time.
type Clock struct {
	Node NodeID
	Rate uint64
}
