package check

import (
	"slices"
	"sort"

	"github.com/raft-playground/raft-playground/trace"
)

// leadership is one node's time as the leader of one term.
type leadership struct {
	leader  trace.NodeID
	term    uint64
	start   moment
	elected trace.Log    // the leader's log when it won
	log     trace.Log    // the last that it held while leading
	changed moment       // when that was
	config  trace.Config // under which it won
	grants  trace.NodeSet
}

// ballot is one node's vote in one term.
type ballot struct {
	voter, candidate trace.NodeID
	shown            bool // another node may know of it
	synced           bool
	life             int // how often the voter had restarted when it last held this vote
	at               moment
}

// termTable remembers who voted and who led in every term.
type termTable struct {
	leaderships []*leadership // in order of term
	ballots     map[uint64][]ballot
}

// after returns the leaderships of the terms above term.
func (t *termTable) after(term uint64) []*leadership {
	i := len(t.leaderships)
	if i > 0 && t.leaderships[i-1].term > term {
		i = sort.Search(i, func(i int) bool { return t.leaderships[i].term > term })
	}
	return t.leaderships[i:]
}

// of returns the leaderships of a term, of which there should be at most one.
func (t *termTable) of(term uint64) []*leadership {
	end := len(t.leaderships) - len(t.after(term))
	start := end
	for start > 0 && t.leaderships[start-1].term == term {
		start--
	}
	return t.leaderships[start:end]
}

func (t *termTable) leadershipOf(leader trace.NodeID, term uint64) *leadership {
	for _, r := range t.of(term) {
		if r.leader == leader {
			return r
		}
	}
	return nil
}

// find returns the ballot, or nil if it was not cast.
func (t *termTable) find(term uint64, voter, candidate trace.NodeID) *ballot {
	ballots := t.ballots[term]
	for i := range ballots {
		if b := &ballots[i]; b.voter == voter && b.candidate == candidate {
			return b
		}
	}
	return nil
}

// votersFor returns who voted for the candidate in a term, and who for another.
func (t *termTable) votersFor(candidate trace.NodeID, term uint64) (with, against trace.NodeSet) {
	with = trace.SetOf(candidate)
	for _, b := range t.ballots[term] {
		if b.candidate == candidate {
			with |= trace.SetOf(b.voter)
		} else {
			against |= trace.SetOf(b.voter)
		}
	}
	return with, against &^ with
}

// cast records a vote, or that a voter still holds one.
func (c *Checker) cast(term uint64, voter, candidate trace.NodeID) *ballot {
	t := &c.terms
	b := t.find(term, voter, candidate)
	if b == nil {
		if t.ballots == nil {
			t.ballots = map[uint64][]ballot{}
		}
		t.ballots[term] = append(t.ballots[term], ballot{voter: voter, candidate: candidate, at: c.now})
		b = t.find(term, voter, candidate)
	}
	life := c.record(voter).lives.number
	if !b.shown && b.life != life {
		b.at = c.now // a crash took the earlier one, so this is a new vote
	}
	b.life = life
	return b
}

// tookOffice reports whether the present event made its node the leader of a term.
func (c *Checker) tookOffice() bool {
	return c.node.Role == trace.Leader && (c.before.Role != trace.Leader || c.before.Term != c.node.Term)
}

func (c *Checker) recordTerms(e *trace.Event) {
	n, rec := c.node, c.record(e.Node)
	if e.Kind == trace.Vote && e.Peer != 0 {
		c.cast(n.Term, n.ID, e.Peer)
	}
	switch {
	case n.Role != trace.Leader:
		rec.leadership = nil
	case c.tookOffice():
		if rec.leadership = c.terms.leadershipOf(n.ID, n.Term); rec.leadership == nil {
			rec.leadership = &leadership{leader: n.ID, term: n.Term, start: c.now, elected: n.Log, log: n.Log, changed: c.now, config: c.state.Config(n.Log), grants: c.grants(n)}
			c.terms.leaderships = slices.Insert(c.terms.leaderships, len(c.terms.leaderships)-len(c.terms.after(n.Term)), rec.leadership)
		}
	case n.Log != c.before.Log:
		rec.leadership.log, rec.leadership.changed = n.Log, c.now
	}
}

// canvass is the grants that a node has received for a term.
type canvass struct {
	term   uint64
	grants trace.NodeSet
}

// answersCandidate reports whether a message plainly grants or refuses a vote.
func answersCandidate(m *trace.Message) bool {
	return m.Type == trace.RequestVoteReply && m.Term != 0 && (m.OK || slices.ContainsFunc(m.Fields, func(f trace.Field) bool { return f.Value == "false" }))
}

// showsGrants reports whether the trace would show a granted vote arrive.
func (c *Checker) showsGrants() bool {
	return c.showsReplies && c.seen[trace.Deliver]+c.seen[trace.Drop] > 0
}

func (c *Checker) recordGrant(m *trace.Message) {
	if !isGrant(m) || m.Term == 0 || m.To == 0 || m.From == 0 {
		return
	}
	// A program prints its new term as it unlocks, and a fast reply may be printed before that.
	if term := c.state.Node(m.To).Term; m.Term == term || m.Term == term+1 && !c.has(trace.FactMessages) {
		c.showsReplies = true
		got := &c.record(m.To).canvass
		if got.term != m.Term {
			*got = canvass{term: m.Term}
		}
		got.grants |= trace.SetOf(m.From)
	}
}

// grants returns the nodes whose votes n is known to have for its term.
func (c *Checker) grants(n *trace.Node) trace.NodeSet {
	if !c.has(trace.FactMessages) {
		with, _ := c.terms.votersFor(n.ID, n.Term)
		return with
	}
	return c.received(n)
}

// received returns the nodes whose grants for its term have reached n, and n itself.
func (c *Checker) received(n *trace.Node) trace.NodeSet {
	if got := c.record(n.ID).canvass; got.term == n.Term {
		return got.grants | trace.SetOf(n.ID)
	}
	return trace.SetOf(n.ID)
}
