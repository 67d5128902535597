package session

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

// moment is the cluster after some events: the trace's state, and what else
// the picture needs.
type moment struct {
	*trace.State
	extras  []nodeExtra // node id is extras[id-1]
	flights []flight    // oldest first
	clients []client    // in order of their first call
	calls   int
	// someLost is false only if none of the flights is lost.
	someLost bool
	// everMembers are the nodes that some committed configuration has had.
	everMembers trace.NodeSet
}

type nodeExtra struct {
	grants    trace.NodeSet // received in its present election or pre-vote, or the one that it has just won
	store     *store        // nil if unknown
	decisions [recentDecisions]int32
	// refusal is its latest decision against a candidate, and withheld its latest
	// not to commit, since it took its present role. Each is an event, or 0.
	refusal, withheld int32
	wiped             bool // and not restarted since
}

const recentDecisions = 4

// refusals are the decisions against a candidate that no later state shows.
var refusals = []string{"vote-refused-log", "vote-refused-learner", "vote-ignored", "pre-vote-refused-log", "pre-vote-refused-leader"}

// flight is a message that is under way, or was lost a moment ago.
type flight struct {
	msg  *trace.Message
	sent int32
	// It was the share from of its way along at the event since, and is due at
	// due if that is not 0.
	since      int32
	from       float32
	due        trace.Time
	held, lost bool
}

// client is a client's latest operation.
type client struct {
	name           string
	call, returned int32
	tries          int
	redirect       *trace.Message // the refusal that it last got
}

// How much a moment keeps. A trace need not report the end of every message,
// and may have any number of clients.
const (
	maxFlights = 200
	maxClients = 64
	lostShown  = 6 * trace.Millisecond
)

func (m *moment) clone() *moment {
	return &moment{m.Clone(), slices.Clone(m.extras), slices.Clone(m.flights), slices.Clone(m.clients), m.calls, m.someLost, m.everMembers}
}

func (m *moment) fold(r *Run, e *trace.Event) {
	_ = m.Fold(e) // the checker has folded it
	switch {
	case e.Kind == trace.Boot:
		m.Node(e.Node).Name = render.Name(e.Text)
		m.extras = append(m.extras, nodeExtra{store: emptyStore})
	case e.Msg != nil:
		m.followMessage(r, e)
	case e.Kind == trace.Call || e.Kind == trace.Return:
		m.followClient(e)
	case e.Node != 0:
		m.followNode(r, e, &m.extras[e.Node-1])
	}
}

func (m *moment) followNode(r *Run, e *trace.Event, x *nodeExtra) {
	switch e.Kind {
	case trace.Term, trace.Become:
		if x.withheld = 0; e.Kind == trace.Term || e.Role != trace.Leader {
			x.grants = 0
		}
	case trace.Commit:
		if c := m.Node(e.Node).Log.ConfigEntry(); c != nil && c.Index <= e.Index {
			m.everMembers |= c.Payload.Config.Members()
		}
	case trace.Restart:
		x.store, x.wiped, x.withheld = emptyStore, false, 0
	case trace.Wipe:
		*x = nodeExtra{store: emptyStore, wiped: true}
	case trace.Apply, trace.Snapshot:
		if e.Installed {
			x.store = r.stores[storeKey{e.Index, e.Digest}]
		} else if e.Kind == trace.Apply {
			x.store = r.stores.apply(x.store, e)
		}
	case trace.Decision:
		copy(x.decisions[1:], x.decisions[:])
		x.decisions[0] = int32(m.Events)
		if slices.Contains(refusals, e.Text) {
			x.refusal = int32(m.Events)
		} else if e.Text == "commit-withheld" {
			x.withheld = int32(m.Events)
		}
	default:
	}
}

func (m *moment) followMessage(r *Run, e *trace.Event) {
	m.countMessage(e)
	if e.Kind == trace.Send || e.Kind == trace.Duplicate {
		m.launch(r, e)
		return
	}
	i, n := m.flightOf(e.Msg), int32(m.Events)
	if i < 0 {
		return
	}
	switch f := &m.flights[i]; e.Kind {
	case trace.Deliver:
		m.flights = slices.Delete(m.flights, i, i+1)
	case trace.Hold, trace.Drop:
		f.from, f.since = f.along(r, e.Time), n
		f.held, f.lost = e.Kind == trace.Hold, e.Kind == trace.Drop
		m.someLost = m.someLost || f.lost
	case trace.Release:
		f.held, f.since, f.due = false, n, e.Deadline
	default:
	}
}

