package fuzz

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// reconfigure asks a leader for some other membership.
func (r *run) reconfigure(a aim) {
	s, leader := r.state(), r.leader(a)
	config, all := s.Config(s.Node(leader).Log), s.Everyone()
	var words []string
	switch outside := all &^ config.Voters; {
	case r.chance(35):
		words = append([]string{"voters"}, names(r.subset(all, 1+r.IntN(all.Len())))...)
	case outside != 0 && r.chance(55):
		words = []string{among(r.dice, "promote", "promote", "add"), name(r.member(outside))}
	case len(s.Nodes) < sim.MaxNodes && r.chance(15):
		words = []string{among(r.dice, "promote", "add"), name(trace.NodeID(len(s.Nodes) + 1))}
	default:
		words = []string{"remove", name(max(r.member(config.Members()), 1))}
	}
	r.do(append(words, "at", name(leader))...)
}

// replace removes a node, erases its disk and adds it again, with other moves in between.
func (r *run) replace(a aim) {
	leader := r.state().Leader()
	if leader == nil || r.reacting || r.replacing {
		return
	}
	r.replacing = true
	defer func() { r.replacing = false }()

	id := r.other(leader.ID)
	meanwhile := func() {
		if r.chance(40) {
			r.anyMove(aim{node: id})
			r.pause()
		}
	}
	if meanwhile(); r.chance(30) {
		r.do("stall", name(id), "*") // what it says from now on arrives late
	}
	r.do("remove", name(id))
	if r.settleOr(func() bool { return r.mayWipe(id) }); r.mayWipe(id) {
		r.do("wipe", name(id))
	}
	meanwhile()
	r.do(among(r.dice, "add", "promote"), name(id))
	if r.held > 0 && r.chance(50) {
		r.deliverHeld(a)
	}
}

// mayWipe reports whether a node's name can be used again. Raft itself is unsafe
// if nodes that have forgotten everything can form a quorum of an old
// configuration, alone or with one that has not heard of their removal.
func (r *run) mayWipe(id trace.NodeID) bool {
	s := r.state()
	leader := s.Leader()
	if leader == nil || r.unwipable.Has(id) {
		return false
	}
	removal := leader.Log.ConfigEntry()
	if removal == nil || removal.Index > leader.Commit || removal.Payload.Config.Members().Has(id) {
		return false
	}
	return s.Where(func(n *trace.Node) bool {
		return n.ID != id && (n.Synced < removal.Index || n.Log.At(removal.Index) != removal)
	}) == 0
}

func (r *run) noteUnwipable(e *trace.Event) {
	config := e.Config
	switch e.Kind {
	case trace.Wipe:
		r.unwipable = sim.EveryNode
	case trace.Append:
		if e.Payload != nil {
			config = e.Payload.Config
		}
	default:
	}
	if config != nil && config.Voters.Len() == 1 {
		r.unwipable |= config.Voters
	}
}
