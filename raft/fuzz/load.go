package fuzz

import (
	"github.com/raft-playground/raft-playground/trace"
)

// loadPhase is a stretch of steady reads and writes: first with faults, and then
// calm for long enough that the progress check can judge it. Some work ends only
// when the clients pause, and a run of single requests never shows that.
func (r *run) loadPhase() {
	timeout := r.cluster.Settings().Timeout.Max
	r.do("set", "write-rate", among(r.dice, "0", "30", "100", "100", "300"))
	r.do("set", "read-rate", among(r.dice, "0", "0", "30", "150"))
	r.budget = r.actions + among(r.dice, 0, 0, 2, 6)
	r.disturb()

	// An outage lasts long enough for a node to fall behind, or to notice that it is alone.
	if r.chance(70) {
		among(r.dice, onNode("crash"), onNode("isolate"), onRoute("cut"), (*run).partition)(r, aim{})
		r.wait(r.upTo(5 * timeout))
	}
	r.heal()
	r.restart(down(r.state()))

	if r.chance(50) {
		r.distance(r.node(aim{}))
	}
	for range among(r.dice, 0, 1, 1, 2) {
		r.wait(r.upTo(timeout))
		among(r.dice, (*run).transfer, (*run).reconfigure, (*run).reconfigure, (*run).replace)(r, aim{})
	}
	reflexes := r.reflexes
	r.reflexes = nil
	r.heal()
	r.awaitProgress()
	r.reflexes = reflexes
}

// distance puts one node further from the others than they are from each other.
func (r *run) distance(id trace.NodeID) {
	far := among(r.dice, between(5, 5), between(10, 15)).String()
	r.do("delay", "*", "*", "1ms")
	r.do("delay", name(id), "*", far)
	r.do("delay", "*", name(id), far)
}
