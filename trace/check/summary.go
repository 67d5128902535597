package check

import "github.com/raft-playground/raft-playground/trace"

// Summary is what a run did, for when it is safe and yet stuck.
type Summary struct {
	Duration  trace.Time   // 0 if the trace has no times
	Leader    trace.NodeID // of the highest term, at the end; or 0
	Nodes     []NodeSummary
	Committed uint64 // the highest committed index
	// Elections counts the terms in which somebody stood, and Leaders the reigns.
	Elections, Leaders int
	Stall              Stall
	Calls, Returns     int
	// Remarks point out what looks wrong, and where the trace shows too little.
	Remarks []trace.Phrase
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

// tally counts what the report needs and the checks do not.
type tally struct {
	elections  int
	contested  uint64 // the highest term in which somebody stood
	midLife    bool   // some log has entries that the trace never showed
	acks       int
	lastCommit moment
	stall      Stall
}

// rejections counts the appends that one follower refused.
type rejections struct {
	total, streak, longest int    // by its replies
	lowered, lowering      int    // by its leader's next index: in all, and in a row
	next, term             uint64 // the latest of those, and its leader's term
}

// How much of something it takes to be remarked on.
const (
	manyRejections = 10
	manyElections  = 5
)

var (
	remarkNoLeader     = trace.Define("summary.no-leader", "No node leads at the end.")
	remarkNeverLed     = trace.Define("summary.never-led", "No node ever became leader, in {count} elections. Look at how votes are granted and counted, and at the election timeouts.")
	remarkUnseenLeader = trace.Define("summary.unseen-leader", "Entries are committed, but no leader is ever seen: the trace shows too little to judge elections. Print each node's role.")
	remarkNoLogs       = trace.Define("summary.no-logs", "Commit indexes rise, but no log entry is ever seen: the trace shows too little to judge replication. Print each node's log.")
	remarkNoCommits    = trace.Define("summary.no-commits", "Logs grow to index {last}, but nothing is ever committed, or the trace does not show commit indexes.")
	remarkSilent       = trace.Define("summary.silent", "The trace shows no term for {nodes}, so it says little about them.")
	remarkOneNode      = trace.Define("summary.one-node", "The trace shows only one node, and most checks compare nodes. If each node has a file of its own, merge them.")
	remarkSplit        = trace.Define("summary.fruitless", "The last {count} terms had no leader. Look at the election timeouts, and at when the timer restarts.")
	remarkChurn        = trace.Define("summary.churn", "{count} leaders were elected after the last commit.")
	remarkUncommitted  = trace.Define("summary.uncommitted", "The leader {node} ends with its log at index {last} and its commit index at {commit}.")
	remarkOldTail      = trace.Define("summary.old-tail", "The leader {node} has no entry of its own term {term}, so it cannot commit the entries after index {commit}.")
	remarkBehind       = trace.Define("summary.behind", "{node} ends with its commit index at {commit}, while index {committed} is committed.")
	remarkUnapplied    = trace.Define("summary.unapplied", "{node} has committed index {commit} but applied only index {applied}.")
	remarkBacktracking = trace.Define("summary.backtracking", "{node} rejected {count} appends in a row. Its leader may be backing up by one entry at a time, or not at all.")
	remarkUnanswered   = trace.Define("summary.unanswered", "{count} of {calls} client calls never returned.")
)

func (c *Checker) count(e *trace.Event) {
	t := &c.tally
	switch e.Kind {
	case trace.Commit, trace.Snapshot, trace.Append:
		if e.Term == 0 && e.Payload == nil && (e.Kind == trace.Append || e.Kind == trace.Snapshot && e.Index > 0 && c.seen[trace.Append] == 0) {
			t.midLife = true
		}
		if c.ledger.end > c.ledger.news.oldEnd {
			t.stall, t.lastCommit = c.longestStall(), c.now
		}
	case trace.Send:
		if m := sent(e); m != nil && m.Type == trace.PreVote {
			c.record(m.From).past.asked = c.now
		} else if m != nil && m.Type == trace.AppendEntriesReply {
			rec := c.record(m.From)
			if r := &rec.rejections; m.OK {
				t.acks++
				r.streak = 0
			} else {
				r.total++
				r.streak++
				r.longest, rec.past.rejected = max(r.longest, r.streak), c.now
			}
		}
	case trace.Progress:
		if e.Peer == 0 || e.Next == 0 || t.acks > 0 {
			return
		}
		r, term := &c.record(e.Peer).rejections, c.state.Node(e.Node).Term
		if term == r.term && e.Next < r.next {
			r.lowered++
			r.lowering++
			r.longest = max(r.longest, r.lowering)
		} else if term != r.term || e.Next > r.next {
			r.lowering = 0
		}
		r.next, r.term = e.Next, term
	default:
	}
}

// longestStall takes the stretch since the last commit into account.
func (c *Checker) longestStall() Stall {
	from, old := c.tally.lastCommit, c.tally.stall
	s := Stall{max(int(from.event), 1), int(c.now.event), int(from.line), int(c.now.line), from.time, c.now.time}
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
		Elections: max(c.tally.elections, len(c.terms.reigns)), Leaders: len(c.terms.reigns),
		Calls: c.seen[trace.Call], Returns: c.seen[trace.Return],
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
	if len(s.Nodes) > 0 {
		s.remarkOnGaps(c)
		s.remarkOnLeaders(c)
		s.remarkOnFollowers(c)
	}
	if open := s.Calls - s.Returns; open > 0 {
		s.remark(remarkUnanswered, open, s.Calls)
	}
	return s
}

// repliesAreKnown reports whether a reply that is not OK is a refusal, as
// opposed to one whose outcome the trace leaves out.
func (c *Checker) repliesAreKnown() bool { return c.tally.acks > 0 || c.has(trace.FactMessages) }

func (s *Summary) remark(w *trace.Wording, values ...any) {
	s.Remarks = append(s.Remarks, w.With(values...))
}

func (s *Summary) remarkOnGaps(c *Checker) {
	var (
		silent trace.NodeSet
		last   uint64
	)
	for _, n := range s.Nodes {
		if last = max(last, n.Last); n.Term == 0 {
			silent |= trace.SetOf(n.ID)
		}
	}
	if last > 0 && s.Committed == 0 {
		s.remark(remarkNoCommits, last)
	}
	if c.has(trace.FactOrder) {
		return
	}
	if s.Committed > 0 && s.Leaders == 0 {
		s.remark(remarkUnseenLeader)
	}
	if s.Committed > 0 && last == 0 {
		s.remark(remarkNoLogs)
	}
	if len(s.Nodes) == 1 && c.state.Initial.Voters.Len() != 1 {
		s.remark(remarkOneNode)
	} else if silent != 0 {
		s.remark(remarkSilent, c.names(silent))
	}
}

func (s *Summary) remarkOnLeaders(c *Checker) {
	reigns := c.terms.reigns
	if len(reigns) == 0 {
		if s.Committed == 0 && s.Elections > 0 {
			s.remark(remarkNeverLed, s.Elections)
		}
		return
	}
	recent := 0
	for recent < len(reigns) && reigns[len(reigns)-1-recent].start.event > c.tally.lastCommit.event {
		recent++
	}
	if recent >= manyElections {
		s.remark(remarkChurn, recent)
	}
	switch n, led := c.state.Leader(), reigns[len(reigns)-1].term; {
	case n == nil && c.tally.contested >= led+manyElections:
		s.remark(remarkSplit, c.tally.contested-led)
	case n == nil:
		s.remark(remarkNoLeader)
	case n.Commit >= n.Log.LastIndex() || s.Committed == 0:
	case n.Log.LastTerm() != n.Term:
		s.remark(remarkOldTail, c.name(n.ID), n.Term, n.Commit)
	default:
		s.remark(remarkUncommitted, c.name(n.ID), n.Log.LastIndex(), n.Commit)
	}
}

func (s *Summary) remarkOnFollowers(c *Checker) {
	// A follower learns of a commit one message after its leader.
	var due uint64
	if firsts := c.ledger.firsts; len(firsts) > 1 {
		due = firsts[len(firsts)-2].through
	}
	members := c.state.Config(c.ledger.logAt(c.ledger.end)).Members()
	for _, n := range s.Nodes {
		r := c.record(n.ID).rejections
		if r.longest >= manyRejections && n.Rejections >= r.longest {
			s.remark(remarkBacktracking, c.name(n.ID), r.longest)
		}
		switch {
		case n.Down || members != 0 && !members.Has(n.ID):
		case n.Commit < due:
			s.remark(remarkBehind, c.name(n.ID), n.Commit, s.Committed)
		case n.Applied < due && c.seen[trace.Apply] > 0:
			s.remark(remarkUnapplied, c.name(n.ID), n.Commit, n.Applied)
		}
	}
}
