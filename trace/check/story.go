package check

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxStory is the most steps that a story has.
const MaxStory = 11

// Step is one line of a story.
type Step struct {
	Text words.Phrase
	// Events are the numbers of the events that it cites, the main one first.
	Events []int
	// File, Line, Time and Source are those of the main event.
	File   string
	Line   int
	Time   trace.Time
	Source string
}

var (
	storyWon       = words.Get("story.won")
	storyWonLog    = words.Get("story.won-with-log")
	storyLed       = words.Get("story.led")
	storyVoted     = words.Get("story.voted")
	storyCommitted = words.Get("story.committed")
	storyUnstored  = words.Get("story.committed-unstored")
	storyApplied   = words.Get("story.applied")
	storyDropped   = words.Get("story.dropped")
	storyLost      = words.Get("story.lost")
	storyHolds     = words.Get("story.holds")
	storyRestarted = words.Get("story.restarted")
	storyWentBack  = words.Get("story.went-back")
	storyCause     = words.Get("story.cause")
	storyCauseLine = words.Get("story.cause-line")

	storyCalm     = words.Get("story.calm")
	storyStanding = words.Get("story.standing")
	storyAsking   = words.Get("story.asking")
	storyRejected = words.Get("story.rejected")
)

func (c *Checker) step(at moment, text words.Phrase, more ...int) Step {
	return Step{Text: text, Events: append([]int{int(at.event)}, more...), File: c.fileName(at), Line: int(at.line), Time: at.time, Source: c.sources.name(at.source)}
}

// tell writes the story of a violation: what led to it in order of time, the
// breach, and the earliest warning as its likely cause.
func (c *Checker) tell(v *Violation, at moment) {
	ending := []Step{c.step(at, v.Message)}
	// The steps are gathered in order of importance, so that the least go first.
	var steps, background []Step
	if w := c.cause(v); w != nil {
		warning := Step{Text: w.Message, Events: []int{w.Event}, File: w.File, Line: w.Line, Time: w.Time, Source: w.Source}
		steps, background = append(steps, warning), slices.DeleteFunc(slices.Clone(w.Story), func(s Step) bool { return !namesCause(s) })
		if warning.Text = storyCause.With(w.Invariant, w.Event); w.Line != 0 {
			warning.Text = storyCauseLine.With(w.Invariant, w.Line)
		}
		ending = append(ending, warning)
	}
	steps = append(steps, v.steps...)
	for _, r := range v.leaderships {
		steps = append(steps, c.electionStep(r, v.Index != 0))
	}
	steps = slices.Concat(steps, c.anomalySteps(v), c.snapshotSteps(v), c.entrySteps(v))
	steps = slices.Concat(steps, c.breachReceipt(v), background, c.restartSteps(v, steps), c.receiptSteps(v, steps))

	for _, s := range steps {
		// A trace may show a leader's indexes after its commit, on the same line.
		inTime := s.Events[0] <= v.Event || s.Line != 0 && s.Line == v.Line && s.File == v.File
		adds := !isTold(s, v.Story) && !isOutdone(s, steps) && !isOutdone(s, ending)
		if inTime && adds && len(v.Story)+len(ending) < MaxStory {
			v.Story = append(v.Story, s)
		}
	}
	// A warning about an event follows the telling of that event.
	slices.Reverse(v.Story)
	slices.SortStableFunc(v.Story, func(a, b Step) int { return cmp.Compare(a.Events[0], b.Events[0]) })
	v.Story, v.steps, v.leaderships = append(v.Story, ending...), nil, nil
}

// namesCause reports whether a step in the story of a warning is worth telling
// again in that of the harm which follows.
func namesCause(s Step) bool {
	return slices.Contains([]*words.Wording{
		storyLostVote, storyClearedVote, storyFalseMatch, storyStaleSnapshot, storyMislabelled, storySnapshotAhead,
		storyReceivedStale, storyReceivedCopy, storyReceivedLate,
	}, s.Text.Wording)
}

