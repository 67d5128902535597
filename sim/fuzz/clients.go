package fuzz

import "github.com/raft-playground/raft-playground/trace"

// maxOpenWrites keeps histories within what the linearizability check can decide:
// each write whose fate is unknown doubles its search.
const maxOpenWrites = 8

func (r *run) key() string { return among(r.dice, "x", "x", "x", "x", "y") }

// target is mostly a node that believes it leads.
func (r *run) target(a aim) string {
	if r.chance(10) {
		return name(r.node(aim{}))
	}
	return name(r.leader(a))
}

func (r *run) write(a aim) { r.writeAt(r.key(), r.target(a)) }

func (r *run) writeAt(key, node string) bool {
	if r.openWrites >= maxOpenWrites {
		return false
	}
	r.written++
	return r.do(among(r.dice, "put", "put", "append"), key, decimal(r.written), "at", node)
}

func (r *run) read(a aim) { r.do("get", r.key(), "at", r.target(a)) }

func (r *run) retry(a aim) { r.do("retry", "C"+decimal(1+r.IntN(2)), "at", r.target(a)) }

// probe completes a write at the newest leader, and then reads wherever a node
// believes it leads. If any of them would answer from old state, this shows it.
func (r *run) probe(aim) {
	s := r.state()
	if newest := s.Leader(); newest != nil {
		open := r.openWrites
		if r.writeAt("x", name(newest.ID)) {
			r.settleOr(func() bool { return r.openWrites <= open })
		}
	}
	for id := range leaders(s).All() {
		r.do("get", "x", "at", name(id))
	}
	r.wait(r.cluster.Settings().ClientDelay.Max + trace.Millisecond)
	if r.held > 0 && r.chance(50) {
		r.deliverHeld(aim{})
	}
}

func (r *run) countOpenWrites(e *trace.Event) {
	switch {
	case e.Op == nil || e.Op.Kind == trace.OpGet:
	case e.Kind == trace.Call:
		r.openWrites++
	default:
		r.openWrites--
	}
}
