package check

// The demand that a transfer of leadership finishes (thesis §3.10). A leader may
// give up after the shortest election timeout, so this one is timed by that.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	targetNeverStood = words.Get("check.progress.transfer")
	targetNeverWon   = words.Get("check.progress.transfer-lost")

	storyTargetReady   = words.Get("story.target-ready")
	storyTargetTold    = words.Get("story.target-told")
	storyTargetNotTold = words.Get("story.target-not-told")
	storyTargetMissed  = words.Get("story.target-missed")
)

type transferOrder struct {
	order
	target                      trace.NodeID
	ready, told, dropped, stood moment
}

// demandTransfer does so if the target is a voter that could win.
func (c *Checker) demandTransfer(o order, named trace.NodeSet) {
	config := c.state.Config(c.state.Node(o.leader).Log)
	for target := range (named & config.Voters & c.linkedTo(o.leader)).All() {
		if o.quiet && len(c.state.Faults.Clocks) == 0 && config.Quorum(c.linkedTo(target)) {
			c.progress.transfer = &transferOrder{order: o, target: target}
		}
	}
}

// transferSurvives reports whether a dropped message is a TimeoutNow that the
// leader has time to repeat. It may take two heartbeat intervals to notice.
func (c *Checker) transferSurvives(m *trace.Message) bool {
	t, h := c.progress.transfer, &c.header
	if t == nil || m.Type != trace.TimeoutNow {
		return false
	}
	t.dropped = c.now
	margin := (h.MinTimeout - h.Heartbeat) / 8
	return t.told.time+2*h.Heartbeat+margin < t.at.time+h.MinTimeout
}

func (c *Checker) judgeTransfer() {
	t := c.progress.transfer
	target := c.state.Node(t.target)
	if t.stood.event == 0 && target.Term == t.term+1 && target.Vote == t.target {
		t.stood = c.now
	}
	if t.stood.event == 0 && !c.awaitsCandidacy(t) || t.stood.event != 0 && !c.awaitsVictory(t) {
		c.progress.transfer = nil
	}
}

// awaitsCandidacy reports whether the target has yet to stand. One that takes half
// of the leader's time to catch up is excused.
func (c *Checker) awaitsCandidacy(t *transferOrder) bool {
	leader, waited, limit := c.state.Node(t.leader), c.now.time-t.at.time, c.header.MinTimeout
	switch {
	case !c.inOffice(&t.order) || c.state.Node(t.target).Term != t.term:
		return false
	case t.ready.event == 0:
		if c.repliesTo(leader, t.target).acked == leader.Log.LastIndex() {
			t.ready = c.now
		}
		return waited <= limit/2
	case waited >= limit+limit/2:
		c.stall(targetNeverStood.With(c.name(t.target), c.name(t.leader), waited), 0, c.transferSteps(t), t.leader, t.target)
	}
	return true
}

// awaitsVictory reports whether the target has yet to win an election that it cannot rightly lose.
func (c *Checker) awaitsVictory(t *transferOrder) bool {
	target, term := c.state.Node(t.target), t.term+1
	if c.terms.leadershipOf(t.target, term) != nil {
		return false
	}
	waited := c.now.time - t.stood.time
	if waited < c.header.MinTimeout {
		return true
	}
	_, against := c.terms.votersFor(t.target, term)
	rivals := against | c.state.Where(func(n *trace.Node) bool { return n != target && (n.Term > term || !target.Log.UpToDate(n.Log)) })
	if rivals == 0 && t.told.event != 0 && t.told.event < t.stood.event {
		c.stall(targetNeverWon.With(c.name(t.target), term, c.name(t.leader), waited), 0, c.transferSteps(t), t.leader, t.target)
	}
	return false
}

func (c *Checker) transferSteps(t *transferOrder) []Step {
	leader := c.name(t.leader)
	steps := []Step{c.orderStep(&t.order), c.step(c.now, storyTargetNotTold.With(leader))}
	if t.told.event != 0 {
		steps[1] = c.step(t.told, storyTargetTold.With(leader))
	}
	if t.ready.event != 0 {
		steps = append([]Step{c.step(t.ready, storyTargetReady.With(leader, c.name(t.target)))}, steps...)
	}
	if t.dropped.event != 0 {
		steps = append(steps, c.step(t.dropped, storyTargetMissed.With(leader)))
	}
	return steps
}