// saidBy has, for a plain step, the sentences that say all of it and more when
// they are about the same event.
var saidBy = map[*words.Wording][]*words.Wording{
	storyLed:          {twoLeaders, leaderLacks, leaderResumed, tooFewVotes},
	storyWon:          {storyWonLog, tooFewVotes},
	storyVoted:        {storyPoorVote},
	storyCommitted:    {tooFewCopies},
	storyTookSnapshot: {storySnapshotAhead, storyMislabelled, snapshotTerm},
	storyMislabelled:  {snapshotTerm},
	storyUnstored:     {noCopies},
}

// isOutdone reports whether another step says all that this one does, and more.
func isOutdone(s Step, others []Step) bool {
	return slices.ContainsFunc(others, func(t Step) bool {
		return t.Events[0] == s.Events[0] && slices.Contains(saidBy[s.Text.Wording], t.Text.Wording)
	})
}

func isTold(s Step, told []Step) bool {
	return slices.ContainsFunc(told, func(t Step) bool {
		return t.Events[0] == s.Events[0] && t.Text.Wording == s.Text.Wording && t.Text.String() == s.Text.String()
	})
}

// cause returns the earliest warning up to a violation, or nil.
func (c *Checker) cause(v *Violation) *Violation {
	if i := slices.IndexFunc(c.violations, func(w Violation) bool { return w.Class == Warning && w.Event <= v.Event }); i >= 0 {
		return &c.violations[i]
	}
	return nil
}

func (c *Checker) electionStep(r *leadership, withLog bool) Step {
	var votes []int
	for _, b := range c.terms.ballots[r.term] {
		if b.candidate == r.leader && r.grants.Has(b.voter) {
			votes = append(votes, int(b.at.event))
		}
	}
	name, voters := c.name(r.leader), c.names(r.grants)
	switch {
	case len(votes) == 0:
		return c.step(r.start, storyLed.With(name, r.term))
	case withLog && r.elected.Last() != nil:
		return c.step(r.start, storyWonLog.With(name, r.term, voters, logEnd(r.elected)), votes...)
	}
	return c.step(r.start, storyWon.With(name, r.term, voters), votes...)
}

// anomalySteps tell of the anomalies that bear on a violation, the latest of each pair of nodes.
func (c *Checker) anomalySteps(v *Violation) (steps []Step) {
	tell := func(kind anomalyKind, bears func(*anomaly) bool) {
		told := map[trace.Route]bool{}
		for a := range c.tally.anomalies[kind].newestFirst() {
			if pair := (trace.Route{From: a.node, To: a.peer}); !told[pair] && bears(a) {
				told[pair] = true
				steps = append(steps, c.step(a.at, a.text))
			}
		}
	}
	for _, r := range v.leaderships {
		switch v.Invariant {
		case "election-safety":
			tell(lostVote, func(a *anomaly) bool { return a.term == r.term && a.peer == r.leader })
			tell(candidateTakes, func(a *anomaly) bool { return a.term == r.term && a.node == r.leader })
		case "leader-completeness":
			tell(poorVote, func(a *anomaly) bool { return a.term == r.term && a.peer == r.leader })
		}
	}
	if first := c.ledger.first(v.Index); first != nil && first.leading {
		tell(falseMatch, func(a *anomaly) bool {
			inTime := a.at.event < first.at.event || a.at.line != 0 && a.at.line == first.at.line
			return a.node == first.node && a.term == first.term && a.from <= first.through && first.through <= a.to && inTime && !first.copies.Has(a.peer)
		})
	}
	switch v.Invariant {
	case "single-vote":
		tell(lostVote, func(a *anomaly) bool { return a.node == v.Nodes[0] && int(a.at.event) > v.steps[0].Events[0] })
	case "linearizability":
		tell(laggingLeader, func(a *anomaly) bool { return int(a.at.event) == v.Event })
	}
	return steps
}

