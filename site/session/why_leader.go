package session

// This file explains a leader: how it won, and whether it can still commit. Of the
// election it tells what the events show, and never what a correct Raft would have done.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// elections records the votes and the winners of a run.
type elections struct {
	votes map[nodeInTerm][]vote // by voter, oldest first
	wins  map[nodeInTerm]win    // the first, if a node wins one term twice
}

type nodeInTerm struct {
	node trace.NodeID
	term uint64
}

type vote struct {
	event     int
	candidate trace.NodeID
	log       trace.Log // the voter's, as it voted
	restored  bool      // it was first seen later, so that log is a later one
}

type win struct {
	event   int
	config  trace.Config
	granted trace.NodeSet // whose replies had brought it a vote
}

// add takes an event, and the moment that has folded it.
func (x *elections) add(m *moment, e *trace.Event) {
	if x.votes == nil {
		x.votes, x.wins = map[nodeInTerm][]vote{}, map[nodeInTerm]win{}
	}
	switch {
	case e.Kind == trace.Vote && e.Peer != 0:
		n := m.Node(e.Node)
		if key := (nodeInTerm{n.ID, n.Term}); !e.Restored || x.votes[key] == nil {
			x.votes[key] = append(x.votes[key], vote{m.Events, e.Peer, n.Log, e.Restored})
		}
	case e.Kind == trace.Become && e.Role == trace.Leader:
		n := m.Node(e.Node)
		if key := (nodeInTerm{n.ID, n.Term}); x.wins[key].event == 0 {
			x.wins[key] = win{m.Events, m.voters(n), m.extras[n.ID-1].grants}
		}
	}
}

// votesBy returns, of a voter's votes in a term up to an event, the latest for a
// candidate and the latest for another. One that it did not cast has no event.
func (x *elections) votesBy(voter nodeInTerm, candidate trace.NodeID, event int) (inFavour, against vote) {
	for _, v := range x.votes[voter] {
		switch {
		case v.event > event:
		case v.candidate == candidate:
			inFavour = v
		default:
			against = v
		}
	}
	return inFavour, against
}

// whyLeader starts with what is most in need of an answer.
func (r *Run) whyLeader(m *moment, n *trace.Node) *Why {
	w := r.whyWon(m, n)
	second, commits := r.whyReach(m, n)
	title := words.Say("why.node.leads", n.Name, n.Term)
	if !commits {
		w, second, title = second, w, words.Say("why.node.stranded", n.Name, n.Term)
	}
	w.Title, w.Parts = title, []*Why{second}
	return w
}

// whyWon goes through the voters, as they stood when a leader won its term.
func (r *Run) whyWon(m *moment, n *trace.Node) *Why {
	x := &r.index.elections
	won := x.wins[nodeInTerm{n.ID, n.Term}]
	w := &Why{Title: words.Say("why.won", n.Term)}
	if won.event == 0 || won.event > m.Events {
		w.Lines = []words.Phrase{words.Say("why.won.never", n.Term)}
		return w
	}
	own, _ := x.votesBy(nodeInTerm{n.ID, n.Term}, n.ID, won.event)
	showsReplies := r.header.Facts.Has(trace.FactMessages)
	var (
		counted trace.NodeSet
		others  []Step
	)
	for id := range won.config.AllVoters().All() {
		inFavour, against := x.votesBy(nodeInTerm{id, n.Term}, n.ID, won.event)
		name, granted := m.Name(id), won.granted.Has(id)
		switch {
		case inFavour.event != 0 && (granted || id == n.ID || !showsReplies):
			counted |= trace.SetOf(id)
			w.Steps = append(w.Steps, r.step(inFavour.event, r.whyVoted(m, id, inFavour, against, own)))
		case granted:
			counted |= trace.SetOf(id)
			w.Steps = append(w.Steps, r.step(won.event, words.Say("why.vote.reply-only", name)))
		case inFavour.event > against.event:
			others = append(others, r.step(inFavour.event, words.Say("why.vote.unheard", name)))
		case against.event != 0:
			others = append(others, r.step(against.event, words.Say("why.vote.other", name, m.Name(against.candidate))))
		}
	}
	w.Steps, w.Event, w.Section = slices.Concat(w.Steps, others), won.event, "§5.2"

	votes := words.Say("why.won.votes", m.Names(counted))
	switch {
	case counted == 0:
		votes = words.Say("why.won.no-votes")
	case !won.config.Elects(counted):
		votes = words.Say("why.won.too-few", m.Names(counted))
	case !showsReplies:
		votes = words.Say("why.won.voters", m.Names(counted))
	}
	w.Lines = []words.Phrase{votes, majority(m, won.config, won.config.ElectionQuorum)}
	switch {
	case r.knowsLogAt(own):
		w.Lines = append(w.Lines, words.Say("why.won.log", own.log.LastTerm(), own.log.LastIndex()))
	case counted&^trace.SetOf(n.ID) != 0:
		w.Lines = append(w.Lines, words.Say("why.won.no-logs"))
	}
	return w
}

