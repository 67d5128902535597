package check

// This file records what stories and notes need of the past, and the checks do
// not. It runs at every event of the fuzzer, so it keeps little and builds a
// sentence only for what a correct run never does.

import (
	"iter"

	"github.com/raft-playground/raft-playground/trace"
)

// tally is the past of the whole run.
type tally struct {
	elections  int
	contested  uint64 // the highest term in which somebody stood
	midLife    bool   // some log has entries that the trace never showed
	hasData    bool   // some entry has a payload
	acks       int
	stall      Stall
	lastCommit moment
	firstEntry moment
	lastLed    moment // when a leader last lost its role
	disturbed  moment // the latest change of faults, crash or restart
	waiting    moment // the first call since the latest return

	// unsure are the aspects that the events may show wrongly or not at all.
	unsure trace.Aspects

	present   action
	line      int32  // of the latest event but a doubt, which may point back
	lastID    uint64 // of the latest message sent
	shuffled  bool   // message IDs do not give the order of sending
	reactions recent[reaction]
	snapshots recent[snapshotUse]
	anomalies [anomalyKinds]anomalies
}

// nodePast is the past of one node.
type nodePast struct {
	restarted, stood, asked, rejected moment
	wentBack                          moment // as if it had restarted, though the trace does not say so
	active                            moment // the latest change of its state, or message that it sent
	committed                         moment // the latest change of its commit index
	applying                          moment // its latest apply, or the commit that gave it more to apply
	proposed                          moment // the first entry of its term that it appended beyond its commit index
	stoodIn                           uint64
	candidacies                       int
	losses                            recent[loss]

	received receipt
	newest   []uint64 // by sender, the highest ID of a message that it received

	// Either may turn out to be a line that was printed late.
	overrated, unyielding suspicion
}

// loss is a moment at which a log lost its entries from an index on.
type loss struct {
	old        trace.Log
	from, term uint64
	at         moment
	restarted  bool
}

// remembered is how many of each kind of thing a story can look back on.
const remembered = 64

// recent holds the latest values of a sequence.
type recent[T any] struct {
	values []T
	count  int
}

func (r *recent[T]) add(v T) {
	if r.count < remembered {
		r.values = append(r.values, v)
	} else {
		r.values[r.count%remembered] = v
	}
	r.count++
}

func (r *recent[T]) newestFirst() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range r.values {
			if !yield(&r.values[(r.count-1-i)%remembered]) {
				return
			}
		}
	}
}

// recordPast sees each event that changes a node.
func (c *Checker) recordPast(e *trace.Event) {
	n, t, past := c.node, &c.tally, &c.record(e.Node).past
	past.active = c.now
	if c.before.Role == trace.Leader && n.Role != trace.Leader {
		t.lastLed = c.now
	}
	switch e.Kind {
	case trace.Restart:
		past.restarted = c.now
		fallthrough
	case trace.Crash, trace.Wipe:
		t.disturbed, past.received = c.now, receipt{}
		c.settle(&past.unyielding)
	case trace.Become, trace.Term:
		c.recordRole(e, past)
	case trace.Vote:
		c.watchVote(e, past)
	case trace.Truncate:
		if e.Index <= c.before.Log.LastIndex() {
			past.losses.add(loss{c.before.Log, e.Index, n.Term, c.now, e.Restored && past.isKnownToRestart()})
			c.recordReaction(e)
		}
	case trace.Append:
		if t.hasData = t.hasData || e.Payload != nil; t.firstEntry.event == 0 {
			t.firstEntry = c.now
		}
		if old := c.before.Log; old.LastIndex() <= n.Commit || old.LastTerm() != e.Term {
			past.proposed = c.now
		}
		c.watchLog(e, past)
	case trace.Snapshot:
		c.recordSnapshot(e)
		c.watchLog(e, past)
	case trace.Commit:
		if past.committed = c.now; c.before.Commit <= n.Applied {
			past.applying = c.now
		}
		if c.ledger.end > c.ledger.news.oldEnd && (!c.has(trace.FactOrder) || past.received.isIrregular()) {
			c.recordReaction(e)
		}
	case trace.Apply:
		if past.applying = c.now; e.Installed {
			c.recordSnapshot(e)
		}
	default:
	}
}

func (p *nodePast) isKnownToRestart() bool { return p.restarted.event > p.wentBack.event }

func (c *Checker) recordRole(e *trace.Event, past *nodePast) {
	n, t := c.node, &c.tally
	c.settle(&past.unyielding)
	switch {
	case c.tookOffice():
		c.recordReaction(e)
	case n.Role == trace.Candidate && n.Term > past.stoodIn:
		past.stood, past.stoodIn = c.now, n.Term
		past.candidacies++
		if n.Term > t.contested {
			t.contested = n.Term
			t.elections++
		}
	}
}

// count sees every event.
func (c *Checker) count(e *trace.Event) {
	t := &c.tally
	if t.present = actionOf(e); e.Kind != trace.Unsure {
		t.line = e.Line
	}
	switch e.Kind {
	case trace.Commit, trace.Snapshot, trace.Append:
		if e.Term == 0 && e.Payload == nil && (e.Kind == trace.Append || e.Kind == trace.Snapshot && e.Index > 0 && c.seen[trace.Append] == 0) {
			t.midLife = true
		}
		if c.ledger.end > c.ledger.news.oldEnd {
			t.stall, t.lastCommit = c.longestStall(), c.now
		}
	case trace.Send:
		t.shuffled, t.lastID = t.shuffled || e.Msg.ID <= t.lastID, e.Msg.ID
		if m := sent(e); m != nil {
			c.recordSend(m)
		}
	case trace.Deliver:
		c.recordReceipt(e)
	case trace.Progress:
		if c.record(e.Node).past.active = c.now; e.Peer != 0 {
			c.watchMatch(e)
			c.countLowering(e)
		}
	case trace.Fault:
		t.disturbed = c.now
	case trace.Call:
		if t.waiting.event == 0 && !e.Op.Once {
			t.waiting = c.now
		}
	case trace.Return:
		t.waiting = moment{}
		c.watchAnswer()
	case trace.Unsure:
		if d := e.Doubt; d.Effect == trace.MaybeRestart && e.Node != 0 {
			c.record(e.Node).past.wentBack, t.disturbed = c.now, c.now
		} else if d.Effect != trace.Incomplete {
			t.unsure |= d.About
		}
	default:
	}
}

func (c *Checker) recordSend(m *trace.Message) {
	rec := c.record(m.From)
	rec.past.active = c.now
	switch m.Type {
	case trace.PreVote:
		rec.past.asked = c.now
	case trace.AppendEntriesReply:
		c.countReply(rec, m)
		// Some programs answer a stale append without a word of refusal.
		if n, got := c.state.Node(m.From), &rec.past.received; n.Role == trace.Candidate && m.OK && got.msg != nil && got.msg.Type == trace.AppendEntries && got.msg.Term == n.Term {
			c.watchCandidate(n, &rec.past)
		}
	}
}
