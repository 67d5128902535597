package session

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Scene is one run after some event. It holds until the next one: whatever
// moves is given with its times.
type Scene struct {
	Name     words.Phrase  `json:"name"`
	Broken   []string      `json:"broken"`
	Nodes    []NodeView    `json:"nodes" js:"nonnull"`
	Order    []int         `json:"order" js:"nonnull"` // the nodes as people would list them
	Leader   int           `json:"leader"`             // of the highest term, or 0
	Cuts     [][2]int      `json:"cuts"`               // from, to; but not those between groups
	Stalls   [][2]int      `json:"stalls"`
	Groups   int           `json:"groups"`
	Messages []MessageView `json:"messages"`
	Clients  []ClientView  `json:"clients"`
	Logs     Logs          `json:"logs"`
	// Checks has a letter for each of allChecks: see checkStates.
	Checks string `json:"checks"`
}

// NodeView is a node in the picture of the cluster.
type NodeView struct {
	Name  string `json:"name"`
	Label string `json:"label"` // the name, where there is little room
	Role  string `json:"role" enum:"follower,pre-candidate,candidate,leader,down,unknown"`
	Term  uint64 `json:"term"`
	// Member is "learner" or "outside" for one that is no voter by its own log.
	Member string `json:"member,omitempty" enum:"learner,outside"`
	// Removed says that the cluster has removed it, whatever its own log says.
	Removed bool `json:"removed,omitempty"`
	// Wiped says that it is down with an empty disk.
	Wiped bool `json:"wiped,omitempty"`
	// Group numbers the sides of a partition from 0.
	Group  int    `json:"group"`
	Paused bool   `json:"paused,omitempty"`
	Stuck  bool   `json:"stuck,omitempty"`
	Clock  uint64 `json:"clock,omitempty"`
	// Timer is the start and the end of the election timer, if it runs.
	Timer [2]trace.Time `json:"timer,omitzero"`
	// Votes has, for a node that stands, whether each voter has voted for it.
	Votes []bool `json:"votes,omitempty"`
}

// ClientView is a client and its latest operation.
type ClientView struct {
	Name    string       `json:"name"`
	Op      string       `json:"op"`
	Status  words.Phrase `json:"status"`
	Waiting bool         `json:"waiting,omitempty"`
}

func (r *Run) scene(m *moment, v *View) *Scene {
	s := &Scene{
		Nodes: make([]NodeView, 0, len(m.Nodes)), Order: make([]int, 0, len(m.Nodes)), Messages: slices.Grow([]MessageView(nil), len(m.flights)),
		Broken: r.header.Broken, Logs: r.logs(m, v), Checks: r.checkStates(m.Events),
	}
	if leader := m.Leader(); leader != nil {
		s.Leader = int(leader.ID)
	}
	for _, id := range render.Order(m.State) {
		s.Order = append(s.Order, int(id))
	}
	groups, labels := m.groups(), shortNames(r.head.State)
	for i := range m.Nodes {
		s.Nodes = append(s.Nodes, r.nodeView(m, &m.Nodes[i]))
		s.Nodes[i].Group, s.Nodes[i].Label = groups[i], labels[i]
		s.Groups = max(s.Groups, groups[i]+1)
	}
	for _, c := range m.Faults.Cut {
		if c.From != 0 && c.To != 0 && groups[c.From-1] == groups[c.To-1] {
			s.Cuts = append(s.Cuts, [2]int{int(c.From), int(c.To)})
		}
	}
	for _, c := range m.Faults.Stalled {
		s.Stalls = append(s.Stalls, [2]int{int(c.From), int(c.To)})
	}
	for i := range m.flights {
		s.Messages = append(s.Messages, r.messageView(&m.flights[i]))
	}
	for _, c := range m.shownClients() {
		op := r.event(int(c.call)).Op
		s.Clients = append(s.Clients, ClientView{c.name, trace.Clip(op.String(), shortText), r.clientStatus(&c), c.returned == 0})
	}
	return s
}

// groups numbers the sets of nodes between which no message passes either way.
func (m *moment) groups() []int {
	cut := make([]trace.NodeSet, len(m.Nodes)+1)
	for _, c := range m.Faults.Cut {
		if c.To != 0 {
			cut[c.From] |= trace.SetOf(c.To)
		}
	}
	groups := slices.Repeat([]int{-1}, len(m.Nodes))
	var join func(a trace.NodeID, group int)
	join = func(a trace.NodeID, group int) {
		groups[a-1] = group
		for i := range m.Nodes {
			if b := m.Nodes[i].ID; groups[i] < 0 && (!cut[a].Has(b) || !cut[b].Has(a)) {
				join(b, group)
			}
		}
	}
	count := 0
	for i := range m.Nodes {
		if groups[i] < 0 {
			join(m.Nodes[i].ID, count)
			count++
		}
	}
	return groups
}

func (r *Run) nodeView(m *moment, n *trace.Node) NodeView {
	v := NodeView{Name: n.Name, Role: n.Role.String(), Term: n.Term, Paused: m.Faults.Paused.Has(n.ID), Stuck: m.Faults.Stuck.Has(n.ID)}
	v.Removed, v.Wiped = m.formerMember(n), m.wiped(n)
	config := m.voters(n)
	switch {
	case config.AllVoters().Has(n.ID):
	case config.Learners.Has(n.ID):
		v.Member = "learner"
	default:
		v.Member = "outside"
	}
	for _, c := range m.Faults.Clocks {
		if c.Node == n.ID {
			v.Clock = c.Rate
		}
	}
	if n.TimerEnd != 0 && n.Role != trace.Leader {
		v.Timer = [2]trace.Time{n.TimerStart, n.TimerEnd}
	}
	switch {
	case !r.header.ShowsNodes():
		v.Role = "unknown"
	case n.Down:
		v.Role = "down"
	case n.Role == trace.Candidate || n.Role == trace.PreCandidate:
		votes := m.votes(r, n)
		for id := range config.AllVoters().All() {
			v.Votes = append(v.Votes, votes.Has(id))
		}
	}
	return v
}

// shownClients picks as many as the picture has room for: the latest to call.
func (m *moment) shownClients() []client {
	room := 5
	if len(m.Nodes) == 0 {
		room = 20
	}
	if len(m.clients) <= room {
		return m.clients
	}
	byAge := slices.SortedFunc(slices.Values(m.clients), func(a, b client) int { return int(b.call - a.call) })
	return slices.DeleteFunc(slices.Clone(m.clients), func(c client) bool { return c.call < byAge[room-1].call })
}

func (r *Run) clientStatus(c *client) words.Phrase {
	switch {
	case c.returned != 0 && r.event(int(c.returned)).Op.Failed:
		return words.Say("client.failed")
	case c.returned != 0 && r.event(int(c.call)).Op.Kind == trace.OpGet:
		return words.Say("client.got", trace.Clip(r.event(int(c.returned)).Op.Value, shortText))
	case c.returned != 0:
		return words.Say("client.done")
	case c.tries > 1:
		return words.Say("client.retrying", c.tries)
	case c.redirect != nil:
		return words.Say("client.refused")
	}
	return words.Say("client.waiting")
}
