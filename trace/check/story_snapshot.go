package check

// This file tells of the snapshots behind a wrong state.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	storyTookSnapshot      = words.Get("story.took-snapshot")
	storyInstalledSnapshot = words.Get("story.installed-snapshot")
	storyRestoredSnapshot  = words.Get("story.restored-snapshot")
	storyHandedSnapshot    = words.Get("story.handed-snapshot")
	storyStaleSnapshot     = words.Get("story.stale-snapshot")
	storyMislabelled       = words.Get("story.mislabelled-snapshot")
	storySnapshotAhead     = words.Get("story.snapshot-ahead")
)

// snapshotUse is a moment at which a node took or took in a snapshot.
type snapshotUse struct {
	at                   moment
	node                 trace.NodeID
	how                  *words.Wording
	index, term, applied uint64
}

func (c *Checker) recordSnapshot(e *trace.Event) {
	how := storyTookSnapshot
	switch {
	case e.Index == 0:
		return
	case e.Kind == trace.Apply:
		how = storyHandedSnapshot
	case e.Restored:
		how = storyRestoredSnapshot
	case e.Installed:
		how = storyInstalledSnapshot
		c.recordReaction(e)
	}
	c.tally.snapshots.add(snapshotUse{c.now, e.Node, how, e.Index, e.Term, c.before.Applied})
}

// ofState are the checks that judge what a state machine holds or answers.
var ofState = []string{"state-machine-safety", "linearizability", "exactly-once", "apply-order", "snapshot-prefix"}

// snapshotSteps tell of the latest stale and the latest mislabelled snapshot that
// can have led to a violation, and of the one on which a wrong state rests.
func (c *Checker) snapshotSteps(v *Violation) (steps []Step) {
	var (
		wrongState         = slices.Contains(ofState, v.Invariant)
		stale, mislabelled bool
		based              trace.NodeSet // the nodes whose state is accounted for
		origin             uint64        // the index of a snapshot that somebody took
	)
	if v.Invariant == "snapshot-prefix" {
		origin = v.Index
	}
	for s := range c.tally.snapshots.newestFirst() {
		if int(s.at.event) > v.Event {
			continue
		}
		name, taken, isBreach := c.name(s.node), s.how == storyTookSnapshot, int(s.at.event) == v.Event
		involved := slices.Contains(v.Nodes, s.node) || len(v.Nodes) == 0
		committed := c.ledger.at(s.index)
		switch {
		case isBreach && taken && s.applied > s.index && v.Message.Wording == snapshotState:
			steps = append(steps, c.step(s.at, storySnapshotAhead.With(name, s.index, s.applied)))
		case isBreach:
		case !mislabelled && committed != nil && committed.Term != s.term && committed.Term != 0 && s.term != 0 && v.Index != 0 && (involved || s.index == v.Index):
			mislabelled = true
			steps = append(steps, c.step(s.at, storyMislabelled.With(name, s.index, s.term, committed.Term)))
		case !stale && !taken && s.how != storyRestoredSnapshot && s.index < s.applied && involved && (wrongState || v.Index > s.index):
			stale, based = true, based|trace.SetOf(s.node)
			steps = append(steps, c.step(s.at, storyStaleSnapshot.With(name, s.index, s.applied)))
		case taken && s.index == origin:
			origin = 0
			steps = append(steps, c.step(s.at, s.how.With(name, s.index)))
		case !taken && wrongState && c.restsOn(v, s) && !based.Has(s.node):
			origin, based = s.index, based|trace.SetOf(s.node)
			steps = append(steps, c.step(s.at, s.how.With(name, s.index)))
		}
	}
	return steps
}

// restsOn reports whether a violation is about state that came with a snapshot.
func (c *Checker) restsOn(v *Violation, s *snapshotUse) bool {
	restarted := c.record(s.node).past.restarted.event
	if !slices.Contains(v.Nodes, s.node) || s.at.event < restarted && int(restarted) <= v.Event {
		return false
	}
	switch v.Invariant {
	case "snapshot-prefix":
		return v.Message.Wording == snapshotState
	case "state-machine-safety":
		// A wrong entry far beyond a snapshot came by the log.
		return v.Index <= s.index+1 || v.Message.Wording == statesDiffer
	}
	return true
}
