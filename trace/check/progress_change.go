package check

// The demand that a change of members begins and finishes (§6). A leader may wait
// for the learners that it promotes, but not once they keep up (thesis §4.2.1).

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// A leader may give up on learners that take more rounds than this to keep up, or
// that take longer over one, in shortest election timeouts.
const (
	catchUpRounds = 5
	longestRound  = 8
)

var (
	promotionStuck = words.Get("check.progress.promotion")
	changeIgnored  = words.Get("check.progress.change")
	changeStuck    = words.Get("check.progress.change-stuck")

	storyKeptUp   = words.Get("story.kept-up")
	storyTrailing = words.Get("story.trailing")
	storyJoint    = words.Get("story.joint")
	storyUnsure   = words.Get("story.config-uncommitted")
)

type changeOrder struct {
	order
	before   *trace.Entry // the configuration that it changes
	members  trace.NodeSet
	learners trace.NodeSet // those that it promotes

	// A round ends when they have all that the leader had at its start.
	rounds int
	goal   uint64
	began  trace.Time
	ready  moment // when nothing was left to wait for
}

// isChanging reports whether a node's configuration is joint or not known to it as committed.
func isChanging(n *trace.Node) bool {
	e := n.Log.ConfigEntry()
	return e != nil && (e.Index > n.Commit || e.Payload.Config.Joint())
}

func (c *Checker) demandChange(o order, voters trace.NodeSet) {
	log := c.state.Node(o.leader).Log
	config := c.state.Config(log)
	k := &changeOrder{order: o, before: log.ConfigEntry(), members: config.Members(), learners: voters & config.Learners, goal: log.LastIndex(), began: o.at.time}
	if k.learners == 0 {
		k.ready = o.at
	}
	if k.learners&^c.linkedTo(o.leader) == 0 {
		c.progress.change = k
	}
}

// judgeChange follows an order until it is committed. Once it has begun, judgeConfig keeps the time.
func (c *Checker) judgeChange() {
	k := c.progress.change
	leader := c.state.Node(k.leader)
	switch waited := c.now.time - k.ready.time; {
	case !c.inOffice(&k.order):
		c.progress.change = nil
	case leader.Log.ConfigEntry() != k.before:
		if !isChanging(leader) {
			c.demandRemovals(k)
			c.progress.change = nil
		}
	case k.ready.event == 0:
		if !c.followRounds(k, leader) {
			c.progress.change = nil
		}
	case waited < c.timeouts(steadyAfter):
	case k.learners == 0:
		c.stall(changeIgnored.With(c.name(k.leader), waited), 0, []Step{c.orderStep(&k.order)}, k.leader)
	default:
		names, nodes := c.names(k.learners), []trace.NodeID{k.leader}
		steps := []Step{c.orderStep(&k.order), c.step(k.ready, storyKeptUp.With(names, k.ready.time-k.began, k.goal))}
		for id := range k.learners.All() {
			nodes = append(nodes, id)
			steps = append(steps, c.step(c.now, storyTrailing.With(c.name(id), c.repliesTo(leader, id).acked, leader.Commit)))
		}
		c.stall(promotionStuck.With(names, c.name(k.leader), waited), 0, steps, nodes...)
	}
}

// followRounds reports whether the learners keep up, or may yet. They do if a
// round takes less than half of the shortest election timeout.
func (c *Checker) followRounds(k *changeOrder, leader *trace.Node) bool {
	took := c.now.time - k.began
	for id := range k.learners.All() {
		if c.repliesTo(leader, id).acked < k.goal {
			return took < longestRound*c.header.MinTimeout
		}
	}
	if took < c.header.MinTimeout/2 {
		k.ready = c.now
		return true
	}
	k.rounds, k.goal, k.began = k.rounds+1, leader.Log.LastIndex(), c.now.time
	return k.rounds < catchUpRounds
}

// judgeConfig demands that a steady leader finishes a change, whoever began it. One
// without an entry of its own term can commit nothing.
func (c *Checker) judgeConfig() *words.Wording {
	p, leader := &c.progress, c.steadyLeader()
	if leader == nil || !isChanging(leader) || leader.Log.LastTerm() != leader.Term || !c.state.Config(leader.Log).Quorum(c.linkedTo(leader.ID)) {
		p.steady.change = nil
		return nil
	}
	entry := leader.Log.ConfigEntry()
	if entry != p.steady.change {
		p.steady.change, p.steady.changeSince = entry, c.now
	}
	if waited := c.now.time - max(p.steady.changeSince.time, p.owed, p.steady.busy); waited >= c.timeouts(progressWindow) {
		name, state := c.name(leader.ID), storyUnsure
		if entry.Payload.Config.Joint() {
			state = storyJoint
		}
		steps := c.withStall(c.step(c.now, state.With(name, leader.Commit)))
		c.stall(changeStuck.With(name, waited, entry.Index), entry.Index, steps, leader.ID)
	}
	return changeOpen
}

var changeOpen = words.Get("check.progress.short-change")
