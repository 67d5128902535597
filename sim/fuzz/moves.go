package fuzz

import (
	"slices"
	"sync"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// move is one thing that the generator can do: an action, or a few that belong together.
type move struct {
	do func(*run, aim)
	// minShare is the percentage of runs that have it at the least.
	minShare int
	theme    theme
	// onMessage says that it strikes at a message, and not at a node.
	onMessage bool
}

// moves is filled on first use, so that a program which only needs Chaos does not link the search.
var (
	moves     []move
	movesOnce sync.Once
)

func allMoves() []move {
	movesOnce.Do(defineMoves)
	return moves
}

func defineMoves() {
	moves = []move{
		{do: (*run).write, minShare: 100},
		{do: (*run).elect, minShare: 100},
		{do: (*run).read, minShare: 40},
		{do: (*run).probe},
		{do: (*run).retry},
		{do: (*run).repair, minShare: 70},
		{do: onNode("timeout")},
		{do: onNode("crash")},
		{do: onNode("restart"), minShare: 40},
		{do: onNode("isolate"), minShare: 40},
		{do: onNode("pause")},
		{do: onNode("snapshot"), theme: lateMessages},
		{do: onNode("disk", "stuck")},
		{do: func(r *run, a aim) { r.do("heartbeat", name(r.leader(a))) }, minShare: 40},
		{do: (*run).transfer, theme: lateMessages},
		{do: (*run).partition, minShare: 40},
		{do: onRoute("cut")},
		{do: onRoute("stall")},
		{do: (*run).slowDown},
		{do: (*run).leaveBehind, theme: catchingUp},
		{do: (*run).skew},
		{do: onMessage("drop"), onMessage: true},
		{do: (*run).hold, onMessage: true},
		{do: onMessage("duplicate"), onMessage: true},
		{do: (*run).keepCopy, onMessage: true},
		{do: (*run).release, minShare: 60},
		{do: (*run).reconfigure, theme: membership},
		{do: (*run).replace, theme: membership},
	}
}

func (r *run) state() *trace.State { return r.checker.State() }

func leaders(s *trace.State) trace.NodeSet {
	return s.Where(func(n *trace.Node) bool { return n.Role == trace.Leader })
}

func down(s *trace.State) trace.NodeSet {
	return s.Where(func(n *trace.Node) bool { return n.Down })
}

// node returns the node aimed at, or else any, with leaders the likeliest.
func (r *run) node(a aim) trace.NodeID {
	switch {
	case a.node != 0:
		return a.node
	case r.chance(30):
		return r.leader(a)
	}
	return r.member(r.state().Everyone())
}

// leader returns a node that believes it leads, if there is one.
func (r *run) leader(a aim) trace.NodeID {
	switch all := leaders(r.state()); {
	case all.Has(a.node):
		return a.node
	case all != 0:
		return r.member(all)
	}
	return r.member(r.state().Everyone())
}

// other returns another node, if there is one.
func (r *run) other(than trace.NodeID) trace.NodeID {
	return max(r.member(r.state().Everyone()&^trace.SetOf(than)), 1)
}

func onNode(verb string, rest ...string) func(*run, aim) {
	return func(r *run, a aim) { r.do(append([]string{verb, name(r.node(a))}, rest...)...) }
}

// route picks one or all of the routes from or to a node.
func (r *run) route(a aim) []string {
	node := r.node(a)
	ends := []string{name(node), among(r.dice, "*", name(r.other(node)))}
	if r.chance(50) {
		slices.Reverse(ends)
	}
	return ends
}

func onRoute(verb string) func(*run, aim) {
	return func(r *run, a aim) { r.do(append([]string{verb}, r.route(a)...)...) }
}

// messages names the message aimed at, or else those on some route. Unlike its
// ordinal, "last" still names it once earlier actions are shrunk away.
func (r *run) messages(a aim) []string {
	if a.message == nil {
		return r.route(a)
	}
	return append(sim.NameMessage(a.message)[:3], "last")
}

func onMessage(verb string) func(*run, aim) {
	return func(r *run, a aim) {
		if verb == "hold" && a.message != nil && a.message.Client != "" {
			r.do(append([]string{"drop"}, r.messages(a)...)...) // nothing would release it
			return
		}
		r.do(append([]string{verb}, r.messages(a)...)...)
	}
}

// hold delays a message, and often the retries that would make up for it.
func (r *run) hold(a aim) {
	onMessage("hold")(r, a)
	if a.rare && r.chance(85) {
		retries := trigger{on: a.moment, move: &move{do: onMessage("hold")}, percent: 100, left: 4}
		r.triggers = slices.Insert(slices.Clip(r.triggers), 0, retries)
	}
}

// keepCopy lets a message through, and keeps a copy for later.
func (r *run) keepCopy(a aim) {
	if a.message != nil && r.do(append([]string{"duplicate"}, r.messages(a)...)...) {
		onMessage("hold")(r, a)
	}
}

// release lets held messages go: perhaps very late, perhaps as the only ones to
// get through to a node, or as the last before it is cut off.
func (r *run) release(a aim) {
	if r.held > 0 && !r.reacting && r.chance(60) {
		r.wait(r.cluster.Settings().Timeout.Max)
	}
	r.deliverHeld(a)
	if r.chance(50) && r.do("isolate", name(r.leader(a))) && !r.reacting {
		if r.settle(); leaders(r.state()).Len() > 1 {
			r.probe(a)
		}
	}
}

func (r *run) deliverHeld(a aim) {
	if r.chance(50) {
		r.do("heal")
	}
	r.held = 0
	which := []string{"*", "*"}
	if r.chance(15) {
		which = r.route(a)
	}
	r.do(append([]string{among(r.dice, "deliver", "deliver", "deliver", "release")}, which...)...)
}

func (r *run) transfer(a aim) {
	leader := r.leader(a)
	r.do("transfer", name(r.other(leader)), "at", name(leader))
}

func (r *run) partition(a aim) {
	node, all := r.node(a), r.state().Everyone()
	group := trace.SetOf(node) | r.subset(all&^trace.SetOf(node), 1+r.IntN(1+all.Len()/2))
	r.do(append([]string{"partition"}, names(group)...)...)
}

// repair undoes one kind of fault.
func (r *run) repair(aim) {
	s := r.state()
	switch {
	case down(s) != 0 && r.chance(70):
		r.do("restart", name(r.member(down(s))))
	case s.Faults.Paused != 0 && r.chance(70):
		r.do("resume", name(r.member(s.Faults.Paused)))
	case s.Faults.Stuck != 0 && r.chance(50):
		id := name(r.member(s.Faults.Stuck))
		if r.chance(50) {
			r.do("restart", id)
		}
		r.do("disk", id, "working")
	default:
		r.do("heal")
	}
}

// leaveBehind cuts a follower off for a few writes.
func (r *run) leaveBehind(a aim) {
	if leader := r.leader(a); !r.reacting && r.do("isolate", name(r.other(leader))) {
		for range 1 + r.IntN(5) {
			r.writeAt(r.key(), name(leader))
		}
		r.settle()
		r.do("heal")
		r.do("heartbeat", name(leader))
	}
}

// slowDown gives routes a delay of their own, mostly one that still allows progress.
func (r *run) slowDown(a aim) {
	delay := among(r.dice, between(1, 1), between(5, 5), between(10, 15), between(15, 15), between(40, 120))
	r.do(append(append([]string{"delay"}, r.route(a)...), delay.String())...)
}

// skew changes a clock's rate: by any amount, unless leases rest on a bound.
func (r *run) skew(a aim) {
	rate := among[uint64](r.dice, 25, 50, 200, 400)
	if s := r.cluster.Settings(); s.Reads == sim.ReadsLease || r.chance(50) {
		rate = among(r.dice, 100-s.Drift, 100+s.Drift)
	}
	r.do("clock", name(r.node(a)), decimal(rate)+"%")
}

// elect helps a node to stand until it wins, often with only a bare quorum in reach.
func (r *run) elect(a aim) {
	s := r.state()
	id := r.member(s.Everyone() &^ trace.SetOf(a.node) & s.Where(func(n *trace.Node) bool {
		return s.ConfigOf(n).AllVoters().Has(n.ID) && n != s.Leader()
	}))
	if id == 0 {
		return
	}
	if n := s.Node(id); n.Down || n.Role == trace.Leader {
		r.do("restart", name(id))
	}
	if r.actions > 0 && r.chance(75) {
		group := trace.SetOf(id)
		for config := s.ConfigOf(s.Node(id)); !config.Quorum(group) && config.AllVoters()&^group != 0; {
			group |= trace.SetOf(r.member(config.AllVoters() &^ group))
			if r.chance(10) {
				break
			}
		}
		r.do(append([]string{"partition"}, names(group)...)...)
		if r.chance(15) { // a power cut, to see what the voters forget
			r.restart(group)
		}
	}
	if !r.stand(id) {
		return
	}
	// A leader's first moments are its most delicate.
	switch {
	case leaders(s).Len() > 1 && r.chance(r.probeRate):
		r.probe(aim{})
	case r.chance(40):
		r.do("isolate", name(id))
	}
	if r.actions < r.budget && r.chance(50) {
		r.anyMove(aim{node: id})
	}
}

// stand fires a node's election timer a few times, and reports whether it has just won.
func (r *run) stand(id trace.NodeID) bool {
	won := func() bool { return r.state().Node(id).Role == trace.Leader }
	for try := 0; try < 3 && !won() && r.do("timeout", name(id)); try++ {
		if r.settleOr(won); !won() && r.chance(25) {
			r.wait(r.cluster.Settings().Timeout.Min) // for any promise to a leader to run out
		}
	}
	return won()
}

// failOver replaces a leader that alone knows of a commit, and uses the next one
// while that has no entry of its own term on any other node.
func (r *run) failOver() {
	s := r.state()
	leader := s.Leader()
	if leader == nil {
		return
	}
	old, last := leader.ID, leader.Log.LastIndex()
	r.writeAt("x", name(old))
	r.settleOr(func() bool { return s.Node(old).Commit > last })
	r.do("isolate", name(old))
	if next := r.other(old); r.stand(next) {
		r.do("drop", name(next), "*")
		among(r.dice, (*run).read, (*run).read, (*run).anyMove)(r, aim{node: next})
	}
}

// comeBack holds a reply to a leader until that node has lost the entries which it
// acknowledges, has won another election, and has new entries in their place.
func (r *run) comeBack() {
	s := r.state()
	leader := s.Leader()
	if leader == nil || s.Everyone().Len() < 5 { // with fewer, two nodes keep an entry from being overwritten
		return
	}
	first, witness := leader.ID, r.other(leader.ID)
	others := s.Everyone() &^ trace.SetOf(first, witness)
	next := r.member(others)
	// In a lab a read is an entry too, and unlike a write it may stay open at no cost.
	replicate := func(from, to trace.NodeID, entries int) {
		if r.do("partition", name(from), name(to)); to != witness {
			r.do("isolate", name(witness))
		}
		end := s.Node(from).Log.LastIndex() + uint64(entries)
		for range entries {
			r.do("get", "x", "at", name(from))
		}
		r.runUntil(2*r.cluster.Settings().Timeout.Max, func() bool {
			log := s.Node(to).Log
			return log.LastIndex() >= end && log.LastTerm() == s.Node(from).Term
		})
	}
	if replicate(first, witness, 3); !r.do("hold", name(witness), name(first)) || !r.stand(next) {
		return
	}
	replicate(next, first, 1)
	r.do("partition", name(witness), "/", name(next))
	if r.stand(first) {
		replicate(first, r.member(others&^trace.SetOf(next)), 2)
		r.settle()
	}
	r.do("heal")
	r.do("deliver", name(witness), name(first))
}
