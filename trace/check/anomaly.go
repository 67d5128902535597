package check

// This file watches for steps that break no check by themselves, and yet are the
// usual causes of a breach. Stories and notes tell of them.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

type anomalyKind uint8

const (
	lostVote       anomalyKind = iota // a node no longer has the vote that it cast in its term
	poorVote                          // a node votes for a candidate whose log is behind its own
	falseMatch                        // a leader's matchIndex passes what the follower holds
	fallenMatch                       // a leader's matchIndex falls
	candidateTakes                    // a candidate accepts an append, and does not step down
	laggingLeader                     // a call returns while a leader does not know of all commits
	anomalyKinds
)

type anomaly struct {
	at         moment
	node, peer trace.NodeID
	term       uint64
	// from and to are the indexes that it is about.
	from, to uint64
	text     words.Phrase
}

// anomalies are those of one kind.
type anomalies struct {
	recent[anomaly]
	// note is about the first that deserves one.
	note words.Phrase
}

var (
	storyLostVote    = words.Get("story.lost-vote")
	storyClearedVote = words.Get("story.cleared-vote")
	storyPoorVote    = words.Get("story.poor-vote")
	storyFalseMatch  = words.Get("story.false-match")
	storyUnyielding  = words.Get("story.candidate-accepts")
	storyLagging     = words.Get("story.lagging-leader")

	noteLostVote    = words.Get("summary.lost-vote")
	noteVanishing   = words.Get("summary.vanished-vote")
	noteFalseMatch  = words.Get("summary.false-match")
	noteFallenMatch = words.Get("summary.fallen-match")
	noteUnyielding  = words.Get("summary.candidate-accepts")
)

func (c *Checker) noteFirst(kind anomalyKind, w *words.Wording, at moment, values ...any) {
	if all := &c.tally.anomalies[kind]; all.note.Wording == nil {
		all.note = c.placedPhrase(w, at, values...)
	}
}

// suspicion is an anomaly that the next lines may yet explain, since a program
// can print two sides of one step in either order.
type suspicion struct {
	kind  anomalyKind
	since moment // event 0 if there is none
	note  words.Phrase
	// A false matchIndex is explained once the follower holds claimed through index.
	claimed trace.Log
	index   uint64
}

// stands reports whether it is too late for a line to explain a suspicion.
func (c *Checker) stands(s *suspicion) bool {
	return s.since.event != 0 && (c.has(trace.FactOrder) || c.exceeds(s.since, c.now, printingLag))
}

// settle ends a suspicion, with a note if it had come to stand.
func (c *Checker) settle(s *suspicion) {
	if all := &c.tally.anomalies[s.kind]; c.stands(s) && all.note.Wording == nil {
		all.note = s.note
	}
	s.since.event = 0
}

func (c *Checker) watchVote(e *trace.Event, past *nodePast) {
	n, old := c.node, &c.before
	if e.Peer != 0 && e.Peer != n.ID && !e.Restored {
		c.recordReaction(e)
		c.watchElectionRestriction(n, c.state.Node(e.Peer))
	}
	if old.Vote == 0 || e.Peer != 0 || c.tally.unsure&trace.Votes != 0 {
		return
	}
	name, candidate := c.name(n.ID), c.name(old.Vote)
	text, note := storyClearedVote.With(name, n.Term, candidate), noteVanishing
	if e.Restored && past.isKnownToRestart() {
		text, note = storyLostVote.With(name, candidate, n.Term), noteLostVote
	}
	// A crash may take a vote that is not synced, since it was not granted yet.
	if e.Restored && old.SyncedTerm == n.Term && old.SyncedVote == old.Vote {
		c.noteFirst(lostVote, note, c.now, name, candidate, n.Term)
	}
	c.tally.anomalies[lostVote].add(anomaly{at: c.now, node: n.ID, peer: old.Vote, term: n.Term, text: text})
}

