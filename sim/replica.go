package sim

// This file is all that the simulator knows of a Raft.

import (
	"math"
	"time"

	"github.com/raft-playground/raft-playground/trace"
)

// Raft is an implementation that the simulator can run.
type Raft interface {
	Profile() *Profile
	// Validate reports settings that it cannot work with.
	Validate(*Settings) error
	// Describe says, in the header of a run, what its trace can be trusted for.
	Describe(*Settings, *trace.Header)
	// Open prepares for one run.
	Open() (Replicas, error)
}

// Replicas makes the replicas of one run, and holds what they share.
type Replicas interface {
	// New returns the replica for a host whose disk is new.
	New(*Host, Start) Replica
	Close()
}

// Replica is the software on one Host, across its crashes. The simulator gives it
// one input at a time, and it acts through the Host. Its messages and its writes
// are opaque: the simulator only carries them.
type Replica interface {
	// Boot starts a node from what Store has put on the disk.
	Boot()
	Receive(from trace.NodeID, body any)
	Serve(*Request)
	// Tick says that the time of Deadline has come.
	Tick()
	// Obey carries out an order that the Profile allows, and reports whether it applied.
	Obey(*Order) bool
	// Snapshot begins one if that compacts at least so many entries, and returns
	// what finishes it, or else nil.
	Snapshot(entries uint64) (finish func())

	// Store puts the oldest writes on the disk, and Synced then tells the node.
	Store(writes []any)
	Synced()

	// Flush follows an input, or a batch of them. It reports whether they led to an apply.
	Flush() (applied bool)
	// Deadline returns when the node wants a Tick, and when it would stand for
	// election, by its own clock. Either may be Never.
	Deadline() (tick, election time.Duration)
	Status() Status
}

// Never is a deadline that does not come.
const Never time.Duration = math.MaxInt64

// Status is what an operator asks of a node before a change of members.
type Status struct {
	Applied uint64
	// Members is the node's latest membership, and AppliedMembers that at Applied.
	Members, AppliedMembers trace.Config
}

// Order is what an action asks of a replica.
type Order struct {
	Kind    OrderKind
	Target  trace.NodeID // of Transfer and Forge
	Members trace.Config // for Reconfigure
	Forgery *Forgery
}

// OrderKind is the kind of an Order.
type OrderKind uint8

// The kinds. Every replica takes the first two.
const (
	Campaign OrderKind = iota
	Heartbeat
	Transfer
	Reconfigure
	Forge // also given to a replica that is down
)

// Forgery describes a message that its sender never sent.
type Forgery struct {
	Type                           string
	Term, Index, IndexTerm, Commit uint64
	Put                            *Request // what an entry after Index holds, if there is one
}

// Request is a client's operation. Client and Seq identify it across retries.
type Request struct {
	Client, Seq uint64
	Kind        trace.OpKind
	Key, Value  string
}

// Op returns the request as a trace shows it.
func (r *Request) Op() *trace.Op {
	return &trace.Op{Client: clientEndpoint(r.Client).String(), Seq: r.Seq, Kind: r.Kind, Key: r.Key, Value: r.Value}
}

// Reply answers a Request.
type Reply struct {
	Client, Seq uint64
	OK          bool
	Value       string       // for a get
	Leader      trace.NodeID // if not OK: where to try next, or 0
}
