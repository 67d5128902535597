package check

// This file writes the notes on a run that is stuck. A trace can end at any
// moment, so unfinished work counts only if it has waited long, with no known
// fault in its way, or if the test failed.

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// How much of something it takes to get a note.
const (
	manyRejections = 10
	manyElections  = 5
)

var (
	noteNeverLed     = words.Get("summary.never-led")
	noteNoLeader     = words.Get("summary.no-leader")
	noteSplit        = words.Get("summary.fruitless")
	noteChurn        = words.Get("summary.churn")
	noteNoCommits    = words.Get("summary.no-commits")
	noteUncommitted  = words.Get("summary.uncommitted")
	noteOldTail      = words.Get("summary.old-tail")
	noteBehind       = words.Get("summary.behind")
	noteUnapplied    = words.Get("summary.unapplied")
	noteFellSilent   = words.Get("summary.fell-silent")
	noteBacktracking = words.Get("summary.backtracking")
	noteUnanswered   = words.Get("summary.unanswered")
)

func (n *noter) testEnded(outcome string) bool {
	return n.test != nil && n.test.Outcome == outcome
}

// testGaveUp reports whether the test waited in vain for something. A program
// that prints only changes then shows nothing of that wait. A violation is the
// likelier reason for a failure.
func (n *noter) testGaveUp() bool {
	return (n.testEnded(trace.Failed) || n.hasHung()) && len(n.violations) == 0
}

// wasOverdue is waitedSince for a node's own work, which a test that fails for
// another reason cuts short.
func (n *noter) wasOverdue(since moment) bool {
	return n.waitedSince(since) && (n.hasHung() || n.exceeds(since, n.now, printingLag))
}

// hasHung reports whether the test ran into its time limit, and the wait left no
// trace. Where messages are printed, those of the other nodes show it.
func (n *noter) hasHung() bool { return n.testEnded(trace.TimedOut) && n.seen[trace.Send] == 0 }

// waitedSince reports whether the cluster has had time enough since all these moments.
func (n *noter) waitedSince(moments ...moment) bool {
	wait := span{max(longWait.time, 10*n.header.Timeout), longWait.events}
	return n.testGaveUp() || n.exceeds(latest(append(moments, n.tally.disturbed)...), n.now, wait)
}

func latest(moments ...moment) moment {
	return slices.MaxFunc(moments, func(a, b moment) int { return cmp.Compare(a.event, b.event) })
}

func (n *noter) noteStalls() {
	if n.testEnded(trace.Passed) {
		return
	}
	n.noteBacktracking()
	if f := n.state.Faults; f.Loss > 0 || f.Manual || f.Slow {
		return
	}
	config := n.state.Config(n.ledger.logAt(n.ledger.end))
	if config.Voters == 0 {
		config.Voters = n.state.Everyone()
	}
	leader, group := n.state.Leader(), n.running()
	if leader != nil {
		group = n.linkedTo(leader.ID)
	} else if len(n.brokenRoutes()) > 0 {
		return
	}
	for id := range (group & config.Members()).All() {
		n.noteNode(n.state.Node(id), leader)
	}
	if len(n.Nodes) > 0 && !config.Quorum(group) {
		return
	}
	n.noteElections(leader)
	n.noteCommits(leader)
	if at := n.tally.waiting; at.event != 0 && n.waitedSince(at) {
		n.addAt(noteUnanswered, at)
	}
}

func (n *noter) noteBacktracking() {
	for _, node := range n.Nodes {
		r := &n.record(node.ID).rejections
		s := r.longest
		if r.repeats.count > s.count && n.waitedSince(r.repeats.start) {
			s = r.repeats
		}
		if slow := n.testGaveUp() || n.exceeds(s.start, s.end, shortWait); slow && s.count >= manyRejections && node.Rejections >= s.count {
			n.addAt(noteBacktracking, s.start, n.name(node.ID), s.count)
		}
	}
}

