package fuzz

import "github.com/raft-playground/raft-playground/trace"

// loadPhase is a stretch of steady reads and writes: first with faults, and then
// calm for long enough that the progress check can judge it. Some work ends only
// when the clients pause, and a run of single requests never shows that.
func (r *run) loadPhase() {
	r.do("set", "write-rate", r.rate(0, 30, 100, 100, 300))
	r.do("set", "read-rate", r.rate(0, 30, 150))
	r.budget = r.actions + among(r.dice, 0, 0, 2, 6)
	r.disturb()
	if r.chance(70) {
		r.outage()
	}
	if r.chance(15) {
		r.replace(aim{})
	}

	triggers := r.triggers
	r.triggers = nil
	r.heal()
	if r.chance(75) {
		r.restart(down(r.state()))
	}
	r.order()
	r.awaitProgress()
	r.triggers = triggers
}

// outage lasts long enough for a node to fall behind, or to notice that it is alone.
func (r *run) outage() {
	deafen := func(r *run, a aim) { r.do("cut", "*", name(r.node(a))) }
	among(r.dice, onNode("crash"), onNode("isolate"), deafen, (*run).partition)(r, aim{})
	r.wait(r.upTo(among[trace.Time](r.dice, 2, 6) * r.settings.Timeout.Max))
}

// order mostly asks the leader to do something about a node. That node may be far
// from the others, and one unusual message may be lost.
func (r *run) order() {
	s := r.state()
	id := r.other(r.leader(aim{}))
	config := s.Config(s.Node(r.leader(aim{})).Log)
	if outside := s.Everyone() &^ config.Voters; outside != 0 && r.chance(70) {
		id = r.member(outside)
	}
	if r.chance(50) {
		r.distance(id)
	}
	if r.chance(25) {
		return
	}
	r.wait(among(r.dice, r.upTo(r.settings.Timeout.Min), 2*r.settings.Timeout.Max))
	if r.chance(40) {
		r.triggers = []trigger{{on: anyRare, move: &move{do: onMessage("drop")}, percent: 100, left: 1}}
	}
	switch {
	case r.chance(25):
		r.reconfigure(aim{})
	case config.Voters.Has(id):
		r.do(among(r.dice, "transfer", "transfer", "remove"), name(id))
	default:
		r.do("promote", name(id))
	}
}

// distance puts one node further from the others than they are from each other.
func (r *run) distance(id trace.NodeID) {
	far := among(r.dice, between(5, 5), between(10, 15), between(15, 15)).String()
	r.do("delay", "*", "*", "1ms")
	r.do("delay", name(id), "*", far)
	r.do("delay", "*", name(id), far)
}

// rate draws a number of operations a second. Another process gets a light load:
// each of its steps costs far more, and it may print its whole log in each.
func (r *run) rate(rates ...int) string {
	rate := among(r.dice, rates...)
	if !r.settings.Raft.Profile().InProcess {
		rate = min(rate, 30)
	}
	return decimal(rate)
}
