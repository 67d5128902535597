package check

// The demand of check-quorum: a leader that no quorum answers steps down (thesis
// §6.2). It needs no calm, only that the leader's own timer runs.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// longSilence is in longest election timeouts.
const longSilence = 4

var (
	leadsUnheard = words.Get("check.progress.step-down")
	leaderSilent = words.Get("check.progress.short-step-down")

	storyHeardNobody = words.Get("story.heard-nobody")
	storyHeardFew    = words.Get("story.heard-few")
)

// silence is the time since a quorum last answered a leader.
type silence struct {
	leadership *leadership
	config     *trace.Entry // a new member has a timeout of its own to answer
	since      moment
	heard      trace.NodeSet
	// length counts only the time in which the leader was seen to run, and by its
	// own clock if that is slow.
	length trace.Time
	sent   trace.Time // its latest message
}

func (c *Checker) breakSilence(leader *trace.Node, from trace.NodeID) {
	s := &c.record(leader.ID).progress.silence
	if s.heard |= trace.SetOf(from); c.header.CheckQuorum && c.state.Config(leader.Log).Quorum(s.heard|trace.SetOf(leader.ID)) {
		s.since, s.heard, s.length = c.now, 0, 0
	}
}

// judgeSilence is for a leader that is sending a message.
func (c *Checker) judgeSilence(leader *trace.Node) {
	rec, now := c.record(leader.ID), c.now.time
	s := &rec.progress.silence
	if config := leader.Log.ConfigEntry(); s.leadership != rec.leadership || s.config != config || c.state.Faults.Manual {
		*s = silence{leadership: rec.leadership, config: config, since: c.now, sent: now}
	}
	ran := now - s.sent
	for _, clock := range c.state.Faults.Clocks {
		if clock.Node == leader.ID {
			ran = ran * trace.Time(min(clock.Rate, 100)) / 100
		}
	}
	if s.length, s.sent = s.length+min(ran, c.header.Heartbeat), now; s.length < c.timeouts(longSilence) {
		return
	}
	if c.isOwnQuorum(leader) {
		s.length = 0
		return
	}
	name := c.name(leader.ID)
	heard := storyHeardNobody.With(name)
	if s.heard != 0 {
		heard = storyHeardFew.With(c.names(s.heard), name)
	}
	steps := []Step{c.step(s.since, heard), c.electionStep(rec.leadership, false)}
	c.stall(leadsUnheard.With(name, leader.Term, now-s.since.time), 0, steps, leader.ID)
}

func (c *Checker) isOwnQuorum(n *trace.Node) bool {
	return c.state.Config(n.Log).Quorum(trace.SetOf(n.ID))
}

// silentLeader tells whether the demand is under way for some leader.
func (c *Checker) silentLeader() *words.Wording {
	for id := range c.running().All() {
		rec := c.record(id)
		if s := &rec.progress.silence; rec.leadership != nil && s.leadership == rec.leadership && s.length >= c.timeouts(1) && !c.isOwnQuorum(c.state.Node(id)) {
			return leaderSilent
		}
	}
	return nil
}
