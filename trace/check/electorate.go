package check

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// electorate is the configuration under which a quorum is counted. A membership
// that a trace announces for the whole cluster reaches each node a little earlier
// or later, so the one before it and the one after it may be the true one.
type electorate struct {
	trace.Config
	// before is the one that the leader may still have had, or the zero Config.
	before    trace.Config
	announced int // how many memberships had been announced then
}

func (c *Checker) electorate(config trace.Config) electorate {
	return electorate{Config: config, announced: len(c.memberships)}
}

func (c *Checker) recordMembership(e *trace.Event) {
	if e.Node == 0 && !c.has(trace.FactOrder) {
		c.memberships = append(c.memberships, *e.Config)
	} else {
		c.memberships = nil
	}
}

// mayBeLate reports whether a vote or a copy may be shown after it was counted.
func (c *Checker) mayBeLate() bool {
	return c.header.Facts&(trace.FactOrder|trace.FactQuorumsFirst) == 0
}

// anyQuorum reports whether the nodes are a quorum of a configuration that may be the true one.
func (c *Checker) anyQuorum(e electorate, quorum func(trace.Config, trace.NodeSet) bool, nodes trace.NodeSet) bool {
	last := min(e.announced+1, len(c.memberships))
	near := c.memberships[min(max(e.announced-2, 0), last):last]
	return quorum(e.Config, nodes) || quorum(e.before, nodes) ||
		len(near) > 1 && slices.ContainsFunc(near, func(config trace.Config) bool { return quorum(config, nodes) })
}

// voters writes the voters of a configuration: "{A, B} + {B, C}" if it is joint.
func (c *Checker) voters(config trace.Config) string {
	s := "{" + c.names(config.Voters) + "}"
	if config.Joint() {
		s = "{" + c.names(config.Outgoing) + "} + " + s
	}
	return s
}
