package check

// The demand that a removed node learns of its removal, if the leader can tell
// it, and then stands no more (§6).

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// longUntold is in longest election timeouts.
const longUntold = 6

var (
	removedUntold = words.Get("check.progress.removal")
	removedStands = words.Get("check.progress.removed-stands")

	storyRemoved  = words.Get("story.removed")
	storyUntold   = words.Get("story.untold")
	storyRetiring = words.Get("story.retired")
)

// removal is a committed one, of which the node has yet to learn.
type removal struct {
	order
	node      trace.NodeID
	index     uint64
	committed moment
}

// demandRemovals is for a change that has just been committed. The nodes that can
// be told are those that follow the leader, if that stays in office.
func (c *Checker) demandRemovals(k *changeOrder) {
	leader := c.state.Node(k.leader)
	config := c.state.Config(leader.Log)
	if !k.quiet || len(c.state.Faults.Clocks) > 0 || !config.Voters.Has(k.leader) || leader.Log.ConfigEntry() == nil {
		return
	}
	for id := range (k.members &^ config.Members() & c.linkedTo(k.leader)).All() {
		if n := c.state.Node(id); n.Term == k.term && n.Role == trace.Follower && c.repliesTo(leader, id).acked > 0 {
			c.progress.removals = append(c.progress.removals, removal{order: k.order, node: id, index: leader.Log.ConfigEntry().Index, committed: c.now})
		}
	}
}

func (c *Checker) judgeRemovals() *words.Wording {
	p := &c.progress
	if c.knowsTimers() {
		c.judgeRetired()
	}
	if p.removals = slices.DeleteFunc(p.removals, func(r removal) bool { return !c.awaitsNews(&r) }); len(p.removals) > 0 {
		return changeOpen
	}
	return nil
}

// awaitsNews reports whether a removed node has yet to be told. A later order
// excuses the leader, since it may end its term or bring the node back.
func (c *Checker) awaitsNews(r *removal) bool {
	n, rec := c.state.Node(r.node), c.record(r.node)
	if n.Commit >= r.index || c.progress.calm.ordered.event > r.at.event || !c.inOffice(&r.order) && !c.stoodFirst(r) {
		return false
	}
	if c.now.time-max(r.committed.time, rec.progress.replies.advanced.time) >= c.timeouts(longUntold) {
		leader := c.name(r.leader)
		steps := c.withStall(
			c.orderStep(&r.order),
			c.step(r.committed, storyRemoved.With(leader, c.name(n.ID), r.index)),
			c.step(c.now, storyUntold.With(c.name(n.ID), n.Log.LastIndex(), n.Commit)),
		)
		c.stall(removedUntold.With(c.name(n.ID), leader, c.now.time-r.committed.time), 0, steps, r.leader, n.ID)
	}
	return true
}

// stoodFirst reports whether the removed node was the first to stand in the term
// after its leader's. Then it is why the leader fell.
func (c *Checker) stoodFirst(r *removal) bool {
	ballots := c.terms.ballots[r.term+1]
	return len(ballots) > 0 && ballots[0].candidate == r.node
}

// judgeRetired finds a node that stood between two looks, at both of which the
// same committed configuration told it not to.
func (c *Checker) judgeRetired() {
	for i := range c.state.Nodes {
		n, rec := &c.state.Nodes[i], &c.nodes[i]
		before, entry := rec.progress.retired, n.Log.ConfigEntry()
		if rec.progress.retired = nil; entry == nil || entry.Index > n.Commit || c.mayStand(n) {
			continue
		}
		rec.progress.retired = entry
		stood, looked := latest(rec.past.stood, rec.past.asked), c.progress.looked
		if before == entry && stood.time > looked && looked-c.progress.calm.since.time >= c.timeouts(steadyAfter) {
			steps := c.withStall(c.step(rec.past.committed, storyRetiring.With(c.name(n.ID), n.Commit)))
			c.stall(removedStands.With(c.name(n.ID), entry.Index), 0, steps, n.ID)
		}
	}
}