// entrySteps tell what became of the entries at the index of a violation: who
// committed one, who lost one, and which leaders they came from.
func (c *Checker) entrySteps(v *Violation) (steps []Step) {
	if v.Index == 0 {
		return nil
	}
	var terms []uint64
	committed := c.ledger.at(v.Index)
	if first := c.ledger.first(v.Index); first != nil && int(first.at.event) < v.Event {
		name, entry := c.name(first.node), entryAt(c.ledger.logAt(v.Index), v.Index)
		text := storyUnstored.With(name, entry, first.term)
		if first.copies != 0 {
			text = storyCommitted.With(name, entry, first.term, c.names(first.copies))
		}
		steps, terms = append(steps, c.step(first.at, text)), append(terms, first.term)
	}
	for _, n := range c.state.Nodes {
		for l := range c.record(n.ID).past.losses.newestFirst() {
			lost := l.old.At(v.Index)
			if l.from > v.Index || lost == nil || int(l.at.event) == v.Event || lost != committed && !slices.Contains(v.Nodes, n.ID) {
				continue
			}
			if w := c.cause(v); w != nil && w.Event == int(l.at.event) && w.Index == v.Index {
				break // the warning says it
			}
			text := storyDropped.With(c.name(n.ID), label(lost), l.term)
			if l.restarted {
				text = storyLost.With(c.name(n.ID), label(lost))
			}
			steps = append(steps, c.step(l.at, text))
			break
		}
	}
	for _, l := range v.Logs {
		if entry := l.Log.At(v.Index); entry != nil {
			terms = append(terms, entry.Term)
		}
	}
	for _, term := range terms {
		for _, r := range c.terms.of(term) {
			steps = append(steps, c.electionStep(r, true))
		}
	}
	return steps
}

// tellsRestart are the sentences that say of the node which they start with that it restarted.
var tellsRestart = []*words.Wording{storyLostVote, storyLost, storyRestoredSnapshot, forgotCommitted, termForgotten}

// restartSteps tell of the restarts that fall within a story, of the nodes that it is about.
func (c *Checker) restartSteps(v *Violation, story []Step) (steps []Step) {
	start, cast := v.Event, trace.SetOf(v.Nodes...)
	for _, s := range story {
		start = min(start, s.Events[0])
	}
	if v.Invariant == "election-safety" {
		cast |= v.leaderships[0].grants & v.leaderships[1].grants
	}
	for id := range cast.All() {
		past := &c.record(id).past
		at, w := past.wentBack, storyWentBack
		if past.isKnownToRestart() {
			at, w = past.restarted, storyRestarted
		}
		told := slices.ContainsFunc(story, func(s Step) bool {
			return slices.Contains(tellsRestart, s.Text.Wording) && s.Text.Args[0].Value == c.name(id) && s.Events[0] > int(at.event)
		})
		if int(at.event) > start && !told {
			steps = append(steps, c.step(at, w.With(c.name(id))))
		}
	}
	return steps
}

// stallSteps tell what the nodes have done in place of making progress.
func (c *Checker) stallSteps(since moment) (steps []Step) {
	if since.event != 0 {
		steps = append(steps, c.step(since, storyCalm.With()))
	}
	if n := len(c.terms.leaderships); n > 0 {
		steps = append(steps, c.electionStep(c.terms.leaderships[n-1], false))
	}
	for _, n := range c.state.Nodes {
		past := &c.record(n.ID).past
		if past.stood.event > since.event {
			steps = append(steps, c.step(past.stood, storyStanding.With(c.name(n.ID), past.candidacies, past.stoodIn)))
		}
		if past.asked.event > max(since.event, past.stood.event) && n.Role == trace.PreCandidate {
			steps = append(steps, c.step(past.asked, storyAsking.With(c.name(n.ID), n.Term)))
		}
		if past.rejected.event > since.event {
			steps = append(steps, c.step(past.rejected, storyRejected.With(c.name(n.ID), c.record(n.ID).rejections.total)))
		}
	}
	return steps
}
