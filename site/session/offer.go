package session

// This file works out which actions apply at a moment. A past moment has no
// cluster to ask, so it goes by the events alone.

import (
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Offers is what the reader can do to a selection.
type Offers struct {
	Selection Selection `json:"selection"`
	Subject   string    `json:"subject"` // the name of what is selected, or ""
	Actions   []Offer   `json:"actions" js:"nonnull"`
}

// Offer is a button. The page labels it by its ID and Args.
type Offer struct {
	ID   string            `json:"id"`
	Args map[string]string `json:"args,omitempty"`
	// Words is its line of script. With Ask, the reader supplies what follows the verb.
	Words []string `json:"words" js:"nonnull"`
	Ask   bool     `json:"ask,omitempty"`
	// More puts it in the menu.
	More bool `json:"more,omitempty"`
	// Unable says why it does not apply now, in a few words. It is shown all the same.
	Unable words.Phrase `json:"unable,omitzero"`
}

// candidate is an offer, and whether sim.Cluster.Do would report that it applied.
type candidate struct {
	Offer
	applies bool
}

// The command "offers" serves a key that is pressed before the frame for a new selection has come.
var _ = handle("offers", func(s *Session, args Selection) (any, error) {
	if s.current == nil {
		return nil, words.Say("error.no-branch")
	}
	return s.run().offers(s.run().after(s.at), args), nil
})

// verbs returns the actions that the run's Raft can do at all. No other is ever offered.
func (r *Run) verbs(m *moment) []string {
	if failure := r.violation(check.Program.ID); !r.drivable() || failure != nil && failure.Event <= m.Events {
		return nil
	}
	if r.possible == nil {
		for _, verb := range sim.VerbDocs() {
			if p := r.program(); p == nil || p.Profile().Can(verb.Needs) {
				r.possible = append(r.possible, verb.Name)
			}
		}
	}
	return r.possible
}

func (r *Run) offers(m *moment, sel Selection) *Offers {
	subject, candidates := r.candidates(m, sel)
	o, verbs := &Offers{sel, subject, []Offer{}}, r.verbs(m)
	for _, c := range candidates {
		if slices.Contains(verbs, c.Words[0]) && (c.applies || c.Unable.Wording != nil) {
			o.Actions = append(o.Actions, c.Offer)
		}
	}
	return o
}

// candidates lists the actions that make sense for a selection, in the order of their buttons.
func (r *Run) candidates(m *moment, sel Selection) (subject string, all []candidate) {
	exists := func(node int) bool { return 0 < node && node <= len(m.Nodes) }
	node, peer, client := trace.NodeID(sel.Node), trace.NodeID(sel.Peer), m.client(sel.ID)
	switch {
	case sel.Kind == "message" && r.canBeNamed(m, sel.Event):
		end := r.partner(sel.Event)
		return m.messageActions(r.event(sel.Event).Msg, end == 0 || end > m.Events)
	case sel.Node != 0 && !exists(sel.Node):
		return "", nil
	case sel.Kind == "link" && exists(sel.Node) && exists(sel.Peer):
		return "", []candidate{m.routeAction(node, peer), m.routeAction(peer, node)}
	case sel.Kind == "client" && client != nil:
		retry := action(client.returned == 0, "retry", sel.ID).because(true, words.Say("unable.answered", sel.ID))
		return sel.ID, append([]candidate{retry}, m.clusterActions(false)...)
	case exists(sel.Node):
		n := m.Node(node)
		return n.Name, slices.Concat(m.requests("at", n.Name), m.nodeActions(n), m.cutsFrom(n), m.clusterActions(true))
	}
	return "", slices.Concat(m.requests(), m.leaderActions(), m.clusterActions(false))
}

func action(applies bool, line ...string) candidate {
	return candidate{Offer: Offer{ID: line[0], Words: line}, applies: applies}
}

func (c candidate) named(id string) candidate { c.ID = id; return c }
func (c candidate) inMenu(is bool) candidate  { c.More = is; return c }
func (c candidate) asking() candidate         { c.Ask, c.More = true, true; return c }

// because keeps a candidate that does not apply on the screen, if a reason holds. The first one counts.
func (c candidate) because(holds bool, reason words.Phrase) candidate {
	if holds && !c.applies && c.Unable.Wording == nil {
		c.Unable = reason
	}
	return c
}

var needsLeader = words.Say("unable.no-leader")

// forLeader is because, for a request that only a running leader takes.
func (m *moment) forLeader(sensible bool, c candidate) candidate {
	leader := m.Leader()
	return c.because(sensible && leader == nil, needsLeader).
		because(sensible && leader != nil && m.Faults.Paused.Has(leader.ID), words.Say("unable.leader-paused"))
}

func nodeAction(applies bool, verb, node string, rest ...string) candidate {
	c := action(applies, append([]string{verb, node}, rest...)...)
	c.Args = map[string]string{"node": node}
	return c
}

func (m *moment) requests(at ...string) []candidate {
	request := func(line ...string) candidate { return action(true, append(line, at...)...) }
	return []candidate{
		request("put", "x", strconv.Itoa(m.calls+1)).named("write"),
		request("get", "x").named("read"),
		request("put").named("request").asking(),
	}
}

func (m *moment) leaderActions() []candidate {
	leader, name := m.Leader(), "leader"
	if leader != nil {
		name = leader.Name
	}
	return []candidate{
		action(leader != nil, "crash", name).named("crash-leader").because(true, needsLeader),
		action(leader != nil && !m.isolated(leader.ID), "isolate", name).named("isolate-leader").
			because(leader == nil, needsLeader).because(true, words.Say("unable.isolated", name)),
	}
}

func (m *moment) clusterActions(nodeSelected bool) []candidate {
	leader, _ := m.runningLeader()
	all := []candidate{
		action(true, "partition").asking(),
		action(len(m.Faults.Cut)+len(m.Faults.Stalled) > 0, "heal").inMenu(nodeSelected).
			because(!nodeSelected, words.Say("unable.whole")),
	}
	if len(m.Nodes) < sim.MaxNodes {
		all = append(all, m.forLeader(true, nodeAction(leader != nil, "add", "S"+strconv.Itoa(len(m.Nodes)+1))).inMenu(true))
	}
	return append(all, m.forLeader(true, action(leader != nil, "voters")).asking())
}

func (m *moment) nodeActions(n *trace.Node) (all []candidate) {
	// Some actions would apply, but only confuse: a learner that times out does not stand.
	add := func(sensible bool, c candidate) {
		if sensible {
			all = append(all, c)
		}
	}
	var (
		own            = m.voters(n)
		voter, member  = own.AllVoters().Has(n.ID), own.Members().Has(n.ID)
		removed, wiped = m.removed(n), m.wiped(n)
		paused, stuck  = m.Faults.Paused.Has(n.ID), m.Faults.Stuck.Has(n.ID)
		running, leads = !n.Down && !paused, n.Role == trace.Leader

		// A change of members applies if it changes the leader's latest configuration.
		leader, latest = m.runningLeader()
		listed         = (latest.Voters | latest.Learners).Has(n.ID)
		lastVoter      = latest.Voters == trace.SetOf(n.ID)
	)
	down := words.Say("unable.down", n.Name)
	add(true, nodeAction(!n.Down, "crash", n.Name).because(true, down))
	add(!wiped, nodeAction(true, "restart", n.Name))
	add(true, nodeAction(!m.isolated(n.ID), "isolate", n.Name).because(true, words.Say("unable.isolated", n.Name)))
	add(voter, nodeAction(running && !leads, "timeout", n.Name).
		because(n.Down, down).because(paused, words.Say("unable.paused", n.Name)).because(leads, words.Say("unable.leads", n.Name)))
	add(true, nodeAction(paused, "resume", n.Name))
	add(true, nodeAction(running && leads, "heartbeat", n.Name).inMenu(true))
	add(member && !voter && !removed, m.forLeader(true, nodeAction(leader != nil && !latest.Voters.Has(n.ID), "promote", n.Name)).
		because(true, words.Say("unable.promoted", n.Name)))
	add(removed || !member, m.forLeader(true, nodeAction(leader != nil && !listed, "add", n.Name)).
		because(true, words.Say("unable.added", n.Name)))
	add(true, nodeAction(removed && !wiped, "wipe", n.Name).inMenu(true))
	add(true, nodeAction(running, "pause", n.Name).inMenu(true))
	add(!n.Down, m.forLeader(voter && !leads && !removed, nodeAction(leader != n && latest.AllVoters().Has(n.ID), "transfer", n.Name)).inMenu(true))
	add(true, nodeAction(running && !stuck && n.Applied > n.Snapshot, "snapshot", n.Name).inMenu(true))
	add(true, m.forLeader(member && !removed, nodeAction(listed && !lastVoter, "remove", n.Name)).
		because(lastVoter, words.Say("unable.last-voter", n.Name)).inMenu(true))
	add(true, nodeAction(!stuck, "disk", n.Name, "stuck").named("stick").inMenu(true))
	add(true, nodeAction(stuck, "disk", n.Name, "working").named("unstick").inMenu(true))
	return all
}

// runningLeader returns the leader and its latest configuration, if it can take a request.
func (m *moment) runningLeader() (*trace.Node, trace.Config) {
	if leader := m.Leader(); leader != nil && !m.Faults.Paused.Has(leader.ID) {
		return leader, m.voters(leader)
	}
	return nil, trace.Config{}
}

func (m *moment) isolated(id trace.NodeID) bool {
	return m.Where(func(n *trace.Node) bool { return n.ID != id && (!m.cut(id, n.ID) || !m.cut(n.ID, id)) }) == 0
}

func (m *moment) cutsFrom(n *trace.Node) (all []candidate) {
	for to := range (m.Everyone() &^ trace.SetOf(n.ID)).All() {
		all = append(all, m.onRoute(!m.cut(n.ID, to), "cut", n.ID, to).inMenu(true))
	}
	return all
}

func (m *moment) routeAction(from, to trace.NodeID) candidate {
	if m.cut(from, to) || slices.Contains(m.Faults.Stalled, trace.Route{From: from, To: to}) {
		return m.onRoute(true, "mend", from, to)
	}
	return m.onRoute(from != to, "cut", from, to)
}

func (m *moment) onRoute(applies bool, verb string, from, to trace.NodeID) candidate {
	c := action(applies, verb, m.Name(from), m.Name(to))
	c.Args = map[string]string{"from": m.Name(from), "to": m.Name(to)}
	return c
}

// canBeNamed reports whether an event has sent a message that an action can name.
func (r *Run) canBeNamed(m *moment, sent int) bool {
	if sent < 1 || sent > m.Events {
		return false
	}
	e := r.event(sent)
	return (e.Kind == trace.Send || e.Kind == trace.Duplicate) && e.Msg.Ordinal != 0
}

// messageActions are the same buttons after the message has ended, so that no others take their place.
func (m *moment) messageActions(msg *trace.Message, underWay bool) (subject string, all []candidate) {
	name := sim.NameMessage(msg)
	held := slices.ContainsFunc(m.flights, func(f flight) bool { return f.msg == msg && f.held })
	on := func(applies bool, verb string) candidate {
		return action(applies && underWay, append([]string{verb}, name...)...).because(!underWay, words.Say("unable.ended"))
	}
	return name[0] + " → " + name[1], []candidate{
		on(!held, "hold").because(true, words.Say("unable.held")),
		on(held, "release").because(true, words.Say("unable.not-held")),
		on(true, "drop"), on(true, "duplicate"), on(true, "deliver"),
	}
}
