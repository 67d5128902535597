package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Summary is what a run did, for when it is safe and yet stuck.
type Summary struct {
	Duration  trace.Time   // 0 if the trace has no times
	Leader    trace.NodeID // of the highest term, at the end; or 0
	Nodes     []NodeSummary
	Committed uint64 // the highest committed index
	// Elections counts the terms in which somebody stood, and Leaders the leaderships.
	Elections, Leaders int
	Stall              Stall
	Calls, Returns     int
	// Remarks point out what looks wrong, and where the trace shows too little.
	Remarks []words.Phrase
}

// NodeSummary is a node at the end of a run.
type NodeSummary struct {
	ID                          trace.NodeID
	Name                        string
	Down                        bool
	Role                        trace.Role
	Term, Commit, Applied, Last uint64
	// Rejections counts the appends that it refused: its replies, or in a trace
	// without them, the times that a leader lowered its next index.
	Rejections, Restarts int
}

// Stall is the longest stretch in which nothing new was committed: by time, or
// by events if the trace has no times.
type Stall struct {
	From, To         int // event numbers
	FromLine, ToLine int // 0 unless the input is text
	Start, End       trace.Time
}

// longestStall takes the stretch since the last commit into account.
func (c *Checker) longestStall() Stall {
	from, old := c.tally.lastCommit, c.tally.stall
	s := Stall{max(int(from.event), 1), int(c.now.event), int(from.line), int(c.tally.line), from.time, c.now.time}
	if from.event == 0 && c.now.line != 0 {
		s.FromLine = 1
	}
	if d := (s.End - s.Start) - (old.End - old.Start); d > 0 || d == 0 && s.To-s.From > old.To-old.From {
		return s
	}
	return old
}

func (c *Checker) summary() Summary {
	s := Summary{
		Duration: c.state.Time, Committed: c.ledger.end, Stall: c.longestStall(),
		Elections: max(c.tally.elections, len(c.terms.leaderships)), Leaders: len(c.terms.leaderships),
		Calls: c.seen[trace.Call], Returns: c.seen[trace.Return],
	}
	if !c.header.ShowsNodes() {
		s.Stall = Stall{}
		return s
	}
	if n := c.state.Leader(); n != nil {
		s.Leader = n.ID
	}
	for _, n := range c.state.Nodes {
		rec := c.record(n.ID)
		rejected := rec.rejections.lowered
		if c.repliesAreKnown() {
			rejected = rec.rejections.total
		}
		s.Nodes = append(s.Nodes, NodeSummary{n.ID, n.Name, n.Down, n.Role, n.Term, n.Commit, n.Applied, n.Log.LastIndex(), rejected, rec.restarts})
		s.Committed = max(s.Committed, n.Commit)
	}
	s.Remarks = c.notes(&s)
	return s
}
