package check

// The demand for a steady leader.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var noSteadyLeader = words.Get("check.progress.leader")

// steadyLeader is the latest leader in this calm stretch that kept its term for long enough.
type steadyLeader struct {
	leadership  *leadership
	since, seen trace.Time // the first and the latest look that found it so

	// The leader has a backlog if goal, its last index at one look, is not committed by the next.
	goal, commit uint64
	busy         trace.Time // the latest look at which it was working one off

	change      *trace.Entry // the configuration of a change that is under way
	changeSince moment
}

// steadyLeader returns the leader that the present look has found steady, or nil.
func (c *Checker) steadyLeader() *trace.Node {
	if s := &c.progress.steady; s.leadership != nil && s.seen == c.now.time {
		return c.state.Node(s.leadership.leader)
	}
	return nil
}

// judgeLeader gives each order a new window, since it may rightly end a term.
func (c *Checker) judgeLeader(group trace.NodeSet) *words.Wording {
	p, now, steady := &c.progress, c.now.time, c.timeouts(steadyAfter)
	n := c.state.Leader()
	if n == nil || c.state.Faults.Paused.Has(n.ID) || now-c.record(n.ID).leadership.start.time < steady {
		if waited := now - max(p.owed, p.steady.seen, p.calm.ordered.time); waited >= c.timeouts(progressWindow) {
			c.stall(noSteadyLeader.With(c.state.Names(group), waited, steady), 0, c.withStall(), slices.Collect(group.All())...)
		}
		return leaderRecent
	}
	if r := c.record(n.ID).leadership; r != p.steady.leadership {
		c.forgetCatchingUp(c.state.Everyone())
		p.steady = steadyLeader{leadership: r, since: now, busy: p.steady.busy}
	}
	p.steady.seen = now
	c.followBacklog(n)
	if !p.settled && now-p.calm.ordered.time >= steady {
		p.settled = true
		c.awaitFollowers(n)
		c.awaitRequests()
	}
	return nil
}

var leaderRecent = words.Get("check.progress.short-leader")

// followBacklog notes whether the leader is honestly slow to commit: it has more
// writes than it can take, or needs a voter that is still catching up.
func (c *Checker) followBacklog(leader *trace.Node) {
	s := &c.progress.steady
	working := leader.Commit > s.commit
	for id := range c.state.ConfigOf(leader).AllVoters().All() {
		r := c.repliesTo(leader, id)
		working = working || r.acked < s.goal && r.advanced.time >= c.progress.looked
	}
	if s.commit = leader.Commit; leader.Commit >= s.goal {
		s.goal = leader.Log.LastIndex()
	} else if working {
		s.busy = c.now.time
	}
}