// knowsLogAt reports whether a vote has the very log with which it was cast. In a trace
// that may skip states, a log could have changed between the vote and its report.
func (r *Run) knowsLogAt(v vote) bool {
	return v.event != 0 && !v.restored && r.header.Facts.Has(trace.FactOrder)
}

// whyVoted says what let a voter cast a vote, or what should have kept it from that.
func (r *Run) whyVoted(m *moment, voter trace.NodeID, inFavour, against, own vote) words.Phrase {
	name, log := m.Name(voter), inFavour.log
	twice := against.event != 0 && against.event < inFavour.event
	switch {
	case twice && r.wasDown(voter, against.event, inFavour.event):
		return words.Say("why.vote.after-crash", name, m.Name(against.candidate))
	case twice:
		return words.Say("why.vote.twice", name, m.Name(against.candidate))
	case voter == inFavour.candidate:
		return words.Say("why.vote.own", name)
	case !r.knowsLogAt(own) || !r.knowsLogAt(inFavour):
		return words.Say("why.vote", name)
	case !own.log.UpToDate(log):
		return words.Say("why.vote.ahead", name, log.LastTerm(), log.LastIndex())
	}
	return words.Say("why.vote.free", name, log.LastTerm(), log.LastIndex())
}

// wasDown reports whether a node was down at some time between two events.
func (r *Run) wasDown(id trace.NodeID, from, to int) bool {
	for s := r.layout.StintAt(id, to); int(s.Event) > from; s = r.layout.StintAt(id, int(s.Event)-1) {
		if s.Down {
			return true
		}
	}
	return false
}

// whyReach names the voters that can take a leader's entries, and reports whether they are enough.
// Only the others get a chip, since a row of ticks would look like votes.
func (r *Run) whyReach(m *moment, n *trace.Node) (w *Why, commits bool) {
	config := m.voters(n)
	w = &Why{Title: words.Say("why.reach"), Section: "§5.3"}
	reached := poll(m, w, config, func(voter *trace.Node) words.Phrase {
		if why := hindrance(m, n, voter); why.Wording != nil || voter.Term <= n.Term {
			return why
		}
		return words.Say("chip.later-term", voter.Term)
	})
	w.Chips = slices.DeleteFunc(w.Chips, func(c Chip) bool { return c.Yes })
	reach := words.Say("why.reach.voters", m.Names(reached))
	if reached == 0 {
		reach = words.Say("why.reach.none")
	} else if !r.header.Facts.Has(trace.FactTiming) {
		reach = words.Say("why.reach.as-shown", m.Names(reached))
	}
	w.Lines = []words.Phrase{reach, majority(m, config, config.CommitQuorum)}
	var outside trace.NodeSet
	for _, p := range n.Peers {
		if p.ID != 0 && !config.Members().Has(p.ID) {
			outside |= trace.SetOf(p.ID)
		}
	}
	if outside != 0 && r.simulated() {
		w.Lines = append(w.Lines, words.Say("why.node.tells", m.Names(outside)))
	}
	return w, config.Commits(reached)
}
