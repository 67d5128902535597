// Package raft is the Raft consensus algorithm, as a state machine with no
// clock, goroutine, I/O or randomness of its own. It knows nothing of the
// simulator or of traces.
//
// Names are those of the paper, "In Search of an Understandable Consensus
// Algorithm" (Ongaro and Ousterhout, 2014), cited as §5.2. Ongaro's
// dissertation, "Consensus: Bridging Theory and Practice", is cited as
// thesis §4.1. Start with node.go, then election.go, replication.go,
// append.go and commit.go: together they are the paper's Figure 2.
//
// # What the caller must do
//
// Create a [Node] with [New] from whatever the disk holds, and restore the
// state machine from [Saved.Snapshot] if there is one. Then, on one goroutine:
//
//  1. Give the node one or more inputs: [Node.Step] for a message, [Node.Tick]
//     once [Node.Deadline] has passed, [Node.Synced] for a finished disk write,
//     or a request such as [Node.Propose] or [Node.Read]. Each takes the time on
//     this node's own clock, from any origin. It must never go back.
//  2. Call [Node.Output], and deal with what it returns:
//     - Write: store it, after all earlier ones and whole or not at all. Once
//     it is on stable storage, call [Node.Synced]. There is no need to wait.
//     - Messages: send them now. The node has itself held back those that
//     depend on a write. The network may lose, repeat and reorder them.
//     - Restore, then Committed, then Reads, in that order: replace the state
//     machine, apply the entries to it, answer the reads from it.
//     - Changes: the outcomes of [Node.Reconfigure].
//  3. Go back to 1.
//
// To keep the log short, call [Node.BeginSnapshot] between two rounds of this
// loop, encode the state machine as of that moment, for as long as it takes,
// and hand the result to [Node.Compact].
//
// A node checks its own invariants, and by default panics rather than break one:
// see [Config.OnAssertion]. Give a node that has lost its disk a new ID.
//
// A proposal may be lost, and one that is proposed again may be committed
// twice. Package kv shows how client sessions make it take effect once.
package raft