func (n *noter) noteElections(leader *trace.Node) {
	switch leaderships := n.terms.leaderships; {
	case leader != nil:
	case len(leaderships) == 0:
		if n.Committed == 0 && n.Elections > 0 && (n.Elections >= manyElections || n.waitedSince()) {
			n.add(noteNeverLed, n.Elections)
		}
	case !n.waitedSince(n.tally.lastLed):
	case n.tally.contested >= leaderships[len(leaderships)-1].term+manyElections:
		n.addAt(noteSplit, n.tally.lastLed, n.tally.contested-leaderships[len(leaderships)-1].term)
	default:
		n.addAt(noteNoLeader, n.tally.lastLed)
	}
}

func (n *noter) noteCommits(leader *trace.Node) {
	if first := n.tally.firstEntry; n.Committed == 0 {
		if first.event != 0 && n.waitedSince(first) {
			n.addAt(noteNoCommits, first, n.lastIndex())
		}
		return
	}
	since := latest(n.tally.lastCommit, n.tally.disturbed)
	futile := slices.DeleteFunc(slices.Clone(n.terms.leaderships), func(r *leadership) bool { return r.start.event < since.event || r.log == r.elected })
	if len(futile) >= manyElections {
		n.addAt(noteChurn, futile[0].start, len(futile))
	}
	if leader == nil || leader.Commit >= leader.Log.LastIndex() {
		return
	}
	start, past := n.record(leader.ID).leadership.start, &n.record(leader.ID).past
	switch since := latest(start, past.committed); {
	case !n.waitedSince(since, past.proposed):
	case leader.Log.LastTerm() == leader.Term:
		n.addAt(noteUncommitted, since, n.name(leader.ID), leader.Log.LastIndex(), leader.Commit)
	// Without a new write such entries stay as they are, which is legal.
	case n.testGaveUp() || n.tally.waiting.event != 0:
		n.addAt(noteOldTail, start, n.name(leader.ID), leader.Term, leader.Commit)
	}
}

// noteNode gives a running node at most one note.
func (n *noter) noteNode(node, leader *trace.Node) {
	past, name := &n.record(node.ID).past, n.name(node.ID)
	behind := n.behindSince(node, leader)
	isBehind := behind.event != 0 && n.waitedSince(behind, past.committed)
	// An entry that no node applies may be a no-op.
	isDue := n.has(trace.FactApplies) || slices.ContainsFunc(n.Nodes, func(other NodeSummary) bool { return other.Applied > node.Applied }) ||
		n.testGaveUp() && n.seen[trace.Apply] > 0
	isUnapplied := node.Applied < node.Commit && isDue && past.applying.event != 0 && n.wasOverdue(past.applying)
	// A node with nothing to do is silent too, and so is a leader that is cut off.
	isOutdated := node.Role != trace.Leader && node.Term < n.tally.contested
	switch silent := past.active.event != 0 && !n.has(trace.FactOrder) && n.waitedSince(past.active); {
	case silent && (isBehind || isOutdated) && n.hasFallenSilent(past.active):
		n.addAt(noteFellSilent, past.active, name)
	case isUnapplied && n.seen[trace.Apply] > 0:
		n.addAt(noteUnapplied, past.applying, name, node.Commit, node.Applied)
	case isBehind && n.wasOverdue(behind):
		n.addAt(noteBehind, behind, name, node.Commit)
	}
}

// hasFallenSilent reports whether a node that was last active then was outlasted
// by the others, or by a test that ran into its time limit.
func (n *noter) hasFallenSilent(active moment) bool {
	return n.hasHung() || n.exceeds(active, n.now, shortWait)
}

// behindSince returns when a leader had committed more than a node has, or event 0.
func (n *noter) behindSince(node, leader *trace.Node) moment {
	if leader == nil || node.Commit >= leader.Commit {
		return moment{}
	}
	r := n.record(leader.ID).leadership
	if first := n.ledger.first(max(node.Commit, r.elected.LastIndex()) + 1); first != nil && first.node == leader.ID {
		return first.at
	}
	return n.record(leader.ID).past.committed
}
