package check

// The demand that followers catch up, and then go on from the log. A follower
// may be as slow as it likes, so long as it advances.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// manySnapshots in a row are a breach. The first may have begun before the faults
// ended, but the leader could have kept the entries that follow the second.
const manySnapshots = 3

// longSameChunks is in longest election timeouts.
const longSameChunks = 10

var (
	followerStuck   = words.Get("check.progress.follower")
	snapshotStuck   = words.Get("check.progress.chunks")
	snapshotsRepeat = words.Get("check.progress.snapshots")
	followerBehind  = words.Get("check.progress.short-follower")

	storyChunks    = words.Get("story.chunks")
	storyCompleted = words.Get("story.completed-snapshot")
	storyCompacted = words.Get("story.compacted")
)

// followerLag is how far a follower is behind.
type followerLag struct {
	target  uint64     // a commit index of the leader's that it is to reach next
	commit  uint64     // its own at the latest look
	since   trace.Time // when it last advanced or was owed nothing
	awaited bool       // the check does not pass until it has reached the target
}

func (c *Checker) awaitFollowers(leader *trace.Node) {
	for i := range c.nodes {
		l := &c.nodes[i].progress.lag
		l.target, l.awaited = leader.Commit, true
	}
}

func (c *Checker) judgeFollowers() (unmet *words.Wording) {
	leader := c.steadyLeader()
	if leader == nil {
		return nil
	}
	followers := c.state.ConfigOf(leader).Members() & c.linkedTo(leader.ID)
	for i := range c.state.Nodes {
		n, l := &c.state.Nodes[i], &c.nodes[i].progress.lag
		r := c.repliesTo(leader, n.ID)
		switch {
		case !followers.Has(n.ID) || n.Commit >= l.target:
			l.target, l.since, l.awaited = leader.Commit, c.now.time, false
		case n.Commit > l.commit && c.progress.steady.since < c.now.time:
			l.since = c.now.time
		case r.acked < l.target:
			l.since = max(l.since, r.advanced.time)
		}
		l.commit = n.Commit
		if followers.Has(n.ID) && n.Commit < leader.Commit && c.judgeFollower(leader, n, l, r) {
			unmet = followerBehind
		}
	}
	return unmet
}

// judgeFollower reports whether a follower that is behind is more than a message behind.
func (c *Checker) judgeFollower(leader, n *trace.Node, l *followerLag, r *replies) bool {
	p, now := &c.progress, c.now.time
	if c.knowsTimers() && (p.owed < now || len(c.state.Faults.Clocks) == 0) {
		c.judgeSnapshots(leader, n, l, r)
	}
	if waited := now - max(l.since, p.owed); waited >= c.timeouts(progressWindow) && now-p.steady.since >= c.timeouts(steadyAfter) {
		message := followerStuck.With(c.name(n.ID), c.name(leader.ID), waited, n.Commit, l.target)
		c.stall(message, n.Commit+1, c.withStall(), leader.ID, n.ID)
	}
	return l.awaited || now-l.since >= c.timeouts(steadyAfter) || r.chunks.count > 0 || len(r.snapshots) > 0
}

// judgeSnapshots needs no more premise than a steady leader and a follower that
// keeps answering it. Those show that the timing is good enough.
func (c *Checker) judgeSnapshots(leader, n *trace.Node, l *followerLag, r *replies) {
	k := &r.chunks
	if len(r.snapshots) >= manySnapshots {
		steps := []Step{c.step(c.now, storyCompacted.With(c.name(leader.ID), leader.Snapshot))}
		for _, s := range r.snapshots {
			steps = append(steps, c.step(s.at, storyCompleted.With(c.name(n.ID), s.index)))
		}
		c.stall(snapshotsRepeat.With(c.name(n.ID), c.name(leader.ID), len(r.snapshots)), 0, c.withStall(steps...), leader.ID, n.ID)
	}
	if waited := k.latest.time - max(l.since, k.first.time); k.count > 0 && waited >= c.timeouts(longSameChunks) {
		steps := c.withStall(c.step(k.latest, storyChunks.With(c.name(n.ID), k.count, k.snapshots-1)))
		c.stall(snapshotStuck.With(c.name(n.ID), c.name(leader.ID), waited), 0, steps, leader.ID, n.ID)
	}
}
