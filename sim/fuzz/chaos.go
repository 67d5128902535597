package fuzz

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Chaos disturbs a cluster that somebody is watching. Unlike the search, it
// keeps to faults that can be seen, at a pace that can be followed, and repairs
// each before long.
type Chaos struct {
	dice
	written int
}

// NewChaos returns the chaos of a seed.
func NewChaos(seed uint64) *Chaos { return &Chaos{dice: newDice(seed)} }

// Next returns an action that suits the cluster as it is, and how long to wait before it.
func (c *Chaos) Next(s *trace.State) (trace.Time, sim.Action) {
	victim := c.member(s.Everyone())
	if leader := s.Leader(); leader != nil && c.chance(50) {
		victim = leader.ID
	}
	split := len(s.Faults.Cut) > 0
	var words []string
	switch {
	case c.chance(45):
		c.written++
		words = []string{"put", among(c.dice, "x", "y", "z"), decimal(c.written)}
	case down(s) != 0 && c.chance(60):
		words = []string{"restart", name(c.member(down(s)))}
	case split && c.chance(60):
		words = []string{"heal"}
	case !split && c.chance(50):
		words = append([]string{"partition"}, names(trace.SetOf(victim)|c.subset(s.Everyone(), c.IntN(2)))...)
	case down(s).Len() < (len(s.Nodes)-1)/2:
		words = []string{"crash", name(victim)}
	default:
		words = []string{"get", "x"}
	}
	action, _ := sim.ParseAction(words...) // a test holds that these always parse
	return trace.Time(60+c.IntN(200)) * ms, action
}