// launch adds a flight, and makes room for it.
func (m *moment) launch(r *Run, e *trace.Event) {
	if m.someLost {
		m.flights = slices.DeleteFunc(m.flights, func(f flight) bool { return f.lost && e.Time > r.events.TimeOf(int(f.since))+lostShown })
		m.someLost = slices.ContainsFunc(m.flights, func(f flight) bool { return f.lost })
	}
	if len(m.flights) == maxFlights {
		oldest := max(slices.IndexFunc(m.flights, func(f flight) bool { return !f.held }), 0)
		m.flights = slices.Delete(m.flights, oldest, oldest+1)
	}
	m.flights = append(m.flights, flight{msg: e.Msg, sent: int32(m.Events), since: int32(m.Events), due: e.Msg.Due})
}

// flightOf returns the place of a message among the flights, or -1.
func (m *moment) flightOf(msg *trace.Message) int {
	for i := range m.flights {
		if m.flights[i].msg == msg {
			return i
		}
	}
	return -1
}

// along returns the share of its way that a message has gone by a time.
func (f *flight) along(r *Run, now trace.Time) float32 {
	since := r.events.TimeOf(int(f.since))
	switch {
	case f.held:
		return f.from
	case f.due <= since:
		return max(f.from, 0.5)
	}
	return f.from + (1-f.from)*min(float32(now-since)/float32(f.due-since), 1)
}

// countMessage keeps the tallies of votes and of clients' attempts.
func (m *moment) countMessage(e *trace.Event) {
	switch msg := e.Msg; {
	case msg.Client != "":
		c := m.client(msg.Client)
		switch {
		case c == nil || c.returned != 0:
		case e.Kind == trace.Send && msg.From == 0:
			c.tries++
		case e.Kind == trace.Deliver && msg.To == 0 && !msg.OK:
			c.redirect = msg
		}
	case msg.From == 0 || msg.To == 0:
	case e.Kind == trace.Send && msg.Type == trace.PreVote:
		m.extras[msg.From-1].grants = 0
	case e.Kind == trace.Deliver && msg.OK:
		to := m.Node(msg.To)
		if msg.Type == trace.RequestVoteReply && to.Role == trace.Candidate && msg.Term == to.Term ||
			msg.Type == trace.PreVoteReply && to.Role == trace.PreCandidate && msg.Term == to.Term+1 {
			m.extras[msg.To-1].grants |= trace.SetOf(msg.From)
		}
	}
}

func (m *moment) client(name string) *client {
	if i := slices.IndexFunc(m.clients, func(c client) bool { return c.name == name }); i >= 0 {
		return &m.clients[i]
	}
	return nil
}

func (m *moment) followClient(e *trace.Event) {
	c := m.client(e.Op.Client)
	if e.Kind == trace.Return {
		if c != nil {
			c.returned = int32(m.Events)
		}
		return
	}
	if c == nil {
		m.clients = append(m.clients[max(len(m.clients)+1-maxClients, 0):], client{})
		c = &m.clients[len(m.clients)-1]
	}
	*c = client{name: e.Op.Client, call: int32(m.Events)}
	m.calls++
}

// knownCommit is how far a node knows its log to be committed. A crash takes
// that knowledge away, except for what a snapshot stands for.
func knownCommit(n *trace.Node) uint64 {
	if n.Down {
		return n.Snapshot
	}
	return n.Commit
}

// votes returns who has voted for a node that stands. Where replies are not
// reported, the voters' own word has to do.
func (m *moment) votes(r *Run, n *trace.Node) trace.NodeSet {
	votes := m.extras[n.ID-1].grants
	if n.Role == trace.PreCandidate {
		return votes | trace.SetOf(n.ID)
	}
	for i := range m.Nodes {
		if v := &m.Nodes[i]; v.Term == n.Term && v.Vote == n.ID && (v.ID == n.ID || !r.header.Facts.Has(trace.FactMessages)) {
			votes |= trace.SetOf(v.ID)
		}
	}
	return votes
}

// voters returns the voters according to a node's log, or everybody if the
// trace does not say.
func (m *moment) voters(n *trace.Node) trace.Config {
	c := m.ConfigOf(n)
	if c.Voters == 0 {
		c.Voters = m.Everyone()
	}
	return c
}

// removed reports whether a node is outside both the committed configuration and
// the latest, according to the node that has committed most.
func (m *moment) removed(n *trace.Node) bool {
	newest := slices.MaxFunc(m.Nodes, func(a, b trace.Node) int { return cmp.Compare(a.Commit, b.Commit) })
	members := m.Config(newest.Log).Members() | m.Config(newest.Log.Through(newest.Commit)).Members()
	return newest.Commit > 0 && members != 0 && !members.Has(n.ID)
}

// formerMember reports whether a node is removed, as against never added.
func (m *moment) formerMember(n *trace.Node) bool {
	return m.removed(n) && (m.everMembers | m.Initial.Members()).Has(n.ID)
}

func (m *moment) wiped(n *trace.Node) bool { return n.Down && m.extras[n.ID-1].wiped }

func (m *moment) cut(from, to trace.NodeID) bool {
	return slices.Contains(m.Faults.Cut, trace.Route{From: from, To: to})
}