// watchElectionRestriction compares the logs only while the candidate stands,
// when its log is still the one that it asked with.
func (c *Checker) watchElectionRestriction(voter, candidate *trace.Node) {
	if candidate.Role != trace.Candidate || candidate.Term != voter.Term || candidate.Log.UpToDate(voter.Log) ||
		candidate.Log.LastTerm() == 0 && candidate.Log.LastIndex() > 0 || c.tally.unsure&trace.Logs != 0 {
		return
	}
	text := storyPoorVote.With(c.name(voter.ID), c.name(candidate.ID), voter.Term, logEnd(voter.Log), logEnd(candidate.Log))
	c.tally.anomalies[poorVote].add(anomaly{at: c.now, node: voter.ID, peer: candidate.ID, term: voter.Term, text: text})
}

func logEnd(l trace.Log) string { return label(&trace.Entry{Index: l.LastIndex(), Term: l.LastTerm()}) }

// matched returns how far a follower holds its leader's log, up to a limit.
func matched(follower, leader trace.Log, limit uint64) uint64 {
	if conflict := follower.Through(limit).Conflict(leader); conflict != 0 {
		return conflict - 1
	}
	return min(follower.LastIndex(), limit)
}

func (c *Checker) watchMatch(e *trace.Event) {
	leader, follower, rec := c.state.Node(e.Node), c.state.Node(e.Peer), c.record(e.Peer)
	// A fall to 0 is how a leader starts afresh.
	if r := &rec.rejections; r.term == leader.Term && 0 < e.Index && e.Index < r.match {
		c.noteFirst(fallenMatch, noteFallenMatch, c.now, c.name(e.Node), c.name(e.Peer), r.match, e.Index, leader.Term)
	}
	// In a later term a follower may give up what it had acknowledged.
	if follower.Term == 0 || follower.Term > leader.Term || c.seen[trace.Append] == 0 || c.tally.unsure&trace.Logs != 0 {
		return
	}
	s := &rec.past.overrated
	held := matched(follower.Log, leader.Log, e.Index)
	if held == e.Index {
		c.settle(s)
		return
	}
	name, peer := c.name(e.Node), c.name(e.Peer)
	c.tally.anomalies[falseMatch].add(anomaly{c.now, e.Node, e.Peer, leader.Term, held + 1, e.Index, storyFalseMatch.With(name, e.Index, peer, held)})
	if s.since.event == 0 {
		*s = suspicion{falseMatch, c.now, c.placedPhrase(noteFalseMatch, c.now, name, e.Index, peer, held), leader.Log, e.Index}
	}
}

func (c *Checker) watchLog(e *trace.Event, past *nodePast) {
	n := c.node
	if s := &past.overrated; s.since.event != 0 && matched(n.Log, s.claimed, s.index) == s.index {
		c.settle(s)
	}
	// One line can show entries that the node took before it stood.
	if e.Kind == trace.Append && !e.Restored && n.Log != c.before.Log && (c.now.line == 0 || c.now.line != past.stood.line) {
		c.watchCandidate(n, past)
	}
}

// watchCandidate is for a node that has just accepted an append.
func (c *Checker) watchCandidate(n *trace.Node, past *nodePast) {
	if n.Role != trace.Candidate || past.unyielding.since.event != 0 || c.tally.unsure&trace.Roles != 0 {
		return
	}
	name := c.name(n.ID)
	past.unyielding = suspicion{kind: candidateTakes, since: c.now, note: c.placedPhrase(noteUnyielding, c.now, name, n.Term)}
	c.tally.anomalies[candidateTakes].add(anomaly{at: c.now, node: n.ID, term: n.Term, text: storyUnyielding.With(name, n.Term)})
}

// watchAnswer is for traces that do not show which node answered a client.
func (c *Checker) watchAnswer() {
	if c.has(trace.FactMessages) || c.tally.unsure&(trace.Roles|trace.Commits) != 0 {
		return
	}
	for i := range c.state.Nodes {
		if n := &c.state.Nodes[i]; n.Role == trace.Leader && n.Commit < c.ledger.end {
			text := storyLagging.With(c.name(n.ID), n.Term, n.Commit, c.ledger.end)
			c.tally.anomalies[laggingLeader].add(anomaly{at: c.now, node: n.ID, term: n.Term, text: text})
		}
	}
}
